import fc from 'fast-check';

// Small pools of values, so that selectors, taints, ports and requests often meet.

const HOST = 'kubernetes.io/hostname';
const ZONE = 'topology.kubernetes.io/zone';
const sometimes = (arbitrary, oneIn = 3) =>
  fc.oneof(
    { arbitrary: fc.constant(undefined), weight: Math.round(20 * (oneIn - 1)) },
    { arbitrary, weight: 20 },
  );
const { constantFrom: oneOf, record } = fc;
const some = (arbitrary, maxLength) => fc.array(arbitrary, { minLength: 1, maxLength });

export const randomNode = record({
  labels: record({
    [ZONE]: sometimes(oneOf('a', 'b'), 1.25),
    disk: sometimes(oneOf('ssd', 'hdd'), 2),
    cores: oneOf('2', '8'),
  }),
  taints: sometimes(
    record({
      key: oneOf('gpu', 'team'),
      value: oneOf('x', 'y'),
      effect: oneOf('NoSchedule', 'NoExecute', 'PreferNoSchedule'),
    }).map((taint) => [taint]),
    4,
  ),
  allocatable: record({
    cpu: oneOf('1', '1500m', '4'),
    memory: oneOf('1Gi', '2G', '4Gi'),
    pods: oneOf('3', '110', '110'),
    'example.com/gpu': sometimes(oneOf('1', '2')),
  }),
});

const amounts = record({
  cpu: sometimes(oneOf('100m', '0.5', '1', '1100m'), 1.5),
  memory: sometimes(oneOf('256Mi', '1Gi', '1G', '1536Mi'), 2),
});
const resources = fc.oneof(
  { arbitrary: record({ requests: amounts }), weight: 8 },
  { arbitrary: record({ limits: amounts }), weight: 3 },
  fc.constant({ limits: { 'example.com/gpu': '1' } }),
);
const port = record({
  containerPort: oneOf(80, 443),
  protocol: oneOf('TCP', 'TCP', 'UDP'),
  hostIP: sometimes(oneOf('127.0.0.1', '127.0.0.2')),
});
const requirement = fc.oneof(
  record({
    key: oneOf('disk', ZONE),
    operator: oneOf('In', 'NotIn'),
    values: oneOf(['ssd'], ['a'], ['ssd', 'b']),
  }),
  record({ key: oneOf('disk', ZONE), operator: oneOf('Exists', 'DoesNotExist') }),
  record({ key: oneOf('cores'), operator: oneOf('Gt', 'Lt'), values: oneOf(['4']) }),
);
const required = (arbitrary) => record({ requiredDuringSchedulingIgnoredDuringExecution: arbitrary });
const toleration = fc.oneof(
  record({
    key: oneOf('gpu', 'team'),
    value: oneOf('x', 'y'),
    effect: sometimes(oneOf('NoSchedule', 'NoExecute')),
  }),
  record({ key: sometimes(oneOf('gpu', 'team'), 1.5), operator: oneOf('Exists') }),
);

export const randomPod = record({
  app: oneOf('web', 'db'),
  main: some(resources, 2),
  init: sometimes(some(record({ resources, restartPolicy: sometimes(oneOf('Always'), 2) }), 2), 4),
  port: sometimes(port, 5),
  nodeSelector: sometimes(oneOf({ disk: 'ssd' }, { [ZONE]: 'a' }), 8),
  nodeAffinity: sometimes(
    required(record({ nodeSelectorTerms: some(record({ matchExpressions: some(requirement, 2) }), 2) })),
    5,
  ),
  podAntiAffinity: sometimes(
    required(
      some(
        record({
          topologyKey: oneOf(HOST, ZONE),
          labelSelector: record({ matchLabels: record({ app: oneOf('web', 'db') }) }),
        }),
        1,
      ),
    ),
    4,
  ),
  tolerations: sometimes(some(toleration, 2), 2),
}).map(({ app, main, init, port: own, nodeAffinity, podAntiAffinity, ...spec }) => {
  const container = (fields, name) => ({ name, image: 'busybox:stable', ...fields });
  const ports = own && [{ ...own, hostPort: own.containerPort }];
  const containers = main.map((one, index) =>
    container({ resources: one, ...(index === 0 && { ports }) }, `c${index}`),
  );
  const initContainers = init?.map((one, index) => container(one, `i${index}`));
  const template = {
    metadata: { labels: { app } },
    spec: { ...spec, containers, initContainers, affinity: { nodeAffinity, podAntiAffinity } },
  };
  return JSON.parse(JSON.stringify(template));
});

const seccompProfile = sometimes(
  record({ type: oneOf('RuntimeDefault', 'RuntimeDefault', 'RuntimeDefault', 'Unconfined') }),
  1.3,
);
const runAs = {
  runAsNonRoot: sometimes(oneOf(true, true, true, false), 1.3),
  runAsUser: sometimes(oneOf(0, 1000, 1000), 4),
  seccompProfile,
};
const securityContext = record({
  ...runAs,
  allowPrivilegeEscalation: sometimes(oneOf(false), 1.1),
  capabilities: sometimes(
    record({
      drop: oneOf(['ALL'], ['ALL'], ['ALL'], ['NET_RAW']),
      add: sometimes(oneOf(['NET_BIND_SERVICE'], ['CHOWN'], ['SYS_ADMIN']), 4),
    }),
    1.1,
  ),
});

/** A pod's spec for the Pod Security Standards and for a LimitRange. */
export const randomSecurity = record({
  securityContext: record(runAs),
  hostPID: sometimes(oneOf(true), 12),
  volumes: sometimes(
    oneOf({ emptyDir: {} }, { hostPath: { path: '/' } }, { nfs: { server: 'a', path: '/' } }).map((one) => [
      { name: 'v', ...one },
    ]),
    5,
  ),
  containers: record({
    securityContext: fc.oneof({ arbitrary: securityContext, weight: 12 }, fc.constant({ privileged: true })),
    resources: fc.oneof(record({ requests: amounts }), record({ limits: amounts })),
  }).map((one) => [{ name: 'main', image: 'busybox:stable', ...one }]),
}).map((spec) => JSON.parse(JSON.stringify(spec)));
