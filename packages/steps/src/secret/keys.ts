import { randomInt } from 'node:crypto';
import { SlipwayError, type Awaitable } from 'slipway/define';

/** A value that is generated once, unless `value` gives one. A number is a length, of letters and digits. */
export interface GeneratedKey {
  readonly value?: string | undefined;
  readonly generate?: number | (() => Awaitable<string>);
  /** `false` for a given value that is no secret, such as a user's name. It is then printed like any other text. */
  readonly secret?: boolean;
}

export interface Settings {
  /** Default: the step's id, without its groups. */
  name?: string;
  /** Default: `Opaque`. */
  type?: string;
  /** Own a Secret that is there already. */
  adopt?: boolean;
}

/** The options of `secret`. Each of its `keys` has a given or a generated value. */
export interface SecretOptions extends Settings {
  keys: Readonly<Record<string, string | GeneratedKey>>;
}

export type Values = Record<string, string>;

const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';

export function asGenerated(key: string | GeneratedKey | undefined): GeneratedKey {
  return typeof key === 'object' ? key : { value: key };
}

export function generatedKeys({ keys }: SecretOptions): string[] {
  return Object.keys(keys).filter((name) => asGenerated(keys[name]).value === undefined);
}

/** A value that is given wins over the stored one, and that over a new one. They stay in base64, as one may be binary. */
export async function merged(
  { keys }: SecretOptions,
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

export function decode(data: Values): Values {
  return Object.fromEntries(
    Object.entries(data).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]),
  );
}
