import { describe, test } from 'vitest';
import { helmChart, kubectlApply } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import {
  claim,
  configMap,
  database,
  deployment,
  hook,
  object,
  secretWith,
  widgets,
} from '../support/objects.ts';
import { actionsIn, ownedBy, WAYS } from '../support/ways.ts';

const cluster = useCluster();
const WITH_CLAIM = (expect) =>
  expect.stringMatching(/^it belongs with PersistentVolumeClaim\/\S+\/data-db-0/);
const passwordOf = async ({ kube }, name = 'login') =>
  atob((await kube.get(`secret/${name}`))?.data.password ?? '');
const secretsOf = async ({ names }) => (await names('secrets')).filter((name) => !name.startsWith('sh.helm'));
const volumes = [{ name: 'data', persistentVolumeClaim: { claimName: 'data-db-0' } }];
const lastingClaim = {
  ...claim('data-db-0'),
  metadata: { name: 'data-db-0', annotations: { 'helm.sh/resource-policy': 'keep' } },
};

describe.concurrent.each(WAYS)('in $way', ({ stepOf, isChart }) => {
  const objects = [database(), secretWith('login', { password: 'first' }), secretWith('other', { k: 'v' })];

  test("down keeps a claim's password until a purge", async ({ expect }) => {
    const subject = cluster();
    await subject.install([stepOf(objects)]);
    // Only a chart can have made up a key that the database does not read.
    const staying = isChart ? ['login', 'other'] : ['login'];
    for (const round of [1, 2]) {
      const { kept } = await subject.remove();
      expect([round, kept['Secret/login'], await secretsOf(subject)]).toEqual([
        round,
        WITH_CLAIM(expect),
        staying,
      ]);
    }
    await subject.remove([], { purge: true });
    expect(await secretsOf(subject)).toEqual([]);
  });

  test('so does a run that drops the database, as diff foretells, until the claim is gone', async ({
    expect,
  }) => {
    const subject = cluster();
    await subject.install([stepOf([configMap('c'), ...objects])]);
    const smaller = [stepOf([configMap('c')])];
    expect(actionsIn(await subject.diff(smaller))['Secret/login']).toBe('keep');
    expect((await subject.install(smaller)).kept['Secret/login']).toEqual(WITH_CLAIM(expect));
    await subject.kube.delete('pvc/data-db-0');
    expect((await subject.install(smaller)).removed).toContain('Secret/login');
  });

  const envFrom = [{ secretRef: { name: 'login' } }];
  test.for([
    { what: 'a StatefulSet', first: [database()], rest: [] },
    {
      what: 'a Deployment',
      first: [deployment('db', { volumes, container: { envFrom } }), lastingClaim],
      rest: [lastingClaim],
    },
  ])('so does a later run than the one that drops $what', async ({ first, rest }, { expect }) => {
    const subject = cluster();
    const login = secretWith('login', { password: 'first' });
    await subject.install([stepOf([login, ...first])]);
    for (const level of ['a', 'b'])
      await subject.install([stepOf([login, configMap('c', { level }), ...rest])]);
    expect((await subject.remove()).kept['Secret/login']).toEqual(WITH_CLAIM(expect));
  });
});

