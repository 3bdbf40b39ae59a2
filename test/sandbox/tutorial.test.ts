import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { slipway } from '../support/command.ts';
import { folderWith, writeFiles } from '../support/files.ts';

const PAGE = readFileSync('docs/tutorial.md', 'utf8');

/** Without what differs from run to run: times, ports, folders, a pod's name and the password. */
const linesOf = (text) =>
  text
    .replaceAll(/\b[\d.]+m?s\b|(?<=127\.0\.0\.1:)\d+|(?<=KUBECONFIG=).*|(?<="web-)\w+-|^\w{24}$/gm, '*')
    .split('\n')
    .filter((line) => line !== '' && line !== '…');

function editPlan(cwd, diff) {
  const [before, after] = diff.split('\n').map((line) => line.slice(1));
  const plan = readFileSync(join(cwd, 'plan.ts'), 'utf8');
  expect(plan).toContain(before);
  writeFiles(cwd, { 'plan.ts': plan.replace(before, after) });
}

/** Resolves to the script's first line. The script goes on until the test ends. */
async function startScript(file, cwd) {
  const script = execa(process.execPath, [file], { cwd, reject: false });
  onTestFinished(async () => {
    script.kill('SIGINT');
    await script;
  });
  return new Promise((settle) => {
    script.stdout.once('data', (data) => settle(String(data).trim()));
    void script.then(({ stderr }) => settle(stderr));
  });
}

test('the tutorial works as it is written', async () => {
  const cwd = folderWith({ 'package.json': { type: 'module' } });
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(resolve('.'), join(cwd, 'node_modules/slipway'));
  const env = {};
  const ran = [];

  const perform = async (command, shown) => {
    const [program, ...args] = command.split(' ');
    if (program === 'rm') return rmSync(join(cwd, args[0])) ?? '';
    if (program === 'node') {
      const line = await startScript(args[0], cwd);
      env.KUBECONFIG = line.split('=')[1];
      return line;
    }
    expect(command).toMatch(/^npx slipway /);
    const { all, exitCode } = await slipway(args.slice(1), { cwd, env, all: true });
    expect({ all, exitCode }).toEqual({ all, exitCode: shown.includes('failed') ? 1 : 0 });
    ran.push(args[1]);
    return all;
  };

  for (const [, language, text] of PAGE.matchAll(/^```(\w+)\n(.*?)^```/gms)) {
    const file = /^(?:\/\/|#) (\S+)\n/.exec(text)?.[1];
    if (file) writeFiles(cwd, { [file]: text });
    if (language === 'diff') editPlan(cwd, text);
    if (language !== 'console') continue;
    for (const [, command, shown] of text.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm)) {
      // Steps that run at the same time print in any order.
      const printed = linesOf(await perform(command, shown));
      expect(printed).toEqual(expect.arrayContaining(linesOf(shown)));
    }
  }
  expect(ran).toEqual(['up', 'status', 'output', 'up', 'up', 'up', 'diff', 'up', 'down', 'down']);
});
