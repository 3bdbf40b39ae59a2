import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { writeFiles } from '../support/files.ts';
import { projectWithTarball } from '../support/package.ts';
import { RELEASES, unpackRelease } from '../support/releases.ts';

describe.skipIf(RELEASES.length === 0)("with today's package", () => {
  test.for(RELEASES)(
    'the examples of %s compile and pass, unchanged',
    { timeout: 600_000 },
    async (commit) => {
      const { project } = await projectWithTarball();
      await unpackRelease(commit, ['examples'], project);
      for (const name of ['vitest', 'zod', 'valibot', 'p-limit'])
        if (!existsSync(join(project, 'node_modules', name)))
          symlinkSync(resolve('node_modules', name), join(project, 'node_modules', name));
      const compilerOptions = {
        module: 'nodenext',
        strict: true,
        noEmit: true,
        skipLibCheck: true,
        allowImportingTsExtensions: true,
        types: ['node'],
        typeRoots: [resolve('node_modules/@types')],
      };
      writeFiles(project, {
        'package.json': { type: 'module' },
        'tsconfig.json': { compilerOptions, include: ['examples'] },
      });
      const run = (program, args) =>
        execa(resolve('node_modules/.bin', program), args, { cwd: project, reject: false });

      expect((await run('tsc', [])).stdout).toBe('');
      const { stdout } = await run('vitest', [
        'run',
        '--reporter=json',
        '--testTimeout=120000',
        '--maxWorkers=1',
      ]);
      const { testResults, success } = JSON.parse(stdout);
      const tests = testResults.flatMap(({ assertionResults }) => assertionResults);
      expect(tests.flatMap(({ failureMessages }) => failureMessages)).toEqual([]);
      const files = readdirSync(join(project, 'examples'), { recursive: true });
      expect([success, testResults.length]).toEqual([
        true,
        files.filter((file) => file.endsWith('.test.ts')).length,
      ]);
    },
  );
});
