import { diagnose } from '#kube';
import { object, podSpec } from './objects.ts';

// Evidence that is written by hand, for rules that no recording covers.

const NOW = Date.parse('2026-01-01T12:00:00Z');
export const ago = (seconds) => new Date(NOW - seconds * 1000).toISOString();

/** The object as the cluster `shop` would have it. */
export const live = (one, metadata = {}) => ({
  ...one,
  metadata: {
    uid: `${one.kind}/${one.metadata.name}`,
    creationTimestamp: ago(30),
    ...(!/^(Cluster|CustomResource|Namespace)/.test(one.kind) && { namespace: 'shop' }),
    ...one.metadata,
    ...metadata,
  },
});

const STATES = {
  ready: { ready: true, state: { running: { startedAt: ago(30) } } },
  unready: { ready: false, state: { running: { startedAt: ago(30) } } },
  crashed: { ready: false, state: { terminated: { exitCode: 1, startedAt: ago(3), finishedAt: ago(2) } } },
};

export function pod(name, state, spec = {}, owner) {
  const conditions = [{ type: 'Ready', status: state === 'ready' ? 'True' : 'False' }];
  const status = {
    phase: 'Running',
    conditions,
    containerStatuses: [{ name: 'main', restartCount: 0, started: true, ...STATES[state] }],
  };
  const ownerReferences = owner && [{ apiVersion: owner.apiVersion, kind: owner.kind, ...owner.metadata }];
  const made = object('v1', 'Pod', name, {
    spec: podSpec({ nodeName: 'node', restartPolicy: 'Always', ...spec }),
    status,
  });
  return live(made, { labels: { app: owner?.metadata.name ?? name }, ownerReferences });
}

/** A pod that has a node, and whose container has yet to be made. */
export function unstarted(name, spec, status = {}, owner) {
  const containerStatuses = [{ name: 'main', state: { waiting: { reason: 'ContainerCreating' } } }];
  return { ...pod(name, 'unready', spec, owner), status: { phase: 'Pending', containerStatuses, ...status } };
}

export const probeEvent = (name, message) => ({
  metadata: {},
  reason: 'Unhealthy',
  message: `Readiness probe failed: ${message}`,
  lastTimestamp: ago(1),
  involvedObject: { uid: `Pod/${name}`, fieldPath: 'spec.containers{main}' },
});

const LISTED = [
  'Service',
  'NetworkPolicy',
  'ClusterRole',
  'ClusterRoleBinding',
  'Role',
  'RoleBinding',
  'Deployment',
  'StatefulSet',
  'DaemonSet',
  'Gateway',
];

export const event = (uid, reason, message, more) => ({
  metadata: {},
  reason,
  message,
  lastTimestamp: ago(1),
  involvedObject: { uid, fieldPath: 'spec.containers{main}' },
  ...more,
});

export const findingsFor = (objects, options) => diagnose(evidenceFor(objects, options)).findings;

/** The first of these objects is the suspect. `logs` are by the name of a pod. */
export function evidenceFor(objects, { logs = {}, role = 'objects', suspects = {}, ...more } = {}) {
  const [{ apiVersion, kind, metadata }] = objects;
  return {
    now: NOW,
    suspects: { [role]: [{ apiVersion, kind, name: metadata.name, namespace: 'shop' }], ...suspects },
    objects: objects.map((one) => live(one)),
    logs: Object.fromEntries(Object.entries(logs).map(([name, log]) => [`shop/${name}/main`, log])),
    listed: LISTED.map((name) => `${name} *`),
    missing: [],
    events: [],
    admitted: [],
    ...more,
  };
}
