import { isPlainObject } from '../plain-data.ts';
import { MASK } from './secrets.ts';

// Where nothing says which values are credentials, these rules go by names and shapes.

const CREDENTIAL =
  /(^|_)(\w*(password|passwd|passphrase|secret|token|apikey|credential)s?|pass|pwd|pw|salt|dsn|cookie|htpasswd|dockerconfigjson|authorization|webhook_url|connection_string|(api|access|secret|private|license|licence|encryption|signing|master|auth|app|account|shared|admin|tls|ssh|fernet|routing|service|integration)_key(_base|_id)?)(_(value|b64|base64|hash|json|\d+))?$/;

/** These name a Secret, or a key of one. */
const NAMING =
  /existing|^(use|create|enable)_|pull_secret|(^|_)(tls|cert|ca|ssl)_secret$|(^|_)secret_(key_)?ref/;

/** Maps whose every value is a credential. */
const HOLDER =
  /^(secrets?|credentials|passwords|string_data|(secret|secure)_(env|data|json_data)|(env|environment|extra)_secrets?)$/;
const ABOUT_HOLDER = /(^|_)(name|namespace|key|keys|type|kind|path|provider|mode|enabled)$/;

/** Each matches a credential, whatever stands around it. */
const SHAPES = [
  /-----BEGIN [A-Z ]{0,40}PRIVATE KEY[^]*?(-----END [A-Z ]{0,40}-----|$)/g,
  /LS0tLS1CRUdJTi[\w+/]{0,16}(UFJJVkFURS|BSSVZBVEUg|QUklWQVRF)[\w+/=]*/g,
  /(?<=:\/\/[^\s/:@]{0,200}:)[^\s/@$]{1,500}(?=@)/g,
  /\b(gh[pousr]_|github_pat_|glpat-|xox[abpr]-|AKIA|AGE-SECRET-KEY-|sk_live_)[\w-]{12,}/g,
  /(?<=hooks\.slack\.com\/)services\S*|(?<=\b(Bearer|Authorization: Basic) )\S{8,}|\$(2[aby]|apr1)\$\S*/g,
  /\beyJ[\w-]{8,2000}\.eyJ[\w-]{8,}\.[\w-]*/g,
];
/** A name, and the value that `=` or `:` gives it. */
const ASSIGNMENT =
  /(?<![\w.-])([\w.-]{1,80})(\\?["']?[ \t]{0,20}[=:][ \t]{0,20})("[^"\n]*"|'[^'\n]*'|\\"[^\\\n]*\\"|)/g;

export function hasCredentialShape(text: string): boolean {
  return SHAPES.some((shape) => text.search(shape) >= 0);
}

export function isCredentialName(name: string): boolean {
  return CREDENTIAL.test(snakeCase(name));
}

/** Whether its place says that a value is a credential. For an item such as `{ name, value }`, `path` ends in that name. */
export function isCredentialAt(path: readonly unknown[]): boolean {
  const keys = path.filter((key) => typeof key === 'string').map(snakeCase);
  const [key = '', parent = ''] = keys.toReversed();
  if (NAMING.test(key) || NAMING.test(parent)) return false;
  if (isCredentialName(key === 'value' ? parent : key)) return true;
  return HOLDER.test(parent) && (!ABOUT_HOLDER.test(key) || /^[A-Z_]+$/.test(String(path.at(-1))));
}

/** A log or a file, with what looks like a credential masked. */
export function redactText(given: string): string {
  const text = SHAPES.reduce((all, shape) => all.replaceAll(shape, MASK), given);
  let [redacted, end] = ['', 0];
  for (const { index, 1: name = '', 2: sign = '', 3: quoted = '' } of text.matchAll(ASSIGNMENT)) {
    const start = index + name.length + sign.length;
    if (index < end || !isCredentialAt([name])) continue;
    const bare = /[^\s"',;&]*/y;
    bare.lastIndex = start;
    const value = quoted || (bare.exec(text)?.[0] ?? '');
    if (/^["'\\]*(|true|false|null|[{[|>].*)["'\\]*$/.test(value)) continue;
    redacted += text.slice(end, start) + MASK;
    end = start + value.length;
  }
  return redacted + text.slice(end);
}

/** A copy of an object, with each value masked whose name or shape is that of a credential. */
export function redactData(value: unknown, path: readonly string[] = []): unknown {
  if (Array.isArray(value)) {
    // The flag before an argument is its name.
    const flagBefore = (index: number) => /^--?([\w.-]+)$/.exec(String(value[index - 1]))?.slice(1) ?? [];
    return value.map((item, index) =>
      redactData(item, [...path, ...(String(item).startsWith('-') ? [] : flagBefore(index))]),
    );
  }
  if (isPlainObject(value)) {
    const nameOf = (key: string) => (key === 'value' && typeof value.name === 'string' ? value.name : key);
    return Object.fromEntries(
      Object.entries(value).map(([key, part]) => [key, redactData(part, [...path.slice(-1), nameOf(key)])]),
    );
  }
  if ((typeof value !== 'string' && typeof value !== 'number') || /^(|true|false)$/.test(String(value)))
    return value;
  if (isCredentialAt(path)) return MASK;
  return typeof value === 'string' ? redactText(value) : value;
}

export function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+/gu) ?? [];
}

function snakeCase(name: string): string {
  return wordsIn(name.replaceAll(/([a-z\d])([A-Z])/g, '$1_$2'))
    .join('_')
    .toLowerCase();
}
