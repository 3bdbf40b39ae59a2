import { isUtf8 } from 'node:buffer';
import { SlipwayError } from 'slipway/define';
import { checkSizes, isKey, KEY_RULE, readBytes } from '../shared/data-keys.ts';
import { listEntry } from './files.ts';

type Values = Readonly<Record<string, string>>;

/** A request may have 3 MiB, and JSON takes six bytes for a control character, as in a file that is mostly zeros. */
const MOST_ESCAPED_BYTES = 2.5 * 2 ** 20;

/** The values of a ConfigMap. */
export interface Content {
  readonly data: Values;
  readonly binaryData: Values;
}

/** As with kubectl, a file that is not UTF-8 goes into `binaryData`. No byte changes either way. */
export async function readContent(entries: readonly string[], given: Values, cwd: string): Promise<Content> {
  const [origins, sizes] = [new Map<string, string>(), new Map<string, number>()];
  const [data, binaryData] = [new Map<string, string>(), new Map<string, string>()];
  const add = (key: string, origin: string, bytes: Buffer, advice: string) => {
    const refuse = (fault: string) => new SlipwayError('INVALID_OPTION', `${fault}.${advice}`);
    if (!isKey(key)) throw refuse(`${origin} gives the key "${key}", but a key is a name of ${KEY_RULE}`);
    if (origins.has(key)) throw refuse(`both ${origins.get(key)} and ${origin} give the key "${key}"`);
    origins.set(key, origin);
    checkSizes(sizes.set(key, bytes.length));
    if (isUtf8(bytes)) data.set(key, bytes.toString());
    else binaryData.set(key, bytes.toString('base64'));
  };

  for (const [key, value] of Object.entries(given)) {
    // The message must not quote the value, which may be a secret.
    if (typeof value !== 'string')
      throw new SlipwayError(
        'INVALID_OPTION',
        `option "data": "${key}" must be a string, but is of type ${typeof value}.`,
      );
    add(key, 'option "data"', Buffer.from(value), '');
  }
  const listings = await Promise.all(entries.map((entry) => listEntry(entry, cwd)));
  for (const { key, path } of listings.flat())
    add(key, `"${path}"`, await readBytes(path, cwd), ' List the file as "KEY=PATH" to choose its key.');

  if (Buffer.byteLength(JSON.stringify([...data])) > MOST_ESCAPED_BYTES)
    for (const [key, text] of data)
      if (JSON.stringify(text).includes('\\u00')) {
        data.delete(key);
        binaryData.set(key, Buffer.from(text).toString('base64'));
      }

  return { data: Object.fromEntries(data), binaryData: Object.fromEntries(binaryData) };
}
