import { expect, test } from 'vitest';
import { defineHandler, defineStep, diff, down, plan, run, sensitive, status } from 'slipway';
import { configMap, deployment } from '../support/objects.ts';
import { attempt, start, succeeded } from '../support/runs.ts';
import { fileSandbox, freshNamespace } from '../support/sandbox.ts';

const sandbox = await fileSandbox();
const options = { cluster: sandbox.cluster };

const applying = defineStep({
  kind: 'applying',
  cluster: 'required',
  async apply({ manifests }, { objects }) {
    const applied = await objects.apply(manifests);
    await objects.waitReady(applied);
    return applied.map(({ name, action }) => `${name} ${action}`);
  },
  diff: ({ manifests }, { objects }) => objects.diff(manifests),
});

test('context.objects gives a step diff, pruning, status and down', async () => {
  const { namespace, planOf } = freshNamespace();
  const withObjects = (manifests) => {
    const step = applying('own', { manifests });
    return planOf([], { step });
  };
  const first = await run(withObjects([configMap('a'), configMap('b'), deployment('web')]), options);
  expect(first.outputs.step).toEqual(['a created', 'b created', 'web created']);

  const second = withObjects({ yaml: JSON.stringify(configMap('a', { k: '$K' })), variables: { K: 'new' } });
  const [{ changes }] = await diff(second, options);
  expect(
    changes.map(({ action, object }) => `${action} ${object.replace(`/${namespace}`, '')}`).toSorted(),
  ).toEqual(['delete ConfigMap/b', 'delete Deployment/web', 'update ConfigMap/a']);
  expect((await succeeded(attempt(second, options))).removed.toSorted()).toEqual([
    'ConfigMap/b',
    'Deployment/web',
  ]);
  expect(await status(second, options)).toMatchObject([{ state: 'ready' }]);
  expect((await start(second, options, down).ended).removed).toEqual(['ConfigMap/a']);
});

test('waitReady names the cause, as kubectlApply does', async () => {
  const { planOf } = freshNamespace();
  const stuck = deployment('web');
  stuck.spec.template.spec.nodeSelector = { disk: 'none' };
  const { diagnosis } = await attempt(
    planOf([applying('own', { manifests: [stuck], giveUpAfter: '1s' })]),
    options,
  );
  expect(diagnosis).toMatchObject({ cause: 'unschedulable' });
});

/** A step on a stand-in for a service outside the cluster. */
function tickets(decide) {
  const open = new Map();
  const handler = defineHandler({
    apiVersion: 'tickets.example.com/v1',
    kind: 'Ticket',
    observe: ({ name }) => (open.has(name) ? { state: 'ready', message: 'open' } : undefined),
    decide,
    remove: (resources) => resources.map(({ name }) => open.delete(name)),
  });
  const resourcesOf = ({ texts }) => Object.entries(texts).map(([name, data]) => ({ name, data }));
  const step = defineStep({
    kind: 'tickets',
    cluster: 'required',
    handlers: [handler],
    async apply(given, context) {
      await handler.record(resourcesOf(given), context);
      for (const { name, data } of resourcesOf(given)) open.set(name, data);
    },
    diff: (given) => resourcesOf(given).map((one) => handler.compare(open.get(one.name), one)),
  });
  return { open, step };
}

test('what a handler leaves is reported and forgotten, and what is gone is passed over', async () => {
  const { planOf } = freshNamespace();
  const { open, step } = tickets(({ name }) =>
    name === 'taken' ? { leave: 'someone has taken it' } : undefined,
  );
  const subject = planOf([step('t', { texts: { ours: '', taken: '', closed: '' } })]);
  await run(subject, options);
  open.delete('closed');
  const { removed, kept } = await succeeded(start(subject, options, down).ended);
  expect([removed, kept, [...open.keys()]]).toEqual([
    ['Ticket/ours'],
    { 'Ticket/taken': 'someone has taken it' },
    ['taken'],
  ]);
  expect(await status(subject, options)).toMatchObject([{ state: 'absent' }]);
});

test('without its handler, only a purge forgets a resource', async () => {
  const { namespace, planOf } = freshNamespace();
  const { open, step } = tickets();
  await run(planOf([step('t', { texts: { a: '' } })]), options);
  const emptied = plan(namespace, {});
  expect((await attempt(emptied, { ...options, prune: true })).error).toMatchObject({ code: 'INVALID_PLAN' });
  const { kept } = await succeeded(attempt(emptied, { ...options, prune: true, purge: true }));
  expect([Object.keys(kept), open.size, await status(emptied, options)]).toEqual([['Ticket/a'], 1, []]);
});

test("a secret that a handler's resource once had stays masked", async () => {
  const { planOf } = freshNamespace();
  const { step } = tickets();
  await run(planOf([step('t', { texts: { a: sensitive('hunter2-old') } })]), options);
  const shown = JSON.stringify(await diff(planOf([step('t', { texts: { a: 'plain' } })]), options));
  expect([shown.includes('plain'), shown.includes('hunter2')]).toEqual([true, false]);
});

test.each([
  [{ apiVersion: 'apps/v1', kind: 'Deployment' }, 'a group of your own'],
  [{ apiVersion: 'x.example.com/v1' }, 'a "kind"'],
  [{ apiVersion: 'x.example.com/v1', kind: 'X' }, '"observe" and "remove"'],
])('defineHandler refuses %j', (definition, message) => {
  expect(() => defineHandler(definition)).toThrow(message);
});
