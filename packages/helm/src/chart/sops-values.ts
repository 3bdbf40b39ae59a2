import { resolve } from 'node:path';
import { isPlainObject, leavesOf, SlipwayError } from '#core';
import {
  asSopsFile,
  childOf,
  decryptSops,
  isEncrypted,
  parseYaml,
  pathsIn,
  readText,
  withoutSopsComments,
  type Locations,
  type SopsFile,
} from '#kube';
import type { Host } from '../program/host.ts';

export interface SopsValues {
  readonly documents: readonly object[];
  /** The values that were encrypted. */
  readonly secrets: readonly unknown[];
}

export async function readSopsValues(
  file: SopsFile,
  host: Pick<Host, 'tool'> & { readonly signal?: AbortSignal },
): Promise<SopsValues> {
  const refuse = () => new SlipwayError('INVALID_MANIFEST', `${file.source} must hold a map of values.`);
  if (file.format === 'dotenv') throw refuse();
  const documents = parseYaml(await decryptSops(file, host), file.source);
  if (!documents.every(isPlainObject)) throw refuse();
  const encrypted = file.format === 'binary' ? undefined : parseYaml(file.text, file.source);
  return { documents, secrets: secretsIn(documents, encrypted) };
}

/** Decrypts the files that need no network, so that a missing `sops` or key is found before the run. */
export async function checkSopsFiles(
  valuesFiles: Locations | undefined,
  host: Pick<Host, 'cwd' | 'tool'>,
): Promise<void> {
  for (const path of pathsIn(valuesFiles)) {
    const file = asSopsFile(await readText(resolve(host.cwd, path), path), path);
    if (file) await readSopsValues(file, host);
  }
}

/** All but what stands in plain at the same place in the file. */
function secretsIn(plain: unknown, encrypted: unknown): unknown[] {
  if (encrypted === undefined || isEncrypted(encrypted)) return leavesOf(plain);
  if (Array.isArray(plain)) {
    const items = Array.isArray(encrypted) ? withoutSopsComments(encrypted) : [];
    return plain.flatMap((item, index) => secretsIn(item, items[index]));
  }
  if (isPlainObject(plain))
    return Object.entries(plain).flatMap(([key, part]) => secretsIn(part, childOf(encrypted, key)));
  return plain === encrypted ? [] : [plain];
}
