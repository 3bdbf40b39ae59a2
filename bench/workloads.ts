import { dirname } from 'node:path';
import { toYaml } from '#kube';
import { write } from './measure.ts';

/** Without a probe, Slipway waits to see that a pod stays up, which Helm does not. */
const PROBED = {
  containers: [{ name: 'main', image: 'busybox:stable', readinessProbe: { tcpSocket: { port: 8080 } } }],
};

export function deployment(name: string, pod: object): object {
  const template = {
    metadata: { labels: { app: name } },
    spec: { terminationGracePeriodSeconds: 0, ...pod },
  };
  return {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { selector: { matchLabels: { app: name } }, template },
  };
}

/** A chart of one Deployment and its ConfigMap, whose pod gets ready after `.Values.seconds`. */
export function writeChart(name = 'app'): string {
  const container = {
    name: 'main',
    image: 'busybox:stable',
    command: ['sh', '-c', 'sleep {{ .Values.seconds }} && exec httpd -f -p 8080'],
    readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 },
  };
  write('chart/templates/app.yaml', deployment('{{ .Release.Name }}', { containers: [container] }));
  write('chart/templates/settings.yaml', {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: '{{ .Release.Name }}' },
    data: { a: 'b' },
  });
  return dirname(write('chart/Chart.yaml', { apiVersion: 'v2', name, version: '1.0.0' }));
}

export function configMaps(count: number): object[] {
  return Array.from({ length: count }, (_, index) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `settings-${index}` },
    data: { index: `${index}`, text: 'x'.repeat(200) },
  }));
}

/** CRDs of about 8 kB of YAML for each unit of `width`, most of it descriptions, as in real ones. */
export function largeCrds(count: number, group: string, { width = 30, subresources = {} } = {}): object[] {
  const field = {
    type: 'string',
    description: 'What this field means, at the length that real schemas go to. '.repeat(3),
  };
  const fields = (each: object, size: number) =>
    Object.fromEntries(Array.from({ length: size }, (_, index) => [`field${index}`, each]));
  const spec = {
    type: 'object',
    properties: fields({ type: 'object', properties: fields(field, 30) }, width),
  };
  return Array.from({ length: count }, (_, index) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `things${index}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind: `Thing${index}`, plural: `things${index}` },
      versions: [
        {
          name: 'v1',
          served: true,
          storage: true,
          subresources,
          schema: { openAPIV3Schema: { type: 'object', properties: { spec } } },
        },
      ],
    },
  }));
}

export function writeManifest(name: string, objects: readonly object[]): string {
  return write(`${name}.yaml`, objects.map(toYaml).join('---\n'));
}

/** Ten CRDs of 5 MB in `crds/`, and 120 objects. Half of those are custom, and never get the status that they may have. */
export function writeLargeChart(): string {
  const group = 'large.example.com';
  for (const [index, crd] of largeCrds(10, group, { width: 60, subresources: { status: {} } }).entries())
    write(`large/crds/${index}.yaml`, toYaml(crd));
  const things = Array.from({ length: 60 }, (_, index) => ({
    apiVersion: `${group}/v1`,
    kind: `Thing${index % 3}`,
    metadata: { name: `thing-${index}` },
    spec: { field0: { field0: 'x'.repeat(2000) } },
  }));
  const workloads = ['a', 'b', 'c'].map((name) => deployment(name, PROBED));
  for (const [index, object] of [...things, ...workloads, ...configMaps(56)].entries())
    write(`large/templates/${index}.yaml`, toYaml(object));
  const operator = toYaml(deployment('operator', PROBED));
  const annotations = '      annotations: {{ toJson .Values.prometheusOperator.podAnnotations }}\n';
  write('large/templates/operator.yaml', operator.replace(/(?<=^ {4}metadata:\n)/m, annotations));
  write('large/values.yaml', { prometheusOperator: { podAnnotations: {} } });
  return dirname(write('large/Chart.yaml', { apiVersion: 'v2', name: 'large', version: '1.0.0' }));
}
