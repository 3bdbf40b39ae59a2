import * as v from 'valibot';
import { option, SlipwayError } from 'slipway/define';
import { checkSizes, isKey, KEY_RULE } from '../shared/data-keys.ts';
import { nonEmptyString, wholeNumber } from '../shared/schemas.ts';
import { hashKeysOf, loginOf } from './hashes.ts';
import { asGenerated, isFile, isHash, merged, withFiles, type SecretOptions } from './keys.ts';

const secret = v.optional(v.boolean());
const GENERATED = v.strictObject({
  value: v.optional(v.unknown()),
  secret,
  generate: v.optional(v.union([v.pipe(wholeNumber(1), v.maxValue(65_536)), v.function()])),
});
const FILE = v.strictObject({ file: nonEmptyString, secret });
const HASH = v.strictObject({ bcrypt: v.unknown(), userKey: v.optional(v.unknown()) });

/** It leaves the values to `checkKeys`, since its message would quote one. */
export const KEYS_SCHEMA = option.required(
  'an object of values, { value, generate, secret }, { file, secret } or { bcrypt, userKey } by key',
  v.record(
    v.pipe(v.string(), v.regex(/^[-.\w]+$/)),
    v.lazy((key) =>
      isFile(key) ? FILE : isHash(key) ? HASH : typeof key === 'object' ? GENERATED : v.unknown(),
    ),
  ),
);

/** Throws for keys that cannot work, as far as that is known without the cluster. */
export async function checkKeys(options: SecretOptions, cwd: string): Promise<void> {
  for (const name of Object.keys(options.keys)) {
    const fault = findFault(name, options);
    if (fault) throw new SlipwayError('INVALID_OPTION', `option "keys": "${name}" ${fault}.`);
  }
  const plain = await withFiles(options, cwd);
  // Any text of its length can stand for one that is generated.
  const likely = await merged(plain, undefined, (recipe) =>
    'x'.repeat(typeof recipe === 'number' ? recipe : 1),
  );
  checkSizes(
    new Map(Object.entries(likely).map(([key, value]) => [key, Buffer.byteLength(value, 'base64')])),
  );
  for (const [name, key] of hashKeysOf(options)) loginOf(name, key, options, likely);
}

function findFault(name: string, { keys }: SecretOptions): string | undefined {
  const key = keys[name];
  if (!isKey(name)) return `must be a name of ${KEY_RULE}`;
  if (isFile(key)) return undefined;
  if (isHash(key)) {
    const others = Object.keys(keys).filter((other) => !isHash(keys[other]));
    const field = (['bcrypt', 'userKey'] as const).find(
      (one) => one in key && !others.includes(key[one] as string),
    );
    // What stands there by mistake may be the password itself.
    if (field)
      return `needs the name of another key in "${field}". Those are: ${others.join(', ') || 'none'}`;
    return key.userKey === key.bcrypt ? 'would show its password as the name of its user' : undefined;
  }
  const { value, generate, secret } = asGenerated(key);
  if (secret === false && generate !== undefined) return 'is generated, so it cannot have "secret: false"';
  if (value === undefined) return generate === undefined ? 'has no value, and no "generate"' : undefined;
  return typeof value === 'string' ? undefined : `must be a string, but is of type ${typeof value}`;
}
