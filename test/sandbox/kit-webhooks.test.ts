import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { resource, run } from 'slipway';
import { helmChart, kubectlApply, waitFor } from 'slipway/steps';
import { failureOf } from 'slipway/testing';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, GATED, service, webhookConfiguration, widgets } from '../support/objects.ts';
import { gate } from '../support/runs.ts';
import { fileSandbox, freshNamespace, ownSandbox } from '../support/sandbox.ts';

const sandbox = await fileSandbox({ webhooks: true, giveUpAfter: false });
const backend = [deployment('gate'), service('gate', { ports: [{ port: 443 }] })];

/** The configuration of a webhook behind the Service `gate`, named after its namespace. */
const behindGate = (namespace, clientConfig = {}) =>
  webhookConfiguration(
    namespace,
    { service: { namespace, name: 'gate', path: '/check' }, ...clientConfig },
    { name: `${namespace}.example.com`, timeoutSeconds: 30 },
  );
const probe = (namespace) =>
  sandbox.kube
    .apply(configMap('probe', {}, GATED), { namespace, dryRun: true })
    .then(() => 'admitted', String);

describe.concurrent('a webhook that the test registers', () => {
  test('mutates and denies from the first request on, and only what it has chosen', async ({ expect }) => {
    const { namespace, applying } = freshNamespace();
    const operations = [];
    await sandbox.webhook(`${namespace}.example.com`, {
      on: 'configmaps',
      namespace,
      ...GATED,
      mutate(map, { operation, oldObject, dryRun }) {
        if (!dryRun) operations.push([operation, oldObject?.data.day]);
        map.data.stamp = 'geprüft';
      },
      deny: ({ data }) => data.day === 'Friday' && 'not on a Friday',
    });
    const on = (day) => applying(configMap('gated', { day }, GATED), configMap('free', { day: 'Friday' }));

    await sandbox.up(on('Monday'));
    expect((await sandbox.kube.get('cm/gated', { namespace })).data).toEqual({
      day: 'Monday',
      stamp: 'geprüft',
    });
    expect(await failureOf(sandbox.up(on('Friday'), { validate: false }))).toMatchObject({
      code: 'DENIED',
      message: expect.stringContaining(`"${namespace}.example.com" denied the request: not on a Friday`),
    });
    expect(operations).toEqual([
      ['CREATE', undefined],
      ['UPDATE', 'Monday'],
    ]);
  });

  test('is not up yet, for a kind whose CRD is still to come', async ({ expect }) => {
    const { namespace, applying } = freshNamespace();
    const { crd, widget, apiVersion } = widgets({ status: false });
    const webhook = await sandbox.webhook(`${namespace}.example.com`, {
      on: resource({ apiVersion, kind: 'Widget' }),
    });
    webhook.stop();
    const running = sandbox.up(applying(crd, widget('w')));
    await running.reports(/failed calling webhook.*connection refused/);
    webhook.start();
    expect((await running).ok).toBe(true);
  });
});

describe.concurrent("a webhook of the plan's own", () => {
  test('answers once its pods are ready, gets its CA injected, and admits all until it is played', async ({
    expect,
  }) => {
    const { namespace, planOf } = freshNamespace();
    const pods = sandbox.pods({ namespace }).slow();
    const chart = chartWith({ 'all.yaml': [...backend, behindGate(namespace)] });
    const running = sandbox.up(planOf([helmChart('gate', { chart })]));
    await expect.poll(() => probe(namespace)).toMatch(/failed calling webhook.*connection refused/);
    pods.recover();
    await running;
    await expect.poll(() => probe(namespace)).toBe('admitted');

    // A validating webhook may not answer with a patch.
    const mutate = (map) => void (map.data = { a: 'b' });
    await sandbox.webhook(`${namespace}.example.com`, { mutate, deny: ({ data }) => `no ${String(data)}` });
    expect(await probe(namespace)).toMatch(/denied the request: no undefined$/);
  });

  test('shows the certificate that its chart has made', async ({ expect }) => {
    const { namespace, planOf } = freshNamespace();
    const configuration = {
      ...behindGate(namespace, { caBundle: '{{ b64enc $ca.Cert }}' }),
      kind: 'MutatingWebhookConfiguration',
    };
    const chart = chartWith({
      'backend.yaml': backend,
      'tls.yaml': `{{ $ca := genCA "gate" 1 }}{{ $own := genSignedCert "gate" nil (list "gate.${namespace}.svc") 1 $ca }}
apiVersion: v1
kind: Secret
metadata: { name: tls }
data: { ca: {{ b64enc $ca.Cert }}, chain: {{ b64enc $own.Cert }}, private: {{ b64enc $own.Key }} }
---
${JSON.stringify(configuration)}`,
    });
    await sandbox.webhook(`${namespace}.example.com`, { deny: () => 'reached' });
    await sandbox.up(planOf([helmChart('gate', { chart })]));
    await expect.poll(() => probe(namespace)).toMatch(/denied the request: reached/);
    const { webhooks } = await sandbox.kube.get(`mutatingwebhookconfiguration/${namespace}`);
    expect(webhooks[0].clientConfig.caBundle).toBe(
      (await sandbox.kube.get('secret/tls', { namespace })).data.ca,
    );
  });
});

