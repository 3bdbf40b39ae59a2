import { resolve } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { down, graph, group, plan, run } from 'slipway';
import { certManager, helmChart, kubectlApply, prerequisite, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith, writeFiles } from '../support/files.ts';
import { listingOf } from '../support/listing.ts';
import { configMap, deployment, NOWHERE, object, webhookConfiguration, widgets } from '../support/objects.ts';
import { chartRepository } from '../support/repository.ts';
import { gate, start, succeeded } from '../support/runs.ts';
import { ownSandbox } from '../support/sandbox.ts';
import { actionsIn } from '../support/ways.ts';

const fresh = useCluster();

/** An operator that is known by a ConfigMap, under a name that no other test has. */
function operatorFor(
  { namespace },
  install = () => kubectlApply('server', { objects: [configMap('operator', { version: '1' })] }),
) {
  const detect = async ({ kube }) => (await kube.get('cm/operator'))?.data;
  return prerequisite('operator', { name: namespace, namespace, detect, install });
}

describe.concurrent('prerequisite', () => {
  test('plans that ask at the same moment get one copy, wherever their records live, and it goes with the last', async () => {
    const [home, ...apps] = [fresh(), fresh(), fresh(), fresh()];
    const installs = [];
    const optionsOf = ({ namespace }, index) => (index > 0 ? { stateNamespace: namespace } : {});
    const outputs = () => ({
      found: operatorFor(home, () => [
        kubectlApply('server', {
          objects: [configMap('operator', { version: '1' }), deployment('operator')],
        }),
        task('count', { run: () => void installs.push(1) }),
      ]),
    });
    const runs = await Promise.all(
      apps.map((app, index) => app.install([], { outputs: outputs(), ...optionsOf(app, index) })),
    );
    expect([installs.length, runs.map((one) => one.outputs.found)]).toEqual([
      1,
      Array(3).fill({ version: '1' }),
    ]);

    const installer = runs.findIndex(({ statuses }) => statuses['operator/server'] === 'ready');
    const { kept } = await apps[installer].remove([], optionsOf(apps[installer], installer));
    expect([kept[`Prerequisite/${home.namespace}`], await home.names('deploy')]).toEqual([
      expect.stringContaining('it is also owned by'),
      ['operator'],
    ]);
    await Promise.all(apps.map((app, index) => app.remove([], { ...optionsOf(app, index), purge: true })));
    expect(await home.kube.get(`ns/${home.namespace}`)).toBeUndefined();
  });

  test('one that Slipway did not install is used, and always kept', async () => {
    const app = fresh();
    await app.createNamespace();
    await app.kube.create(configMap('operator', { version: 'theirs' }));
    const { outputs, statuses } = await app.install([], { outputs: { found: operatorFor(app) } });
    expect([outputs.found, statuses['operator/server']]).toEqual([{ version: 'theirs' }, 'skipped']);
    expect([Object.values((await app.remove([], { purge: true })).kept), await app.names('cm')]).toEqual([
      ['Slipway did not install it'],
      ['operator'],
    ]);
  });

  test('with install: false it waits for someone else, and is a user of what a plan then installs', async () => {
    const [home, waiter, installer] = [fresh(), fresh(), fresh()];
    const waiting = waiter.begin([operatorFor(home, false)]);
    await waiting.progress(/waiting for someone else/);
    await installer.install([operatorFor(home)]);
    await succeeded(waiting.ended);
    await installer.remove();
    expect(await home.names('cm')).toEqual(['operator']);
    await waiter.remove();
    expect(await home.names('cm')).toEqual([]);
  });

  test('one that is half installed is waited for, and taken up if its installer fails', async () => {
    const [home, first, second] = [fresh(), fresh(), fresh()];
    const { open, opened } = gate();
    const withLastStep = (run) =>
      operatorFor(home, () =>
        task('last', {
          after: kubectlApply('server', { objects: [configMap('operator', { version: '1' })] }),
          run,
        }),
      );
    const failing = first.begin([
      withLastStep(
        async (_, { progress }) => (progress('half-way'), await opened, Promise.reject(new Error('broke'))),
      ),
    ]);
    await failing.progress(/half-way/);
    const waiting = second.begin([withLastStep(() => {})]);
    await waiting.event('lock');
    open();
    expect([
      (await failing.ended).statuses['operator/last'],
      (await succeeded(waiting.ended)).statuses['operator/last'],
    ]).toEqual(['failed', 'ready']);
  });

  test("down removes a plan's resources before the prerequisite, and diff and status know of it", async () => {
    const app = fresh();
    const { crd, widget } = widgets({ status: false });
    const steps = () => {
      const operator = operatorFor(app, () =>
        kubectlApply('server', { objects: [crd, configMap('operator', { version: '1' })] }),
      );
      return [kubectlApply('resource', { objects: [widget('w')], after: operator })];
    };
    const changed = async () =>
      (await app.diff(steps())).filter(({ changes }) => changes.length > 0).map(({ id }) => id);
    expect(await changed()).toEqual(['operator/server', 'resource']);
    await app.install(steps());
    expect([await changed(), (await app.status(steps())).map(({ state }) => state)]).toEqual([
      [],
      ['ready', 'skipped', 'ready', 'ready'],
    ]);
    expect((await app.remove()).removed).toEqual(['Widget/w', 'ConfigMap/operator']);
    await app.remove([], { purge: true });
    expect([
      await app.kube.get(`crd/${crd.metadata.name}`),
      await app.kube.get(`ns/${app.namespace}`),
    ]).toEqual([undefined, undefined]);
  });
});

