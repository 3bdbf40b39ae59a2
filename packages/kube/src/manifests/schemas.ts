import yaml from 'js-yaml';

const scalar = (tag: string, read: (text: string) => unknown) =>
  new yaml.Type(`tag:yaml.org,2002:${tag}`, {
    kind: 'scalar',
    resolve: (text: string | null) => read(text ?? '') !== undefined,
    construct: (text: string | null) => read(text ?? ''),
  });

const NULL = scalar('null', (text) => (/^(~|null|Null|NULL|)$/.test(text) ? null : undefined));
const MERGE = scalar('merge', (text) => (text === '<<' ? text : undefined));

/** YAML as kubectl reads it: 1.1's booleans and octals, without its dates and base-60 numbers. */
export const KUBECTL_SCHEMA = yaml.FAILSAFE_SCHEMA.extend({
  implicit: [
    NULL,
    scalar('bool', readBoolean),
    scalar('int', readInteger),
    scalar('float', readFloat),
    MERGE,
  ],
  explicit: [
    scalar('binary', (text) => Buffer.from(text, 'base64').toString()),
    scalar('timestamp', (text) => text),
  ],
});

/** Every scalar stays as it was written. */
export const TEXT_SCHEMA = yaml.FAILSAFE_SCHEMA.extend({ implicit: [NULL, MERGE] });

// A string is quoted when any implicit type would claim it, so this adds kubectl's numbers to the stock ones.
export const WRITING_SCHEMA = yaml.DEFAULT_SCHEMA.extend({
  implicit: [scalar('kubectl-number', (text) => readInteger(text) ?? readFloat(text))],
});

function readBoolean(text: string): boolean | undefined {
  if (/^(y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/.test(text)) return true;
  return /^(n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/.test(text) ? false : undefined;
}

function readInteger(text: string): number | undefined {
  if (!/^[-+\d]/.test(text)) return undefined;
  const match = /^([-+]?)(0x[\da-f]+|0o[0-7]+|0b[01]+|0[0-7]*|[1-9]\d*)$/i.exec(text.replaceAll('_', ''));
  if (!match) return undefined;
  const [, sign, digits = ''] = match;
  const size = Number(/^0\d/.test(digits) ? `0o${digits}` : digits);
  return sign === '-' && size > 0 ? -size : size;
}

function readFloat(text: string): number | undefined {
  const digits = /^[-+\d]/.test(text) ? text.replaceAll('_', '') : text;
  if (!/^[-+]?(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?$/i.test(digits)) return undefined;
  return Number.isFinite(Number(digits)) ? Number(digits) : undefined;
}
