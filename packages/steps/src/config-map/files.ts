import type { Dirent } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { SlipwayError } from 'slipway/define';
import { isKey, statOf } from '../shared/data-keys.ts';

/** A file, and the key that it gives. */
export interface KeyedFile {
  readonly key: string;
  readonly path: string;
}

/** Reads an entry as kubectl reads `--from-file`: `path`, `key=path` or a folder. */
export async function listEntry(entry: string, cwd: string): Promise<KeyedFile[]> {
  const refuse = (fault: string) => new SlipwayError('INVALID_OPTION', `option "files": ${fault}.`);
  const { key, path } = splitEntry(entry);
  if (path === '') throw refuse(`"${entry}" has no path after its "="`);
  if (!(await statOf(path, cwd)).isDirectory()) return [{ key: key ?? basename(path), path }];
  if (key !== undefined) throw refuse(`"${path}" is a folder, so it cannot be the one key "${key}"`);

  const items = await readdir(resolve(cwd, path), { withFileTypes: true }).catch((error: Error) => {
    throw refuse(`"${path}" cannot be read: ${error.message}`);
  });
  const names: string[] = [];
  for (const item of items) if (await givesKey(item)) names.push(item.name);
  // An empty folder would take every key away.
  if (names.length === 0) throw refuse(`the folder "${path}" has no file. Subfolders do not count`);
  return names.toSorted().map((name) => ({ key: name, path: join(path, name) }));
}

/** kubectl passes over a link to a file, and the key is then missing without a word. */
async function givesKey(item: Dirent): Promise<boolean> {
  if (!item.isSymbolicLink()) return item.isFile();
  const target = await stat(join(item.parentPath, item.name)).catch(() => undefined);
  // A broken link is refused as a missing file, unless it is an editor's lock, such as `.#app.toml`.
  return target?.isFile() ?? isKey(item.name);
}

/** No key has a slash, so an `=` after one is part of the path. */
export function splitEntry(entry: string): { key: string | undefined; path: string } {
  const [, key, path = entry] = /^([^=/\\]*)=(.*)$/s.exec(entry) ?? [];
  return { key, path };
}
