import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { slipway } from '../support/command.ts';
import { canRun } from '../support/programs.ts';

const PAGE = readFileSync('docs/ci.md', 'utf8');
const [, WORKFLOW] = /^```yaml\n(.*?)^```/ms.exec(PAGE);

test.runIf(canRun('actionlint'))('the workflow passes actionlint', async () => {
  const lint = (input) => execa('actionlint', ['-no-color', '-'], { input, all: true, reject: false });
  expect(await lint(WORKFLOW)).toMatchObject({ all: '', exitCode: 0 });
  expect((await lint(WORKFLOW.replace('needs: check', 'needs: chek'))).all).toContain('"chek"');
});

test('each command and flag of the workflow exists', async () => {
  const commands = new Set(WORKFLOW.match(/(?<=npx slipway ).*/g));
  const missing = await Promise.all(
    [...commands].map(async (line) => {
      const name = /^(tools )?\w+/.exec(line)[0];
      const { stdout } = await slipway([...name.split(' '), '--help']);
      if (!stdout.startsWith(`Usage: slipway ${name} `)) return name;
      const flags = stdout.match(/(?<=^ {2}(-\w, )?)--[\w-]+/gm);
      return (line.match(/--[\w-]+/g) ?? [])
        .filter((flag) => !flags.includes(flag))
        .map((flag) => `${name} ${flag}`);
    }),
  );
  expect(missing.flat()).toEqual([]);
  expect(commands.size).toBeGreaterThan(4);
});
