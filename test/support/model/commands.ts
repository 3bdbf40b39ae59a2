import fc from 'fast-check';
import { ignoreStatus } from '#kube';
import { claim, configMap, deployment, object } from '../objects.ts';
import { unlikeFresh } from './as-fresh.ts';
import { GIVEN, NAMES, PLACES, PLANTED, planOf, theirChart } from './plans.ts';
import { casualties, deleted, done, foretold, lockedOut, losses, notePasswords, stored } from './promises.ts';

const oneOf = (...values) => fc.constantFrom(...values);
const sometimes = oneOf(false, false, true);
const who = oneOf('one', 'one', 'two');
const FOREIGN = { labels: { foreign: 'yes' } };

/** A command of fast-check's, which prints as its name and what was drawn for it. */
export const command = (name, drawn, run) => ({
  check: () => true,
  run: async (model, world) => {
    model.log.push(`${name} ${JSON.stringify(drawn)}`);
    await run(drawn, model, world);
  },
  toString: () => `${name} ${JSON.stringify(drawn)}`,
});
const drawing = (name, shape, run) =>
  fc.record(shape, { noNullPrototype: true }).map((drawn) => command(name, drawn, run));

const editing = (name, shape, edit) =>
  drawing(name, { instance: who, ...shape }, (drawn, { drafts }) => edit(drafts[drawn.instance], drawn));
const thing = { name: oneOf(...NAMES) };

const PLAN_EDITS = [
  editing('add or move', { ...thing, place: oneOf(...PLACES) }, ({ things }, { name, place }) => {
    things[name] = { value: 0, ...things[name], place };
  }),
  editing('drop', thing, ({ things }, { name }) => delete things[name]),
  editing('change values', {}, ({ things }) => Object.values(things).forEach((one) => (one.value += 1))),
  editing('change the image', {}, ({ things: { web } }) => web && (web.image = (web.image ?? 0) + 1)),
  editing(
    'turn steps off',
    { off: fc.subarray(PLACES, { maxLength: 1 }) },
    (draft, { off }) => (draft.off = off),
  ),
  editing('change the password', {}, (draft) => (draft.password += 1)),
  editing('rename a step', { place: oneOf(...PLACES) }, ({ ids }, { place }) => (ids[place] += 'x')),
  editing(
    'name a release',
    { release: oneOf('app', 'other', 'typo') },
    (draft, { release }) => (draft.release = release),
  ),
  editing('change the namespace', {}, (draft) => (draft.stage = draft.stage === 'a' ? 'b' : 'a')),
  editing('name keys', { keys: fc.subarray(['a', 'b', 'c']) }, (draft, { keys }) => (draft.keys = keys)),
];

const meddling = (name, shape, act) =>
  drawing(name, { stage: oneOf(0, 0, 1), ...shape }, (drawn, _model, { kube, namespaces }) =>
    act(kube, { namespace: namespaces[drawn.stage] }, drawn).catch(ignoreStatus(404, 409)),
  );
const BY_HAND = { manager: 'kubectl-edit' };

