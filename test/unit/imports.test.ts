import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { planFile, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';

test.each([
  ['packages/core/src/a.ts', '#kube', true],
  ['packages/core/src/a.ts', '../../kube/src/index.ts', true],
  ['packages/kube/src/a.ts', '#steps', true],
  ['packages/kube/src/a.ts', 'slipway', true],
  ['packages/steps/src/x/a.ts', '#sandbox', true],
  ['packages/steps/src/x/a.ts', '../../../core/src/errors.ts', true],
  ['packages/sandbox/src/a.ts', '#sdk', true],
  ['src/a.ts', '../packages/cli/src/main.ts', true],
  ['packages/steps/src/x/a.ts', '#kube', false],
  ['packages/cli/src/a.ts', '#sdk', false],
])('the linter judges %s importing %s', async (file, specifier, isRefused) => {
  const cwd = folderWith({
    '.oxlintrc.json': readFileSync('.oxlintrc.json'),
    [file]: `import { a } from '${specifier}';\nexport const b = a;\n`,
  });
  const { stdout, failed } = await execa(resolve('node_modules/.bin/oxlint'), { cwd, reject: false });
  expect([failed, stdout.includes('no-restricted-imports')]).toEqual([isRefused, isRefused]);
});

test('a run loads no large library that it does not use', async () => {
  const cwd = folderWith({
    'plan.ts': planFile("export default plan('p', { steps: task('t', { run() {} }) });"),
  });
  const { stderr, exitCode } = await slipway(['up', 'plan.ts'], { cwd, env: { NODE_DEBUG: 'esm' } });
  const loaded = new Set(
    [...stderr.matchAll(/Storing file:\S*node_modules\/((?:@[^/]+\/)?[^/]+)/g)].map(([, name]) => name),
  );
  const large = [
    '@kubernetes/client-node',
    'diff',
    'execa',
    'log-update',
    'selfsigned',
    'semver',
    'tar',
    'undici',
    'wrap-ansi',
    'zx',
  ];
  expect([exitCode, loaded.has('commander'), large.filter((name) => loaded.has(name))]).toEqual([
    0,
    true,
    [],
  ]);
});
