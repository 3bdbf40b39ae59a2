import { expect, test } from 'vitest';
import { helmChart, kubectlApply } from 'slipway/steps';
import { clusterFromKubeconfig } from '#kube';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, widgets } from '../support/objects.ts';
import { proxyTo } from '../support/servers.ts';

const fresh = useCluster();

/** A way to the cluster that notes each request. */
async function watched({ kubeconfigText }) {
  const requests = [];
  const text = await proxyTo(kubeconfigText, ({ method, url }, _response, forward) => {
    requests.push(`${method} ${url.replace(/\?.*/, '')}`);
    forward();
  });
  const take = (pattern) => requests.splice(0).filter((request) => pattern.test(request));
  return { cluster: clusterFromKubeconfig(text), take };
}

const changed = (steps) =>
  steps
    .flatMap(({ changes }) => changes)
    .flatMap(({ action, object }) => (action === 'unchanged' ? [] : `${action} ${object.split('/').at(-1)}`));

test('many unchanged objects cost one list, and each kind of drift is still found', async () => {
  const subject = fresh();
  const { install, diff, kube, namespace } = subject;
  const { cluster, take } = await watched(subject);
  const stepsWith = (last) => [
    kubectlApply('all', {
      objects: Array.from({ length: 30 }, (_, index) =>
        configMap(`c${index}`, index === 29 ? last : { a: '1', b: '2' }),
      ),
    }),
  ];
  const steps = stepsWith({ a: '1', b: '2' });
  await install(steps);

  const list = [`GET /api/v1/namespaces/${namespace}/configmaps`];
  await install(steps, { cluster });
  expect(take(/configmaps|^(PATCH|POST).*secrets/)).toEqual(list);
  expect([changed(await diff(steps, { cluster })), take(/configmaps/)]).toEqual([[], list]);

  await kube.patch('cm/c0', { data: { a: 'edited' } }, { manager: 'kubectl-edit' });
  await kube.patch('cm/c1', { data: { b: null } });
  await kube.delete('cm/c2');
  const fewer = stepsWith({ a: '1' });
  expect(changed(await diff(fewer))).toEqual(['update c0', 'update c1', 'create c2', 'update c29']);
  await install(fewer);
  const data = await Promise.all([0, 1, 2, 29].map(async (index) => (await kube.get(`cm/c${index}`)).data));
  expect(data).toEqual([{ a: '1', b: '2' }, { a: '1', b: '2' }, { a: '1', b: '2' }, { a: '1' }]);
});

test("a chart's unchanged CRDs are not sent again, and one that is edited or deleted is put back", async () => {
  const subject = fresh();
  const { install, kube } = subject;
  const { cluster, take } = await watched(subject);
  const { crd } = widgets();
  const name = `crd/${crd.metadata.name}`;
  const steps = [
    helmChart('app', { chart: chartWith({ 'a.yaml': configMap('a') }, { 'crds/a.yaml': crd }) }),
  ];
  await install(steps);
  const again = await install(steps, { cluster });
  expect([take(/customresourcedefinitions\//), again.warnings, again.kept]).toEqual([[], [], {}]);

  await kube.patch(name, [{ op: 'replace', path: '/spec/versions/0/served', value: false }], {
    type: 'json',
  });
  await install(steps);
  expect((await kube.get(name)).spec.versions[0].served).toBe(true);

  await kube.delete(name);
  await install(steps);
  expect((await kube.get(name)).spec.versions[0].served).toBe(true);
});
