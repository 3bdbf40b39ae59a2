import { describe, expect, test } from 'vitest';
import { plan, render, sensitive } from 'slipway';
import { helmChart, kubectlApply, secret } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, object } from '../support/objects.ts';

const fresh = useCluster();
const secretOf = (name, password) => object('v1', 'Secret', name, { stringData: { password } });

describe.concurrent('what render prints', () => {
  const login = secret('login', { keys: { password: { generate: 12 } } });
  const password = login.map((keys) => keys.password);
  const encoded = object('v1', 'Secret', 'encoded', { data: { password: '{{ b64enc .Values.password }}' } });
  const steps = [
    helmChart('app', { chart: chartWith({ 'a.yaml': [encoded] }), values: { password } }),
    helmChart('own', { chart: chartWith({ 'a.yaml': [secretOf('random', '{{ randAlphaNum 12 }}')] }) }),
    kubectlApply('copy', { objects: [configMap('copy', { password })] }),
    kubectlApply('given', {
      objects: [secretOf('given', 'literal'), configMap('masked', { key: sensitive('hunter22') })],
    }),
    kubectlApply('plain', { objects: [configMap('plain')] }),
  ];
  const rendered = async ({ namespace, kubeconfig }, some, reveal) =>
    (await render(plan(namespace, { namespace, steps: some }), { cluster: { kubeconfig }, reveal })).flatMap(
      ({ objects }) => objects,
    );
  async function accepted(subject, reveal) {
    const input = (await rendered(subject, steps, reveal)).map((one) => JSON.stringify(one)).join('\n');
    const said = await subject.kubectl(['apply', '--validate=false', '--output=name', '--filename=-'], {
      input,
      reject: false,
    });
    return said
      .split('\n')
      .map((line) => line.split('/')[1])
      .toSorted();
  }

  test('cannot be applied where it has a placeholder, and has the generated values once they exist', async () => {
    const [empty, installed] = [fresh(), fresh()];
    await empty.createNamespace();
    expect(await accepted(empty, false)).toEqual(['plain']);
    expect(await accepted(empty, true)).toEqual(['given', 'masked', 'plain']);

    await installed.install(steps);
    const data = async () =>
      [...(await installed.kube.list('secrets')), ...(await installed.kube.list('cm'))].map(
        (one) => one.data,
      );
    const before = await data();
    expect(await accepted(installed, false)).toEqual(['plain']);
    expect(await accepted(installed, true)).toEqual([
      'copy',
      'encoded',
      'given',
      'login',
      'masked',
      'plain',
      'random',
    ]);
    expect(await data()).toEqual(before);
  });

  test('has no made-up digest for restartOn', async () => {
    const [web] = await rendered(
      fresh(),
      [kubectlApply('m', { objects: [deployment('web')], restartOn: [sensitive('other')] })],
      true,
    );
    expect(JSON.stringify(web)).not.toContain('slipway/');
  });
});
