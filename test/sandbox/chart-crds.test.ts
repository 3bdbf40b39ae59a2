import { describe, test } from 'vitest';
import { helmChart, kubectlApply } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartFiles, chartWith } from '../support/files.ts';
import { configMap, widgets } from '../support/objects.ts';
import { actionsIn, WAYS } from '../support/ways.ts';

const cluster = useCluster();
const refusalsIn = (steps) =>
  steps.flatMap(({ changes }) => changes.flatMap(({ refusal }) => refusal?.code ?? []));

/** One kind, whose CRD has a field for each letter. */
function scene(options) {
  const subject = cluster(options);
  const { group, widget } = widgets();
  const name = `widgets.${group}`;
  const crdWith = (letters) => {
    const properties = Object.fromEntries(letters.split('').map((one) => [one, { type: 'string' }]));
    return widgets({ group, status: false, properties: { spec: { type: 'object', properties } } }).crd;
  };
  const chartOf = (letters, objects = []) =>
    chartWith({ 'all.yaml': objects }, { 'crds/w.yaml': crdWith(letters) });
  const live = () => subject.kube.get(`crd/${name}`);
  return {
    ...subject,
    group,
    name,
    widget,
    crdWith,
    chartOf,
    live,
    app: (letters, id = 'app', more = {}) =>
      helmChart(id, { chart: chartOf(letters, [configMap(id, { letters })]), ...more }),
    fields: async () =>
      Object.keys((await live()).spec.versions[0].schema.openAPIV3Schema.properties.spec.properties).join(''),
  };
}

describe.concurrent("a CRD of a chart's crds/", () => {
  test('is upgraded together with its resources, and kept once the chart drops it', async ({ expect }) => {
    const { install, diff, kube, chartOf, widget, name, fields } = scene();
    const app = (letters, spec) => [helmChart('app', { chart: chartOf(letters, [widget('w', { spec })]) })];
    await install(app('ab', { a: '1', b: '2' }));
    const next = app('ac', { a: '1', c: '3' });
    expect(actionsIn(await diff(next))[`CustomResourceDefinition/${name}`]).toBe('update');
    expect((await install(next)).warnings).toEqual([]);
    expect([await fields(), (await kube.get(`${name}/w`)).spec]).toEqual(['ac', { a: '1', c: '3' }]);

    const { kept } = await install([helmChart('app', { chart: chartWith({ 'a.yaml': configMap('a') }) })]);
    expect([Object.keys(kept), await fields()]).toEqual([[`CustomResourceDefinition/${name}`], 'ac']);
  });

  test("is the newest of the chart's and its subcharts', also after down", async ({ expect }) => {
    const { install, remove, crdWith, fields } = scene();
    const app = (own, sub) => {
      const files = Object.entries(chartFiles({}, { name: 'sub', 'crds/w.yaml': crdWith(sub) }));
      const subchart = Object.fromEntries(files.map(([path, content]) => [`charts/sub/${path}`, content]));
      return [helmChart('app', { chart: chartWith({}, { 'crds/w.yaml': crdWith(own), ...subchart }) })];
    };
    await install(app('ab', 'a'));
    expect(await fields()).toBe('ab');
    await remove();
    await install(app('ab', 'abc'));
    expect(await fields()).toBe('abc');
  });

  test("may be cluster-wide, and the chart's resource of it stays", async ({ expect }) => {
    const { install, kube, crdWith, widget, name } = scene();
    const crd = crdWith('a');
    crd.spec.scope = 'Cluster';
    const chart = chartWith({ 'a.yaml': widget('w', { spec: { a: '1' } }) }, { 'crds/w.yaml': crd });
    const { removed } = await install([helmChart('app', { chart })], { timeout: '30s' });
    expect([removed, (await kube.get(`${name}/w`)).spec]).toEqual([[], { a: '1' }]);
  });

  test('shows the chart a version that it is about to get', async ({ expect }) => {
    const { install, kube, crdWith, group } = scene();
    const seen = configMap('seen', { v2: `{{ .Capabilities.APIVersions.Has \`${group}/v2\` }}` });
    const [old, next] = [crdWith('a'), crdWith('a')];
    next.spec.versions.push({ ...next.spec.versions[0], name: 'v2', storage: false });
    for (const crd of [old, next])
      await install([helmChart('app', { chart: chartWith({ 'a.yaml': seen }, { 'crds/w.yaml': crd }) })]);
    expect((await kube.get('cm/seen')).data.v2).toBe('true');
  });

  test("that is someone else's stays, and stops the run if it lacks a field", async ({ expect }) => {
    const { install, attempt, diff, kube, names, app, crdWith, live } = scene();
    await kube.create(crdWith('ab'));
    await install([app('a')]);
    const next = [kubectlApply('first', { objects: [configMap('first')] }), app('abc')];
    expect(refusalsIn(await diff(next))).toEqual(['CONFLICT']);
    expect((await attempt(next)).error.message).toMatch(
      /did not make it, and it lacks .*: spec\.c\..*--adopt/,
    );
    expect((await attempt([app('abc')], { validate: false })).error.code).toBe('CONFLICT');
    expect([await names('cm'), (await kube.get('cm/app')).data]).toEqual([['app'], { letters: 'a' }]);
    const { generation, annotations } = (await live()).metadata;
    expect([generation, annotations]).toEqual([1, undefined]);
  });

  test.for(HELMS)(
    'that Helm $major has made is upgraded once it is adopted',
    async ({ helm: path }, { expect }) => {
      const { install, helm, app, crdWith, fields, live } = scene({ tools: { helm: path } });
      const old = crdWith('a');
      old.spec.names.shortNames = [`w${old.spec.group.replaceAll(/\W/g, '')}`];
      const chart = chartWith({ 'all.yaml': configMap('app') }, { 'crds/w.yaml': old });
      await helm(['install', 'app', chart, '--create-namespace']);
      await install([helmChart('app', { chart })], { adopt: true });
      await install([app('ab')]);
      expect([await fields(), (await live()).spec.names.shortNames]).toEqual(['ab', undefined]);
    },
  );

  test('that two installs share goes forward, and never back', async ({ expect }) => {
    const [{ install, app, fields, live }, other] = [scene(), cluster()];
    await install([app('ab')]);
    expect((await other.attempt([app('abc')])).error.message).toMatch(/it is owned by .* lacks/);
    await other.install([app('ab')]);
    await other.install([app('ac')]);
    const { generation } = (await live()).metadata;
    await install([app('ab')]);
    await other.install([app('ac')]);
    await other.remove();
    await install([app('ab')]);
    expect([await fields(), (await live()).metadata.generation]).toEqual(['ac', generation]);
    await install([app('acd')]);
    expect(await fields()).toBe('acd');
  });

  test('that two charts share is the newer one, whichever comes first', async ({ expect }) => {
    const { install, diff, app, fields } = scene();
    for (const [one, two, newer] of [
      ['a', 'ab', 'ab'],
      ['abcd', 'abc', 'abcd'],
    ]) {
      const steps = [app(one, 'one'), app(two, 'two')];
      await install(steps);
      expect(await fields()).toBe(newer);
      expect(actionsIn(await diff(steps))).toEqual({});
    }
  });

  test("that another step applies is that step's to upgrade", async ({ expect }) => {
    const { install, attempt, app, crdWith, fields } = scene();
    const crds = (letters) => kubectlApply('crds', { objects: [crdWith(letters)] });
    await install([app('a', 'app', { after: crds('ab') })]);
    expect((await attempt([crds('ab'), app('abc')])).error.message).toContain('the step "crds" applies it');
    await install([crds('abcd'), app('abc')]);
    expect(await fields()).toBe('abcd');
    await install([app('abcde')], { prune: true });
    expect(await fields()).toBe('abcde');
  });
});

