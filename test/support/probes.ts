import { ago, event, evidenceFor, live, pod } from './evidence.ts';
import { job, object, widgets } from './objects.ts';

// Evidence of probes, ports, deadlines and versions, written by hand.

export const REFUSED = 'dial tcp: connect: connection refused';

/** The log of the pod `web`. Each line comes with how many seconds ago it was written. */
export const timedLog = (lines) => ({
  logs: { web: lines.map(([, text]) => text).join('\n') },
  logTimes: { 'shop/web/main': lines.map(([seconds]) => Date.parse(ago(seconds))) },
});

/** Where a pod was seen to listen. A port is a number, or `[port, loopback]`. */
export const listening = (ports, more, name = 'web') => ({
  listening: {
    [`Pod/${name}`]: {
      listeners: ports.map((one) => ({ port: one[0] ?? one, loopback: one[1] })),
      upSeconds: 25,
      ...more,
    },
  },
});

/** A pod that declares port 80 and has run for 30 s, whose readiness probe has failed for `seconds`. */
export const unready = (probe, message, { seconds = 25, container, ...more } = {}) =>
  evidenceFor(
    [
      pod('web', 'unready', {
        container: { ports: [{ containerPort: 80 }], readinessProbe: probe, ...container },
      }),
    ],
    {
      events: [
        event('Pod/web', 'Unhealthy', `Readiness probe failed: ${message}`, { firstTimestamp: ago(seconds) }),
      ],
      ...more,
    },
  );

/** A pod that started 25 s ago, and that its probe killed 5 s ago. */
export function killed(type, message, { killedAgo = 5, exitCode = 143, ...more } = {}) {
  const probe = { httpGet: { port: 80 }, periodSeconds: 4, failureThreshold: 5 };
  const web = pod('web', 'crashed', {
    container: { ports: [{ containerPort: 80 }], [`${type}Probe`]: probe },
  });
  web.status.containerStatuses[0].state = {
    terminated: { exitCode, startedAt: ago(25), finishedAt: ago(4) },
  };
  const lastTimestamp = ago(killedAgo);
  const events = [
    event('Pod/web', 'Unhealthy', `${type} probe failed: ${message}`, {
      firstTimestamp: ago(22),
      lastTimestamp,
    }),
    event('Pod/web', 'Killing', `Container main failed ${type} probe, will be restarted`, { lastTimestamp }),
  ];
  return evidenceFor([web], { events, ...more });
}

export const LOADING = [
  [25, 'WARN the cache type is not set'],
  [15, 'loading part 1 of 9'],
  [7, 'loading part 2 of 9'],
];

/** A Job that passed its deadline 5 s ago, with its pod as it was before the controller deleted it. */
export function overdue(spec, others = [], more = {}) {
  const condition = {
    type: 'FailureTarget',
    status: 'True',
    reason: 'DeadlineExceeded',
    lastTransitionTime: ago(5),
  };
  const late = live({
    ...job('check', {}, { activeDeadlineSeconds: 20 }),
    status: { conditions: [condition] },
  });
  return evidenceFor([late, pod('web', 'ready', { restartPolicy: 'Never', ...spec }, late), ...others], more);
}

const { crd, group } = widgets();
export const unserved = (version, others = [], toCome = []) =>
  evidenceFor([object('v1', 'ConfigMap', 'c'), crd, ...others], {
    role: 'resources',
    suspects: {
      obstacle: 'the cluster has no kind Widget',
      unserved: { apiVersion: `${group}/${version}`, kind: 'Widget', servedIn: [`${group}/v1`] },
    },
    toCome,
  });
