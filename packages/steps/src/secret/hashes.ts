import { isUtf8 } from 'node:buffer';
import { SlipwayError } from 'slipway/define';
import { isFile, isHash, type HashKey, type SecretOptions, type Values } from './keys.ts';

/** bcrypt ignores the rest, so a longer password would have many equals. */
const MOST_PASSWORD_BYTES = 72;
/** That of Go's bcrypt, and of Argo CD's manual. A server pays it for each request with basic authentication. */
const COST = 10;
/** Above a cost of 16, checking a hash that someone has put there would take minutes on each run. */
const STORED = /^(?:[^:\n]*:)?(\$2[aby]\$(?:0[4-9]|1[0-6])\$[./A-Za-z\d]{53})\s*$/;

/** All values are in base64. */
export interface Hashes {
  /** The stored hashes that fit their passwords. */
  readonly kept: Values;
  /** The keys that need a new hash. */
  readonly stale: readonly string[];
}

export function hashKeysOf({ keys }: Pick<SecretOptions, 'keys'>): [string, HashKey][] {
  return Object.entries(keys).flatMap(([name, key]) => (isHash(key) ? [[name, key]] : []));
}

/** `values` lacks the keys that are still to be generated. */
export async function findHashes(
  options: SecretOptions,
  values: Values,
  stored: Values = {},
): Promise<Hashes> {
  const [kept, stale] = [new Map<string, string>(), [] as string[]];
  for (const [name, key] of hashKeysOf(options)) {
    const { password, prefix } = loginOf(name, key, options, values);
    const old = Object.hasOwn(stored, name) ? Buffer.from(stored[name] as string, 'base64').toString() : '';
    const [, hash] = STORED.exec(old) ?? [];
    if (password === undefined || prefix === undefined || !hash || !(await fits(password, hash)))
      stale.push(name);
    else kept.set(name, toBase64(old.trimEnd() === prefix + hash ? old : prefix + hash));
  }
  return { kept: Object.fromEntries(kept), stale };
}

/** A hash for each hash key. `values` has all the other keys. */
export async function makeHashes(options: SecretOptions, values: Values, stored?: Values): Promise<Values> {
  const { kept, stale } = await findHashes(options, values, stored);
  const made = new Map<string, string>();
  for (const [name, key] of hashKeysOf(options).filter(([one]) => stale.includes(one))) {
    const { password, prefix } = loginOf(name, key, options, values);
    const { hash } = await import('bcryptjs');
    // The versions give the same hash. `htpasswd` writes 2y, and some libraries read only 2a.
    const version = key.userKey === undefined ? '2a' : '2y';
    made.set(name, toBase64(`${prefix}$${version}${(await hash(password as string, COST)).slice(3)}`));
  }
  return { ...kept, ...Object.fromEntries(made) };
}

/** The password and what stands before its hash, as far as `values` has them. It throws for one that cannot work. */
export function loginOf(
  name: string,
  { bcrypt, userKey }: HashKey,
  { keys }: SecretOptions,
  values: Values,
): { password: string | undefined; prefix: string | undefined } {
  const refuse = (key: string, fault: string) =>
    new SlipwayError('INVALID_OPTION', `option "keys": "${name}" cannot be made, since "${key}" ${fault}.`);
  const textOf = (key: string) => {
    if (!Object.hasOwn(values, key)) return undefined;
    const bytes = Buffer.from(values[key] as string, 'base64');
    if (!isUtf8(bytes) || bytes.includes(0)) throw refuse(key, 'is not text in UTF-8');
    // An editor adds these to a file, and nobody types them at a login.
    const text = isFile(keys[key]) ? bytes.toString().replaceAll(/^\uFEFF|[\r\n]+$/g, '') : bytes.toString();
    if (text === '') throw refuse(key, 'is empty');
    return text;
  };

  const password = textOf(bcrypt);
  if (Buffer.byteLength(password ?? '') > MOST_PASSWORD_BYTES)
    throw refuse(bcrypt, `has more than the ${MOST_PASSWORD_BYTES} bytes that bcrypt reads`);
  if (userKey === undefined) return { password, prefix: '' };
  const user = textOf(userKey);
  if (/[:\r\n]|^#/.test(user ?? ''))
    throw refuse(userKey, 'has a colon or a line break, or starts with "#". A user of htpasswd cannot');
  return { password, prefix: user && `${user}:` };
}

async function fits(password: string, hash: string): Promise<boolean> {
  const { compare } = await import('bcryptjs');
  return compare(password, hash);
}

function toBase64(text: string): string {
  return Buffer.from(text).toString('base64');
}
