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
