import { describe, test } from 'vitest';
import { helmChart, kubectlApply, secret } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, hook, job, NOWHERE, object } from '../support/objects.ts';
import { actionsIn } from '../support/ways.ts';

const cluster = useCluster();
const generating = (...names) => [
  secret('login', { keys: Object.fromEntries(names.map((name) => [name, { generate: 12 }])) }),
];

describe.concurrent('a secret step', () => {
  const dataOf = async ({ kube }) => (await kube.get('secret/login')).data;

  test.for([false, true])(
    'leaves the other keys of a Secret byte for byte (adopt: %s)',
    async (adopt, { expect }) => {
      const subject = cluster();
      const data = {
        theirs: btoa('their value'),
        binary: Buffer.from([0xff, 0xfe, 0, 0x80]).toString('base64'),
      };
      await subject.createNamespace();
      await subject.kubectl(['apply', '--filename=-'], {
        input: JSON.stringify(object('v1', 'Secret', 'login', { data })),
      });
      for (const name of ['more', 'binary']) {
        const steps = [secret('login', { adopt, keys: { [name]: { generate: 12 } } })];
        const [{ changes }] = await subject.diff(steps);
        expect(Object.keys(changes[0]?.after.data ?? data)).toEqual(
          expect.arrayContaining(['theirs', 'binary']),
        );
        await subject.install(steps);
        expect(await dataOf(subject)).toEqual({ ...data, more: expect.any(String) });
      }
    },
  );

  test('keeps a generated key that the plan does not name, until a purge', async ({ expect }) => {
    const subject = cluster();
    const { install, diff, namespace } = subject;
    await install([
      secret('login', { keys: { a: { generate: 12 }, b: { generate: 12 }, given: 'some text' } }),
    ]);
    const { a, b } = await dataOf(subject);
    const key = 'the key "b" of Secret/login';
    expect((await install(generating('a'))).kept).toEqual({ [key]: 'only --purge deletes it' });
    expect(await diff(generating('a'))).toMatchObject([
      {
        changes: [],
        notes: [expect.stringContaining(`Secret/${namespace}/login: it keeps the generated key "b"`)],
      },
    ]);
    await install([secret('login', { keys: { other: 'some text' } })]);
    await install([kubectlApply('m', { objects: [object('v1', 'Secret', 'login')] })]);
    await subject.remove();
    await install(generating('a', 'b'));
    expect(await dataOf(subject)).toEqual({ a, b });
    expect([(await install(generating('a'), { purge: true })).removed, await dataOf(subject)]).toEqual([
      [key],
      { a },
    ]);
  });

  test('shares a Secret with another of the same plan', async ({ expect }) => {
    const subject = cluster();
    const steps = ['a', 'b', 'c'].map((key) =>
      secret(key, { name: 'login', keys: { [key]: { generate: 12 } } }),
    );
    await subject.install(steps);
    const first = await dataOf(subject);
    await subject.install(steps);
    expect([Object.keys(first), await dataOf(subject)]).toEqual([['a', 'b', 'c'], first]);
  });
});

