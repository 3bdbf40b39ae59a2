import { expect, test } from 'vitest';
import { isLower } from '../src/release/chart-version.ts';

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