const CLUSTER_EDITS = [
  meddling(
    'a person deletes',
    { name: oneOf('settings', 'url', 'app-own', 'other-own') },
    (kube, where, { name }) => kube.delete(`cm/${name}`, where),
  ),
  meddling('a person edits', {}, (kube, where) =>
    kube.patch('cm/settings', { data: { value: 'edited' } }, { ...where, ...BY_HAND }),
  ),
  meddling('a person adds a key', {}, (kube, where) =>
    kube.patch('cm/settings', { data: { more: 'added' } }, { ...where, ...BY_HAND }),
  ),
  meddling('a person pauses', {}, (kube, where) =>
    kube.patch('deploy/web', { spec: { paused: true } }, { ...where, manager: 'kubectl-rollout' }),
  ),
  meddling(
    'someone changes a container',
    { fields: oneOf({ args: ['debug'] }, { image: 'other' }), manager: oneOf('kubectl-edit', 'a-script') },
    (kube, where, { fields, manager }) => {
      const spec = { template: { spec: { containers: [{ name: 'main', ...fields }] } } };
      return kube.patch('deploy/web', { spec }, { ...where, type: 'strategic', manager });
    },
  ),
  meddling('a pod is replaced', {}, async (kube, where) => {
    for (const { metadata } of await kube.list('pods', { ...where, selector: 'app=web' }))
      await kube.delete(`pod/${metadata.name}`, where);
  }),
  meddling('a person makes a Secret', {}, (kube, where) =>
    kube.create(object('v1', 'Secret', 'login', { metadata: FOREIGN, data: { theirs: '//4AgA==' } }), {
      ...where,
      manager: 'kubectl-client-side-apply',
    }),
  ),
  meddling('a person takes a name', {}, async (kube, where) => {
    await kube.delete('cm/extra', where);
    await kube.create(configMap('extra', {}), { ...where, manager: 'kubectl-create' });
    await kube.create(configMap('theirs', { k: 'v' }, FOREIGN), { ...where, manager: 'kubectl-create' });
  }),
  drawing(
    'someone else installs it first',
    { stage: oneOf(0, 1, 1), release: oneOf('app', 'other', 'typo'), how: oneOf('helm', 'kubectl') },
    async ({ stage, release, how }, _model, { kube, namespaces, helmInstall }) => {
      const where = { namespace: namespaces[stage], manager: 'kubectl-client-side-apply' };
      if (how === 'helm') await helmInstall(release, theirChart(FOREIGN), where.namespace);
      else await kube.create(configMap('url', { url: 'theirs' }, FOREIGN), where).catch(ignoreStatus(409));
    },
  ),
  meddling(
    'a person uses a claim',
    { claimName: oneOf('files', 'data-db-0') },
    (kube, where, { claimName }) => {
      const { metadata, ...user } = deployment(
        'backup',
        { volumes: [{ name: 'v', persistentVolumeClaim: { claimName } }] },
        { replicas: 0 },
      );
      return kube.create(
        { ...user, metadata: { ...metadata, ...FOREIGN } },
        { ...where, manager: 'kubectl-create' },
      );
    },
  ),
  meddling('a controller scales', {}, (kube, where) =>
    kube.patch(
      'deploy/web',
      { spec: { replicas: 2 } },
      { ...where, subresource: 'scale', manager: 'autoscaler' },
    ),
  ),
  meddling('a controller makes a claim', {}, async (kube, where) => {
    const { apiVersion, kind, metadata } = (await kube.get('deploy/web', where)) ?? {};
    const ownerReferences = metadata && [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
    if (metadata)
      await kube.create({ ...claim('cache'), metadata: { name: 'cache', ownerReferences } }, where);
  }),
];

const count = ({ tally }, kind) => (tally[kind] = (tally[kind] ?? 0) + 1);
const inputsOf = (leavesOut) => (leavesOut ? {} : { dbPassword: GIVEN });

/** Runs `up` or `down`, and checks what holds of every run. */
async function performing(verb, { instance, leavesOut, ...options }, model, world) {
  const { expect, drafts, born } = model;
  const before = await world.snapshot();
  notePasswords(before, born);
  const inputs = verb === 'up' ? inputsOf(leavesOut) : undefined;
  const subject = planOf(world.id, drafts[instance], instance);
  const outcome = await world.perform(verb, subject, { instance, inputs, ...options });
  const after = await world.snapshot();
  const { wasKilled, error, result } = outcome;
  const kind = `${verb} ${wasKilled ? 'killed' : error ? 'refused' : 'done'}`;
  count(model, kind);
  model.log.push(`  ${kind} ${error?.message ?? ''}`);

  expect(outcome.shown).not.toMatch(PLANTED);
  expect(losses(before, after, { purge: options.purge })).toEqual([]);
  // A purge may delete a Secret that the plan has dropped, while the plan goes on using the claim.
  if (verb === 'up' && options.purge)
    for (const [uid, { label }] of born) if (before.has(label) && !after.has(label)) born.set(uid, {});
  expect(lockedOut(after, born, inputs?.dbPassword)).toEqual([]);
  notePasswords(after, born);
  const { stage, release, off } = drafts[instance];
  // A step that is turned off goes whole, wherever it is.
  if (verb === 'up' && !options.prune && off.length === 0)
    expect(casualties(before, after, { namespace: `${world.id}-${stage}`, release })).toEqual([]);
  const reported = new Set(result.removed.map(({ object: label }) => label));
  if (!wasKilled)
    expect(
      deleted(before, after).filter((label) => !reported.has(label)),
      'unreported deletions',
    ).toEqual([]);
  return { ...outcome, before, after };
}

async function previewing({ instance, prune, purge, leavesOut }, { expect, drafts }, world) {
  const before = await world.snapshot();
  const { changes, shown } = await world.diff(planOf(world.id, drafts[instance], instance), {
    instance,
    prune,
    purge,
    inputs: inputsOf(leavesOut),
  });
  expect(shown).not.toMatch(PLANTED);
  expect(done(before, await world.snapshot())).toEqual([]);
  return changes;
}

/** Where the cluster is not as a fresh install of the plan would leave it. */
async function undone({ instance, leavesOut }, { drafts }, world) {
  const draft = drafts[instance];
  const fresh = await world.installAfresh(
    JSON.stringify({ ...draft, ids: undefined, stage: undefined, instance }),
    (place) => planOf(place, draft, instance),
    { instance, inputs: inputsOf(false) },
  );
  const [snapshot, isOwn] = [await world.snapshot(), await world.ownerTest(instance)];
  return [
    ...unlikeFresh(snapshot, fresh, { namespace: `${world.id}-${draft.stage}`, isOwn, hasInput: !leavesOut }),
    ...(await world.outdatedPods(snapshot, isOwn, instance)),
  ];
}

const unhealthy = ({ instance, leavesOut }, { drafts }, world) =>
  world.status(planOf(world.id, drafts[instance], instance), { instance, inputs: inputsOf(leavesOut) });

async function checkingStatus({ instance }, model, world) {
  const isHealthy = (await unhealthy({ instance }, model, world)).length === 0;
  count(model, isHealthy ? 'status healthy' : 'status not healthy');
  if (isHealthy) model.expect(await undone({ instance }, model, world), 'status is healthy').toEqual([]);
}

export async function upping(drawn, model, world) {
  const { expect } = model;
  await checkingStatus(drawn, model, world);
  const changes = await previewing(drawn, model, world);
  const { error, before, after } = await performing('up', drawn, model, world);
  if (error) {
    const refusals = changes.filter(({ note }) => /would (stop|refuse)|not part of it/.test(note));
    return expect(refusals, `diff did not foretell: ${error.message}`).not.toEqual([]);
  }
  const [said, did] = [foretold(changes).toSorted(), done(before, after).toSorted()];
  expect(said, `diff foretold [${said.join()}], and up did [${did.join()}]`).toEqual(did);
  expect(await undone(drawn, model, world), 'unlike a fresh install').toEqual([]);
  expect(await unhealthy(drawn, model, world), 'status after up').toEqual([]);
  const second = await performing('up', drawn, model, world);
  return expect([second.error?.message, stored(second)], 'a second up').toEqual([undefined, []]);
}

async function downing(drawn, model, world) {
  const { error, result } = await performing('down', drawn, model, world);
  if (error) model.expect([error.code, result.removed]).toEqual(['NEEDS_PURGE', []]);
}

async function reinstalling(drawn, model, world) {
  await downing({ instance: drawn.instance }, model, world);
  await upping(drawn, model, world);
}

const flags = { instance: who, prune: sometimes, purge: oneOf(false, false, false, true) };
const killAt = fc.integer({ min: 1, max: 12 });
const up = drawing('up', flags, upping);

export const COMMANDS = [
  ...PLAN_EDITS,
  ...PLAN_EDITS.slice(0, 3),
  ...CLUSTER_EDITS,
  ...Array.from({ length: 6 }, () => up),
  drawing('leave an input out', { ...flags, leavesOut: fc.constant(true) }, upping),
  drawing('down, then up', { instance: who, leavesOut: sometimes }, reinstalling),
  drawing('diff', flags, previewing),
  drawing('down', { instance: who, purge: sometimes }, downing),
  drawing('down', { instance: who, purge: sometimes }, downing),
  drawing('kill an up', { ...flags, killAt }, (...args) => performing('up', ...args)),
  drawing('kill an up', { ...flags, killAt }, (...args) => performing('up', ...args)),
  drawing('kill a down', { instance: who, purge: sometimes, killAt }, (...args) =>
    performing('down', ...args),
  ),
];