test.concurrent('a run that has only the kubeconfig waits for no operator, until a controller is played', async ({
  expect,
  onTestFinished,
}) => {
  const own = await ownSandbox({}, onTestFinished);
  const { crd, widget, group } = widgets();
  const { namespace, applying } = freshNamespace();
  const statusAfter = async (name) => {
    const warnings = [];
    const onEvent = ({ type, message }) => type === 'warning' && warnings.push(message);
    await run(applying(crd, widget(name)), { cluster: { kubeconfig: own.kubeconfig }, onEvent });
    return [(await own.kube.get(`widgets.${group}/${name}`, { namespace })).status, warnings];
  };
  expect(await statusAfter('alone')).toEqual([undefined, []]);
  own.controller(`widgets.${group}`, () => sleep(500, { phase: 'Running' }));
  expect(await statusAfter('attended')).toEqual([{ phase: 'Running' }, []]);
});

describe.concurrent('a controller', () => {
  test.for([true, false])(
    'writes a status in stages, once for each change (subresource: %s)',
    async (status, { expect }) => {
      const { namespace, planOf } = freshNamespace();
      const { crd, widget, group } = widgets({ status });
      const [sizes, provisioned] = [[], gate()];
      sandbox.controller(`widgets.${group}`, async function* ({ spec }) {
        sizes.push(spec.size);
        yield { phase: 'Creating' };
        await provisioned.opened;
        yield { phase: 'Running', size: spec.size };
      });
      const live = () => sandbox.kube.get(`widgets.${group}/w`, { namespace });

      await sandbox.up(
        planOf([kubectlApply('m', { objects: [crd, widget('w', { spec: { size: 1 } })], wait: false })]),
      );
      // Until then, a kind that declares no status has nothing to wait for.
      await expect.poll(async () => (await live()).status).toEqual({ phase: 'Creating' });
      const running = sandbox.up(planOf([waitFor('w', { resource: `widgets.${group}/w` })]), {
        instance: `${namespace}-w`,
      });
      await running.reports('Creating');
      provisioned.open();
      await running;
      await sandbox.kube.patch(`widgets.${group}/w`, { spec: { size: 2 } }, { namespace });
      await expect.poll(async () => (await live()).status).toEqual({ phase: 'Running', size: 2 });
      expect(sizes).toEqual([1, 2]);
    },
  );
});

test.for([
  ['203.0.113.7', { ip: '203.0.113.7' }],
  ['edge.example.com', { hostname: 'edge.example.com' }],
])('a load balancer hands out %s until it is stopped', async ([given, ingress], { onTestFinished }) => {
  const { planOf } = freshNamespace();
  onTestFinished(sandbox.loadBalancer(given).stop);
  const after = kubectlApply('m', { objects: [service('edge', { type: 'LoadBalancer' }), service('inner')] });
  const address = waitFor('address', {
    resource: 'svc/edge',
    after,
    until: (one) => one.status.loadBalancer.ingress,
  });
  expect((await sandbox.up(planOf([], { address }))).outputs.address).toMatchObject([ingress]);
});

describe("an error in a test's handler", () => {
  const slip = new TypeError('a slip');
  const fail = () => {
    throw slip;
  };

  test("of a webhook takes the place of the run's own failure", async () => {
    const { namespace, applying } = freshNamespace();
    await sandbox.webhook(`${namespace}.example.com`, { on: 'cm', namespace, ...GATED, deny: fail });
    await expect(failureOf(sandbox.up(applying(configMap('c', {}, GATED))))).rejects.toBe(slip);
  });

  test('of a controller ends a run that would wait on', async ({ onTestFinished }) => {
    const { namespace, planOf } = freshNamespace();
    onTestFinished(sandbox.controller(resource({ apiVersion: 'v1', kind: 'Service', namespace }), fail).stop);
    const steps = [kubectlApply('m', { objects: [service('s')] }), waitFor('w', { resource: 'cm/never' })];
    await expect(sandbox.up(planOf(steps, {}), { timeout: '1h' })).rejects.toBe(slip);
  });

  test('of events fails the run', async () => {
    await expect(sandbox.up(freshNamespace().applying(configMap('c')), { onEvent: fail })).rejects.toBe(slip);
  });

  test('is also a status that the server refuses', async () => {
    const { planOf } = freshNamespace();
    const { crd, widget, group } = widgets({
      properties: { status: { type: 'object', properties: { size: { type: 'integer' } } } },
    });
    sandbox.controller(`widgets.${group}`, () => ({ size: 'large' }));
    const steps = [
      kubectlApply('m', { objects: [crd, widget('w')] }),
      waitFor('w', { resource: 'cm/never' }),
    ];
    await expect(sandbox.up(planOf(steps))).rejects.toThrow(
      /^The controller's status for Widget\S+\/w was refused: .*size in body must be of type integer/,
    );
  });
});

test.for([
  [['gate'], 'webhook(): "name" must be a domain of three parts or more'],
  [['a.b.c', { validate() {} }], 'webhook(): unknown option "validate".'],
  [['a.b.c', { namespace: 'shop' }], 'webhook(): "namespace" and "labels" go with "on".'],
  [['a.b.c', { on: 'deploymnts' }], 'deploymnts'],
])('a bad webhook is refused: %j', async ([[name, options], message]) => {
  await expect(sandbox.webhook(name, options)).rejects.toThrow(message);
});
