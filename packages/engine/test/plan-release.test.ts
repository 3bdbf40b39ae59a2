import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planRelease } from '../src/release/plan-release.ts';
import { standInFor } from '../src/rollout/derived-secrets.ts';
import { partsThatDiffer } from '../src/rollout/differences.ts';

const STATE = { isDeployed: true, isSame: false, needsRepair: false, sharers: [] };
const HARMLESS = { lost: [], blockedHooks: [], scaledAway: undefined, emptied: 0 };
const CHART = { name: 'db', version: '1.0.0' };
const theirs = { chart: CHART, wanted: CHART, dropped: [] };
const otherChart = { ...theirs, wanted: { ...CHART, name: 'web' } };
const withValues = { ...theirs, dropped: ['size'] };

test.each([
  [{ theirs }, {}, { force: true, prune: true }, 'upgrade foreign'],
  [{ theirs, isDeployed: false }, {}, {}, 'install foreign'],
  [{ theirs, isSame: true, needsRepair: true }, {}, {}, 'leave'],
  [{ theirs, isSame: true, needsRepair: true }, {}, { adopt: true }, 'repair'],
  [{ theirs }, { dropped: [{}] }, { adopt: true }, 'upgrade'],
  [{ theirs: withValues }, {}, { adopt: true, force: true, prune: true }, 'upgrade values'],
  [{ theirs: withValues, sharers: ['blog'] }, {}, { force: true }, 'upgrade values'],
  [{ theirs: otherChart }, {}, { adopt: true }, 'upgrade'],
  [{ theirs: otherChart }, { dropped: [{}] }, { adopt: true }, 'upgrade other-chart'],
  [{ theirs: otherChart }, { dropped: [{}] }, { adopt: true, prune: true }, 'upgrade'],
  [{ downgrade: {} }, {}, { force: true, prune: true }, 'upgrade downgrade'],
  [{ downgrade: {}, theirs }, {}, { adopt: true }, 'upgrade downgrade'],
  [{ downgrade: {}, isDeployed: false }, {}, {}, 'install downgrade'],
  [{ downgrade: {} }, {}, { allowDowngrade: true }, 'upgrade'],
  [{}, { overwrite: {} }, {}, 'upgrade overwrite'],
  [{ isDeployed: false }, {}, {}, 'install'],
  [{}, {}, {}, 'upgrade'],
  [{ isSame: true }, {}, {}, 'leave'],
  [{ isSame: true, needsRepair: true, sharers: ['blog'] }, {}, {}, 'repair'],
  [{ sharers: ['blog'] }, {}, {}, 'upgrade shared'],
  [{ sharers: ['blog'] }, {}, { force: true }, 'upgrade'],
  [{}, { emptied: 2, lost: [{}] }, {}, 'upgrade emptied'],
  [{}, { emptied: 2, lost: [{}] }, { prune: true }, 'upgrade data'],
  [{}, { emptied: 2 }, { prune: true }, 'upgrade'],
  [{ isDeployed: false }, { blockedHooks: [{}] }, { adopt: true, prune: true }, 'install hook'],
  [{ isSame: true, needsRepair: true }, { scaledAway: {} }, {}, 'repair scaled-away'],
])('planRelease of %j with %j and %j is to %s', (state, effects, policy, expected) => {
  const { action, refusal } = planRelease({ ...STATE, ...state }, { ...HARMLESS, ...effects }, policy);
  expect([action, refusal?.code].join(' ').trim()).toBe(expected);
});

test.each([
  ['db://u:abc@h', 'db://u:xyzw@h', ['abc']],
  ['a\nkey: one\nb', 'a\nkey: two\nb', ['one']],
  ['a\nkey: one\nmore', 'a\nkey: two', ['key: one', 'more']],
  ['same', 'same', []],
])('%j differs from %j in %j', (text, other, parts) => {
  expect(partsThatDiffer(text, other)).toEqual(parts);
});

test('a stand-in shows the whole of any secret, wherever a chart puts it', () => {
  const line = (minLength) =>
    fc.string({ unit: 'grapheme-ascii', minLength }).filter((text) => !text.includes('\n'));
  const holds = (before, secret, after) => {
    expect(partsThatDiffer(before + secret + after, before + standInFor(secret, false) + after)).toEqual([
      secret,
    ]);
  };
  fc.assert(fc.property(line(0), line(1), line(0), holds), { seed: 1, numRuns: 500 });
});
