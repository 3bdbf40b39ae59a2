import { expect, test } from 'vitest';
import { followingOn } from '../src/diff/proposal.ts';
import { freshnessOf } from '../src/diff/stale-outputs.ts';
import { configMap } from '../../../test/support/objects.ts';

const read = () => {};
const [WAIT, DECLARATIVE] = [
  { read, passive: true },
  { read, dryRun: true },
];
const doing = (action) => ({ state: 'complete', changes: [{ action }] });
const UNKNOWN = { state: 'incomplete', changes: [] };

test.for([
  ['a wait, after a change', WAIT, DECLARATIVE, doing('update'), 'stale'],
  ['a wait, after no change', WAIT, DECLARATIVE, doing('unchanged'), 'fresh'],
  ['a wait, after a step that is not to run', WAIT, DECLARATIVE, undefined, 'fresh'],
  ['a wait, after a task', WAIT, {}, UNKNOWN, 'unsure'],
  ['a wait, after a task that has run once', WAIT, {}, { state: 'done', changes: [] }, 'fresh'],
  ['a wait, after a wait that is over', WAIT, WAIT, UNKNOWN, 'fresh'],
  ['a wait, after a wait that is not', WAIT, { passive: true }, UNKNOWN, 'unsure'],
  ['a wait, after the build of an image', WAIT, { cluster: 'none' }, doing('create'), 'fresh'],
  ['a step of the user, after a change', { read }, DECLARATIVE, doing('delete'), 'stale'],
  ['a declarative step, after a change', DECLARATIVE, DECLARATIVE, doing('update'), 'fresh'],
  ['an image, after a change', { read, prebuilt: true }, DECLARATIVE, doing('update'), 'fresh'],
  ['a cluster, after a change', { read, cluster: 'provides' }, DECLARATIVE, doing('update'), 'fresh'],
])('the output of %s', async ([, definition, earlier, proposal, freshness]) => {
  const first = { step: { definition: earlier }, needs: [] };
  const node = { step: { definition }, needs: [{ step: { definition: { gate: true } }, needs: [first] }] };
  const preview = { nodes: [], read: async ({ step }) => (step.definition.read ? { value: 1 } : 'absent') };
  expect(await freshnessOf(node, new Map([[first, proposal]]), preview)).toBe(freshness);
});

test('what an earlier step deletes in the same cluster is created again', () => {
  const object = configMap('c');
  const earlier = [{ connection: 'a', changes: [{ action: 'delete', before: object }] }];
  const changes = [{ action: 'unchanged', before: object, after: object }];
  expect(followingOn(earlier, { connection: 'a', changes })).toEqual([{ action: 'create', after: object }]);
  expect(followingOn(earlier, { connection: 'b', changes })).toEqual(changes);
});