describe.concurrent('a prerequisite that the plan has changed', () => {
  const versioned = (home, version, ...more) => [
    operatorFor(home, () =>
      kubectlApply('server', { objects: [configMap('operator', { version }), ...more] }),
    ),
  ];
  const versionIn = async ({ kube }) => (await kube.get('cm/operator')).data.version;

  test('follows its only user, and loses what it has dropped', async () => {
    const app = fresh();
    await app.install(versioned(app, '1', configMap('old')));
    expect(actionsIn(await app.diff(versioned(app, '2')))).toEqual({
      'ConfigMap/operator': 'update',
      'ConfigMap/old': 'delete',
    });
    await app.install(versioned(app, '2'));
    expect([await versionIn(app), await app.names('cm')]).toEqual(['2', ['operator']]);
    expect((await app.install(versioned(app, '2'))).statuses['operator/server']).toBe('skipped');
  });

  test("follows its chart's files, and is refused before it leaves an old release", async () => {
    const app = fresh();
    const chart = chartWith({ 'a.yaml': configMap('operator', { version: '1' }) });
    const as = (release) => [operatorFor(app, () => helmChart('chart', { chart, release }))];
    await app.install(as('a'));
    writeFiles(chart, { 'templates/a.yaml': configMap('operator', { version: '2' }) });
    await app.install(as('a'));
    const { error, started } = await app.attempt(as('b'));
    expect([await versionIn(app), error.code, started]).toEqual(['2', 'NEEDS_PRUNE', []]);
  });

  test("follows the result of another of the plan's steps", async () => {
    const app = fresh();
    for (const version of ['1', '2'])
      await app.install(versioned(app, task('version', { run: () => version })));
    expect(await versionIn(app)).toBe('2');
  });

  test('does not change under another user, until that one asks for the same', async () => {
    const [home, first, second] = [fresh(), fresh(), fresh()];
    await first.install(versioned(home, '1'));
    await second.install(versioned(home, 'its own'));
    const refusal = {
      code: 'CONFLICT',
      message: expect.stringContaining(`also used by "${second.namespace}"`),
    };
    expect((await first.diff(versioned(home, '2')))[0].refusal).toEqual(refusal);
    const { error, started } = await first.attempt(versioned(home, '2'));
    expect([error, started]).toMatchObject([refusal, []]);
    await second.install(versioned(home, 'its own'));
    expect(await versionIn(home)).toBe('1');
    await second.install(versioned(home, '2'));
    const { statuses } = await first.install(versioned(home, '2'));
    expect([await versionIn(home), statuses['operator/server']]).toEqual(['2', 'skipped']);
  });
});

