import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MASK, Secrets } from '#core';
import { maskedParts } from '../src/output/evaluate.ts';

function knowing(...values) {
  const secrets = new Secrets();
  secrets.add(values);
  for (const name of [
    'postgres',
    'postgres-0',
    'postgres:16',
    'StatefulSet/shop/postgres',
    'Service/shop/postgres',
    'db-x7k2m9',
  ])
    secrets.names.add(name);
  return secrets;
}

test.each([
  ['StatefulSet/shop/postgres: 0 of 1 ready.', 'StatefulSet/shop/postgres: 0 of 1 ready.'],
  ['Step "postgres" pulls postgres:16 for postgres-0.', 'Step "postgres" pulls postgres:16 for postgres-0.'],
  ['statefulsets.apps "postgres" is forbidden', 'statefulsets.apps "postgres" is forbidden'],
  ['dial postgres.shop.svc:5432', 'dial postgres.shop.svc:5432'],
  ['password "postgres", or postgres', 'password "[redacted]", or [redacted]'],
  ['PASSWORD=postgres db://me:postgres@host', 'PASSWORD=[redacted] db://me:[redacted]@host'],
  ['pod db-x7k2m9', 'pod db-[redacted]'],
])('a plain word stays readable in a name, and only there: %s', (text, expected) => {
  expect(knowing('postgres', 'x7k2m9').scrub(text)).toBe(expected);
});

test('a disclosed text is shown, unless the user has called it a secret', () => {
  const secrets = knowing('admin');
  secrets.addGiven('root');
  for (const text of ['admin', 'root']) secrets.disclose(text);
  expect(secrets.scrub('admin root')).toBe(`admin ${MASK}`);
});

test('a later run knows a secret again by its fingerprint, which does not hold it', () => {
  const config = { file: 'host=db\nurl=db://u:0ld-Passw0rd@db', pin: 482_913 };
  const fingerprints = knowing('0ld-Passw0rd', 482_913).fingerprint(config);
  const later = new Secrets();
  later.expect(fingerprints);
  later.recognise(config);
  expect(fingerprints).toEqual([
    expect.stringMatching(/^[\da-f]{8}:11:12$/),
    expect.stringMatching(/^[\da-f]{8}:0:6$/),
  ]);
  expect(later.scrub('host=db 0ld-Passw0rd 482913')).toBe(`host=db ${MASK} ${MASK}`);
});

test('the masked parts of a value are found from how it is shown', () => {
  const value = { whole: { a: 'x', b: 1 }, url: 'db://me:pw@host/token', plain: 'text' };
  const shown = { whole: MASK, url: `db://me:${MASK}@host/${MASK}`, plain: 'text' };
  expect(maskedParts(value, shown)).toEqual(['x', 1, 'pw', 'token']);
});

const LINES = "user=it's me\r\n  pin: 8Wv3\r\n";
const QUOTES = String.raw`it's "a" \b <&> é`;

test.each([
  ['as a YAML block', LINES, "v: |\n    user=it's me\n      pin: 8Wv3\nnext: 1", 'v: |\n    ●\nnext: 1'],
  ['between single quotes', LINES, "v: 'user=it''s me\n\n    pin: 8Wv3'", "v: '●'"],
  ['a line at a time', LINES, '12:00 INFO pin: 8Wv3', '12:00 INFO ●'],
  ['a line in JSON', 'one\nkey="8Wv3"', String.raw`{"msg":"key=\"8Wv3\""}`, '{"msg":"●"}'],
  ['with lines of a letter', 'a\nb\nc', 'v: |\n  a\n  b\n  c\n', 'v: |\n  ●\n'],
  ['folded', 'correct horse battery', 'v: >-\n  correct horse\n  battery\n', 'v: >-\n  ●\n'],
  ["in Helm's schema error", QUOTES, String.raw`'it\'s "a" \\b <&> é' does not`, "'●' does not"],
  ['as a number there', '4829130', 'got 4,829,130, want 10', 'got ●, want 10'],
  ["in Node's console", QUOTES, inspect({ v: QUOTES }), '{ v: `●` }'],
  ["in a shell's trace", QUOTES, String.raw`+ x 'it'\''s "a" \b <&> é'`, "+ x '●'"],
  ['in HTML', QUOTES, String.raw`it&#39;s &#34;a&#34; \b &lt;&amp;&gt; é`, '●'],
  ["in Python's JSON", QUOTES, 'it\'s \\"a\\" \\\\b <&> \\u00e9', '●'],
  ['in a form', "it's (me)", 'v=it%27s+%28me%29', 'v=●'],
  ['cut at its end', 'Zq7-kite-Wv3', 'got Zq7-ki…', 'got ●…'],
  ['cut in its middle', 'Zq7-kite-Wv3', 'got Zq7-k…e-Wv3 here', 'got ●…● here'],
  ["cut by Go's YAML", 'Zq7-kite-Wv3', 'unmarshal !!str `Zq7-kit...` into', 'unmarshal !!str `●...` into'],
  ['cut after many characters', `Z${'q7'.repeat(900)}`, `got Z${'q7'.repeat(800)}…`, 'got ●…'],
])('a secret is masked %s', (_how, secret, text, expected) => {
  expect(knowing(secret).scrub(text)).toBe(expected.replaceAll('●', MASK));
});

test.each([
  'apiVersion: v1',
  'kind: Config',
  'users:',
  '- name: admin',
  'enabled: true',
  '"auths": {',
  'done',
  '----',
])('the line %s of a secret file stays readable elsewhere', (line) => {
  expect(knowing(`${line}\ntoken: 8Wv3`).scrub(`${line} and token: 8Wv3`)).toBe(`${line} and ${MASK}`);
});

test('the lines of a disclosed text are shown, unless the user has called it a secret', () => {
  const secrets = knowing('first line\nsecond line');
  secrets.addGiven('third line\nfourth line');
  for (const text of ['first line\nsecond line', 'third line\nfourth line']) secrets.disclose(text);
  expect(secrets.scrub('first line\nsecond line, fourth line')).toBe(`first line\nsecond line, ${MASK}`);
});

test('a later run knows each line of a secret again, in a chart that has indented it', () => {
  const config = { file: 'nested:\n  user=me\n  pin: 8Wv3\n' };
  const later = new Secrets();
  later.expect(knowing('user=me\npin: 8Wv3').fingerprint(config));
  later.recognise(config);
  expect(later.scrub('log: pin: 8Wv3')).toBe(`log: ${MASK}`);
});

test('what is masked is just what a search for each secret finds, as secrets are added', () => {
  const word = (minLength, maxLength) => fc.string({ unit: fc.constantFrom('+', '~'), minLength, maxLength });
  const property = fc.property(fc.array(fc.tuple(word(4, 9), word(0, 40))), (rounds) => {
    const [secrets, added] = [new Secrets(), []];
    for (const [secret, text] of rounds) {
      secrets.add(secret);
      added.push(secret);
      const isCovered = (at) =>
        added.some((one) => Array.from(one).some((_, back) => back <= at && text.startsWith(one, at - back)));
      const left = Array.from(text).filter((_, at) => !isCovered(at));
      expect(secrets.scrub(text).replaceAll(MASK, '')).toBe(left.join(''));
      expect(new Set(secrets.within([text]))).toEqual(new Set(added.filter((one) => text.includes(one))));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a long secret of one letter is found in a longer run of it', () => {
  expect(knowing('x'.repeat(300_000)).scrub(`a${'x'.repeat(600_000)}`)).toMatch(/^a(\[redacted\])+$/);
});