describe.concurrent('a chart', () => {
  const fresh = () => cluster();
  const random = (name, metadata) =>
    object('v1', 'Secret', name, { metadata, stringData: { password: '{{ randAlphaNum 12 }}' } });
  const passwordsOf = async ({ kube }) =>
    (await kube.list('secrets', { selector: '!owner' })).map(({ data }) => data.password);

  test('a repair restores what the release stored, and leaves an ordinary release', async ({ expect }) => {
    const subject = fresh();
    const { install, diff, kube, kubectl, helm: runHelm, names } = subject;
    const chart = chartWith({
      'all.yaml': [
        random('login'),
        random('token', hook('pre-install,pre-upgrade')),
        configMap('c', { braces: '{{ `{{ .kept }}` }}' }),
      ],
      'NOTES.txt': 'Made up: {{ randAlphaNum 12 }}',
    });
    const app = helmChart('app', { chart, values: { a: 1 } });
    const stored = () =>
      Promise.all(['manifest', 'values', 'notes', 'hooks'].map((what) => runHelm(['get', what, 'app'])));
    await install([app]);
    const before = [await passwordsOf(subject), await stored()];

    await kube.delete('cm/c');
    expect(actionsIn(await diff([app]))).toEqual({
      'Release/app': 'update',
      'ConfigMap/c': 'create',
    });
    await install([app]);
    expect((await kube.get('cm/c')).data).toEqual({ braces: '{{ .kept }}' });
    await kubectl(['delete', 'secret/login']);
    await install([app]);
    await install([app]);
    expect([await passwordsOf(subject), await stored()]).toEqual(before);
    expect((await names('secrets')).filter((name) => name.startsWith('sh.helm'))).toHaveLength(3);
  });

  test('a repair keeps the last newlines of a text, and fits where the release is large', async ({
    expect,
  }) => {
    const { install, diff, kube } = fresh();
    const large = (name) => configMap(name, { noise: '{{ randAlphaNum 270000 }}' });
    const text = 'apiVersion: v1\nkind: ConfigMap\nmetadata: {name: text}\ndata:\n  f: |+\n    text\n';
    const app = [
      helmChart('app', {
        chart: chartWith({ 'a.yaml': text, 'b.yaml': [configMap('c'), large('d'), large('e')] }),
      }),
    ];
    await install(app);
    const { data } = await kube.get('cm/text');
    await kube.delete('cm/c');
    await install(app);
    expect([(await kube.get('cm/text')).data, actionsIn(await diff(app))]).toEqual([data, {}]);
  });

  test('a second try at an install keeps what the first has generated', async ({ expect }) => {
    const subject = fresh();
    const failing = job('check', { nodeSelector: { absent: 'yes' } }, {}, hook('post-install'));
    const app = [
      helmChart('app', { chart: chartWith({ 'all.yaml': [random('login'), failing] }), giveUpAfter: '1s' }),
    ];
    await subject.attempt(app);
    const before = await passwordsOf(subject);
    const { warnings, diagnosis } = await subject.attempt(app);
    expect([await passwordsOf(subject), warnings, diagnosis.cause]).toEqual([before, [], 'unschedulable']);
  });

  test('so does the next run, after a repair has failed', async ({ expect }) => {
    const subject = fresh();
    const { install, attempt, kube } = subject;
    const check = job('check', { nodeSelector: { [subject.namespace]: 'yes' } }, {}, hook('post-upgrade'));
    const app = (giveUpAfter) => [helmChart('app', { chart, giveUpAfter })];
    const chart = chartWith({ 'all.yaml': [random('login'), configMap('c'), check] });
    await install(app());
    const before = await passwordsOf(subject);
    await kube.delete('cm/c');
    expect((await attempt(app('1s'))).diagnosis.cause).toBe('unschedulable');
    const [node] = await kube.list('nodes');
    await kube.patch(`node/${node.metadata.name}`, { metadata: { labels: { [subject.namespace]: 'yes' } } });
    await install(app());
    expect(await passwordsOf(subject)).toEqual(before);
  });

  test('an upgrade keeps a password even if its Secret was deleted, and what it generates elsewhere until --rotate', async ({
    expect,
  }) => {
    const subject = fresh();
    const { install, diff, kube } = subject;
    const app = (k, ...objects) => [
      helmChart('app', { chart: chartWith({ 'all.yaml': [...objects, configMap('c', { k })] }) }),
    ];
    await install(app('1', random('login')));
    const before = await passwordsOf(subject);
    await kube.delete('secret/login');
    expect([(await install(app('2', random('login')))).warnings, await passwordsOf(subject)]).toEqual([
      [],
      before,
    ]);

    const seed = configMap('seed', { k: '{{ randAlphaNum 12 }}' });
    await install(app('3', seed));
    const seedNow = async () => (await kube.get('cm/seed')).data.k;
    const first = await seedNow();
    expect(actionsIn(await diff(app('4', seed)))).toEqual({
      'Release/app': 'update',
      'ConfigMap/c': 'update',
    });
    expect([(await install(app('4', seed))).warnings, await seedNow()]).toEqual([[], first]);
    await install(app('4', seed), { rotate: 'app' });
    const second = await seedNow();
    await install(app('5', seed));
    expect([second === first, await seedNow()]).toEqual([false, second]);
  });

  test('the plan that a rollback has gone back to renders nothing anew', async ({ expect }) => {
    const subject = fresh();
    const good = [helmChart('app', { chart: chartWith({ 'all.yaml': [random('login')] }) })];
    const chart = chartWith({ 'all.yaml': [random('login'), deployment('web', NOWHERE)] });
    await subject.install(good);
    const before = await passwordsOf(subject);
    const { removed } = await subject.attempt([
      helmChart('app', { chart, rollbackOnFailure: true, giveUpAfter: '1s' }),
    ]);
    await subject.install(good);
    expect([removed, await passwordsOf(subject)]).toEqual([['Deployment/web'], before]);
  });
});
