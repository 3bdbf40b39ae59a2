import * as v from 'valibot';
import { describe, expect, test } from 'vitest';
import { defineStep, graph, group, plan, run } from 'slipway';
import { existingCluster, helmChart, kubectlApply, shell, task, waitFor } from 'slipway/steps';
import { formatDuration, toMilliseconds } from '#core';
import { attempt } from '../../../test/support/runs.ts';

const noop = (id, options) => task(id, { run() {}, ...options });
const edgesOf = async (subject) =>
  Object.fromEntries((await graph(subject)).map(({ id, needs }) => [id, needs]));

describe('a plan', () => {
  test('holds what it lists and all that this depends on, each once', async () => {
    const a = noop('a');
    const b = noop('b', { after: [a] });
    noop('unlisted');
    expect(await edgesOf(plan('p', { steps: [b, b, noop('c', { with: { a, b } })] }))).toEqual({
      a: [],
      b: ['a'],
      c: ['a', 'b'],
    });
  });

  test('gives its cluster to every step but those that the cluster is made from', async () => {
    const login = noop('login');
    const cluster = existingCluster('prod', { after: [login] });
    const other = existingCluster('other');
    expect(
      await edgesOf(plan('p', { cluster, steps: [noop('app'), noop('far', { cluster: other }), login] })),
    ).toEqual({
      login: [],
      prod: ['login'],
      app: ['prod'],
      other: [],
      far: ['other'],
    });
  });

  test("takes a namespace from the step, else its group, else the plan, else 'default'", async () => {
    const where = (id, options) => task(id, { run: (_, { namespace }) => namespace, ...options });
    const inner = group('g', { namespace: 'group' }, () => ({
      own: where('own', { namespace: 'own' }),
      grouped: where('grouped'),
    }));
    const outputs = { ...inner, planned: where('planned') };
    const named = task('name', { run: () => 'plan' });
    expect((await run(plan('p', { namespace: named, steps: [], outputs }))).outputs).toEqual({
      own: 'own',
      grouped: 'group',
      planned: 'plan',
    });
    expect((await run(plan('p', { steps: [], outputs }))).outputs.planned).toBe('default');
  });
});

describe('a group', () => {
  test('prefixes ids, but not names, and orders its steps as a unit', async () => {
    const first = noop('first');
    const name = group('outer', { after: [first] }, () =>
      group('inner', {}, () => task('a', { run: (_, context) => context.name })),
    );
    const subject = plan('p', { steps: [noop('a')], outputs: { name } });
    expect(await edgesOf(subject)).toEqual({ a: [], first: [], 'outer/inner/a': ['first'] });
    expect((await run(subject)).outputs.name).toBe('a');
  });

  test('skips all of its steps, and what follows still runs', async () => {
    const off = task('off', { run: () => false });
    const steps = group('g', { when: off }, () => [
      noop('a'),
      noop('b', { when: off.map(() => expect.unreachable()) }),
    ]);
    const { statuses } = await attempt(plan('p', { steps: [noop('last', { after: steps })] }));
    expect(statuses).toEqual({ off: 'ready', 'g/a': 'skipped', 'g/b': 'skipped', last: 'ready' });
  });

  test('refuses an async function, and closes its scope when one throws', () => {
    expect(() => group('g', {}, async () => noop('a'))).toThrow('Group "g": its function may not be async');
    expect(() => group('g', {}, () => noop('bad id'))).toThrow('task() takes an id first');
    expect(noop('a').id).toBe('a');
  });
});