describe.concurrent('a CRD drops the version that it has stored', () => {
  const withVersions = (crd, ...names) => {
    const [model] = crd.spec.versions;
    const versions = names.map((name, index) => ({ ...model, name, storage: index === 0 }));
    return { ...crd, spec: { ...crd.spec, versions } };
  };

  test.for(WAYS)('in $way, if there is no resource', async ({ stepOf }, { expect }) => {
    const { install, diff, crdWith, live } = scene();
    await install([stepOf([crdWith('a')], {})]);
    const next = [stepOf([withVersions(crdWith('a'), 'v2')], {})];
    const [{ changes }] = await diff(next);
    const { after } = changes.find(({ object }) => object.startsWith('CustomResourceDefinition'));
    await install(next);
    const { spec, status } = await live();
    expect([after.spec, status.storedVersions]).toEqual([spec, ['v2']]);
  });

  test('and under a purge, its resources move to the new one', async ({ expect }) => {
    const { install, attempt, kube, crdWith, widget, group } = scene();
    const app = (...names) => [
      helmChart('app', { chart: chartWith({}, { 'crds/w.yaml': withVersions(crdWith('a'), ...names) }) }),
    ];
    await install(app('v1'));
    await kube.create(widget('w', { spec: { a: '1' } }));
    await install(app('v2', 'v1'));
    expect((await attempt(app('v2'))).error.code).toBe('NEEDS_PURGE');
    await install(app('v2'), { purge: true });
    expect((await kube.get({ apiVersion: `${group}/v2`, kind: 'Widget', name: 'w' })).spec).toEqual({
      a: '1',
    });
  });
});
