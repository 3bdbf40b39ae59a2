import { describe, test } from 'vitest';
import { helmChart, kubectlApply, task, waitFor } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, widgets } from '../support/objects.ts';

const fresh = useCluster();
const WAYS = {
  manifest: (objects) => kubectlApply('m', { objects }),
  chart: (objects) => helmChart('m', { chart: chartWith({ 'all.yaml': objects }) }),
};

describe.concurrent.for(Object.keys(WAYS))('a %s with a version that the CRD does not serve', (way) => {
  async function withOldCrd() {
    const cluster = fresh();
    const { crd, group, widget } = widgets({ status: false });
    await cluster.kube.create(crd);
    const [v1] = crd.spec.versions;
    const newer = { ...crd, spec: { ...crd.spec, versions: [v1, { ...v1, name: 'v2', storage: false }] } };
    const step = WAYS[way]([configMap('c'), { ...widget('w'), apiVersion: `${group}/v2` }]);
    await cluster.kube.watch(
      'crd',
      { names: [crd.metadata.name] },
      ({ objects: [live] }) =>
        live?.status.conditions?.some(({ type, status }) => type === 'Established' && status === 'True') ||
        undefined,
    );
    return { ...cluster, group, newer, step };
  }

  test('is refused before any change, unless the plan brings the version', async ({ expect }) => {
    const { attempt, diff, install, group, newer, step } = await withOldCrd();
    const { diagnosis, started } = await attempt([step]);
    expect([diagnosis.cause, started]).toEqual(['unserved-version', []]);
    expect(diagnosis.summary).toContain(`It serves only ${group}/v1.`);
    expect((await diff([step]))[0].changes.find(({ refusal }) => refusal).refusal.message).toContain(
      diagnosis.summary,
    );
    const { warnings } = await install([
      kubectlApply('crd', { objects: [newer], adopt: true, force: true }),
      step,
    ]);
    expect(warnings).toEqual([]);
  });

  test('fails long before its timeout, and names the version that is served', async ({ expect }) => {
    const { attempt, group, step } = await withOldCrd();
    const { diagnosis, error } = await attempt([step], { validate: false, giveUpAfter: '3s' });
    expect(diagnosis).toMatchObject({
      cause: 'unserved-version',
      summary: expect.stringContaining(`only ${group}/v1.`),
    });
    expect(error.message).not.toContain('timed out');
  });

  test('waits for a task beside it that adds the version', async ({ expect }) => {
    const { begin, newer, step } = await withOldCrd();
    const upgrade = task('upgrade', {
      async run(_values, { kube }) {
        await running.suspicion(/does not serve/);
        await kube.apply(newer, { force: true });
      },
    });
    const running = begin([step, upgrade]);
    expect((await running.ended).statuses).toEqual({ m: 'ready', upgrade: 'ready' });
  });
});

test.concurrent.for([['ready'], [{ condition: 'Ready' }]])(
  "a wait for %j does not pass on the CRD's default status",
  async ([until], { expect }) => {
    const { begin, kube, createNamespace } = fresh();
    const status = { conditions: [{ type: 'Ready', status: 'True' }] };
    const schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, default: status };
    const { crd, widget, apiVersion } = widgets({ properties: { status: schema } });
    const resource = { apiVersion, kind: 'Widget', name: 'w' };
    await createNamespace();
    const applied = kubectlApply('m', { objects: [crd, widget('w', { spec: { size: 1 } })], wait: false });
    const running = begin([waitFor('wait', { resource, until, after: applied })]);
    await running.progress(/gives no sign|only its CRD's default/);
    await kube.patch(resource, { status: { ...status, phase: 'Running' } }, { subresource: 'status' });
    expect((await running.ended).statuses).toEqual({ m: 'ready', wait: 'ready' });
  },
);
