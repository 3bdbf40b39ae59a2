import { expect, test } from 'vitest';
import { shell, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { configMap } from '../support/objects.ts';
import { entriesOf } from '../support/recordings.ts';

const fresh = useCluster();

function bucketWith(undo, { make = shell, also } = {}) {
  const calls = [];
  const bucket = make('bucket', {
    with: { name: 'files' },
    once: true,
    async run(_values, context) {
      await also?.(context);
      return `id-${calls.push('create')}`;
    },
    undo: ({ name }, context, id) => undo(context, () => calls.push(`delete ${name} ${id}`)),
  });
  return { calls, steps: [bucket] };
}

const keeping = ({ purge, kept }, remove) => (purge ? remove() : kept('the bucket', 'it holds data'));

test.for([
  ['task', task],
  ['shell', shell],
])('a %s whose undo keeps its data is not run again, and a later purge undoes it', async ([, make]) => {
  const { install, remove, kube, namespace } = fresh();
  const { calls, steps } = bucketWith(keeping, { make });
  await install(steps);
  for (let time = 0; time < 2; time++)
    expect((await remove(steps)).kept).toEqual({ 'the bucket': 'it holds data' });
  await install(steps);
  await remove(steps);
  expect(calls).toEqual(['create']);

  expect((await remove(steps, { purge: true })).kept).not.toHaveProperty('the bucket');
  expect([calls, await entriesOf(kube, namespace)]).toEqual([['create', 'delete files id-1'], {}]);
});

test('an undo that only asks for purge is reported, and a later purge runs it', async () => {
  const { install, remove } = fresh();
  const { calls, steps } = bucketWith(({ purge }, drop) => purge && drop());
  await install(steps);
  expect(Object.keys((await remove(steps)).kept)).toEqual(['the undo of "bucket"']);
  await remove(steps, { purge: true });
  expect(calls).toEqual(['create', 'delete files id-1']);
});

test('an undo that does not ask for purge is forgotten', async () => {
  const { install, remove, kube, namespace } = fresh();
  const { calls, steps } = bucketWith((_context, drop) => drop());
  await install(steps);
  expect([(await remove(steps)).kept, await entriesOf(kube, namespace)]).toEqual([{}, {}]);
  await install(steps);
  expect(calls).toEqual(['create', 'delete files id-1', 'create']);
});

test('a task whose objects have been removed runs again, whatever its undo has kept', async () => {
  const { install, remove, names } = fresh();
  const { steps } = bucketWith(keeping, { also: ({ objects }) => objects.apply([configMap('address')]) });
  await install(steps);
  await remove(steps);
  await remove(steps);
  await install(steps);
  expect(await names('cm')).toEqual(['address']);
});
