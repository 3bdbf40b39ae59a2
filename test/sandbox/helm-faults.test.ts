import { describe, test } from 'vitest';
import { clusterFromKubeconfig } from '#kube';
import { helmChart } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, hook, job, NOWHERE, object } from '../support/objects.ts';
import { succeeded } from '../support/runs.ts';
import { proxyTo } from '../support/servers.ts';

const cluster = useCluster();
const appOf = (objects, options) => [
  helmChart('app', { chart: chartWith({ 'all.yaml': objects }), ...options }),
];
const hookWith = (events, annotations) => ({ annotations: { ...hook(events).annotations, ...annotations } });

const unavailable = (response) => response.writeHead(503).end();
const silent = (response) => response.writeHead(200, { 'content-type': 'application/json' }).flushHeaders();

describe.concurrent('a release on a faulty network', () => {
  /** `failing(pattern, fault)` is a cluster on which the first such request of Helm's meets the fault. */
  function fresh({ expect, onTestFinished }) {
    const subject = cluster();
    const failing = async (pattern, fault = unavailable) => {
      let struck;
      const intercept = (request, response, forward) => {
        const isDue =
          /^helm/i.test(request.headers['user-agent'] ?? '') &&
          pattern.test(`${request.method} ${request.url}`);
        if (struck || !isDue) return forward();
        struck = request.url;
        return fault(response);
      };
      onTestFinished(() => expect(struck).toBeDefined());
      const kubeconfig = await proxyTo(subject.kubeconfigText, intercept, { cleanUp: onTestFinished });
      return { cluster: clusterFromKubeconfig(kubeconfig) };
    };
    const revisions = () => subject.kube.list('secrets', { selector: 'owner=helm' });
    const history = async () => (await revisions()).map(({ metadata }) => metadata.labels.status);
    return { ...subject, expect, failing, history };
  }

  test('the statuses that Helm could not store, and did not mention, are stored', async (context) => {
    const { expect, install, failing, history } = fresh(context);
    await install(appOf(configMap('one')), await failing(/^PUT .*app\.v1/));
    expect(await history()).toEqual(['deployed']);
    await install(appOf(configMap('two')), await failing(/^PUT .*app\.v1/));
    expect(await history()).toEqual(['superseded', 'deployed']);
  });

  test('a release that Helm could not read is not taken for uninstalled', async (context) => {
    const { expect, install, remove, failing, history } = fresh(context);
    await install(appOf(configMap('one')));
    await remove([], await failing(/^GET .*secrets\?labelSelector/));
    expect(await history()).toEqual([]);
  });

  test('a post-delete hook is tried again, and the pre-delete hook is not', async (context) => {
    const { expect, install, remove, failing, history, names } = fresh(context);
    await install(
      appOf([
        object('v1', 'ServiceAccount', 'drainer'),
        job('drain', { serviceAccountName: 'drainer' }, {}, hook('pre-delete')),
        configMap('farewell', {}, hookWith('post-delete', { 'slipway/keep': 'true' })),
      ]),
    );
    await remove([], await failing(/^(POST|PATCH) .*configmaps/));
    expect([await history(), await names('cm')]).toEqual([[], ['farewell']]);
  });

  test('a rollback is tried again', async (context) => {
    const { expect, install, attempt, failing, history } = fresh(context);
    await install(appOf([deployment('web'), configMap('old')]));
    const broken = appOf(deployment('web', NOWHERE), { rollbackOnFailure: true, giveUpAfter: '1s' });
    const { error } = await attempt(broken, await failing(/^(POST|PATCH) .*configmaps(?!.*dryRun)/));
    expect(error.message).toContain('rolled back to revision 1, which is ready');
    expect((await history()).filter((status) => status !== 'superseded')).toEqual(['failed', 'deployed']);
  });

  test('Helm is started again when its watch of a hook has gone silent', async (context) => {
    const { expect, begin, failing, history, kube } = fresh(context);
    // Only Helm's first attempt finds the Job waiting, so that its end can reach Helm only by the watch.
    const setup = job('setup', {}, { suspend: true }, hook('post-install'));
    let resumed = Promise.resolve();
    const goSilent = (response) => {
      silent(response);
      resumed = kube.patch('job/setup', { spec: { suspend: false } });
    };
    const text = JSON.stringify(setup).replace(
      'true',
      '{{ not (lookup "batch/v1" "Job" .Release.Namespace "setup") }}',
    );
    const running = begin(appOf(text), await failing(/^GET .*jobs\?.*watch=true/, goSilent));
    await running.progress(/missed the end of a hook/);
    await resumed;
    await succeeded(running.ended);
    expect(await history()).toEqual(['failed', 'deployed']);
  });
});
