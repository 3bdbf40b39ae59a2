import { chartFiles, chartWith } from '../files.ts';
import { claim, configMap, deployment, job, object, podSpec, service, widgets } from '../objects.ts';
import { FAILING_IMAGE } from './scenario.ts';

const when = (condition, ...objects) =>
  `{{- if ${condition} }}\n${objects.map((one) => JSON.stringify(one)).join('\n---\n')}\n{{- end }}\n`;

const hook = (events, { weight, policy } = {}) => ({
  annotations: {
    'helm.sh/hook': events,
    ...(weight !== undefined && { 'helm.sh/hook-weight': String(weight) }),
    ...(policy && { 'helm.sh/hook-delete-policy': policy }),
  },
});

// A Pod ends at once, where a Job takes its controller a second or two.
const pod = (name, metadata, container) =>
  object('v1', 'Pod', name, { metadata, spec: podSpec({ restartPolicy: 'Never', container }) });
const failing = (name, metadata) => pod(name, metadata, { image: FAILING_IMAGE });

/** It comes and goes with each revision, which shows where the release's own objects stand among the hooks. */
const REVISION = configMap('revision-{{ .Release.Revision }}');

const ALL = ['install', 'upgrade', 'rollback', 'delete'];
const PRE = ALL.map((verb) => `pre-${verb}`).join();
const POST = ALL.map((verb) => `post-${verb}`).join();

/** Hooks of each event and policy. `fail` is `pre` or `post`, for an upgrade that fails there. */
export function hooksChart() {
  return chartWith(
    {
      'own.yaml': REVISION,
      'events.yaml': `${PRE},${POST}`.split(',').map((event) => configMap(`on-${event}`, {}, hook(event))),
      // As text, 10 would come before 9. The two of one name are ordered by kind.
      'order.yaml': [
        configMap('ten', {}, hook(PRE, { weight: 10 })),
        configMap('nine', {}, hook(PRE, { weight: 9 })),
        object('v1', 'ServiceAccount', 'tie-b', { metadata: hook('pre-install', { weight: 1 }) }),
        configMap('tie-a', {}, hook('pre-install', { weight: 1 })),
        object('v1', 'Secret', 'tie-a', { metadata: hook('pre-install', { weight: 1 }) }),
        pod('negative', hook('pre-install,pre-rollback,pre-delete', { weight: -5 })),
        object('rbac.authorization.k8s.io/v1', 'ClusterRole', '{{ .Release.Name }}', {
          metadata: hook('pre-install,pre-upgrade', { weight: 'no number' }),
        }),
      ],
      'policies.yaml': [
        configMap('a-succeeded', {}, hook(`${PRE},${POST}`, { policy: 'hook-succeeded' })),
        pod('b-succeeded', hook('post-install,post-upgrade', { policy: 'hook-succeeded,hook-failed' })),
        configMap('c-before', {}, hook(POST, { policy: 'before-hook-creation' })),
        configMap('d-failed', {}, hook('post-install', { policy: 'hook-failed' })),
        job(
          'migrate',
          {},
          {},
          hook('pre-install', { weight: 2, policy: 'before-hook-creation, hook-succeeded' }),
        ),
        job('seed', {}, {}, hook('post-install', { weight: 2 })),
      ],
      'fail-pre.yaml': when('eq .Values.fail "pre"', failing('fails', hook('pre-upgrade', { weight: 5 }))),
      'fail-post.yaml': when(
        'eq .Values.fail "post"',
        job(
          'fails',
          { container: { image: FAILING_IMAGE } },
          { backoffLimit: 0 },
          hook('post-upgrade', { weight: 5, policy: 'hook-failed' }),
        ),
        configMap('never', {}, hook('post-upgrade', { weight: 6 })),
      ),
      'test.yaml': pod('check', hook('test')),
    },
    { 'values.yaml': { fail: '' } },
  );
}

const SETTINGS = `apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  creationTimestamp: null
  labels:
    {{- if .Values.extra }}
    extra: "yes"
    {{- end }}
  annotations:
data:
  size: {{ .Values.size | quote }}
  revision: {{ .Release.Revision | quote }}
  mode: {{ if .Release.IsUpgrade }}upgrade{{ else if .Release.IsInstall }}install{{ end }}
  service: {{ .Release.Service }}
  first: {{ dig "data" "first" .Values.size (lookup "v1" "ConfigMap" .Release.Namespace "settings") | quote }}
  {{- if .Values.extra }}
  extra: "yes"
  {{- end }}
`;

const WEB = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: {{ .Values.size }}
  strategy: null
  selector:
    matchLabels: { app: web }
  template:
    metadata:
      labels: { app: web }
      annotations: null
    spec:
      nodeSelector:
      volumes:
      {{- if .Values.extra }}
      priorityClassName: system-cluster-critical
      {{- end }}
      containers:
        - name: main
          image: busybox:stable
          resources: null
          env:
            - { name: EMPTY, value: null }
            {{- if .Values.extra }}
            - { name: EXTRA, value: "yes" }
            {{- end }}
`;

const RANDOM = `apiVersion: v1
kind: Secret
metadata:
  name: login
stringData:
  user: admin
  password: {{ randAlphaNum 16 | quote }}
`;

/** An app with a subchart and a CRD. Without `extra`, it drops objects, fields and an item of a list. */
export function appChart(name, { kept = false } = {}) {
  const { crd, widget } = widgets({ status: false, group: `${name}.example.com` });
  const keep = { annotations: { 'helm.sh/resource-policy': 'keep' } };
  const subchart = chartFiles(
    {
      'cache.yaml': [deployment('cache'), configMap('cache', { tier: '{{ .Values.global.tier }}' })],
      'hook.yaml': configMap('cache-hook', {}, hook('pre-install,post-upgrade')),
      'NOTES.txt': 'Helm leaves out the notes of a subchart.',
    },
    { name: 'cache' },
  );
  return chartWith(
    {
      'own.yaml': REVISION,
      'settings.yaml': SETTINGS,
      'web.yaml': WEB,
      'others.yaml': [
        service('web', { type: 'NodePort' }),
        widget('one', { spec: { size: '{{ .Values.size }}' } }),
        object('rbac.authorization.k8s.io/v1', 'ClusterRole', '{{ .Release.Name }}'),
        configMap('kept', {}, keep),
      ],
      'extra.yaml': when('.Values.extra', configMap('dropped')),
      // Helm cannot roll back to a revision that has this one.
      ...(kept && { 'kept.yaml': when('.Values.extra', configMap('dropped-but-kept', {}, keep)) }),
      'empty.yaml': '# Only a comment.\n',
      'fail.yaml': when('.Values.fail', failing('fails', hook('post-upgrade'))),
      'test.yaml': pod('check', hook('test')),
      'NOTES.txt': 'Revision {{ .Release.Revision }} has the size {{ .Values.size }}.',
    },
    {
      'values.yaml': { size: 1, extra: true, global: { tier: 'gold' } },
      'crds/widgets.yaml': crd,
      'README.md': 'A file that is no template.',
      ...Object.fromEntries(
        Object.entries(subchart).map(([file, content]) => [`charts/cache/${file}`, content]),
      ),
    },
  );
}

export const dataChart = () =>
  chartWith({ 'all.yaml': [claim('data'), configMap('settings')], 'random.yaml': RANDOM });
