import { randomUUID } from 'node:crypto';

export const unique = (prefix = 't') => `${prefix}-${randomUUID().slice(0, 8)}`;

export const object = (apiVersion, kind, name, { metadata, ...fields } = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...fields,
});

export const configMap = (name, data = {}, metadata = {}) =>
  object('v1', 'ConfigMap', name, { data, metadata });

export const service = (name, spec = {}) =>
  object('v1', 'Service', name, { spec: { selector: { app: name }, ports: [{ port: 80 }], ...spec } });

export const podSpec = ({ container, ...spec } = {}) => ({
  terminationGracePeriodSeconds: 1,
  containers: [{ name: 'main', image: 'busybox:stable', command: ['sleep', '3600'], ...container }],
  ...spec,
});

/** For a container. A pod without a probe must stay ready for some seconds before it counts. */
export const PROBED = { readinessProbe: { exec: { command: ['true'] } } };

export const workload = (kind, name, pod = {}, spec = {}) =>
  object('apps/v1', kind, name, {
    spec: {
      selector: { matchLabels: { app: name } },
      template: { metadata: { labels: { app: name } }, spec: podSpec(pod) },
      ...spec,
    },
  });

export const deployment = (name, pod, spec) => workload('Deployment', name, pod, spec);

export const job = (name, pod = {}, spec = {}, metadata = {}) =>
  object('batch/v1', 'Job', name, {
    metadata,
    spec: { template: { spec: podSpec({ restartPolicy: 'Never', ...pod }) }, ...spec },
  });

/** A pod spec that no node fits, which is how a pod stays pending in a sandbox. */
export const NOWHERE = { nodeSelector: { absent: 'true' } };

export const hook = (events) => ({ annotations: { 'helm.sh/hook': events } });

/** A CRD for the kind Widget in a group of its own, and a maker of Widgets. */
export function widgets({ status = true, group = `${unique()}.example.com`, properties } = {}) {
  const schema = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties };
  const crd = object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', `widgets.${group}`, {
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: 'Widget', plural: 'widgets' },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          schema: { openAPIV3Schema: schema },
          ...(status && { subresources: { status: {} } }),
        },
      ],
    },
  });
  return {
    crd,
    group,
    apiVersion: `${group}/v1`,
    widget: (name, fields) => object(`${group}/v1`, 'Widget', name, fields),
  };
}

/** A webhook on the ConfigMaps of one namespace. */
export const webhookConfiguration = (namespace, clientConfig, fields = {}) =>
  object('admissionregistration.k8s.io/v1', 'ValidatingWebhookConfiguration', namespace, {
    webhooks: [
      {
        name: 'gate.example.com',
        admissionReviewVersions: ['v1'],
        sideEffects: 'None',
        timeoutSeconds: 2,
        clientConfig,
        namespaceSelector: { matchLabels: { 'kubernetes.io/metadata.name': namespace } },
        objectSelector: { matchLabels: { gated: 'true' } },
        rules: [
          {
            apiGroups: [''],
            apiVersions: ['v1'],
            operations: ['CREATE', 'UPDATE'],
            resources: ['configmaps'],
          },
        ],
        ...fields,
      },
    ],
  });

export const GATED = { labels: { gated: 'true' } };

const CLAIM_SPEC = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } };

export const claim = (name, spec = {}) =>
  object('v1', 'PersistentVolumeClaim', name, { spec: { ...CLAIM_SPEC, ...spec } });

/** Its one pod has the claim `data-NAME-0`. */
export const statefulSet = (name) =>
  workload(
    'StatefulSet',
    name,
    {},
    { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: CLAIM_SPEC }] },
  );

/** A StatefulSet whose pod reads the key `password` of a Secret, and has the claim `data-NAME-0`. */
export function database(name = 'db', secretName = 'login') {
  const env = [{ name: 'PASSWORD', valueFrom: { secretKeyRef: { name: secretName, key: 'password' } } }];
  return workload(
    'StatefulSet',
    name,
    { container: { env } },
    { volumeClaimTemplates: statefulSet(name).spec.volumeClaimTemplates },
  );
}

export const secretWith = (name, stringData, metadata = {}) =>
  object('v1', 'Secret', name, { stringData, metadata });

/** Metadata with a finalizer, for an object that holds no data. */
export const HELD = { finalizers: ['example.com/hold'], annotations: { 'slipway/keep': 'false' } };
