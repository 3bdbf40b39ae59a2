import { resolve } from 'node:path';
import { execa } from 'execa';

export const BIN = resolve('bin/slipway.js');

/** The built command, as a user runs it. */
export const slipway = (args, options) =>
  execa(process.execPath, [BIN, ...args], { reject: false, stdin: 'ignore', ...options });

export const eventsIn = (stdout) => stdout.split('\n').map((line) => JSON.parse(line));

export const planFile = (body) => `import { plan, text, sensitive } from 'slipway';
import { detectDistro, existingCluster, helmChart, kindCluster, kubectlApply, shell, task, waitFor } from 'slipway/steps';
${body}
`;

/** Zombies do not count: nothing in a container may be there to reap them. */
export async function isRunning(pid) {
  const { stdout } = await execa('ps', ['-o', 'stat=', '-p', String(pid)], { reject: false });
  return /^\s*[^Z\s]/.test(stdout);
}

/** The ids of the processes whose arguments hold `text`, which must be unique to the test. */
export async function processesMatching(text) {
  const { stdout } = await execa('ps', ['-A', '-ww', '-o', 'pid=,args=']);
  return stdout
    .split('\n')
    .filter((line) => line.includes(text))
    .map((line) => Number.parseInt(line, 10));
}
