import { describe, test } from 'vitest';
import { helmChart, kubectlApply } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, database, deployment, secretWith } from '../support/objects.ts';

const cluster = useCluster();
const manifest = (objects, more) => kubectlApply('m', { objects: [configMap('m'), ...objects], ...more });
const chart = (objects, more) =>
  helmChart('app', { chart: chartWith({ 'all.yaml': [configMap('app'), ...objects] }), ...more });
const having = (name) => [
  configMap('conf', { same: 'x', [name]: 'x' }, { labels: { [name]: 'x' } }),
  deployment('web', { container: { env: [{ name, value: 'x' }] } }, { replicas: 0 }),
];

async function fieldsIn(kube) {
  const [conf, web] = [await kube.get('cm/conf'), await kube.get('deploy/web')];
  return [
    Object.keys(conf.data).filter((key) => key !== 'same'),
    Object.keys(conf.metadata.labels).filter((key) => !key.endsWith('managed-by')),
    web.spec.template.spec.containers[0].env.map(({ name }) => name),
  ].map(String);
}

describe.concurrent('an object that moves loses the fields that it no longer has:', () => {
  const [old, next] = [having('old'), having('next')];
  test.for([
    ['to a chart after the manifest', () => [manifest(old)], () => [chart(next, { after: manifest([]) })]],
    ['to a chart before the manifest', () => [manifest(old)], () => [manifest([], { after: chart(next) })]],
    ['to a manifest after the chart', () => [chart(old)], () => [manifest(next, { after: chart([]) })]],
    ['to a manifest before the chart', () => [chart(old)], () => [chart([], { after: manifest(next) })]],
    [
      'from a chart that is turned off',
      () => [chart(old)],
      () => [chart(old, { when: false }), manifest(next)],
    ],
    ['from a chart that is pruned', () => [chart(old)], () => [manifest(next)], { prune: true }],
  ])('%s', async ([, before, after, options], { expect }) => {
    const { install, diff, kube } = cluster();
    await install(before());
    await install(after(), options);
    expect(await fieldsIn(kube)).toEqual(['next', 'next', 'next']);
    expect((await diff(after())).flatMap(({ changes }) => changes)).toEqual([]);
  });
});

test.concurrent('diff shows the field that an object loses on its way to a chart', async ({ expect }) => {
  const { install, diff } = cluster();
  await install([manifest(having('old'))]);
  const changes = (await diff([manifest([]), chart(having('next'))])).flatMap((step) => step.changes);
  expect(changes.find(({ object }) => object.endsWith('/conf')).after.data).toEqual({ same: 'x', next: 'x' });
});

test.concurrent("a manifest that is laid over a chart's object removes none of its fields", async ({
  expect,
}) => {
  const { install, kube } = cluster();
  const steps = (k, more) => [
    manifest([configMap('conf', { more: 'x' })], { after: chart([configMap('conf', { k })], more) }),
  ];
  await install([chart([configMap('conf', { k: '1' })])]);
  for (const [k, more] of [['1'], ['1'], ['2'], ['2', { once: true }], ['2', { once: true }]]) {
    await install(steps(k, more));
    expect((await kube.get('cm/conf')).data).toEqual({ k, more: 'x' });
  }
  await install([chart([configMap('conf', { k: '2' })]), manifest([configMap('conf', { more: 'x' })])], {
    only: 'm',
  });
  expect((await kube.get('cm/conf')).data).toEqual({ k: '2', more: 'x' });
});

test.concurrent("a Secret that moves out of a chart keeps the chart's keys", async ({ expect }) => {
  const { install, kube } = cluster();
  await install([chart([secretWith('login', { password: '{{ randAlphaNum 12 }}' })])]);
  const { data } = await kube.get('secret/login');
  await install([chart([]), manifest([secretWith('login', { user: 'me' })])]);
  expect((await kube.get('secret/login')).data).toEqual({ ...data, user: btoa('me') });
});

test.concurrent("a chart's password stays with the claim of a database that has moved out of it", async ({
  expect,
}) => {
  const { install, remove, names } = cluster();
  const password = secretWith('generated', { password: '{{ randAlphaNum 12 }}' });
  await install([chart([password, database('db', 'generated')])]);
  const moved = manifest([secretWith('given', { password: 'another' }), database('db', 'given')]);
  const steps = [chart([password], { after: moved })];
  await install(steps);
  await install(steps);
  await remove(steps);
  expect(await names('secrets')).toEqual(['generated', 'given']);
});
