import type { Stats } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf, SlipwayError, systemCodeOf } from '#core';

export const LARGEST_SOURCE_BYTES = 64 * 2 ** 20;

/** Reads a text file. `label` is the path as the user wrote it. */
export async function readText(path: string, label: string): Promise<string> {
  try {
    if ((await stat(path)).size > LARGEST_SOURCE_BYTES) throw new Error('it is larger than 64 MiB');
    return decodeText(await readFile(path));
  } catch (error) {
    throw fileError(error, path, label);
  }
}

/** Describes a path as the user wrote it, or throws an error that names it. */
export function statPath(label: string, cwd: string): Promise<Stats> {
  const path = resolve(cwd, label);
  return stat(path).catch((error: unknown) => {
    throw fileError(error, path, label);
  });
}

/** UTF-8, or UTF-16 with the byte order mark that PowerShell gives it. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()] ?? 'utf-8';
  return new TextDecoder(encoding, { fatal: true }).decode(bytes);
}

export function fileError(error: unknown, path: string, label: string): SlipwayError {
  const where = label === path ? `"${path}"` : `"${label}" (${path})`;
  return systemCodeOf(error) === 'ENOENT'
    ? new SlipwayError('MISSING_FILE', `${where} does not exist.`)
    : new SlipwayError('INVALID_OPTION', `${where} cannot be read: ${messageOf(error)}.`);
}
