import { describe, test } from 'vitest';
import { helmChart, kubectlApply, prerequisite } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, secretWith, widgets } from '../support/objects.ts';
import { actionsIn, WAYS } from '../support/ways.ts';

const cluster = useCluster();
const FINALIZED = { finalizers: ['example.com/delete-data'] };

/** A kind, and an operator's part in a purge: it lets go of a resource once that is being deleted. */
function kindFor({ kube }) {
  const kind = widgets({ status: false });
  const ref = (name) => ({ apiVersion: kind.apiVersion, kind: 'Widget', name });
  const finalizing = async (running, name = 'db') => {
    await running.progress(/held by the finalizer/);
    await kube.patch(ref(name), { metadata: { finalizers: null } });
    return running.ended;
  };
  const isAlive = async (name = 'db') =>
    (await kube.get(ref(name)))?.metadata.deletionTimestamp === undefined;
  return { ...kind, finalizing, isAlive };
}

describe.concurrent.each(WAYS)('a custom resource with a finalizer, in $way,', ({ stepOf }) => {
  test('stays with its operator and with what it names, until a purge', async ({ expect }) => {
    const subject = cluster();
    const { crd, widget, finalizing, isAlive } = kindFor(subject);
    const certs = kubectlApply('certs', { objects: [configMap('certs')] });
    const operator = kubectlApply('operator', { objects: [crd, deployment('operator')], after: certs });
    const store = widget('db', { metadata: FINALIZED, spec: { superuser: { name: 'login' } } });
    await subject.install([
      stepOf([store, secretWith('login', { k: 'v' }), deployment('web')], { after: operator }),
    ]);

    const { kept } = await subject.remove();
    expect([await isAlive(), await subject.names('deploy'), kept]).toMatchObject([
      true,
      ['operator'],
      {
        'Widget/db': 'only --purge deletes it',
        'Secret/login': expect.stringMatching(/^it belongs with Widget\/\S+\/db/),
        'Deployment/operator': expect.stringMatching(/^its step has the operator of Widget\/\S+\/db/),
        'ConfigMap/certs': 'the step "operator" stays, and needs it',
      },
    ]);
    const { removed } = await finalizing(subject.beginDown([], { purge: true }));
    expect(removed).toEqual(
      expect.arrayContaining(['Widget/db', 'Secret/login', 'Deployment/operator', 'ConfigMap/certs']),
    );
  });
});

describe.concurrent('an operator', () => {
  test('outlives pruning with its resource, as diff foretells, and not with one that holds no data', async ({
    expect,
  }) => {
    const subject = cluster();
    const { crd, widget, finalizing, isAlive } = kindFor(subject);
    const app = (...objects) => [kubectlApply('app', { objects: [configMap('c'), ...objects] })];
    await subject.install(app(crd, deployment('operator'), widget('db', { metadata: FINALIZED })));
    expect(actionsIn(await subject.diff(app()))).toMatchObject({
      'Widget/db': 'keep',
      'Deployment/operator': 'keep',
    });
    expect([(await subject.install(app())).removed, await isAlive()]).toEqual([[], true]);

    await subject.kubectl(['annotate', crd.metadata.name, 'db', 'slipway/keep=false']);
    expect((await finalizing(subject.begin(app()))).removed).toEqual(['Widget/db', 'Deployment/operator']);
  });

  test('in one chart with its resource keeps the release', async ({ expect }) => {
    const subject = cluster();
    const { crd, widget, isAlive } = kindFor(subject);
    const chart = chartWith(
      { 'all.yaml': [deployment('operator'), widget('db', { metadata: FINALIZED })] },
      { 'crds/a.yaml': crd },
    );
    await subject.install([helmChart('app', { chart })]);
    const { kept, removed } = await subject.remove();
    expect([kept['Release/app'], removed, await isAlive()]).toEqual([
      expect.stringContaining('has the operator of'),
      [],
      true,
    ]);
  });

  test("that is a prerequisite stays for someone else's resource, even under a purge", async ({ expect }) => {
    const subject = cluster();
    const { kube, namespace, names } = subject;
    const { crd, widget } = kindFor(subject);
    const operator = prerequisite('operator', {
      name: namespace,
      detect: (context) => context.kube.get('deploy/operator'),
      install: () => kubectlApply('all', { objects: [crd, deployment('operator')] }),
    });
    await subject.install([kubectlApply('ours', { objects: [widget('ours')], after: operator })]);
    await kube.create(widget('theirs'));
    const { kept, removed } = await subject.remove([], { purge: true });
    expect([kept[`Prerequisite/${namespace}`], removed, await names('deploy')]).toEqual([
      expect.stringMatching(/the operator of Widget\/\S+\/theirs,/),
      ['Widget/ours'],
      ['operator'],
    ]);
    await subject.kubectl(['delete', crd.metadata.name, 'theirs']);
    expect((await subject.remove()).removed).toEqual(['Deployment/operator']);
  });
});

describe.concurrent.each(WAYS)("an install in $way that is another's prerequisite", ({ stepOf }) => {
  test('is not removed before that one, and a bystander is', async ({ expect }) => {
    const [provider, bystander, user] = [cluster(), cluster(), cluster()];
    const labels = { suite: provider.namespace };
    await provider.install([stepOf([configMap('operator', {}, { labels }), configMap('c')])]);
    await bystander.install([kubectlApply('app', { objects: [configMap('other', {}, { labels })] })]);
    const detect = async ({ kube }) =>
      (await kube.list('cm', { allNamespaces: true, selector: labels })).some(
        ({ metadata }) => metadata.name === 'operator',
      );
    await user.install([prerequisite('operator', { name: provider.namespace, detect, install: false })]);

    const { error, removed } = await provider.beginDown([], { purge: true }).ended;
    expect([error.code, error.message, removed]).toEqual([
      'CONFLICT',
      expect.stringContaining(`it is a prerequisite of "${user.namespace}"`),
      [],
    ]);
    expect((await bystander.remove()).removed).toEqual(['ConfigMap/other']);
    await user.remove();
    expect((await provider.remove()).removed).toContain('ConfigMap/operator');
  });
});
