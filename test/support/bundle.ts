import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { slipway } from './command.ts';
import { folderWith } from './files.ts';

/** All that a bundle asks of a machine. */
const UTILITIES = 'cat gzip head id ln mkdir mktemp rm sha256sum stat tail tar uname wc'.split(' ');

/** A bundle takes this machine's Node, unless that is a build with shared libraries. Tests fetch no other. */
export const canBundle =
  process.platform === 'linux' &&
  (Boolean(process.env.SLIPWAY_REQUIRE_ALL) ||
    !Object.entries(process.config.variables).some(
      ([key, on]) => key.startsWith('node_shared') && on === true,
    ));

/** Bundles `plan.ts` of a folder, and resolves to the file and what was said. */
export async function bundleOf(cwd, flags = [], env = {}) {
  const file = join(folderWith(), 'installer');
  const { stdout, stderr } = await slipway(['bundle', 'plan.ts', '--out', file, ...flags], {
    cwd,
    env,
    reject: true,
  });
  return { file, stdout, stderr };
}

/** A stranger's machine: an empty home, and no Node, Helm or kubectl. Gives a way to run a file there. */
export function bareMachine({ programs = [], ...env } = {}) {
  const [PATH, HOME] = [folderWith(), folderWith()];
  for (const name of [...UTILITIES, ...programs]) symlinkSync(which.sync(name), join(PATH, name));
  return (file, args, options = {}) =>
    execa(file, args, {
      reject: false,
      stdin: 'ignore',
      cwd: HOME,
      ...options,
      extendEnv: false,
      env: { PATH, HOME, ...env, ...options.env },
    });
}

/** The files of a support report, by their paths below its one folder. */
export async function filesInReport(archive) {
  const cwd = folderWith();
  await execa('tar', ['-xzf', archive, '--strip-components=1'], { cwd });
  const files = readdirSync(cwd, { recursive: true }).filter((name) => statSync(join(cwd, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(cwd, name), 'utf8')]));
}
