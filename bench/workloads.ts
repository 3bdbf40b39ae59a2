import { toYaml } from '#kube';
import { write } from './measure.ts';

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
export function writeChart(): string {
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
  return write('chart/Chart.yaml', { apiVersion: 'v2', name: 'app', version: '1.0.0' }).replace(
    /.Chart\.yaml$/,
    '',
  );
}

export function configMaps(count: number): object[] {
  return Array.from({ length: count }, (_, index) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `settings-${index}` },
    data: { index: `${index}`, text: 'x'.repeat(200) },
  }));
}

/** CRDs of about 250 kB of YAML each, most of it descriptions, as in real ones. */
export function largeCrds(count: number, group: string): object[] {
  const field = {
    type: 'string',
    description: 'What this field means, at the length that real schemas go to. '.repeat(3),
  };
  const fields = (each: object, size: number) =>
    Object.fromEntries(Array.from({ length: size }, (_, index) => [`field${index}`, each]));
  const spec = { type: 'object', properties: fields({ type: 'object', properties: fields(field, 30) }, 30) };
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
          schema: { openAPIV3Schema: { type: 'object', properties: { spec } } },
        },
      ],
    },
  }));
}

export function writeManifest(name: string, objects: readonly object[]): string {
  return write(`${name}.yaml`, objects.map(toYaml).join('---\n'));
}
