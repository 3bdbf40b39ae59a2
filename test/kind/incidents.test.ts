import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { test } from 'vitest';
import { diff, down, plan, status } from 'slipway';
import { clusterFromKubeconfig } from 'slipway/kube';
import { helmChart } from 'slipway/steps';
import kata from '../../examples/incidents/kata.ts';
import { krateo } from '../../examples/incidents/krateo.ts';
import redpanda from '../../examples/incidents/redpanda.ts';
import spinkube from '../../examples/incidents/spinkube.ts';
import { vineyard } from '../../examples/incidents/vineyard.ts';
import { useCluster } from '../support/cluster.ts';
import { folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { attempt, start, succeeded } from '../support/runs.ts';
import { proxyTo } from '../support/servers.ts';
import { timingOut } from '../support/timeouts.ts';

const { kube, kubeconfig, kubeconfigText } = useCluster()();
const OPTIONS = { cwd: 'examples/incidents', cluster: { kubeconfig } };
const LONG = { timeout: 400_000 };

/** Keeps the stand-in controller from a stage, until the function that this resolves to is called. */
async function hold(stage) {
  await kube.create(configMap(`hold-${stage}`), { namespace: 'default' });
  return () => kube.delete(`cm/hold-${stage}`, { namespace: 'default' });
}

/** The real cluster, posing as a cloud's: `edits` changes the answers to some paths. */
async function posingAs(edits, onTestFinished, throttle = () => false) {
  const intercept = (request, response, forward) => {
    const edit = edits[request.url.replace(/\?.*/, '')];
    if (throttle(request.url)) return response.writeHead(429, { 'retry-after': '1' }).end();
    if (!edit || request.headers['user-agent'] !== 'slipway') return forward();
    return forward(async (reply) =>
      response.setHeader('content-type', 'application/json').end(JSON.stringify(edit(await json(reply)))),
    );
  };
  return {
    ...OPTIONS,
    cluster: clusterFromKubeconfig(await proxyTo(kubeconfigText, intercept, { cleanUp: onTestFinished })),
  };
}

test.concurrent(
  'Krateo: the failing probe is named, with the log; once it passes, a chart lands on the inner cluster',
  LONG,
  async ({ expect }) => {
    const { error, statuses } = await timingOut(
      30_000,
      () => start(krateo({ healthy: false }), OPTIONS),
      // The first suspicion may rest on a log that was read before the first probe.
      (running) =>
        running.suspicion(
          /readiness probe of "syncer" \(GET \/readyz on port 8443\) fails: it times out\. Its log says: .*inner API/,
        ),
    );
    expect(error.message).toMatch(
      /\(GET \/readyz on port 8443\) fails: it times out[^]*\| \/readyz: waiting for the inner API server/,
    );
    expect(statuses['inner/krateo']).toBe('blocked');

    // A StatefulSet does not replace a pod that has never been ready, so Slipway does.
    const mended = await succeeded(start(krateo({ healthy: true }), OPTIONS).ended);
    expect(mended.logs).toContainEqual(expect.stringContaining('replacing Pod/krateo/vcluster-0'));
    expect(mended.statuses['inner/krateo']).toBe('ready');
    expect(await kube.get('cm/krateo', { namespace: 'krateo' })).toBeUndefined();

    // Each of these opens the tunnel anew.
    const subject = krateo({ healthy: true });
    expect((await status(subject, OPTIONS)).map(({ state }) => state)).toEqual(Array(5).fill('ready'));
    expect((await diff(subject, OPTIONS)).flatMap(({ changes }) => changes)).toEqual([]);
    const removal = await succeeded(start(subject, OPTIONS, down).ended);
    expect(removal.removed.filter((object) => object.startsWith('Release/'))).toEqual([
      'Release/krateo/krateo',
      'Release/krateo/vcluster',
    ]);
    expect((await succeeded(start(subject, OPTIONS, down).ended)).removed).toEqual([]);
  },
);

// One test, since the two share the stand-in for cert-manager, of which a cluster can have only one.
test.concurrent(
  'SpinKube waits for cert-manager and branches on the distro; Vineyard reuses it, and its deadlock is named',
  LONG,
  async ({ expect, onTestFinished }) => {
    const civo = (suffix, osImage) => {
      const node = {
        metadata: { labels: { 'kubernetes.civo.com/civo-node-pool': 'a' } },
        status: { nodeInfo: { osImage } },
      };
      return posingAs(
        {
          '/version': (version) => ({ ...version, gitVersion: version.gitVersion + suffix }),
          '/api/v1/nodes': () => ({ items: [node] }),
        },
        onTestFinished,
      );
    };
    expect((await attempt(spinkube, OPTIONS)).error.message).toContain(
      'SpinKube needs k3s or Talos, but this cluster is kind.',
    );

    const listen = await hold('webhook');
    const running = start(spinkube, await civo('+k3s1', 'Alpine Linux v3.20'));
    await running.progress(/deployments does not exist yet/);
    const marketplace = helmChart('cert-manager', {
      chart: './stand-ins/controller',
      namespace: 'cert-manager',
    });
    await Promise.all([
      succeeded(attempt(plan('marketplace', { steps: [marketplace] }), OPTIONS)),
      running.progress(/failed calling webhook/).then(listen),
    ]);
    expect(await succeeded(running.ended)).toMatchObject({
      statuses: { shim: 'ready', 'spin-operator': 'ready' },
      warnings: [],
    });
    expect((await succeeded(attempt(spinkube, await civo('', 'Talos (v1.5.0-civo)')))).statuses.shim).toBe(
      'skipped',
    );

    const { diagnosis } = await attempt(vineyard({ wait: 'helm' }), { ...OPTIONS, giveUpAfter: '8s' });
    expect(diagnosis).toMatchObject({
      cause: 'hook-deadlock',
      summary: expect.stringMatching(
        /Secret "vineyard-webhook", which probably comes from the hook Certificate/,
      ),
    });
    expect((await succeeded(attempt(vineyard({ wait: true }), OPTIONS))).statuses).toMatchObject({
      'cert-manager': 'skipped',
      vineyard: 'ready',
    });
  },
);

test.concurrent(
  'Kata: OpenShift is detected, the stages are waited through, and a logged error is no failure',
  LONG,
  async ({ expect, onTestFinished }) => {
    const withRoutes = (list) =>
      list.groups
        ? { ...list, groups: [...list.groups, { name: 'route.openshift.io', versions: [] }] }
        : list;
    let refusals = 3;
    const throttle = (url) => url === '/apis/kataconfiguration.openshift.io/v1' && refusals-- > 0;
    const [makePool, update] = [await hold('pool'), await hold('update')];
    const running = start(kata, await posingAs({ '/apis': withRoutes }, onTestFinished, throttle));
    await running.progress(/kata-oc does not exist yet/).then(makePool);
    await running.progress(/0 of 1 machines are updated/).then(update);
    const { statuses } = await succeeded(running.ended);

    expect(statuses).toMatchObject({ 'kata/config': 'ready', 'kata/pool': 'ready', 'kata/monitor': 'ready' });
    expect(refusals).toBeLessThan(0);
    const [operator] = await kube.list('pods', { namespace: 'kata', selector: 'app=operator' });
    expect(await kube.request(`/api/v1/namespaces/kata/pods/${operator.metadata.name}/log`)).toContain(
      'ERROR Reconciler error',
    );
  },
);

test.concurrent(
  'Redpanda: the pod, the hook and its command are named, old warnings are not, and the logs are saved',
  LONG,
  async ({ expect }) => {
    const report = folderWith();
    const { diagnosis, error } = await attempt(redpanda, { ...OPTIONS, report });
    expect(diagnosis, error.message).toMatchObject({
      cause: 'hanging-hook',
      object: 'Pod/redpanda/redpanda-2',
      evidence: expect.arrayContaining([expect.stringContaining('grep -q redpanda-admin')]),
    });
    expect(error.message).not.toMatch(/FailedMount|memory|OOM/);

    const saved = join(report, 'evidence', readdirSync(join(report, 'evidence'))[0], 'redpanda');
    const logs = readdirSync(join(saved, 'logs')).map((name) =>
      readFileSync(join(saved, 'logs', name), 'utf8'),
    );
    expect(logs).toEqual(expect.arrayContaining(['tuned\n', 'lost the controller\n']));
    expect(readFileSync(join(saved, 'events.txt'), 'utf8')).toContain('FailedMount');
  },
);
