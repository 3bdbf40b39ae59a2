import { expect, test } from 'vitest';
import { digestOf, outcomeFor, readMemo, writeStepMemo } from '../src/engine/memo.ts';
import { keyFingerprint } from '../src/secrets/fingerprints.ts';
import { hideTexts, restoreHidden } from '../src/secrets/hidden-texts.ts';
import { keyDigest, matchesDigest } from '../src/secrets/keyed-digest.ts';
import { Secrets } from '../src/secrets/secrets.ts';

const SALT = 'a'.repeat(32);

function knowing(...values) {
  const secrets = new Secrets();
  secrets.addGiven(values);
  return secrets;
}

test.for([
  ['the secret itself', { a: 'hunter2' }, 'hunter2'],
  ['a secret inside texts', { a: 'u:hunter2@db' }, { b: ['is hunter2, hunter2'], n: 1, at: new Date(0) }],
  ['one secret inside another', { z: 'hunter2', a: ['hunter2-more'] }, 'hunter2-more hunter2'],
  ['a secret that is like a reference', { a: ' 0 0 ', b: 'hunter2' }, 'hunter2 0 0 $& <x 0 0 1>'],
  ['nothing', { a: 'hunter2', f() {} }, undefined],
])('a result with %s is replayed, and the memo has no secret', ([, options, value]) => {
  const digest = keyDigest(digestOf(options, 'shop'), SALT);
  const memo = { options, digest, outcome: { value, sensitive: true } };
  const text = writeStepMemo(memo, false, knowing('hunter2', 'hunter2-more', ' 0 0 '));
  const reordered = Object.fromEntries(Object.entries(options).toReversed());
  expect(text).not.toContain('hunter2');
  expect(outcomeFor(readMemo(text, new Secrets()), reordered, 'shop')).toEqual(memo.outcome);
  expect(outcomeFor(readMemo(text, new Secrets()), { ...options, a: 'other' }, 'shop')).toBeUndefined();
});

test('a secret that only the result has is kept, and masked by the run that reads it', () => {
  const memo = { options: {}, digest: keyDigest('ab', SALT), outcome: { value: 'made-up', sensitive: true } };
  const later = new Secrets();
  expect(readMemo(writeStepMemo(memo, false, knowing('made-up')), later).outcome.value).toBe('made-up');
  expect(later.scrub('made-up')).toBe('[redacted]');
});

test('a keyed digest matches only its own, and depends on the salt', () => {
  const keyed = keyDigest('0123abcd', SALT);
  expect(keyDigest(keyed, 'b')).toBe(keyed);
  expect(keyDigest('0123abcd', 'b').slice(0, 8)).not.toBe(keyed.slice(0, 8));
  expect([keyed, '0123abcd', undefined].map((one) => matchesDigest(one, '0123abcd'))).toEqual([
    true,
    false,
    false,
  ]);
  expect(matchesDigest(keyed, '0123abce')).toBe(false);
});

test('a keyed fingerprint keeps an old secret masked', () => {
  const later = new Secrets();
  later.expect(
    knowing('hunter2')
      .fingerprint('u:hunter2@db')
      .map((one) => keyFingerprint(one, SALT)),
  );
  later.recognise({ url: 'u:hunter2@db' });
  expect(later.scrub('hunter2')).toBe('[redacted]');
});

test.for([
  ['the same', { env: [{ value: 'hunter2', more: 1 }] }, true],
  ['another text', { env: [{ value: 'hunter3' }] }, false],
  ['another place', { env: [{}, { value: 'hunter2' }] }, false],
  ['nothing', null, false],
])('a hidden text, where the live value has %s', ([, live, isRestored]) => {
  const value = { env: [{ name: 'A', value: 'hunter2' }] };
  const hidden = hideTexts(value, (text) => text !== 'A', SALT);
  expect(JSON.stringify(hidden)).not.toContain('hunter2');
  expect(hideTexts(hidden, (text) => text !== 'A', SALT)).toEqual(hidden);
  expect(restoreHidden(hidden, live)).toEqual(isRestored ? value : hidden);
});
