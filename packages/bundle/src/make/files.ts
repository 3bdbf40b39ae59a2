import { readdir, realpath } from 'node:fs/promises';
import { dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import { SlipwayError, withPrefix } from '#core';
import { statPath } from '#kube';
import { PLACES, type Item } from '../file/manifest.ts';
import { digestOf, memberAt, memberWith, type Member } from '../file/tar.ts';
import { assertNoLoginIn } from './logins.ts';
import type { Compiled } from './compile.ts';

export interface NamedFile {
  /** The step that names it. */
  readonly id: string;
  readonly path: string;
}

/** The plan's files, placed to each other as they are now, and where its relative paths start among them. `folders` are where those of each plan start. */
export async function packFiles(
  named: readonly NamedFile[],
  { cwd, folders }: { readonly cwd: string; readonly folders: readonly string[] },
  { ownCode, placed }: Compiled,
): Promise<{ members: Member[]; items: Item[]; cwd: string }> {
  const paths = new Set<string>();
  for (const { id, path } of named) {
    try {
      assertMovable(path, ownCode);
      for (const file of await filesAt(path, cwd)) {
        if (!paths.has(file)) await assertNoLoginIn(file, cwd);
        paths.add(file);
      }
    } catch (error) {
      throw withPrefix(`"${id}" cannot be bundled`, error);
    }
  }
  // A path may leave the plan's folder and come back.
  const passed = named.map(({ path }) => resolve(cwd, /^(\.\.?[/\\])*/.exec(path)?.[0] ?? ''));
  const starts = [...new Set(folders.map((folder) => resolve(cwd, folder)))];
  const root = commonFolderOf(cwd, [...[...paths, ...placed].map(dirname), ...passed, ...starts]);
  const nameOf = (path: string, from = root) => relative(from, path).replaceAll(sep, '/');

  // Programs start there, even if they hold no file.
  const members = starts.map((start) => memberWith(posix.join(PLACES.files, nameOf(start), '/'), ''));
  const items: Item[] = [];
  for (const path of paths) {
    members.push(await memberAt(`${PLACES.files}/${nameOf(path)}`, path));
    items.push({ type: 'file', name: nameOf(path, cwd), sha256: await digestOf({ content: path }) });
  }
  return { members, items, cwd: nameOf(cwd) };
}

/** Links are followed, since what they lead to is not on the other machine. */
async function filesAt(given: string, cwd: string, above: readonly string[] = []): Promise<string[]> {
  const [path, found] = [resolve(cwd, given), await statPath(given, cwd)];
  if (found.isFile()) return [path];
  const real = await realpath(path);
  if (!found.isDirectory() || above.includes(real))
    throw new SlipwayError(
      'INVALID_PLAN',
      `${given} is ${found.isDirectory() ? 'a link to a folder above it' : 'no plain file'}.`,
    );
  const names = (await readdir(path)).filter((name) => name !== '.git');
  return (await Promise.all(names.map((name) => filesAt(join(given, name), cwd, [...above, real])))).flat();
}

/** An absolute path that is made from `import.meta` moves with the bundle. One that is written out does not. */
function assertMovable(path: string, ownCode: string): void {
  const start = JSON.stringify(path.split(sep).slice(0, 3).join(sep)).slice(1, -1);
  const isWritten = ['"', "'", '`'].some((quote) => ownCode.includes(quote + start));
  if (!isAbsolute(path) || !isWritten) return;
  throw new SlipwayError(
    'INVALID_PLAN',
    `the plan spells out ${path}, which another machine does not have. Give it relative to the plan.`,
  );
}

function commonFolderOf(first: string, others: readonly string[]): string {
  const holds = (folder: string, other: string) => `${other}${sep}`.startsWith(join(folder, sep));
  let root = first;
  for (const other of others) while (!holds(root, other) && root !== dirname(root)) root = dirname(root);
  return root;
}
