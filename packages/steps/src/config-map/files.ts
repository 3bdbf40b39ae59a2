import { readdir } from 'node:fs/promises';
import { basename, join, resolve } from 'node:path';
import { SlipwayError } from 'slipway/define';
import { statOf } from '../shared/data-keys.ts';

/** A file, and the key that it gives. */
export interface KeyedFile {
  readonly key: string;
  readonly path: string;
}

/** What an entry of `files` names. */
export interface Listing {
  readonly files: readonly KeyedFile[];
  /** The paths of the symbolic links in a folder, which kubectl leaves out. */
  readonly links: readonly string[];
}

/** Reads an entry as kubectl reads `--from-file`: `path`, `key=path` or a folder. */
export async function listEntry(entry: string, cwd: string): Promise<Listing> {
  const refuse = (fault: string) => new SlipwayError('INVALID_OPTION', `option "files": ${fault}.`);
  const { key, path } = splitEntry(entry);
  if (path === '') throw refuse(`"${entry}" has no path after its "="`);
  if (!(await statOf(path, cwd)).isDirectory())
    return { files: [{ key: key ?? basename(path), path }], links: [] };
  if (key !== undefined) throw refuse(`"${path}" is a folder, so it cannot be the one key "${key}"`);

  const items = await readdir(resolve(cwd, path), { withFileTypes: true }).catch((error: Error) => {
    throw refuse(`"${path}" cannot be read: ${error.message}`);
  });
  const names = items.flatMap((item) => (item.isFile() ? item.name : [])).toSorted();
  // An empty folder would take every key away.
  if (names.length === 0) throw refuse(`the folder "${path}" has no file. Subfolders and links do not count`);
  return {
    files: names.map((name) => ({ key: name, path: join(path, name) })),
    links: items.flatMap((item) => (item.isSymbolicLink() ? join(path, item.name) : [])),
  };
}

/** The links in the folders that no other entry names. */
export async function skippedLinks(entries: readonly string[], cwd: string): Promise<string[]> {
  const listings = await Promise.all(entries.map((entry) => listEntry(entry, cwd)));
  const read = new Set(listings.flatMap(({ files }) => files).map(({ path }) => resolve(cwd, path)));
  return listings.flatMap(({ links }) => links).filter((path) => !read.has(resolve(cwd, path)));
}

/** No key has a slash, so an `=` after one is part of the path. */
export function splitEntry(entry: string): { key: string | undefined; path: string } {
  const [, key, path = entry] = /^([^=/\\]*)=(.*)$/s.exec(entry) ?? [];
  return { key, path };
}
