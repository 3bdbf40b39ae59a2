import { expect, test } from 'vitest';
import { agreeOn, noteIn, recordUses, withoutOlderSecrets } from '../src/inputs/recorded-inputs.ts';
import { findNoted, withGiven } from '../src/inputs/secret-notes.ts';
import { followTrace, TRACER } from '../src/inputs/trace.ts';

test.for([
  ['a whole value', 'hunter2', { a: ['other', 'hunter2'] }],
  ['a part of a URL', 'hunter2', { url: 'db://admin:hunter2@db' }],
  ['several lines', 'one\ntwo\n', { file: 'zero\none\ntwo\n' }],
  ['an empty text', '', { a: '' }],
  ['a number that became text', 4711, { pin: '4711' }],
  ['text that became a number', '4711', { pin: 4711 }],
  ['an object in another order', { user: 'a', key: 'b' }, { auth: { key: 'b', user: 'a' } }],
])('a noted secret is found as %s', ([_name, value, data]) => {
  expect(findNoted(withGiven([], value), data)).toEqual({ value, age: 0 });
});

test('the newest value that the data has is found, and no other text', () => {
  const note = withGiven(withGiven([], 'older'), 'newer');
  expect([['older', 'newer'], ['older'], ['other']].map((data) => findNoted(note, data))).toEqual([
    { value: 'newer', age: 0 },
    { value: 'older', age: 1 },
    undefined,
  ]);
});

test('a note is salted, and stays as it is while the value does', () => {
  const note = withGiven([], 'hunter2');
  expect(JSON.stringify(note)).not.toContain('hunter2');
  expect(withGiven([], 'hunter2')[0].hash).not.toBe(note[0].hash);
  expect(withGiven(note, 'hunter2')).toEqual(note);
});

test('the record keeps what a run does not mention, and holds an input as plain or as secret', () => {
  const after = (recorded, uses) => recordUses(recorded, new Map(Object.entries(uses)));
  const first = after({ other: 1, key: 'was-plain' }, { key: { is: 'secret', value: 'was-plain' } });
  const second = after(first, { key: { is: 'secret', value: 'next' } });
  expect(JSON.stringify(first)).not.toContain('was-plain');
  expect([agreeOn('key', first, second), agreeOn('other', first, second)]).toEqual([false, true]);
  expect(noteIn(withoutOlderSecrets(second, ['key']), 'key')).toEqual([noteIn(second, 'key')[0]]);
  expect(noteIn(after(second, { key: { is: 'default' } }), 'key')).toEqual([]);
  expect(after(second, { key: { is: 'plain', value: 2 } })).toEqual({ other: 1, key: 2 });
  expect(after(second, { key: { is: 'forgotten' }, other: { is: 'forgotten' } })).toEqual({});
});

const env = (...pairs) => pairs.map(([name, value]) => ({ name, value }));
test.for([
  ['the default', TRACER, 'usual', 'usual', 'default'],
  ['nothing', TRACER, 'usual', undefined, 'default'],
  ['another value', TRACER, 'usual', 'given', { value: 'given' }],
  ['a value for an optional input', TRACER, undefined, 'given', { value: 'given' }],
  ['another value in a text', `a:${TRACER}@b`, 'a:usual@b', 'a:given@b', { value: 'given' }],
  ['another text', `a:${TRACER}@b`, 'a:usual@b', 'c:given@b', 'lost'],
  ['the hash of another value', 'hash 1', 'hash 2', 'hash 3', 'lost'],
  ['a mask', TRACER, 'usual', '[redacted]', 'lost'],
  ['another value in a field that does not depend on it', 'same', 'same', 'older', 'default'],
  [
    'the items in another order',
    env(['A', TRACER]),
    env(['A', 'usual']),
    env(['B', 'b'], ['A', 'usual']),
    'default',
  ],
])('without a note, where the cluster has %s', ([_name, withTracer, usual, live, expected]) => {
  expect(followTrace({ withTracer, withDefault: [usual, usual], live })).toEqual(expected);
});

test('a field that a chart makes up says nothing of an input', () => {
  expect(followTrace({ withTracer: 'a', withDefault: ['b', 'c'], live: 'd' })).toBe('default');
});
