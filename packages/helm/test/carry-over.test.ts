import { expect, test } from 'vitest';
import { configMap, object } from '../../../test/support/objects.ts';
import { planCarryOver } from '../src/rollout/plan-carry-over.ts';

const secret = (stringData, name = 'login') => object('v1', 'Secret', name, { stringData });
const pem = (label, body) => `-----BEGIN ${label}-----\n${body}\n-----END ${label}-----\n`;

/** Renders `chart` with three draws, of which two share their first and last letter. */
function carry(chart, previous) {
  const [next, ...drafts] = ['freshValue1', 'firstDraft1', 'secondDraft'].map((drawn) => ({
    objects: chart(drawn),
    notes: '',
  }));
  const { apply, lost } = planCarryOver(next, drafts, previous);
  const textsOf = ({ kind, data = {}, stringData }) =>
    stringData ??
    Object.fromEntries(
      Object.entries(data).map(([key, value]) => [key, kind === 'Secret' ? atob(value) : value]),
    );
  return { texts: next.objects.map((one) => textsOf(apply(one))), lost: lost.map(({ path }) => path) };
}

test.each([
  ['a whole value', (drawn) => drawn, 'old', 'old'],
  ['a value in base64', (drawn) => btoa(drawn), 'b2xk', 'b2xk'],
  ['bytes', (drawn) => `\0${drawn}`.replace('f', '\x01\n'), '\x02\n\n', '\x02\n\n'],
  [
    'a private key',
    (drawn) => pem('PRIVATE KEY', drawn),
    pem('PRIVATE KEY', 'o\nld'),
    pem('PRIVATE KEY', 'o\nld'),
  ],
  [
    'a part of a URL whose host has changed',
    (drawn) => `db://app:${drawn}@new`,
    'db://app:old@db',
    'db://app:old@new',
  ],
  [
    'a line of a file that has grown',
    (drawn) => `level: 2\nnew: true\npassword: "${drawn}"\n`,
    'level: 1\npassword: "old"\n',
    'level: 2\nnew: true\npassword: "old"\n',
  ],
  [
    'a field of JSON',
    (drawn) => `{"a":2,"key":"${drawn}","b":2}`,
    '{"a":1,"key":"$&","b":1}',
    '{"a":2,"key":"$&","b":2}',
  ],
  ['nothing that the plan gives', () => 'given', 'old', 'given'],
  ['no line that is new', (drawn) => `a: 1\nkey: ${drawn}`, 'a: 1', 'a: 1\nkey: freshValue1'],
])('carries over %s', (_what, render, old, wanted) => {
  expect(carry((drawn) => [secret({ k: render(drawn) })], [secret({ k: old })])).toEqual({
    texts: [{ k: wanted }],
    lost: [],
  });
});

test('gives the old value to its copies, in any object and in base64', () => {
  const chart = (drawn) => [
    secret({ password: drawn }),
    secret({ url: `db://app:${drawn}@db` }, 'new'),
    configMap('c', { encoded: btoa(drawn) }),
  ];
  expect(carry(chart, [secret({ password: 'old' })]).texts).toEqual([
    { password: 'old' },
    { url: 'db://app:old@db' },
    { encoded: btoa('old') },
  ]);
});

test('renews a certificate with its key, and keeps the password beside them', () => {
  const chart = (drawn) => [
    secret({
      crt: pem('CERTIFICATE', drawn),
      key: pem('PRIVATE KEY', drawn.toUpperCase()),
      password: `${drawn}x`,
    }),
  ];
  const [fresh] = chart('freshValue1');
  expect(carry(chart, chart('old'))).toEqual({
    texts: [{ ...fresh.stringData, password: 'oldx' }],
    lost: [],
  });
});

test('names what it cannot place, and a hash that may be of the new password', () => {
  const chart = (drawn) => [
    secret({ password: drawn, file: `token = ${drawn.toUpperCase()}` }),
    configMap('c', { users: `admin:$2a$${drawn.toLowerCase()}`, seed: drawn.slice(2, 7) }),
  ];
  expect(carry(chart, [secret({ password: 'old', file: 'key: old' })]).lost).toEqual([
    'data.file',
    'data.users',
  ]);
});