describe.concurrent('a password that a chart generates', () => {
  const drawn = '{{ $password := randAlphaNum 12 }}';
  const login = (metadata) => secretWith('login', { password: '{{ $password }}' }, metadata);
  const url = configMap('url', { url: 'db://app:{{ $password }}@{{ .Values.host }}' });
  const chartOf = (...objects) =>
    chartWith({ 'all.yaml': drawn + objects.map((one) => JSON.stringify(one)).join('\n---\n') });

  test.for([
    ['a template', {}],
    ['a hook', hook('pre-install')],
    [
      'a hook that Helm does not replace',
      { annotations: { 'helm.sh/hook': 'pre-install', 'helm.sh/hook-delete-policy': 'hook-failed' } },
    ],
  ])('in %s outlives down and up, and an upgrade, with its copies', async ([_what, metadata], { expect }) => {
    const subject = cluster();
    const chart = chartOf(login(metadata), url, database(), configMap('ran', {}, hook('post-install')));
    const app = (host) => [helmChart('app', { chart, values: { host }, transform: (one) => one })];
    await subject.install(app('one'));
    const password = await passwordOf(subject);
    const state = async () => [await passwordOf(subject), (await subject.kube.get('cm/url')).data.url];

    await subject.remove();
    expect(actionsIn(await subject.diff(app('one')))['Secret/login']).toBeUndefined();
    const { events } = await subject.install(app('one'));
    expect([await state(), await subject.names('cm')]).toEqual([
      [password, `db://app:${password}@one`],
      ['ran', 'url'],
    ]);
    const { warnings } = await subject.install(app('two'));
    expect([await state(), warnings]).toEqual([[password, `db://app:${password}@two`], []]);
    expect(JSON.stringify(events)).not.toContain(password);

    await subject.install(app('two'));
    const stored = JSON.parse(await subject.helm(['status', 'app', '--output=json']));
    expect([stored.version, stored.config, stored.hooks.length]).toEqual([
      2,
      { host: 'two' },
      'annotations' in metadata ? 2 : 1,
    ]);
  });

  test('outlives a StatefulSet that someone has deleted before the down', async ({ expect }) => {
    const subject = cluster();
    const app = [helmChart('app', { chart: chartOf(login({}), database()) })];
    await subject.install(app);
    const password = await passwordOf(subject);
    await subject.kube.delete('sts/db');
    await expect.poll(() => subject.names('pods')).toEqual([]);
    expect((await subject.remove()).kept['Secret/login']).toEqual(WITH_CLAIM(expect));
    await subject.install(app);
    expect(await passwordOf(subject)).toBe(password);
  });

  test.for([
    ['Helm has uninstalled the release', (subject) => subject.helm(['uninstall', 'app'])],
    [
      'it was deleted before a down',
      (subject) => subject.kube.delete('secret/login').then(() => subject.remove()),
    ],
    [
      'it was deleted after one',
      (subject) => subject.remove().then(() => subject.kube.delete('secret/login')),
    ],
  ])('is not drawn again for the old claim when %s', async ([_what, lose], { expect }) => {
    const subject = cluster();
    const chart = chartOf(
      secretWith('login', { password: '{{ .Values.given | default $password }}' }),
      database(),
    );
    await subject.install([helmChart('app', { chart })]);
    await lose(subject);
    const { error } = await subject.attempt([helmChart('app', { chart })]);
    expect([error.code, error.message, await secretsOf(subject)]).toEqual([
      'NEEDS_PURGE',
      expect.stringContaining('data.password of Secret/login'),
      [],
    ]);
    await subject.install([helmChart('app', { chart, values: { given: 'from-backup' } })]);
    expect(await passwordOf(subject)).toBe('from-backup');
  });

  test('stays when a release of another name adopts its Secret', async ({ expect }) => {
    const subject = cluster();
    const chart = chartOf(login({}), database());
    await subject.install([helmChart('app', { chart })]);
    const password = await passwordOf(subject);
    await subject.remove();
    await subject.install([helmChart('other', { chart })], { adopt: true });
    expect(await passwordOf(subject)).toBe(password);
  });

  test('outlives an upgrade that turns persistence off, and a down', async ({ expect }) => {
    const subject = cluster();
    const app = (...objects) => [helmChart('app', { chart: chartOf(login({}), ...objects) })];
    await subject.install(app(deployment('db', { volumes }), lastingClaim));
    await subject.install(app(deployment('db')));
    expect((await subject.remove()).kept['Secret/login']).toEqual(WITH_CLAIM(expect));
  });

  test('that cannot be carried over is refused before any change', async ({ expect }) => {
    const subject = cluster();
    const app = (file) => [
      helmChart('app', { chart: chartOf(secretWith('login', { password: 'given', file }), database()) }),
    ];
    await subject.install(app('key: {{ $password }}'));
    const { data } = await subject.kube.get('secret/login');
    const { error } = await subject.attempt(app('token = {{ $password }}'));
    expect([error.code, error.message, (await subject.kube.get('secret/login')).data]).toEqual([
      'NEEDS_PURGE',
      expect.stringContaining('data.file of Secret/login'),
      data,
    ]);
  });
});

describe.concurrent('a Secret', () => {
  test('of another step stays, unless it says that it holds no data', async ({ expect }) => {
    const subject = cluster();
    const none = { annotations: { 'slipway/keep': 'false' } };
    const logins = kubectlApply('logins', {
      objects: [secretWith('login', { password: 'a' }), secretWith('none', { password: 'b' }, none)],
    });
    await subject.install([
      kubectlApply('dbs', { objects: [database(), database('cache', 'none')], after: logins }),
    ]);
    await subject.remove();
    expect(await secretsOf(subject)).toEqual(['login']);
  });

  test('outlives a purge with a claim that someone else uses', async ({ expect }) => {
    const subject = cluster();
    await subject.install([
      kubectlApply('app', { objects: [secretWith('login', { password: 'a' }), database()] }),
    ]);
    await subject.kube.create(deployment('backup', { volumes }, { replicas: 0 }));
    expect((await subject.remove([], { purge: true })).kept['Secret/login']).toEqual(WITH_CLAIM(expect));
  });

  test("that an operator has made keeps its resource, and a purge takes the resource's claims", async ({
    expect,
  }) => {
    const subject = cluster();
    const { kube } = subject;
    const { crd, widget, apiVersion } = widgets({ status: false });
    await subject.install([kubectlApply('app', { objects: [crd, widget('db')] })]);
    const owner = await kube.get({ apiVersion, kind: 'Widget', name: 'db' });
    for (const one of [secretWith('login', { password: 'a' }), database()])
      await kube.create(ownedBy(owner, one));
    await expect.poll(() => subject.names('pvc')).toEqual(['data-db-0']);
    expect((await subject.remove()).kept['Widget/db']).toMatch(/^it owns Secret\/\S+\/login/);
    expect((await subject.remove([], { purge: true })).removed).toContain('PersistentVolumeClaim/data-db-0');
  });

  test('that a built-in object owns is cut loose', async ({ expect }) => {
    const subject = cluster();
    const { kube } = subject;
    await subject.install([
      kubectlApply('app', { objects: [object('v1', 'ServiceAccount', 'maker'), database()], wait: false }),
    ]);
    await kube.create(ownedBy(await kube.get('sa/maker'), secretWith('login', { password: 'a' })));
    await expect.poll(() => subject.names('pvc')).toEqual(['data-db-0']);
    const { kept } = await subject.remove();
    expect([kept['Secret/login'], (await kube.get('secret/login')).metadata.ownerReferences]).toEqual([
      WITH_CLAIM(expect),
      undefined,
    ]);
  });
});
