import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, test } from 'vitest';
import { plan, render, sensitive } from 'slipway';
import { helmChart } from 'slipway/steps';
import { HELMS } from '../support/cluster.ts';
import { chartFiles, chartWith, folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';

const DEFAULTS = `
bytes: 10485760
below: -2000000
small: 999999
fraction: 1234567.5
huge: 1e+30
id: 123456789012345678
list: [1000000, 2]
map: { max: 3000000 }
text: "1.048576e+07"
template: 'max={{ .Values.bytes }} {{ .Values.bytes | quote }} {{ \`{{ .Values.bytes }}\` }}'
`;
const base64 = (text) => Buffer.from(text).toString('base64');

const PRINTED = [
  ['{{ .Values.bytes }} {{ .Values.below }} {{ .Values.small }}', '10485760 -2000000 999999'],
  ['{{ .Values.fraction }} {{ .Values.huge }}', '1234567.5 1e+30'],
  ['a {{- .Values.bytes -}} b', 'a10485760b'],
  ['{{ .Values.bytes | quote }} {{ squote .Values.bytes 1 }}', `"10485760" '10485760' '1'`],
  ['{{ default .Values.bytes .Values.absent }}', '10485760'],
  ['{{ $n := toString .Values.bytes }}{{ len $n }} {{ $n | int }}', '8 10485760'],
  [
    '{{ printf "%v %.0f %d%% %e" .Values.bytes .Values.bytes .Values.below .Values.bytes }}',
    '10485760 10485760 -2000000% 1.048576e+07',
  ],
  [
    '{{ printf "%[2]v-%[1]s" "a" .Values.bytes }} {{ .Values.bytes | printf "-Xmx%v" }}',
    '10485760-a -Xmx10485760',
  ],
  ['{{ cat "a" (print (.Values.map).max) }}', 'a 3000000'],
  [
    '{{ join "," .Values.list }} {{ toStrings .Values.list | first }} {{ .Values.list }}',
    '1000000,2 1000000 [1000000 2]',
  ],
  ['{{ range .Values.list }}{{ . }};{{ end }}', '1000000;2;'],
  ['{{ toToml .Values.map | trim }} {{ toJson .Values.map }}', 'max = 3000000 {"max":3000000}'],
  ['{{ .Values.bytes | toString | b64enc }}', base64('10485760')],
  ['{{ include "limit" . | sha256sum }}', createHash('sha256').update('max=10485760').digest('hex')],
  ['{{ tpl .Values.template . }}', 'max=10485760 "10485760" {{ .Values.bytes }}'],
  ['{{ tpl (.Files.Get "app.conf") . }}', 'size 10485760'],
  ['{{ mulf .Values.small 1000 }}', '999999000'],
  ['{{ .Values.id }} {{ toYaml .Values.id }} {{ int64 .Values.id }}', '123456789012345678 '.repeat(3).trim()],
  // These work with Helm, and stay as they are.
  ['{{ kindIs "float64" .Values.bytes }} {{ gt .Values.bytes 1.0 }}', 'true true'],
  ['{{ .Values.text }} 1.048576e+07', '1.048576e+07 1.048576e+07'],
  ['{{ .Values.template | len }} {{ .Files.Get "app.conf" }}', '79 size {{ .Values.bytes }}'],
  ['[{{ .Values.absent }}{{ quote .Values.absent }}{{/* {{ quote "}}" */}}{{ "}} quote" }}]', '[}} quote]'],
  ['{{ .Capabilities.KubeVersion }}', 'v1.33.0'],
];

describe.concurrent.each(HELMS)('with Helm $major, a large number', ({ helm }) => {
  const dataOf = async (options) => {
    const steps = [helmChart('app', options)];
    const [{ objects }] = await render(plan('p', { steps }), { tools: { helm }, reveal: true });
    return Object.assign({}, ...objects.map(({ data }) => data));
  };

  test('has its digits wherever a template makes text of it, and is still a float', async ({ expect }) => {
    const lines = PRINTED.map(([template], index) => `  k${index}: |-\n    ${template}\n`);
    const chart = chartWith(
      {
        '_helpers.tpl': '{{ define "limit" }}max={{ .Values.bytes }}{{ end }}',
        'c.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: c }\ndata:\n${lines.join('')}`,
      },
      {
        'values.yaml': DEFAULTS,
        'values.schema.json': { properties: { bytes: { type: 'integer' } } },
        'app.conf': 'size {{ .Values.bytes }}',
      },
    );
    const data = await dataOf({ chart, args: ['--kube-version=1.33.0'] });
    expect(PRINTED.map(([template], index) => [template, data[`k${index}`]])).toEqual(PRINTED);
  });

  test('has them from any source, also in a packed subchart', async ({ expect }) => {
    const printing = (name, keys) => ({
      'c.yaml': configMap(name, Object.fromEntries(keys.map((key) => [key, `{{ .Values.${key} }}`]))),
    });
    const chart = chartWith(printing('c', ['given', 'file', 'flag', 'secret']));
    const db = folderWith(chartFiles(printing('db', ['own']), { name: 'db', 'values.yaml': 'own: 5000000' }));
    await execa(helm, ['package', db, `--destination=${join(chart, 'charts')}`]);
    const data = await dataOf({
      chart,
      values: { given: 1e6, secret: sensitive(73914628) },
      valuesFiles: join(folderWith({ 'v.yaml': 'file: 2000000' }), 'v.yaml'),
      args: ['--set-json=flag=3000000'],
    });
    expect(data).toEqual({
      given: '1000000',
      file: '2000000',
      flag: '3000000',
      secret: '73914628',
      own: '5000000',
    });
  });

  test('that a template computes has them too', async ({ expect }) => {
    const chart = chartWith({ 'c.yaml': configMap('c', { bytes: '{{ mulf 10 1024 1024 }}' }) });
    expect(await dataOf({ chart })).toEqual({ bytes: '10485760' });
  });

  test("leaves a template's error as Helm words it", async ({ expect }) => {
    const chart = chartWith({ 'c.yaml': '{{ .Values.big }} {{ quote .Values.a.b }}' });
    await expect(dataOf({ chart, values: { big: 1e6 } })).rejects.toThrow(/c\.yaml:1:34[^]*<\.Values\.a\.b>/);
  });

  test('is refused beside another that is the same float', async ({ expect }) => {
    const valuesFiles = join(folderWith({ 'v.yaml': 'ids: [9007199254740992, 9007199254740993]' }), 'v.yaml');
    await expect(dataOf({ chart: chartWith({}), valuesFiles })).rejects.toThrow('one and the same number');
  });
});
