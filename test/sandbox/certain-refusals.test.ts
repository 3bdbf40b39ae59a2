import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { check, kubectlApply, task, waitFor } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { planFile, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { configMap, object, podSpec, service } from '../support/objects.ts';

const fresh = useCluster();
const apply = (id, objects, options) => kubectlApply(id, { objects, wait: false, ...options });
const pod = (spec) => object('v1', 'Pod', 'p', { spec: podSpec(spec) });
const limits = (limit) =>
  object('v1', 'LimitRange', 'l', { spec: { limits: [{ type: 'Container', ...limit }] } });
const exposed = (name, nodePort) => service(name, { type: 'NodePort', ports: [{ port: 80, nodePort }] });
const refusalsIn = (steps) =>
  steps.flatMap((step) => [step, ...step.changes].flatMap(({ refusal }) => refusal?.code ?? []));
const reading = (value, after) =>
  waitFor('value', {
    resource: 'configmap/source',
    until: ({ data }) => data.value,
    after: after ?? apply('source', [configMap('source', { value })]),
  });
const labelled = (team) => apply('user', [configMap('user', {}, { labels: { team } })]);

/** The server gives out the lowest ports last, so these are free in a shared cluster. */
let nextPort = 30_040;

/** Each has what is installed, the change that mends, and the object that needs it. */
const OBSTACLES = {
  'a node port'() {
    const [port, spare] = [nextPort++, nextPort++];
    return { old: exposed('old', port), mended: exposed('old', spare), needy: exposed('new', port) };
  },
  'a priority class': (name) => ({
    old: configMap('none'),
    mended: object('scheduling.k8s.io/v1', 'PriorityClass', name, { value: 1 }),
    needy: pod({ priorityClassName: name }),
  }),
  'the maximum of a LimitRange': () => ({
    old: limits({ max: { cpu: '10m' } }),
    mended: limits({ max: { cpu: '30m' } }),
    needy: pod({ container: { resources: { limits: { cpu: '20m' } } } }),
  }),
  'the default of a LimitRange': () => ({
    old: limits({ default: { cpu: '10m' } }),
    mended: limits({ default: { cpu: '30m' } }),
    needy: pod({ container: { resources: { requests: { cpu: '20m' } } } }),
  }),
};

const FAULTS = {
  'a misspelt field': () => ({
    old: configMap('none'),
    mended: configMap('other'),
    needy: { ...configMap('c'), dta: {} },
  }),
  'an immutable field': () => ({
    old: configMap('none'),
    mended: configMap('other'),
    had: { ...configMap('c', { k: '1' }), immutable: true },
    needy: { ...configMap('c', { k: '2' }), immutable: true },
  }),
};

/** Admission reads from a cache, which a dry run shows to have caught up. */
const untilServer = (kube, needy, accepts) =>
  expect
    .poll(
      () =>
        kube.apply(needy, { dryRun: true, force: true }).then(
          () => true,
          () => false,
        ),
      { timeout: 30_000 },
    )
    .toBe(accepts);

describe('what an earlier step mends is no refusal', () => {
  test.for(Object.keys(OBSTACLES))('%s', async (name) => {
    const { install, attempt, diff, kube, namespace } = fresh();
    const { old, mended, needy } = OBSTACLES[name](namespace);
    const steps = (first, options) => apply('second', [needy], { after: apply('first', [first], options) });
    await install([apply('first', [old])]);
    await untilServer(kube, needy, false);
    expect(refusalsIn(await diff([steps(old)]))).toHaveLength(1);
    expect((await attempt([steps(old)])).started).not.toContain('second');

    expect(refusalsIn(await diff([steps(mended)]))).toEqual([]);
    await install([steps(mended, { ready: () => untilServer(kube, needy, true).then(() => true) })]);
  });

  test('a value that a wait reads', async () => {
    const { install, attempt, diff } = fresh();
    expect((await attempt([labelled(reading('no label'))])).statuses).toMatchObject({
      source: 'ready',
      user: 'failed',
    });
    expect(refusalsIn(await diff([labelled(reading('no label'))]))).toEqual(['INVALID_OBJECT']);
    expect(refusalsIn(await diff([labelled(reading('good'))]))).toEqual([]);
    await install([labelled(reading('good'))]);
  });

  test('a value that a task changes', async () => {
    const { install, diff, kube, createNamespace } = fresh();
    await createNamespace();
    await kube.apply(configMap('source', { value: 'no label' }));
    const write = task('write', { run: () => kube.apply(configMap('source', { value: 'good' })) });
    const steps = [labelled(reading(undefined, write))];
    expect(refusalsIn(await diff(steps))).toEqual([]);
    await install(steps);
    expect((await diff(steps)).at(-1)).toMatchObject({
      changes: [],
      notes: ['It uses what value reads now. An earlier step may change that.'],
    });
  });
});

test('whatever is refused before the run also fails without validation', async () => {
  const scenes = { ...OBSTACLES, ...FAULTS };
  const drawn = fc.record({
    scene: fc.constantFrom(...Object.keys(scenes)),
    place: fc.constantFrom('earlier', 'same', 'parallel', 'later', 'nowhere'),
  });
  let refused = 0;
  const holds = async ({ scene, place }) => {
    const { install, attempt, diff, kube, namespace } = fresh();
    const { old, mended, had = configMap('had'), needy } = scenes[scene](namespace);
    await install([apply('a', [old]), apply('b', [had])]);
    await untilServer(kube, needy, false);
    const a = (options) => apply('a', [mended], options);
    const b = (options) => apply('b', [needy], options);
    const steps = {
      earlier: () => [b({ after: a() })],
      same: () => [apply('b', [mended, needy])],
      parallel: () => [a(), b()],
      later: () => [a({ after: b() })],
      nowhere: () => [apply('a', [old]), b()],
    }[place]();

    const refusals = refusalsIn(await diff(steps));
    const { started, statuses, error } = await attempt(steps);
    const isRefused = statuses.b === 'failed' && !started.includes('b');
    expect(refusals).toEqual(isRefused ? [error.code] : []);
    if (!isRefused) return;
    refused++;
    expect((await attempt(steps, { validate: false })).error?.code).toBe(error.code);
  };
  await fc.assert(fc.asyncProperty(drawn, holds), { seed: 7, numRuns: 16, endOnFailure: true });
  expect(refused).toBeGreaterThan(3);
});

describe('diff', () => {
  test('says that a value is not known while an earlier step changes it', async () => {
    const { install, diff } = fresh();
    const user = (value, ...more) => apply('user', [configMap('user', { value: reading(value) }), ...more]);
    await install([user('one', configMap('extra'))]);
    expect(
      (await diff([user('one', configMap('extra'))])).flatMap(({ changes, notes }) => [...changes, ...notes]),
    ).toEqual([]);
    expect((await diff([user('two')])).at(-1)).toMatchObject({
      changes: [{ action: 'update', after: { data: { value: '(known after value)' } } }],
      notes: [
        expect.stringContaining('known only after value'),
        expect.stringMatching(/^Not known yet: whether it prunes ConfigMap\/\S+\/extra\.$/),
      ],
    });
  });

  test('shows what a run of some steps prunes', async () => {
    const { install, diff } = fresh();
    const maps = (id, ...names) =>
      apply(
        id,
        names.map((name) => configMap(name)),
      );
    await install([maps('a', 'stays', 'goes', 'moves'), maps('b', 'b'), maps('c', 'c')]);
    const [steps, options] = [[maps('a', 'stays'), maps('b', 'moves')], { only: 'a', prune: true }];
    const shown = (await diff(steps, options)).flatMap(({ changes }) => changes);
    const { result } = await install(steps, options);
    expect(result.removed).toHaveLength(1);
    expect(shown).toMatchObject([{ action: 'delete', object: result.removed[0].object }]);
  });

  test('counts a check that fails as a refusal, unless a step comes before it', async () => {
    const { diff } = fresh();
    const failing = (after) => [check('c', { that: false, message: 'No.', after })];
    expect(refusalsIn(await diff(failing()))).toEqual(['CHECK_FAILED']);
    expect(refusalsIn(await diff(failing(task('t', { run() {} }))))).toEqual([]);
  });

  test.for([[[]], [['--exit-code']], [['--json']]])(
    'exits with 2 for a refusal, with %j',
    async ([flags]) => {
      const { kubeconfig, namespace } = fresh();
      const objects = JSON.stringify([{ ...configMap('c'), dta: {} }]);
      const source = `export default plan('${namespace}', { namespace: '${namespace}', steps: kubectlApply('m', { objects: ${objects} }) });`;
      const cwd = folderWith({ 'plan.ts': planFile(source) });
      const { exitCode, stdout } = await slipway(['diff', 'plan.ts', '--kubeconfig', kubeconfig, ...flags], {
        cwd,
      });
      expect([exitCode, stdout]).toEqual([2, expect.stringContaining('dta')]);
    },
  );
});

test.concurrent('a quota whose drift the run repairs is no refusal', async ({ expect }) => {
  const { install, kube, kubectl } = fresh();
  const accepts = (expected) =>
    expect
      .poll(
        () =>
          kube.apply(service('s'), { dryRun: true }).then(
            () => 'yes',
            ({ code }) => code,
          ),
        { timeout: 30_000 },
      )
      .toBe(expected);
  const quota = (options) =>
    kubectlApply('quota', {
      objects: [object('v1', 'ResourceQuota', 'q', { spec: { hard: { services: '1' } } })],
      ...options,
    });
  await install([quota()]);
  await kubectl(['patch', 'quota/q', '--patch', '{"spec":{"hard":{"services":"0"}}}']);
  await accepts('DENIED');
  const after = quota({ ready: () => accepts('yes').then(() => true) });
  await install([kubectlApply('web', { objects: [service('s')], wait: false, after })]);
});

test('a removed API in a manifest is refused although its values are still to come', async () => {
  const app = fresh();
  const host = task('host', { run: () => 'shop.example.com' });
  const steps = [
    apply('web', [object('extensions/v1beta1', 'Ingress', 'web', { spec: { rules: [{ host }] } })]),
  ];
  const { error, started } = await app.attempt(steps);
  expect([refusalsIn(await app.diff(steps)), error.code, started]).toEqual([
    ['REMOVED_API'],
    'REMOVED_API',
    [],
  ]);
});
