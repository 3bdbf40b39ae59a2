import { expect, test } from 'vitest';
import { planRelease } from '../src/release/plan-release.ts';

const STATE = { isDeployed: true, isSame: false, needsRepair: false, sharers: [] };
const HARMLESS = { blockedHooks: [], emptied: 0 };
const CHART = { name: 'db', version: '1.0.0' };
const theirs = { chart: CHART, wanted: CHART, dropped: [] };
const otherChart = { ...theirs, wanted: { ...CHART, name: 'web' } };
const withValues = { ...theirs, dropped: ['size'] };

test.each([
  [{ theirs }, {}, { force: true, prune: true }, 'upgrade foreign'],
  [{ theirs, isDeployed: false }, {}, {}, 'install foreign'],
  [{ theirs, isSame: true, needsRepair: true }, {}, {}, 'leave'],
  [{ theirs, isSame: true, needsRepair: true }, {}, { adopt: true }, 'repair'],
  [{ theirs: { ...theirs, isOrphaned: true }, isSame: true }, {}, { force: true }, 'repair orphaned'],
  [{ theirs: { ...theirs, isOrphaned: true }, isSame: true }, {}, { adopt: true }, 'leave'],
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
  [{}, { regenerated: [{}] }, { force: true, prune: true }, 'upgrade keys'],
  [{ isDeployed: false }, {}, {}, 'install'],
  [{}, {}, {}, 'upgrade'],
  [{ isSame: true }, {}, {}, 'leave'],
  [{ isSame: true, needsRepair: true, sharers: ['blog'] }, {}, {}, 'repair'],
  [{ sharers: ['blog'] }, {}, {}, 'upgrade shared'],
  [{ sharers: ['blog'] }, {}, { force: true }, 'upgrade'],
  [{}, { emptied: 2 }, {}, 'upgrade emptied'],
  [{}, { emptied: 2 }, { prune: true }, 'upgrade'],
  [{ isDeployed: false }, { blockedHooks: [{}] }, { adopt: true, prune: true }, 'install hook'],
])('planRelease of %j with %j and %j is to %s', (state, effects, policy, expected) => {
  const { action, refusal } = planRelease({ ...STATE, ...state }, { ...HARMLESS, ...effects }, policy);
  expect([action, refusal?.code].join(' ').trim()).toBe(expected);
});
