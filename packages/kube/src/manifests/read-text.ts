import { createReadStream, type Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { messageOf, SlipwayError, systemCodeOf } from '#core';
import { LARGEST_SOURCE_BYTES } from './limits.ts';

/** Reads a text file. `label` is the path as the user wrote it. */
export async function readText(
  path: string,
  label: string,
  mostBytes = LARGEST_SOURCE_BYTES,
): Promise<string> {
  try {
    // A pipe has no size to ask for, so this reads one byte too many.
    const bytes = Buffer.concat(await createReadStream(path, { end: mostBytes }).toArray());
    if (bytes.length > mostBytes) throw new Error(`it is larger than ${mostBytes / 2 ** 20} MiB`);
    return decodeText(bytes);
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
  const code = systemCodeOf(error);
  if (code === 'ENOENT') return new SlipwayError('MISSING_FILE', `${where} does not exist.`);
  const reason = code === 'EISDIR' ? 'it is a folder' : messageOf(error);
  return new SlipwayError('INVALID_OPTION', `${where} cannot be read: ${reason}.`);
}
