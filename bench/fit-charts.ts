// Usage: fit-charts.ts CHART…. Holds each refusal of a chart against an install that goes ahead. docs/measurements.md has the figures.
import { basename } from 'node:path';
import { diff, InstallError, plan, run } from 'slipway';
import { clusterFromKubeconfig } from 'slipway/kube';
import { helmChart } from 'slipway/steps';
import { startSandbox } from 'slipway/testing';
import { messageOf } from '#core';

interface Condition {
  readonly node: Readonly<Record<string, string>>;
  readonly labels?: Readonly<Record<string, string>>;
  readonly quota?: Readonly<Record<string, string>>;
}

const ROOMY = { cpu: '8', memory: '16Gi' };
const CONDITIONS: Readonly<Record<string, Condition>> = {
  roomy: { node: ROOMY },
  small: { node: { cpu: '400m', memory: '512Mi' } },
  restricted: { node: ROOMY, labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
  quota: { node: ROOMY, quota: { pods: '2', 'requests.storage': '8Gi' } },
};

const sandbox = await startSandbox();
const { kube } = sandbox;
// By its kubeconfig, and with a node of a real size, it counts as any other cluster.
const cluster = clusterFromKubeconfig(sandbox.cluster.kubeconfig);
const tally: Record<string, Record<string, number>> = {};
let namespaces = 0;

try {
  for (const [turn, [name, condition]] of Object.entries(CONDITIONS).entries()) {
    const conditions = [{ type: 'Ready', status: 'True', reason: 'KubeletReady' }];
    await kube.patch(
      'node/sandbox',
      { status: { allocatable: condition.node, conditions } },
      { subresource: 'status' },
    );
    const row: Record<string, number> = (tally[name] = {});
    // Each chart meets the first, and one of the other three.
    for (const chart of process.argv.slice(2).filter((_, index) => turn === 0 || index % 3 === turn - 1)) {
      const [outcome, detail] = await judge(chart, condition).catch(
        (error: unknown) => ['not rendered', messageOf(error)] as const,
      );
      row[outcome] = (row[outcome] ?? 0) + 1;
      if (detail) console.log(`${name}, ${basename(chart)}: ${outcome}: ${detail.split('\n')[0]}`);
    }
  }
  console.table(tally);
} finally {
  await sandbox.stop();
}

async function judge(
  chart: string,
  { labels, quota }: Condition,
): Promise<readonly [outcome: string, detail?: string]> {
  const namespace = `fit-${++namespaces}`;
  await kube.create({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace, labels } });
  await kube.apply({ apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'default', namespace } });
  if (quota)
    await kube.create({
      apiVersion: 'v1',
      kind: 'ResourceQuota',
      metadata: { name: 'team', namespace },
      spec: { hard: quota },
    });
  const install = plan(namespace, { namespace, steps: [helmChart(namespace, { chart })] });
  const [step] = await diff(install, { cluster });
  if (!step?.changes.some(({ refusal }) => refusal))
    return step?.notes[0] ? ['warned', step.notes[0]] : ['passed'];

  const failureOf = (validate: boolean) =>
    run(install, { cluster, validate, adopt: true, timeout: '30s', giveUpAfter: '2s' }).then(
      () => undefined,
      (error: unknown) =>
        error instanceof InstallError ? error.result.steps[0] : Promise.reject(error as Error),
    );
  const [refused, tried] = [await failureOf(true), await failureOf(false)];
  await empty(namespace);
  const causesOf = (result: typeof tried) =>
    [result?.diagnosis ?? [], result?.otherDiagnoses ?? []].flat().map(({ cause }) => cause);
  if (causesOf(tried).some((cause) => causesOf(refused).includes(cause)))
    return ['refused, and stuck for that cause'];
  // A sandbox starts a pod that lacks its Secret, so these are for a person to read.
  const outcome = tried ? 'refused, and failed otherwise' : 'refused, and installed';
  return [outcome, `${refused?.diagnosis?.summary} | ${tried?.error?.message}`];
}

/** The next chart must find the node free, and no webhook of this one in its way. */
async function empty(namespace: string): Promise<void> {
  for (const kind of ['deployments', 'statefulsets', 'daemonsets', 'jobs', 'replicasets', 'pods'] as const)
    for (const { metadata } of await kube.list(kind, { namespace }))
      await kube.delete(`${kind}/${metadata.name}`, { namespace, gracePeriodSeconds: 0 });
  for (const kind of ['mutatingwebhookconfigurations', 'validatingwebhookconfigurations'] as const)
    for (const { metadata } of await kube.list(kind)) await kube.delete(`${kind}/${metadata.name}`);
  await kube.watch('pods', { namespace }, ({ objects }) => objects.length === 0 || undefined);
}
