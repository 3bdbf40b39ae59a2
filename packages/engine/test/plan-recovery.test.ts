import { expect, test } from 'vitest';
import { revisionsOf } from '../../helm/test/revisions.ts';
import { planRecovery } from '../src/release/recover.ts';

const OURS = { isAuthor: true, isOwned: true, notes: {} };
const THEIRS = { ...OURS, isAuthor: false };
const REMOVING = { ...OURS, notes: { underWay: 'uninstall' } };
const hook = (event, phase) => ({ events: [event], last_run: { phase } });
const REFUSED = [hook('pre-delete', 'Failed')];

test.each([
  ['superseded deployed', [], THEIRS, 'superseded deployed'],
  ['pending-install', [], OURS, 'failed'],
  ['deployed pending-upgrade', [], OURS, 'deployed failed'],
  ['superseded superseded pending-upgrade', [], OURS, 'superseded deployed failed'],
  ['deployed pending-upgrade', [], THEIRS, 'deployed failed, after the operation'],
  ['deployed pending-rollback', [], { ...THEIRS, notes: { underWay: 2 } }, 'deployed failed'],
  ['superseded uninstalling', REFUSED, REMOVING, 'superseded deployed'],
  ['deployed uninstalling', REFUSED, REMOVING, 'deployed failed'],
  ['uninstalling', [...REFUSED, hook('post-install', 'Failed')], REMOVING, 'failed'],
  ['uninstalling', REFUSED, { ...OURS, notes: { underWay: 'uninstall', revision: 1 } }, 'failed'],
  ['superseded uninstalling', [hook('pre-delete', 'Succeeded')], REMOVING, ''],
  ['uninstalling', [], REMOVING, ''],
  ['uninstalling', REFUSED, OURS, ', after the uninstall'],
  ['uninstalling', REFUSED, { ...REMOVING, isOwned: false }, ', after the uninstall'],
])('%s with the hooks %j and %j becomes "%s"', (statuses, hooks, authorship, expected) => {
  const { history, waitsFor } = planRecovery(revisionsOf(statuses, hooks), authorship);
  const sequel = waitsFor ? `, after the ${waitsFor}` : '';
  expect(history.map(({ status }) => status).join(' ') + sequel).toBe(expected);
});
