import { expect, test } from 'vitest';
import { describeMove, describeRefusal, planVersion } from '../src/session/plan-version.ts';

const at = (version, begun, steps = []) => ({
  plan: 'shop',
  version,
  ...(begun && { begun: { version: begun, steps } }),
});
const shop = (version, upgradesFrom) => ({ name: 'shop', version, upgradesFrom });

test.for([
  ['a first install', {}, '1.0.0', { isUpgrade: false, moves: true, prunesSteps: false }],
  ['the same version', at('1.0.0'), '1.0.0', { isUpgrade: false, moves: false, prunesSteps: false }],
  ['a higher one', at('1.9.0'), '1.10.0', { isUpgrade: true, moves: true, prunesSteps: true }],
  ['a release after its candidate', at('2.0.0-rc.1'), '2.0.0', { isUpgrade: true }],
  ['another build', at('1.0.0+a'), 'v1.0.0+b', { isUpgrade: false, moves: true, prunesSteps: false }],
  ['an upgrade that is taken up', at('1.0.0', '2.0.0'), '2.0.0', { isUpgrade: true, leads: true }],
  [
    'a first install that is taken up',
    at(undefined, '1.0.0'),
    '1.0.0',
    { isUpgrade: false, prunesSteps: false },
  ],
  ['an install from before versions', { predates: true }, '1.0.0', { isUpgrade: true, prunesSteps: false }],
  ["another plan's install", { ...at('1.0.0'), plan: 'wiki' }, '2.0.0', { prunesSteps: false }],
  ['no version anywhere', { predates: true }, undefined, { isUpgrade: false, moves: false }],
])('%s goes ahead', async ([, stored, version, decision]) => {
  const { refusal, ...rest } = await planVersion(stored, shop(version));
  expect([refusal, rest]).toEqual([undefined, expect.objectContaining(decision)]);
});

test.for([
  [at('2.0.0'), shop('1.0.0'), 'DOWNGRADE', 'shop 2.0.0 is installed, and this is 1.0.0.'],
  [at('2.0.0'), shop('2.0.0-rc.1'), 'DOWNGRADE', 'and this is 2.0.0-rc.1.'],
  [at('2.0.0'), shop(), 'DOWNGRADE', 'this one has no version'],
  [at('3.0.0', '2.0.0'), shop('2.0.0'), 'DOWNGRADE', 'shop 3.0.0 is installed'],
  [at('2.0.0', '3.0.0', ['save', 'migrate']), shop('2.0.0'), 'DOWNGRADE', 'changed the data: save, migrate.'],
  [at(undefined, '3.0.0'), shop('2.0.0'), 'DOWNGRADE', '3.0.0 was begun and has not succeeded'],
  [at('1.0.0'), shop('3.0.0', '>=2.0.0'), 'WRONG_VERSION', 'Install 2.0.0 first.'],
  [at('1.0.0', '2.0.0'), shop('3.0.0', '^2'), 'WRONG_VERSION', 'Install 2.0.0 first.'],
  [at('1.2.0'), shop('3.0.0', '~1.0 || >=2.1 || ~1.5'), 'WRONG_VERSION', 'Install 1.5.0 first.'],
  [at('2.5.0'), shop('3.0.0', '<2.5.0'), 'WRONG_VERSION', /upgrades only from <2.5.0.$/],
  [{ predates: true }, shop('3.0.0', '>=2'), 'WRONG_VERSION', 'The installed shop has no version'],
])('%j refuses %j', async ([stored, wanted, code, text]) => {
  const error = describeRefusal((await planVersion(stored, wanted)).refusal, wanted);
  expect(error.code).toBe(code);
  expect(error.message).toMatch(text);
  const { refusal } = await planVersion(stored, wanted, { allowDowngrade: true });
  expect(refusal === undefined).toBe(code === 'DOWNGRADE');
});

test('upgradesFrom is about upgrades only', async () => {
  for (const stored of [{}, at('3.0.0'), at('2.1.0-rc.1'), at(undefined, '3.0.0'), at('4.0.0')])
    expect(
      (await planVersion(stored, shop('3.0.0', '^2.0.0'), { allowDowngrade: true })).refusal,
    ).toBeUndefined();
});

test('going back from an upgrade that has failed drops its steps', async () => {
  const stored = at('2.0.0', '3.0.0');
  expect(await planVersion(stored, shop('2.0.0'), { allowDowngrade: true })).toMatchObject({
    isUpgrade: false,
    moves: true,
    prunesSteps: true,
    leads: false,
  });
  expect([describeMove(stored, '2.0.0'), describeMove(stored, '3.0.0'), describeMove({}, '1.0.0')]).toEqual([
    '2.0.0 and an unfinished 3.0.0 → 2.0.0',
    '2.0.0 → 3.0.0',
    '1.0.0',
  ]);
});
