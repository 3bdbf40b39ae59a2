import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readiness } from 'slipway/kube';

const shared = process.env.SLIPWAY_SHARED;

test.runIf(shared)(
  "on Argo CD's labelled objects, few unhealthy ones pass and few healthy ones are held up",
  () => {
    const rows = readFileSync(`${shared}/conformance/readiness.jsonl`, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const share = (isHealthy, states) => {
      const some = rows.filter(({ expected }) => (expected === 'Healthy') === isHealthy);
      return some.filter(({ object }) => states.includes(readiness(object).state)).length / some.length;
    };
    expect(share(false, ['ready'])).toBeLessThanOrEqual(0.08);
    expect(share(true, ['ready'])).toBeGreaterThanOrEqual(0.8);
    expect(share(true, ['pending', 'failed'])).toBeLessThanOrEqual(0.05);
  },
);

/** `'Ready=True(Reason)'` as a list of conditions. */
const having = (...written) => ({
  conditions: written.map((text) => {
    const [type, status, reason] = text.split(/[=()]/);
    return { type, status, reason };
  }),
});
const of = (name, status, spec) => {
  const [kind, ...group] = name.split('.');
  return {
    apiVersion: `${group.join('.') || 'example.com'}/v1`,
    kind,
    metadata: { name: 'x' },
    spec,
    status,
  };
};
const [POOL, KATA] = [
  'MachineConfigPool.machineconfiguration.openshift.io',
  'KataConfig.kataconfiguration.openshift.io',
];
const updatedPool = {
  ...having('Updated=True', 'Updating=False'),
  machineCount: 2,
  readyMachineCount: 2,
  configuration: { name: 'a' },
};

test.each([
  ['ready', of('Widget', having('Available=True', 'Degraded=False', 'Progressing=False'))],
  ['pending', of('Widget', having('Available=True', 'Degraded=True'))],
  ['pending', of('Widget', having('Available=True', 'Progressing=True(Scaling)'))],
  ['ready', of('Widget', having('Available=True', 'Progressing=True(NewReplicaSetAvailable)'))],
  ['pending', of('Widget', having('Available=True', 'Progressing=False(ProgressDeadlineExceeded)'))],
  ['pending', of('Widget', having('NotReady=True'))],
  ['pending', of('Widget', having('Complete=True(JobFailed)'))],
  ['ready', of('Widget', having('Ready=False', 'Ready=True'))],
  ['ready', of('Widget', { phase: 'Running' })],
  ['pending', of('Backup', { phase: 'Running' })],
  ['pending', of('Widget', { state: 'not_ready' })],
  ['failed', of('Widget', { phase: 'Failed' })],
  ['pending', of('Widget', { phase: 'Upgrading', ...having('Ready=True') })],
  ['pending', of('Widget', { readyReplicas: 2 }, { replicas: 3 })],
  ['ready', of('Widget', { readyReplicas: 3 }, { replicas: 3 })],
  ['ready', of('Widget', having('Ready=True', 'Progressing=True(OSDsRunning)'))],
  ['pending', of('Widget', { readyToUse: true, error: { message: 'no space' } })],
  ['unknown', of('Widget', { url: 'https://x' })],
  [
    'ready',
    of('HTTPRoute.gateway.networking.k8s.io', { parents: [having('Accepted=True', 'ResolvedRefs=True')] }),
  ],
  [
    'pending',
    of('HTTPRoute.gateway.networking.k8s.io', {
      parents: [having('Accepted=True'), having('Accepted=True', 'ResolvedRefs=False')],
    }),
  ],
  [
    'pending',
    of('Gateway.gateway.networking.k8s.io', {
      ...having('Accepted=True', 'Programmed=True'),
      listeners: [having('Conflicted=True')],
    }),
  ],
  ['pending', of('Certificate.cert-manager.io')],
  ['pending', of('Certificate.cert-manager.io', having('Ready=True', 'Issuing=True'))],
  ['failed', of('CertificateRequest.cert-manager.io', having('Denied=True'))],
  ['ready', of('Subscription.operators.coreos.com', { state: 'AtLatestKnown' })],
  [
    'pending',
    of('Subscription.operators.coreos.com', { state: 'AtLatestKnown', ...having('ResolutionFailed=True') }),
  ],
  ['pending', of('ClusterServiceVersion.operators.coreos.com', { phase: 'InstallReady' })],
  ['ready', of('ClusterServiceVersion.operators.coreos.com', { phase: 'Succeeded' })],
  ['ready', of(POOL, updatedPool, { configuration: { name: 'a' } })],
  ['pending', of(POOL, updatedPool, { configuration: { name: 'b' } })],
  ['pending', of(KATA, { ...having('InProgress=False'), kataNodes: { nodeCount: 0 } })],
  ['ready', of(KATA, { ...having('InProgress=False'), kataNodes: { nodeCount: 2, readyNodeCount: 2 } })],
  ['pending', of('HelmRelease.helm.toolkit.fluxcd.io', { observedGeneration: -1 })],
  ['ready', of('HelmRepository.source.toolkit.fluxcd.io', undefined, { type: 'oci' })],
  [
    'pending',
    of('Application.argoproj.io', { sync: { status: 'Synced' }, health: { status: 'Progressing' } }),
  ],
  ['ready', of('Application.argoproj.io', { sync: { status: 'Synced' }, health: { status: 'Healthy' } })],
  ['pending', of('Service.serving.knative.dev', having('ConfigurationsReady=True'))],
  ['pending', of('Provider.pkg.crossplane.io', having('Installed=True'))],
  ['pending', of('Bucket.s3.aws.upbound.io', having('Synced=True'), { forProvider: {} })],
  ['pending', of('Bucket.s3.aws.upbound.io', having('Ready=True', 'Synced=False'), { forProvider: {} })],
])('%s: %j', (state, object) => {
  expect(readiness(object).state).toBe(state);
});

test.each([
  null,
  'text',
  [],
  { conditions: 'x' },
  { conditions: [null, {}, { type: 1, status: null, reason: {} }] },
  { phase: 7, parents: [1] },
])('a status of %j is no signal, and no error', (status) => {
  expect(readiness(of('Widget', status)).state).toBe('unknown');
});
