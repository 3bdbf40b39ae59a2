import { describe, expect, test } from 'vitest';
import { knownValuesOf } from '../src/values/known-values.ts';
import { findMisspelt } from '../src/values/misspelt.ts';

const chartOf = (files, ...subcharts) => ({ files: new Map(Object.entries(files)), subcharts });

describe('misspelt values', () => {
  const redis = chartOf({
    'Chart.yaml': 'name: redis',
    'values.yaml': 'auth: { password: a }\nglobal: { registry: a }',
    'templates/a.yaml': '{{ .Values.auth.password }} {{ .Values.global.registry }}',
  });
  const files = {
    'Chart.yaml': 'dependencies: [{ name: redis, alias: cache, condition: cache.enabled }]',
    'values.yaml': `
server:
  replicaCount: 1
  port: 80
  # ports: []
  host1: a
  unread: a
  timeout: 1
podAnnotations: {}
config: { level: info }
labels: { level: a }
env: { level: a }`,
    'values.schema.json': '{ "properties": { "timeouts": {} } }',
    'templates/a.yaml': `
{{ with .Values.server }}{{ .replicaCount }} {{ .port }} {{ .host1 }} {{ .timeout }}{{ end }}
{{ .Values.undeclared.option }} {{ .Values.config.level }} {{ toYaml .Values.config }}
{{ range $key, $value := .Values.env }}{{ end }}
{{- with .Values.labels }}
labels: {{- toYaml . | nindent 2 }}
{{- end }}`,
  };
  const known = knownValuesOf(chartOf(files, redis));
  const at = (path) => path.split('.').reduceRight((value, key) => ({ [key]: value }), 1);

  test.each([
    ['server.replicaCuont', 'server.replicaCount'],
    ['server.replicacount', 'server.replicaCount'],
    ['server.replica_count', 'server.replicaCount'],
    ['server.replicaCont', 'server.replicaCount'],
    ['sever', 'server'],
    ['undeclared.optoin', 'undeclared.option'],
    ['cahce', 'cache'],
    ['cache.auth.pasword', 'cache.auth.password'],
    ['global.regisrty', 'global.registry'],
  ])('%s is taken for %s', (given, meant) => {
    expect(findMisspelt([at(given)], known)).toEqual([{ given: given.split('.'), meant: meant.split('.') }]);
  });

  test.each([
    ['server.replicaCount', 'is right'],
    ['server.other', 'is near no key'],
    ['server.ports', 'is in a comment'],
    ['server.timeouts', 'is in the schema'],
    ['server.host2', 'differs by a digit'],
    ['server.unreal', 'is near a key that no template reads'],
    ['podAnnotations.replicaCuont', 'is in an empty map'],
    ['config.levels', 'is in a map that is printed whole'],
    ['labels.levels', 'is in a map that is printed whole under "with"'],
    ['env.levels', 'is in a map that is looped over'],
    ['cache.enabled', 'is a condition'],
  ])('%s %s', (given) => {
    expect(findMisspelt([at(given)], known)).toEqual([]);
  });

  test('a key is no slip if it is null, or stands beside the right one', () => {
    expect(findMisspelt([{ sever: null }, { sever: 1, server: {} }], known)).toEqual([]);
  });

  test('a key that another value reads is no slip', () => {
    expect(findMisspelt([{ servers: 1, note: '{{ .Values.servers }}' }], known)).toEqual([]);
  });
});
