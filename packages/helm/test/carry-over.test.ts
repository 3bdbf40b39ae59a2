import { compareSync, hashSync } from 'bcryptjs';
import { expect, test } from 'vitest';
import { configMap, object } from '../../../test/support/objects.ts';
import { selfSignedFor } from '../../sandbox/src/shared/certificate.ts';
import { planCarryOver } from '../src/generated/plan-carry-over.ts';

const secret = (stringData, name = 'login') => object('v1', 'Secret', name, { stringData });
const pem = (label, body) => `-----BEGIN ${label}-----\n${body}\n-----END ${label}-----\n`;

/** Renders `chart` with two draws, which share their first and last letter. */
function carry(chart, previous, { now = Date.now(), values } = {}) {
  const [next, another] = ['freshValue1', 'firstDraft1'].map((drawn) => ({
    objects: chart(drawn),
    notes: '',
  }));
  const { apply, lost } = planCarryOver(next, another, previous, { now, values });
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

test.for([
  ['keeps one for the same names', 'shop', 0, true, 'old'],
  ['renews one for other names', 'blog', 0, true, 'freshValue1'],
  ['renews one that is about to expire', 'shop', 300, true, 'freshValue1'],
  ['renews one whose caBundle is gone', 'shop', 0, false, 'freshValue1'],
])(
  '%s, with its key and its caBundle, and keeps the password',
  async ([_what, host, days, hadBundle, wanted]) => {
    const identities = { old: await selfSignedFor(host) };
    for (const drawn of ['freshValue1', 'firstDraft1', 'secondDraft'])
      identities[drawn] = await selfSignedFor('shop');
    const chart = (drawn) => [
      secret({ ...identities[drawn], password: drawn }),
      configMap('webhook', { caBundle: btoa(identities[drawn].cert) }),
    ];
    const previous = chart('old').slice(0, hadBundle ? 2 : 1);
    expect(carry(chart, previous, { now: Date.now() + days * 86_400_000 })).toEqual({
      texts: [{ ...identities[wanted], password: 'old' }, { caBundle: btoa(identities[wanted].cert) }],
      lost: [],
    });
  },
);

test('lets a hash follow its password, whether that is carried over or given', () => {
  const chart = (drawn, given = 'new') => [
    secret({ password: drawn, drawn: `a:${hashSync(drawn, 4)}`, given: hashSync(given, 4) }),
  ];
  const [{ drawn, given }] = carry(chart, chart('old', 'earlier')).texts;
  expect([compareSync('old', drawn.slice(2)), compareSync('new', given)]).toEqual([true, true]);
});

test('keeps a hash for as long as its password stays', () => {
  const chart = (drawn) => [
    secret({ password: drawn, drawn: hashSync(drawn, 4), given: hashSync('given', 4) }),
  ];
  const previous = chart('old');
  expect(carry(chart, previous, { values: { auth: { adminPassword: 'given' } } }).texts).toEqual([
    previous[0].stringData,
  ]);
});

test('names what it cannot place, and a digest that may be of the new password', () => {
  const chart = (drawn) => [
    secret({ password: drawn, file: `token = ${drawn.toUpperCase()}` }),
    configMap('c', { digest: Buffer.from(drawn + drawn).toString('hex'), seed: drawn.slice(2, 7) }),
  ];
  expect(carry(chart, [secret({ password: 'old', file: 'key: old' })]).lost).toEqual([
    'data.file',
    'data.digest',
  ]);
});