describe.concurrent('a shared prerequisite with a version', () => {
  const versionIn = async ({ kube }) => (await kube.get('cm/operator')).data.version;
  const detect = async ({ kube }) => (await kube.get('cm/operator'))?.data;

  test('moves if every user accepts the new version, and else names the one that does not', async () => {
    const [home, first, second] = [fresh(), fresh(), fresh()];
    const { namespace } = home;
    const wanting = (version, accept) => {
      const install = () => kubectlApply('server', { objects: [configMap('operator', { version })] });
      return [prerequisite('operator', { name: namespace, namespace, detect, install, version, accept })];
    };
    await first.install(wanting('1.0.0', '>=1'));
    await second.install(wanting('1.0.0', '^1'));
    await first.install(wanting('1.1.0', '>=1'));
    await second.install(wanting('1.0.0', '^1'), { upgrade: true });
    expect(await versionIn(home)).toBe('1.1.0');

    const message = expect.stringContaining(`would move to 2.0.0, but "${second.namespace}" accepts only ^1`);
    expect((await first.diff(wanting('2.0.0', '>=1')))[0].refusal).toEqual({ code: 'CONFLICT', message });
    const { error, started } = await first.attempt(wanting('2.0.0', '>=1'));
    expect([error.message, started, await versionIn(home)]).toEqual([message, [], '1.1.0']);

    await second.install(wanting('1.0.0', '>=1'));
    const third = fresh();
    expect((await third.attempt(wanting('2.0.0', '^2'))).error.code).toBe('WRONG_VERSION');
    await third.install(wanting('2.0.0', '^2'), { upgrade: true });
    expect(await versionIn(home)).toBe('2.0.0');
  });

  test("--upgrade takes its chart to the newest, within each user's own range", async () => {
    const [home, first, second] = [fresh(), fresh(), fresh()];
    const { namespace } = home;
    const repository = await chartRepository();
    const publish = (version) =>
      repository.publish(version, { 'a.yaml': configMap('operator', { version }) });
    const wanting = (version) => {
      const install = () => helmChart('chart', { repo: repository.url, chart: 'demo', version });
      return [prerequisite('operator', { name: namespace, namespace, detect, install })];
    };
    await publish('1.0.0');
    await first.install(wanting(undefined));
    await second.install(wanting('^1'));
    await publish('1.1.0');
    expect(actionsIn(await first.diff(wanting(undefined), { upgrade: true }))['ConfigMap/operator']).toBe(
      'update',
    );
    await first.install(wanting(undefined), { upgrade: true });
    await publish('2.0.0');
    const { error } = await first.attempt(wanting(undefined), { upgrade: true });
    expect([await versionIn(home), error.message]).toEqual([
      '1.1.0',
      expect.stringContaining(`would move to 2.0.0, but "${second.namespace}" accepts only ^1`),
    ]);
  });
});

