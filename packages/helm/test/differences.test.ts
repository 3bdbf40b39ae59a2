import fc from 'fast-check';
import { expect, test } from 'vitest';
import { partsThatDiffer } from '../src/render/differences.ts';
import { dummyFor } from '../src/render/dummies.ts';

test.each([
  ['db://u:abc@h', 'db://u:xyzw@h', ['abc']],
  ['a\nkey: one\nb', 'a\nkey: two\nb', ['one']],
  ['a\nkey: one\nmore', 'a\nkey: two', ['key: one', 'more']],
  ['same', 'same', []],
])('%j differs from %j in %j', (text, other, parts) => {
  expect(partsThatDiffer(text, other)).toEqual(parts);
});

test('a dummy shows the whole of any secret, wherever a chart puts it', () => {
  const line = (minLength) =>
    fc.string({ unit: 'grapheme-ascii', minLength }).filter((text) => !text.includes('\n'));
  const holds = (before, secret, after) => {
    expect(partsThatDiffer(before + secret + after, before + dummyFor(secret, false) + after)).toEqual([
      secret,
    ]);
  };
  fc.assert(fc.property(line(0), line(1), line(0), holds), { seed: 1, numRuns: 500 });
});
