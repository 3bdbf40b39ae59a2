import { isUtf8 } from 'node:buffer';
import { randomInt } from 'node:crypto';
import { SlipwayError, type Awaitable } from 'slipway/define';
import { readBytes } from '../shared/data-keys.ts';

/** A value that is generated once, unless `value` gives one. A number is a length, of letters and digits. */
export interface GeneratedKey {
  readonly value?: string | undefined;
  readonly generate?: number | (() => Awaitable<string>);
  /** `false` for a given value that is no secret, such as a user's name. It is then printed like any other text. */
  readonly secret?: boolean;
}

/** A file's bytes, as `kubectl create secret generic --from-file` stores them. */
export interface FileKey {
  readonly file: string;
  /** `false` for a file that is no secret, such as a CA's certificate. It is not masked, and a bundle packs it. */
  readonly secret?: boolean;
}

/** A bcrypt hash of another key. It stays the same for as long as that key does. */
export interface HashKey<Name extends string = string> {
  /** The key that has the password. */
  readonly bcrypt: Name;
  /** The key that has a user's name. With it, the value is the line `user:hash`, as `htpasswd -B` writes it. */
  readonly userKey?: Name;
}

export interface Settings {
  /** Default: the step's id, without its groups. */
  name?: string;
  /** Default: `Opaque`. */
  type?: string;
  /** Own a Secret that is there already. */
  adopt?: boolean;
}

/** The options of `secret`. Each of its `keys` is given, generated, a file or a hash. */
export interface SecretOptions extends Settings {
  keys: Readonly<Record<string, string | GeneratedKey | FileKey | HashKey>>;
}

/** A key that is given or generated. */
type PlainKey = Omit<GeneratedKey, 'value'> & { readonly value?: string | Buffer | undefined };

/** The keys other than hashes, with the bytes of each file as its value. */
export interface PlainKeys {
  readonly keys: Readonly<Record<string, string | PlainKey>>;
}

export type Values = Record<string, string>;

const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

export function isFile(key: unknown): key is FileKey {
  return typeof key === 'object' && key !== null && 'file' in key;
}

export function isHash(key: unknown): key is HashKey {
  return typeof key === 'object' && key !== null && 'bcrypt' in key;
}

/** A file and a hash have neither `value` nor `generate`. */
export function asGenerated(key: string | PlainKey | FileKey | HashKey | undefined): PlainKey {
  return typeof key === 'object' ? (key as PlainKey) : { value: key };
}

export function generatedKeys({ keys }: SecretOptions | PlainKeys): string[] {
  const isGenerated = (key: (typeof keys)[string]) =>
    !isFile(key) && !isHash(key) && asGenerated(key).value === undefined;
  return Object.entries(keys).flatMap(([name, key]) => (isGenerated(key) ? name : []));
}

export async function withFiles({ keys }: SecretOptions, cwd: string): Promise<PlainKeys> {
  const entries: [string, string | PlainKey][] = [];
  for (const [name, key] of Object.entries(keys)) {
    if (isFile(key)) entries.push([name, { value: await readBytes(key.file, cwd), secret: key.secret }]);
    else if (!isHash(key)) entries.push([name, key]);
  }
  return { keys: Object.fromEntries(entries) };
}

/** A value that is given wins over the stored one, and that over a new one. They stay in base64, as one may be binary. */
export async function merged(
  { keys }: PlainKeys,
  stored: Values | undefined,
  make: typeof generate,
): Promise<Values> {
  const entries: [string, string][] = [];
  for (const [name, key] of Object.entries(keys)) {
    const { value, generate: recipe } = asGenerated(key);
    const kept = value === undefined && stored && Object.hasOwn(stored, name) ? stored[name] : undefined;
    entries.push([name, kept ?? Buffer.from(value ?? (await make(recipe, name))).toString('base64')]);
  }
  return Object.fromEntries(entries);
}

export function generate(recipe: GeneratedKey['generate'], name: string): Awaitable<string> {
  if (typeof recipe === 'number')
    return Array.from({ length: recipe }, () => ALPHANUMERIC[randomInt(ALPHANUMERIC.length)]).join('');
  return Promise.resolve(recipe?.()).then((value) => {
    if (typeof value === 'string') return value;
    throw new SlipwayError('INVALID_OPTION', `option "keys": "generate" of "${name}" must return a string.`);
  });
}

/** What is not UTF-8 stays in base64, since no string could hold its bytes. */
export function decode(data: Values): Values {
  const textOf = (bytes: Buffer) => bytes.toString(isUtf8(bytes) ? 'utf8' : 'base64');
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, textOf(Buffer.from(value, 'base64'))]),
  );
}
