import { expect, test } from 'vitest';
import { activeIn, isLower, surplusIn } from '../src/release/history.ts';
import { revisionsOf } from './revisions.ts';

test.each([
  ['1.0.0', '2.0.0', true],
  ['1.9.0', '1.10.0', true],
  ['1.10.0', '1.9.0', false],
  ['v1.2.3', '1.2.4', true],
  ['1.2', '1.2.0', false],
  ['2.0.0-rc.1', '2.0.0', true],
  ['2.0.0-rc.1', '2.0.0-rc.2', true],
  ['1.0.0+a', '1.0.0+b', false],
  ['0.1.0-1a2b3c4', '0.1.0-f9e8d7c', false],
  ['0.1.0-1a2b3c4', '0.2.0-f9e8d7c', true],
  ['latest', '1.0.0', false],
])('%s is lower than %s: %s', async (version, other, expected) => {
  expect(await isLower(version, other)).toBe(expected);
});

const numbersOf = (revisions) => revisions.map(({ number }) => number);

test.each([
  ['superseded deployed', [2]],
  ['superseded deployed failed pending-upgrade', [2, 3, 4]],
  ['failed failed', [1, 2]],
  ['superseded uninstalled', []],
])('of %s, the objects of %j may exist', (statuses, numbers) => {
  expect(numbersOf(activeIn(revisionsOf(statuses)))).toEqual(numbers);
});

test.each([
  ['superseded superseded deployed', 3, [1]],
  ['superseded superseded deployed', 4, []],
  ['superseded superseded deployed', 0, []],
  ['deployed failed failed', 2, [2, 3]],
  ['deployed', 1, []],
])('before a revision is added to %s, a history of at most %i loses %j', (statuses, most, numbers) => {
  expect(numbersOf(surplusIn(revisionsOf(statuses), most))).toEqual(numbers);
});
