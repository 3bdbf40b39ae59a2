import { describe, test } from 'vitest';
import { clusterFromKubeconfig } from '#kube';
import { helmChart } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, hook, job, NOWHERE, object } from '../support/objects.ts';
import { proxyTo } from '../support/servers.ts';

const cluster = useCluster();
const appOf = (objects, options) => [
  helmChart('app', { chart: chartWith({ 'all.yaml': objects }), ...options }),
];
const hookWith = (events, annotations) => ({ annotations: { ...hook(events).annotations, ...annotations } });

const unavailable = (response) => response.writeHead(503).end();
const silent = (response) => response.writeHead(200, { 'content-type': 'application/json' }).flushHeaders();

describe.concurrent('a release on a faulty network', () => {
  /** `failing(pattern, fault)` is a cluster on which the first such request meets the fault. */
  function fresh({ expect, onTestFinished }) {
    const subject = cluster();
    const failing = async (pattern, fault = unavailable) => {
      let struck;
      const intercept = (request, response, forward) => {
        const isDue = pattern.test(`${request.method} ${request.url}`);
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

  test('a status is stored in spite of a fault', async (context) => {
    const { expect, install, failing, history } = fresh(context);
    await install(appOf(configMap('one')), await failing(/^PATCH .*app\.v1/));
    expect(await history()).toEqual(['deployed']);
    await install(appOf(configMap('two')), await failing(/^PATCH .*app\.v1/));
    expect(await history()).toEqual(['superseded', 'deployed']);
  });

  test('a release that could not be read is not taken for uninstalled', async (context) => {
    const { expect, install, remove, failing, history } = fresh(context);
    await install(appOf(configMap('one')));
    await remove([], await failing(/^GET .*secrets\?.*labelSelector=owner/));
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
    expect(await history()).toEqual(['superseded', 'superseded', 'deployed']);
  });

  test("a chart's lookup and its capabilities are asked again, and not taken for empty", async (context) => {
    const { expect, install, failing, kube, createNamespace } = fresh(context);
    await createNamespace();
    await kube.create(configMap('given', { word: 'hello' }));
    const text = `{ apiVersion: v1, kind: ConfigMap, metadata: { name: copy }, data: {
      word: {{ dig "data" "word" "none" (lookup "v1" "ConfigMap" .Release.Namespace "given") }},
      jobs: "{{ .Capabilities.APIVersions.Has "batch/v1/Job" }}" } }`;
    await install(appOf(text), await failing(/^GET .*configmaps\/given/));
    expect((await kube.get('cm/copy')).data).toEqual({ word: 'hello', jobs: 'true' });
  });

  test('the end of a hook is seen although its watch has gone silent', async (context) => {
    const { expect, install, failing, history, kube } = fresh(context);
    let resumed = Promise.resolve();
    const goSilent = (response) => {
      silent(response);
      resumed = kube.patch('job/setup', { spec: { suspend: false } });
    };
    const setup = job('setup', {}, { suspend: true }, hook('post-install'));
    await install(appOf(setup), await failing(/^GET .*jobs\?.*watch=true/, goSilent));
    await resumed;
    expect(await history()).toEqual(['deployed']);
  });
});