describe('bad input is refused before any step starts', () => {
  const output = noop('earlier');
  test.each([
    [() => [noop('a'), noop('a')], 'Duplicate id "a": 2 different steps (task) have it.'],
    [
      () => helmChart('app', { chart: '.', valeus: { a: output } }),
      'Step "app" (helmChart): unknown option "valeus". Did you mean "values"?',
    ],
    [
      () => helmChart('app', {}),
      'Step "app" (helmChart): option "chart" must be a folder, an archive, a URL, an oci:// reference, or a name in "repo", but is missing.',
    ],
    [
      () => helmChart('app', { chart: '.', version: 1.2 }),
      'option "version" must be a string that is not empty, but is 1.2.',
    ],
    [
      () => helmChart('app', { chart: '.', credentials: { username: 'u', password: 1234 } }),
      'but "password" is of type number.',
    ],
    [() => helmChart('app', { chart: './absent' }), 'Step "app" (helmChart): the chart "./absent" ('],
    [() => helmChart('App_1', { chart: '.' }), 'its id is no release name'],
    [
      () => helmChart('app', { chart: 'oci://r/c', args: ['--kube-context=prod'] }),
      'may not have --kube-context. Use the option "cluster".',
    ],
    [
      () => helmChart('app', { chart: 'oci://r/c', values: { a: { b: new Map() } } }),
      '"b" is an object, which JSON cannot hold.',
    ],
    [() => kubectlApply('m', {}), 'it needs one of the options from, kustomize, yaml, objects.'],
    [() => kubectlApply('m', { from: 'absent.yaml' }), 'Step "m" (kubectlApply): "absent.yaml" ('],
    [() => kubectlApply('m', { yaml: 'a: [' }), 'Step "m" (kubectlApply): yaml, line 2: '],
    [() => waitFor('w', { resource: 'pods' }), '"resource" names a kind alone.'],
    [
      () => waitFor('w', { resource: 'pod/a', until: 'Ready' }),
      'option "until" must be "ready", "exists", "deleted", { condition } or a function, but is "Ready".',
    ],
    [
      () => noop('a', { timeout: '5 minutes' }),
      'Step "a" (task): option "timeout" must be a duration above zero',
    ],
    [() => noop('a', { timeout: '30' }), 'but is "30".'],
    [() => noop('a', { retry: { attempts: 0 } }), 'but "attempts" is 0.'],
    [() => noop('a', { retry: { attempts: 2, iff() {} } }), 'has the unknown field "iff".'],
    [() => noop('a', { after: ['b'] }), 'option "after" must hold only steps, but holds "b".'],
    [
      () => noop('a', { when: 'yes' }),
      'option "when" must be true, false or an output of either, but is "yes".',
    ],
    [() => noop('a', { cluster: 'prod' }), 'option "cluster" must be a cluster step'],
    [() => noop('a', { namespace: 'My NS' }), 'option "namespace" must be a name of up to 63'],
    [
      () => group('g', { namesapce: 'x' }, () => noop('a')),
      'Group "g": unknown option "namesapce". Did you mean "namespace"?',
    ],
    [
      () => shell('s', { tools: ['no-such-tool'], run() {} }),
      'Step "s" (shell): "no-such-tool" is not on PATH.',
    ],
    [
      () => group('g', {}, () => {}),
      "must hold only steps, but holds undefined. A group's function must return its steps.",
    ],
    [() => noop('a', { when: undefined }), 'option "when" is undefined. Give it a value, or leave it out.'],
    [() => group('g', { cluster: undefined }, () => noop('a')), 'Group "g": option "cluster" is undefined.'],
    [() => kubectlApply('m', { from: '*.yaml' }), 'Patterns are not expanded'],
    [
      () => kubectlApply('m', { from: 'examples/quickstart/charts/shop' }),
      'is a chart. Install it with helmChart.',
    ],
  ])('one message names the step and the cause (%#)', async (make, message) => {
    const { error, started } = await attempt(plan('p', { steps: [noop('bystander'), make()] }));
    expect(error.message).toContain(message);
    expect(error.message).not.toContain('\n');
    expect(started).toEqual([]);
  });

  test('as are bad options of the run, and a value that is no plan', async () => {
    await expect(run(plan('p', { steps: [] }), { concurency: 1 })).rejects.toThrow(
      'Did you mean "concurrency"?',
    );
    await expect(run(plan('p', { steps: [] }), { concurrency: 0 })).rejects.toThrow(
      'must be a whole number from 1 up, but is 0.',
    );
    await expect(run(noop('a'))).rejects.toThrow('Expected what plan() returns');
  });

  test('options that contain themselves', () => {
    const values = {};
    values.self = values;
    expect(() => helmChart('app', { chart: '.', values })).toThrow(
      'Step "app" (helmChart): a value contains itself',
    );
  });

  test('but a step that is switched off needs neither its files nor its tools', async () => {
    const steps = [
      kubectlApply('m', { from: 'absent', when: false }),
      shell('s', { tools: ['absent'], run() {}, when: false }),
    ];
    expect((await attempt(plan('p', { steps }))).statuses).toEqual({ m: 'skipped', s: 'skipped' });
  });
});

describe('defineStep', () => {
  const seen = [];
  const scale = defineStep({
    kind: 'scale',
    options: { name: v.string(), replicas: v.number() },
    validate: (options) => void seen.push(options),
    apply: ({ replicas }) => replicas,
  });

  test('validates what is known up front before the run, and the rest when the step starts', async () => {
    const step = scale('s', { name: 'web', replicas: task('count', { run: () => 3 }) });
    expect((await run(plan('p', { steps: [], outputs: { step } }))).outputs.step).toBe(3);
    expect(seen).toEqual([{ name: 'web' }, { name: 'web', replicas: 3 }]);
  });

  test('fails the step whose output turns out ill-typed', async () => {
    const { error, started } = await attempt(
      plan('p', { steps: [scale('s', { name: 'web', replicas: task('count', { run: () => '3' }) })] }),
    );
    expect(error.message).toMatch(/^Step "s" \(scale\) failed: option "replicas": Invalid type/);
    expect(started).toEqual(['count']);
  });

  test('needs a kind and an apply', () => {
    expect(() => defineStep({ kind: 'x' })).toThrow('"x" has undefined for "apply"');
  });
});

test.each([
  ['500ms', 500, '500ms'],
  ['1.5s', 1500, '1.5s'],
  ['1m30s', 90_000, '1m30s'],
  ['2h', 7_200_000, '2h'],
  [59_999, 59_999, '1m'],
])('the duration %s is %i ms, printed as %s', (duration, ms, printed) => {
  expect(toMilliseconds(duration)).toBe(ms);
  expect(formatDuration(ms)).toBe(printed);
});

test.each(['', '5', 's', '-1s', '1d', '1 s', Number.NaN, -1, Infinity, '600h'])(
  '%j is no duration',
  (value) => {
    expect(() => toMilliseconds(value)).toThrow('is not a duration');
  },
);
