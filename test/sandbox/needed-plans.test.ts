import { describe, expect, test } from 'vitest';
import * as v from 'valibot';
import { down, history, input, plan, render, run, text } from 'slipway';
import { kubectlApply, prerequisite, secret, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { slipway } from '../support/command.ts';
import { configMap, deployment, NOWHERE, widgets } from '../support/objects.ts';
import { attempt, gate, start, untilAborted } from '../support/runs.ts';
import { actionsIn } from '../support/ways.ts';

const fresh = useCluster();

/** A database that is known by a ConfigMap, under a name that no other test has. */
function database({ namespace }, { version = '1.0.0', more = [], ...options } = {}) {
  const size = input('size', v.optional(v.string(), 'default'));
  const login = secret('login', { keys: { password: { generate: 24 } } });
  const server = kubectlApply('server', { objects: [configMap('db', { size, version })] });
  return plan(namespace, {
    version,
    namespace,
    steps: [server, more],
    presets: { small: { size: '5Gi' }, large: { size: '20Gi' } },
    outputs: { host: `db.${namespace}`, size, password: login.map(({ password }) => password) },
    ...options,
  });
}

const using = (needed, options) => {
  const db = prerequisite('db', { plan: needed, ...options });
  return [kubectlApply('web', { objects: [configMap('web', { host: db.map(({ host }) => host) })] })];
};
const stateOf = async ({ kube }) => (await kube.get('cm/db'))?.data;
const passwordIn = async ({ kube }) => (await kube.get('secret/login'))?.data.password;
const on = ({ kubeconfig }, options) => ({ cluster: { kubeconfig }, ...options });

describe.concurrent('a plan as a prerequisite', () => {
  test('is installed once for plans that ask at the same moment, and yields its outputs with only the secret masked', async () => {
    const [home, ...apps] = [fresh(), fresh(), fresh(), fresh()];
    let runs = 0;
    const needed = database(home, { more: task('count', { run: () => void (runs += 1) }) });
    const outputs = (preset) => {
      const db = prerequisite('db', { plan: needed, preset });
      const [host, password] = [db.map((one) => one.host), db.map((one) => one.password)];
      return { size: db.map((one) => one.size), password, url: text`//app:${password}@${host}` };
    };
    const results = await Promise.all(
      apps.map((app, index) => app.install([], { outputs: outputs(index ? 'small' : 'large') })),
    );
    const [{ size }, password] = [await stateOf(home), atob(await passwordIn(home))];
    expect([runs, results.map((one) => one.outputs)]).toEqual([
      1,
      Array(3).fill({ size, password, url: `//app:${password}@db.${home.namespace}` }),
    ]);
    for (const { result, events } of results) {
      expect(result.toJSON().outputs).toEqual({
        size,
        password: '[redacted]',
        url: `//app:[redacted]@db.${home.namespace}`,
      });
      expect(JSON.stringify(events)).not.toContain(password);
    }
    expect((await history(needed, on(home))).map(({ ok }) => ok)).toEqual([true]);
  });

  test('stays while anyone needs it, and its data until each of its users has purged', async () => {
    const [home, first, second] = [fresh(), fresh(), fresh()];
    const steps = using(database(home), { preset: 'small' });
    await first.install(steps);
    await second.install(steps, { stateNamespace: second.namespace });
    const password = await passwordIn(home);
    const { error } = await start(database(home), on(home), down).ended;
    expect([error.code, error.message]).toEqual([
      'CONFLICT',
      expect.stringContaining(`it is a prerequisite of "${first.namespace}" and "${second.namespace}"`),
    ]);

    expect((await history(database(home), on(home))).map(({ ok }) => ok)).toEqual([true]);

    const install = `Install/${home.namespace}`;
    expect((await first.remove(steps)).kept[install]).toBe(`it is also owned by "${second.namespace}"`);
    const last = await second.remove(steps, { stateNamespace: second.namespace, purge: true });
    expect([last.kept, await stateOf(home), await passwordIn(home)]).toEqual([
      { [install]: expect.stringContaining(`it may hold data of "${first.namespace}"`) },
      undefined,
      password,
    ]);

    await first.install(steps);
    expect([await stateOf(home), await passwordIn(home)]).toEqual([
      { size: '5Gi', version: '1.0.0' },
      password,
    ]);
    await first.remove(steps);
    // The plan is not needed for that.
    expect((await first.remove([], { purge: true })).removed).toContain(install);
    const records = await home.kube.list('secrets', { namespace: 'slipway' });
    expect([
      await home.kube.get(`ns/${home.namespace}`),
      records.filter(({ metadata }) => [home, first].some((one) => metadata.name.includes(one.namespace))),
    ]).toEqual([undefined, []]);
  });

  test('one that was installed by its own plan is used as it is, and is never changed or removed', async () => {
    const [home, app] = [fresh(), fresh()];
    await run(database(home), on(home, { preset: 'large' }));
    const steps = using(database(home, { version: '1.1.0' }), { preset: 'small', accept: '^1' });
    expect(Object.keys(actionsIn(await app.diff(steps)))).toEqual([
      `Namespace/${app.namespace}`,
      'ConfigMap/web',
    ]);
    await app.install(steps, { upgrade: true });
    expect(await stateOf(home)).toEqual({ size: '20Gi', version: '1.0.0' });

    const { error } = await attempt(database(home, { version: '2.0.0' }), on(home));
    expect(error.message).toContain(`would move to 2.0.0, but "${app.namespace}" accepts only ^1`);
    const newer = await fresh().attempt(using(database(home, { version: '2.0.0' }), { accept: '^2' }));
    expect([newer.error.code, newer.started]).toEqual(['WRONG_VERSION', []]);

    const { kept } = await app.remove(steps, { purge: true });
    expect([kept, await stateOf(home)]).toEqual([
      { [`Install/${home.namespace}`]: 'it was installed by its own plan' },
      { size: '20Gi', version: '1.0.0' },
    ]);
    await down(database(home), on(home, { purge: true }));
    expect(await home.kube.get(`ns/${home.namespace}`)).toBeUndefined();
  });

  test("running its own plan makes it the user's, and so does data that was kept before", async () => {
    const [home, other, app] = [fresh(), fresh(), fresh()];
    await run(database(other), on(other, { preset: 'large' }));
    await down(database(other), on(other));
    const steps = [using(database(home)), prerequisite('other', { plan: database(other), preset: 'small' })];
    await app.install(steps);
    await run(database(home), on(home));
    await app.remove(steps, { purge: true });
    expect([await home.names('cm'), await other.names('cm'), await other.names('secret')]).toEqual([
      ['db'],
      [],
      ['login'],
    ]);
  });

  test('follows its only user, and diff, status and render show its steps', async () => {
    const [home, app] = [fresh(), fresh()];
    const steps = (preset) => using(database(home), { preset });
    const changed = async (preset) =>
      (await app.diff(steps(preset))).filter(({ changes }) => changes.length > 0).map(({ id }) => id);
    const states = async (preset) => (await app.status(steps(preset))).map(({ state }) => state);
    expect(await changed('small')).toEqual(['db/(version)', 'db/server', 'db/login', 'db', 'web']);
    const rendered = await render(plan('any', { steps: steps('small') }), on(app));
    expect(rendered.find(({ id }) => id === 'db/server').objects[0].data.size).toBe('5Gi');

    await app.install(steps('small'));
    expect([await changed('small'), await states('small')]).toEqual([[], ['ready', 'ready']]);
    expect([await changed('large'), await states('large')]).toEqual([
      ['db/server', 'db'],
      ['pending', 'ready'],
    ]);
    await app.install(steps(undefined));
    expect((await stateOf(home)).size).toBe('default');

    const { removed } = await app.install([kubectlApply('web', { objects: [configMap('web')] })], {
      prune: true,
    });
    expect([removed, await home.names('secret')]).toEqual([['ConfigMap/db'], ['login']]);
    expect(actionsIn(await app.diff([kubectlApply('web', { objects: [configMap('web')] })]))).toEqual({});
  });

  test("a shared one moves if every user accepts, and keeps its first user's preset", async () => {
    const [home, first, second] = [fresh(), fresh(), fresh()];
    const at = (version, options) => using(database(home, { version }), options);
    await first.install(at('1.0.0', { preset: 'large', accept: '^1' }));
    await second.install(at('1.0.0', { preset: 'small' }));
    await second.install(at('1.1.0', { preset: 'small' }));
    await first.install(at('1.0.0', { preset: 'large', accept: '^1' }));
    await first.install(at('1.1.0', { preset: 'large', accept: '^1' }));
    expect(await stateOf(home)).toEqual({ size: '20Gi', version: '1.1.0' });

    const message = expect.stringContaining(`would move to 2.0.0, but "${first.namespace}" accepts only ^1`);
    const [{ changes }] = await second.diff(at('2.0.0', { preset: 'small' }));
    const { error, started } = await second.attempt(at('2.0.0', { preset: 'small' }));
    expect([changes[0].refusal.message, error.message, started]).toEqual([message, message, []]);
  });

  test('says why it is stuck, and the next user takes up what was cut off', async () => {
    const [home, first, second] = [fresh(), fresh(), fresh()];
    const withPod = (pod) =>
      using(database(home, { more: kubectlApply('pod', { objects: [deployment('db', pod)] }) }));
    const abort = new AbortController();
    const stuck = first.begin(withPod(NOWHERE), { signal: abort.signal, validate: false });
    expect((await stuck.suspicion(/node/)).object).toContain(home.namespace);
    abort.abort();
    expect((await stuck.ended).statuses).toEqual({ db: 'cancelled', web: 'cancelled' });
    const { events } = await second.install(withPod({}));
    expect(events.filter(({ type, message }) => type === 'progress' && /lock/.test(message))).toEqual([]);
  });

  test("waits for a user's own run of it, and refuses to build on one that failed", async () => {
    const [home, app] = [fresh(), fresh()];
    const { open, opened } = gate();
    const last = async (_, { progress }) => (
      progress('half-way'),
      await opened,
      Promise.reject(new Error('broke'))
    );
    const first = kubectlApply('first', { objects: [configMap('first')] });
    const needed = database(home, { more: task('last', { after: first, run: last }) });
    const own = start(needed, on(home));
    await own.progress(/half-way/);
    const waiting = app.begin(using(needed));
    await waiting.progress(/lock/);
    open();
    await own.ended;
    expect((await waiting.ended).error.message).toContain('its last "up" has not succeeded');
    expect((await app.diff(using(needed)))[0].changes[0].refusal.code).toBe('NOT_READY');
    expect((await history(needed, on(home))).map(({ ok }) => ok)).toEqual([false]);
  });

  test('needs others in turn, brings kinds for its user, and keeps its operator while anyone has a resource', async () => {
    const [home, middle, app] = [fresh(), fresh(), fresh()];
    const { crd, widget } = widgets({ status: false });
    const operator = database(home, {
      more: kubectlApply('operator', { objects: [crd, deployment('operator')] }),
    });
    const platform = plan(middle.namespace, { namespace: middle.namespace, steps: using(operator) });
    const steps = [
      kubectlApply('resource', {
        objects: [widget('w')],
        after: prerequisite('platform', { plan: platform }),
      }),
    ];
    const diffs = await app.diff(steps);
    expect([diffs.map(({ id }) => id), JSON.stringify(diffs).includes('refusal')]).toEqual([
      expect.arrayContaining(['platform/db/operator', 'platform/web', 'resource']),
      false,
    ]);
    await app.install(steps);
    await app.kube.create(widget('theirs'));
    await app.remove(steps);
    expect([await middle.names('cm'), await home.names('deploy')]).toEqual([[], ['operator']]);
    await app.kube.delete(`widgets.${crd.spec.group}/theirs`);
    await app.remove(steps, { purge: true });
    expect(await Promise.all([home, middle].map(({ namespace }) => app.kube.get(`ns/${namespace}`)))).toEqual(
      [undefined, undefined],
    );
  });

  test("takes no input from the environment, which is its user's", async ({ onTestFinished }) => {
    const [home, app] = [fresh(), fresh()];
    process.env.SLIPWAY_INPUT_ONLY_HERE = 'from outside';
    onTestFinished(() => void Reflect.deleteProperty(process.env, 'SLIPWAY_INPUT_ONLY_HERE'));
    const onlyHere = input('onlyHere', v.optional(v.string(), 'own'));
    const outputs = { db: prerequisite('db', { plan: database(home, { outputs: { onlyHere } }) }) };
    expect((await app.install([], { outputs })).outputs.db).toEqual({ onlyHere: 'own' });
  });

  test('outlasts a user that is orphaned, and cannot be orphaned itself while it has one', async () => {
    const [home, first, second] = [fresh(), fresh(), fresh()];
    const steps = using(database(home));
    for (const app of [first, second]) await app.install(steps);
    const { stdout } = await slipway(['list', '--json'], { env: { KUBECONFIG: home.kubeconfig } });
    expect(JSON.parse(stdout).find(({ instance }) => instance === home.namespace)).toMatchObject({
      version: '1.0.0',
      ok: true,
      neededBy: [first.namespace, second.namespace].toSorted(),
    });

    await first.remove(steps, { orphan: true });
    const orphaning = () => start(database(home), on(home, { orphan: true }), down).ended;
    expect((await orphaning()).error.message).toContain(
      `not orphaned: it is a prerequisite of "${second.namespace}"`,
    );
    await second.remove(steps, { purge: true });
    expect([(await orphaning()).error, await home.names('cm'), await first.names('cm')]).toEqual([
      undefined,
      ['db'],
      ['web'],
    ]);
  });

  test('its second user is checked ahead, with the Secret that it makes of the outputs', async () => {
    const [home, first, second] = [fresh(), fresh(), fresh()];
    const db = prerequisite('db', { plan: database(home) });
    const login = secret('login', { keys: { password: db.map(({ password }) => password) } });
    const container = { envFrom: [{ secretRef: { name: 'login' } }] };
    const steps = [kubectlApply('web', { objects: [deployment('web', { container })], after: login })];
    await first.install(steps);
    expect((await second.install(steps)).warnings).toEqual([]);
  });

  test('a move that has failed is named to the other users, who give up in time, and is taken back', async () => {
    const [home, first, second] = [fresh(), fresh(), fresh()];
    const at = (version, pod) => {
      const objects = [deployment('db', pod, { strategy: { type: 'Recreate' } })];
      return using(database(home, { version, more: kubectlApply('pod', { objects }) }));
    };
    for (const app of [first, second]) await app.install(at('1.0.0'));
    const hasty = { giveUpAfter: '1s', validate: false };
    expect((await first.attempt(at('1.1.0', NOWHERE), hasty)).diagnosis.object).toContain(home.namespace);

    const { error, warnings, diagnosis } = await second.attempt(at('1.0.0'), { ...hasty, timeout: '1h' });
    expect([error.code, diagnosis.object, warnings]).toEqual([
      'NOT_READY',
      expect.stringContaining(home.namespace),
      [expect.stringContaining(`"${first.namespace}" has begun version 1.1.0 of "${home.namespace}"`)],
    ]);
    expect((await first.attempt(at('1.0.0'))).error.code).toBe('DOWNGRADE');
    await first.install(at('1.0.0'), { allowDowngrade: true });
    expect([(await second.install(at('1.0.0'))).warnings, (await stateOf(home)).version]).toEqual([
      [],
      '1.0.0',
    ]);
  });

  test('a removal that was cut off is made good by the next up, also in its history', async () => {
    const [home, app] = [fresh(), fresh()];
    const abort = new AbortController();
    const undo = (_, { signal }) => (abort.abort(), untilAborted(signal));
    const needed = database(home, { more: task('last', { run: () => {}, undo }) });
    await app.install(using(needed));
    await app.beginDown(using(needed), { signal: abort.signal, gracePeriod: 0 }).ended;
    await app.install(using(needed));
    expect([(await history(needed, on(home))).map(({ ok }) => ok), await home.names('cm')]).toEqual([
      [true, false, true],
      ['db'],
    ]);
  });

  test('refuses a plan that needs itself, or needs one install in two ways', async () => {
    const [app, needed] = [fresh(), database(fresh())];
    const twice = ['small', 'large'].map((preset) => prerequisite(preset, { plan: needed, preset }));
    await expect(app.diff(twice)).rejects.toThrow(`"small" needs "${needed.name}" too, with other options`);
    expect((await app.attempt(using(database(app)))).error.message).toContain('cannot need itself');
  });

  test("stays, and lets its user go, while another plan's detect has found it", async () => {
    const [home, app, other] = [fresh(), fresh(), fresh()];
    await app.install(using(database(home)));
    const detect = ({ kube }) => kube.get('cm/db').then(Boolean);
    await other.install([
      prerequisite('db', { name: other.namespace, namespace: home.namespace, detect, install: false }),
    ]);
    const { kept } = await app.remove(using(database(home)));
    expect([kept[`Install/${home.namespace}`], await app.names('cm'), await home.names('cm')]).toEqual([
      expect.stringContaining(`it is a prerequisite of "${other.namespace}"`),
      [],
      ['db'],
    ]);
    await other.remove();
    expect((await app.remove(using(database(home)))).removed).toEqual(['ConfigMap/db']);
  });

  test.for([
    [{ preset: 'smal' }, 'There is no preset "smal". Did you mean "small"?'],
    [{ inputs: { sise: '1' } }, '"sise" is not an input of this plan'],
    [{ accept: '^2' }, 'it has the version 1.0.0, and "accept" is "^2"'],
  ])('refuses %j before any change', async ([options, message]) => {
    const app = fresh();
    const { error, started } = await app.attempt(using(database(fresh()), options));
    expect([error.message, started]).toEqual([expect.stringContaining(message), []]);
  });
});