describe.concurrent('certManager', () => {
  test('two equal calls are one step, in groups too, and two that differ are an error', async () => {
    const call = () => certManager({ version: '1.19.4', values: { a: [1] } });
    const ids = async (...steps) => (await graph(plan('p', { steps }))).map(({ id }) => id);
    expect(await ids(call(), group('app', { namespace: 'app' }, call))).toEqual([
      'cert-manager/detect',
      'cert-manager/chart',
      'cert-manager',
    ]);
    await expect(ids(call(), certManager())).rejects.toThrow('Duplicate id "cert-manager"');
  });

  test('installs its chart once, is ready when a dry run passes its webhook, and refuses a wrong version', async ({
    onTestFinished,
  }) => {
    const sandbox = await ownSandbox({ webhooks: true }, onTestFinished);
    const gate = await sandbox.webhook('gate.example.com');
    gate.stop();
    // A stand-in for the chart, with the labels, the CRD and the webhook of the real one.
    const labels = {
      'app.kubernetes.io/name': 'cert-manager',
      'app.kubernetes.io/component': 'controller',
      'app.kubernetes.io/version': 'v1.19.4',
    };
    const issuers = JSON.parse(
      JSON.stringify(widgets({ group: 'cert-manager.io' }).crd)
        .replaceAll('Widget', 'Issuer')
        .replaceAll('widget', 'issuer'),
    );
    const rules = [
      { apiGroups: ['cert-manager.io'], apiVersions: ['v1'], operations: ['CREATE'], resources: ['*'] },
    ];
    const webhook = webhookConfiguration(
      'default',
      { url: 'https://gate.invalid' },
      { rules, objectSelector: {} },
    );
    const chart = chartWith({
      'all.yaml': [
        { ...deployment('controller'), metadata: { name: 'controller', labels } },
        issuers,
        webhook,
      ],
    });
    const app = (name, options) =>
      start(plan(name, { outputs: { found: certManager({ chart, ...options }) } }), {
        cluster: sandbox.cluster,
      });

    const first = app('first', { namespace: 'certs' });
    await first.progress(/failed calling webhook/);
    gate.start();
    const found = { namespace: 'certs', version: '1.19.4' };
    expect((await succeeded(first.ended)).outputs.found).toEqual(found);
    const second = await succeeded(app('second', { accept: '>=1.15' }).ended);
    expect([
      second.outputs.found,
      second.statuses['cert-manager/chart'],
      await sandbox.kube.get('ns/cert-manager'),
    ]).toEqual([found, 'skipped', undefined]);
    const { error } = await app('third', { version: '1.21.0' }).ended;
    expect([error.code, error.message]).toEqual([
      'WRONG_VERSION',
      expect.stringContaining('cert-manager 1.19.4 is installed in "certs", but ^1.21.0 is needed'),
    ]);
  });

  test.runIf(process.env.SLIPWAY_SHARED)(
    'finds the real one, which someone else has applied',
    async ({ onTestFinished }) => {
      const { cluster } = await ownSandbox({}, onTestFinished);
      await run(
        plan('theirs', {
          steps: [
            kubectlApply('all', {
              from: `${process.env.SLIPWAY_SHARED}/conformance/bundles/cert-manager.yaml`,
            }),
          ],
        }),
        { cluster },
      );
      const subject = plan('ours', {
        outputs: { found: certManager({ chart: chartWith({ 'a.yaml': deployment('never', NOWHERE) }) }) },
      });
      expect((await run(subject, { cluster })).outputs.found).toEqual({
        namespace: 'cert-manager',
        version: '1.19.4',
      });
      expect((await down(subject, { cluster, purge: true })).removed).toEqual([]);
    },
  );
});

test('the marketplace example installs two apps at once, upgrades one, and leaves nothing', async ({
  onTestFinished,
}) => {
  const { kube, kubeconfig: KUBECONFIG } = await ownSandbox({}, onTestFinished);
  const market = async (...args) =>
    (
      await execa(resolve('node_modules/.bin/jiti'), ['examples/marketplace/market.ts', ...args], {
        env: { KUBECONFIG },
      })
    ).stdout;
  const servers = async () =>
    (await kube.list('deployments', { allNamespaces: true })).map(({ metadata }) => metadata.name).toSorted();
  await kube.create(object('v1', 'ConfigMap', 'bystander'));
  const before = await listingOf(kube);

  const [wiki] = await Promise.all([
    market('install', 'wiki', 'title=Notes = mine'),
    market('install', 'blog'),
  ]);
  expect([wiki, await servers()]).toEqual([
    expect.stringContaining('"Notes = mine" answers at http://wiki.wiki'),
    ['blog', 'database', 'gateway', 'wiki'],
  ]);
  expect(await market('upgrade', 'wiki', '--preset=large')).toContain('"Notes = mine" answers');
  await market('uninstall', 'blog', '--purge');
  expect([await market('list'), await servers()]).toEqual([
    expect.stringMatching(/^database {2}ready.*\nblog {2}not installed.*\nwiki {2}ready/),
    ['database', 'gateway', 'wiki'],
  ]);
  await market('uninstall', 'wiki', '--purge');
  await expect.poll(() => listingOf(kube), { interval: 500 }).toEqual(before);
});
