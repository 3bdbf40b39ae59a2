import { describe, expect, test } from 'vitest';
import { plan } from 'slipway';
import { existingCluster, helmChart, kubectlApply, task } from 'slipway/steps';
import { clusterFromKubeconfig } from '#kube';
import { useCluster } from '../support/cluster.ts';
import { eventsIn, planFile, processesMatching, slipway } from '../support/command.ts';
import { chartFiles, chartWith, folderWith } from '../support/files.ts';
import { configMap, hook, job } from '../support/objects.ts';
import { attempt, gate, succeeded } from '../support/runs.ts';
import { proxyTo } from '../support/servers.ts';

const fresh = useCluster();
const map = (name, options) => kubectlApply(name, { objects: [configMap(name)], ...options });
const leaseOf = (namespace) => ({
  apiVersion: 'coordination.k8s.io/v1',
  kind: 'Lease',
  name: `slipway.${namespace}`,
  namespace: 'slipway',
});

/** A hook that holds Helm until it is resumed. A killed Helm leaves it, and it has no policy for that. */
const gated = (event, suspend) =>
  job(
    'gate',
    {},
    { suspend },
    { annotations: { ...hook(event).annotations, 'helm.sh/hook-delete-policy': 'hook-succeeded' } },
  );

describe.concurrent('the lock', () => {
  test('makes a second run wait for a bounded time, and names its holder', async () => {
    const { begin, attempt: tryOnce } = fresh();
    const { open, opened } = gate();
    const first = begin([map('a'), task('slow', { run: () => opened })]);
    await first.event('finished');
    const { error, started } = await tryOnce([map('a')], { lockTimeout: '1s' });
    expect([error.code, error.message, started]).toEqual([
      'LOCKED',
      expect.stringMatching(new RegExp(`locked by .*process ${process.pid}, since .*Gave up after 1s`)),
      [],
    ]);
    const patient = begin([map('a')]);
    await patient.event('lock');
    open();
    await Promise.all([succeeded(first.ended), succeeded(patient.ended)]);
  });

  test('is one lock where a plan reaches a cluster in two ways', async () => {
    const { kubeconfig, kubeconfigText, namespace, names } = fresh();
    const other = existingCluster('other', {
      kubeconfigText: kubeconfigText.replaceAll('"sandbox"', '"alias"'),
    });
    const subject = plan(namespace, { namespace, steps: [map('a'), map('b', { cluster: other })] });
    await succeeded(attempt(subject, { cluster: { kubeconfig } }));
    expect(await names('cm')).toEqual(['a', 'b']);
  });

  test('holds writes back while it cannot be renewed, and goes on once it can', async ({
    expect,
    onTestFinished,
  }) => {
    const { begin, kubeconfigText, names } = fresh();
    let refusals = -Infinity;
    const through = await proxyTo(
      kubeconfigText,
      (request, response, forward) =>
        request.method === 'PATCH' && request.url.includes('/leases/') && refusals++ >= 0
          ? response.writeHead(503).end()
          : forward(),
      { cleanUp: onTestFinished },
    );
    const lapse = task('lapse', {
      after: map('before'),
      async run(_, { record, kube }) {
        const signal = await record.whileLocked();
        refusals = 0;
        await new Promise((resolve) => signal.addEventListener('abort', resolve));
        const writing = kube.create(configMap('after'));
        const sofar = refusals;
        await expect.poll(() => refusals).toBeGreaterThan(sofar + 1);
        const meanwhile = await names('cm');
        refusals = -Infinity;
        await writing;
        return meanwhile;
      },
    });
    const { outputs } = await succeeded(
      begin([], { outputs: { lapse }, cluster: clusterFromKubeconfig(through) }).ended,
    );
    expect([outputs.lapse, await names('cm')]).toEqual([['before'], ['after', 'before']]);
  });

  describe('with a chart', () => {
    const statusesIn = async (kube) =>
      (await kube.list('secrets', { selector: 'owner=helm' })).map(({ metadata }) => metadata.labels.status);

    test('a run that loses it stops writing', async ({ expect }) => {
      const { begin, kube, namespace, names } = fresh();
      const chart = chartWith({ 'gate.yaml': gated('pre-install', true), 'c.yaml': configMap('c') });
      const running = begin([map('later', { after: helmChart('app', { chart }) })]);
      await expect.poll(() => kube.get('job/gate')).toBeDefined();
      await kube.patch(leaseOf(namespace), { spec: { holderIdentity: 'someone' } });
      const { error, statuses } = await running.ended;
      expect([error.code, statuses]).toEqual(['LOCK_LOST', { app: 'cancelled', later: 'cancelled' }]);
      expect([await names('cm'), (await kube.get(leaseOf(namespace))).spec.holderIdentity]).toEqual([
        [],
        'someone',
      ]);
    });

    test.for([
      { verb: 'install', expected: ['failed', 'deployed'] },
      { verb: 'upgrade', expected: ['superseded', 'failed', 'deployed'] },
    ])(
      'after kill -9 in an $verb, the next run takes over and recovers',
      async ({ verb, expected }, { expect }) => {
        const { kube, namespace, kubeconfig, names } = fresh();
        const charts = {
          held: gated(`post-${verb}`, true),
          free: gated(`post-${verb}`, false),
          first: configMap('first'),
        };
        const files = Object.entries(charts).flatMap(([name, one]) =>
          Object.entries(
            chartFiles({ 'one.yaml': one, 'ran.yaml': configMap('ran', {}, hook(`post-${verb}`)) }),
          ).map(([path, content]) => [`${name}/${path}`, content]),
        );
        const source = `export default plan('${namespace}', { namespace: '${namespace}', steps: [helmChart('app', { chart: process.env.CHART })] });`;
        const cwd = folderWith({ ...Object.fromEntries(files), 'plan.ts': planFile(source) });
        const up = (CHART) =>
          slipway(['up', 'plan.ts', '--json'], {
            cwd,
            env: { CHART, KUBECONFIG: kubeconfig },
          });

        if (verb === 'upgrade') await up('first');
        const doomed = up('held');
        await expect.poll(() => kube.get('job/gate')).toBeDefined();
        doomed.kill('SIGKILL');
        await doomed;
        expect((await statusesIn(kube)).at(-1)).toBe(`pending-${verb}`);

        const events = eventsIn((await up('free')).stdout);
        expect([events.at(-1).error, events.findLast(({ type }) => type === 'lock').state]).toEqual([
          undefined,
          'taken-over',
        ]);
        expect([await statusesIn(kube), await names('cm')]).toEqual([expected, ['ran']]);
      },
    );

    test("a release that someone else has left pending is explained, and not touched, even if it is this install's", async ({
      expect,
    }) => {
      const { install, diff, attempt: tryOnce, beginDown, kube, helm: runHelm, namespace } = fresh();
      const app = helmChart('app', { chart: chartWith({}) });
      await install([app]);
      const chart = chartWith({ 'gate.yaml': gated('pre-upgrade', true) });
      const theirs = runHelm(['upgrade', 'app', chart], { reject: false });
      await expect.poll(() => kube.get('job/gate')).toBeDefined();
      for (const pid of await processesMatching(chart)) process.kill(pid, 'SIGKILL');
      await theirs;
      expect((await diff([app]))[0].changes[0].note).toMatch(/^the run would stop: .* pending-upgrade/);
      for (const { error } of [await tryOnce([app]), await beginDown().ended])
        expect(error.message).toMatch(
          new RegExp(`has been pending-upgrade for \\d.*"helm rollback app 1 --namespace ${namespace}"`),
        );
      expect(await statusesIn(kube)).toEqual(['deployed', 'pending-upgrade']);
    });
  });
});
