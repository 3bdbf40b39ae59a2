import type { Stats } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { SlipwayError } from 'slipway/define';
import { checkPaths } from 'slipway/kube';

/** The API server's limit for all the values of a ConfigMap or a Secret together. */
const MOST_BYTES = 2 ** 20;

export const KEY_RULE = 'up to 253 letters, digits, "-", "_" and ".", that does not start with ".."';

/** Whether a ConfigMap or a Secret can have such a key. */
export function isKey(name: string): boolean {
  return /^[-.\w]{1,253}$/.test(name) && name !== '.' && !name.startsWith('..');
}

/** A file as the value of a key, byte for byte. */
export async function readBytes(path: string, cwd: string): Promise<Buffer> {
  const refuse = (fault: string) => new SlipwayError('INVALID_OPTION', `"${path}" ${fault}.`);
  const found = await statOf(path, cwd);
  // A run reads it more than once, which a pipe does not allow.
  if (!found.isFile()) throw refuse(found.isDirectory() ? 'is a folder' : 'is no plain file');
  if (found.size > MOST_BYTES) throw refuse(`has ${tooMany(found.size)}`);
  return readFile(resolve(cwd, path)).catch((error: Error) => {
    throw refuse(`cannot be read: ${error.message}`);
  });
}

/** Follows links. */
export async function statOf(path: string, cwd: string): Promise<Stats> {
  if (/^https?:\/\//i.test(path))
    throw new SlipwayError('INVALID_OPTION', 'it takes the path of a file, and no URL.');
  await checkPaths(path, cwd);
  return stat(resolve(cwd, path));
}

/** Takes the size of each value, in bytes. */
export function checkSizes(sizes: ReadonlyMap<string, number>): void {
  const total = [...sizes.values()].reduce((sum, size) => sum + size, 0);
  if (total <= MOST_BYTES) return;
  const [largest] = [...sizes].toSorted(([, a], [, b]) => b - a);
  throw new SlipwayError(
    'INVALID_OPTION',
    `its values have at least ${tooMany(total)}. The largest is "${largest?.[0]}".`,
  );
}

function tooMany(bytes: number): string {
  return `${bytes.toLocaleString('en')} bytes, and a ConfigMap or a Secret holds at most 1 MiB (1,048,576)`;
}
