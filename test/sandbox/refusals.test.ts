import { describe, test } from 'vitest';
import { plan, run, status } from 'slipway';
import { useCluster } from '../support/cluster.ts';
import { deployment, object, service, statefulSet, unique, workload } from '../support/objects.ts';
import { ownSandbox } from '../support/sandbox.ts';
import { WAYS } from '../support/ways.ts';

const cluster = useCluster();
const changeOf = (steps, kind) =>
  steps.flatMap(({ changes }) => changes).find((change) => change.object.startsWith(`${kind}/`));

describe.concurrent.each(WAYS)('$way', ({ stepOf }) => {
  test('a change in volumeClaimTemplates is named, with a way out that works', async ({ expect }) => {
    const { install, attempt, diff } = cluster();
    const labelled = (version, options) => {
      const set = statefulSet('db');
      set.spec.replicas = 0;
      set.spec.volumeClaimTemplates[0].metadata.labels = { version };
      return [stepOf([set], options)];
    };
    await install(labelled('1'));
    const { error } = await attempt(labelled('2'));
    expect(error.code).toBe('IMMUTABLE_FIELD');
    for (const text of [error.message, changeOf(await diff(labelled('2')), 'StatefulSet').note]) {
      expect(text).toContain('spec.volumeClaimTemplates[0].metadata.labels.version changes from "1" to "2"');
      expect(text).toMatch(/"spec.volumeClaimTemplates" in "ignoreFields".*"recreate: true"/s);
      expect(text).not.toContain('minReadySeconds');
    }
    await install(labelled('2', { ignoreFields: ['spec.volumeClaimTemplates'] }));
    await install(labelled('2', { recreate: true }));
  });

  test('an upgrade that leaves old pods to OnDelete warns of them', async ({ expect }) => {
    const { install } = cluster();
    const running = (image) => [
      stepOf(
        ['StatefulSet', 'DaemonSet'].map((kind) =>
          workload(
            kind,
            kind.toLowerCase(),
            { container: { image } },
            { updateStrategy: { type: 'OnDelete' } },
          ),
        ),
      ),
    ];
    expect((await install(running('app:1'))).warnings).toEqual([]);
    expect((await install(running('app:2'))).warnings.toSorted()).toEqual([
      expect.stringMatching(/^DaemonSet.*1 of 1 pods keep the old version.*OnDelete/),
      expect.stringMatching(/^StatefulSet.*1 of 1 pods keep the old version.*OnDelete/),
    ]);
  });

  test('adopt moves a named port, and leaves the others', async ({ expect }) => {
    const { install, diff, kube, createNamespace } = cluster();
    const objectsAt = (port, ...others) => [
      service('web', { ports: [{ name: 'http', port }, ...others] }),
      service('plain', { ports: [{ port }] }),
      deployment('web', { container: { ports: [{ name: 'http', containerPort: port }] } }, { replicas: 0 }),
    ];
    const at = (port) => [stepOf(objectsAt(port), { adopt: true })];
    const portsOf = ({ spec }) =>
      (spec.ports ?? spec.template.spec.containers[0].ports)
        .map(({ port, containerPort }) => port ?? containerPort)
        .toSorted((a, b) => a - b);
    const live = () =>
      Promise.all(['svc/web', 'svc/plain', 'deploy/web'].map(async (name) => portsOf(await kube.get(name))));
    await createNamespace();
    for (const one of objectsAt(80, { name: 'metrics', port: 90 })) await kube.create(one);

    const foreseen = (await diff(at(81)))[0].changes.filter(({ after }) => after.spec);
    expect(foreseen.map(({ note }) => note)).toEqual([undefined, undefined, undefined]);
    expect(foreseen.map(({ after }) => portsOf(after).join()).toSorted()).toEqual(['81', '81', '81,90']);
    expect(await live()).toEqual([[80, 90], [80], [80]]);
    await install(at(81));
    expect(await live()).toEqual([[81, 90], [81], [81]]);
    await install(at(82));
    expect(await live()).toEqual([[82, 90], [82], [82]]);
  });

  test("a port that was added by hand moves, and another install's only by force", async ({ expect }) => {
    const { install, attempt, kube } = cluster();
    const other = { name: 'other', port: 70 };
    const taking = (options) => [
      stepOf([service('web', { ports: [other, { name: 'http', port: 81 }] })], options),
    ];
    const addedBy = async (manager) => {
      await install([stepOf([service('web', { ports: [other] })])]);
      const spec = { ports: [{ name: 'http', port: 80 }] };
      await kube.patch('svc/web', { spec }, { type: 'strategic', manager });
    };
    const ports = async () => (await kube.get('svc/web')).spec.ports.map(({ port }) => port);
    await addedBy('kubectl-edit');
    await install(taking());
    expect(await ports()).toEqual([70, 81]);
    await addedBy('slipway/other');
    expect((await attempt(taking())).error.message).toMatch(/has the port "http" at 80.*"force: true"/);
    await install(taking({ force: true }));
    expect(await ports()).toEqual([70, 81]);
  });

  test('a variable that a container has twice is named', async ({ expect }) => {
    const { attempt } = cluster();
    const withEnv = (...pairs) => {
      const env = pairs.map(([name, value]) => ({ name, value }));
      return attempt([stepOf([deployment('web', { container: { env } }, { replicas: 0 })])]);
    };
    const sentence =
      /Deployment\/\S*web.*: container "main" has the variable "MODE" twice\. Remove one[^\n]*$/;
    const { error } = await withEnv(['MODE', 'x'], ['PORT', 'y'], ['MODE', 'z']);
    expect(error.message).toMatch(sentence);
    expect(error.message).not.toMatch(/Kind=|setElementOrder/);
  });

  test('a refusal by a ResourceQuota is one sentence', async ({ expect }) => {
    const { attempt, diff, kube, createNamespace } = cluster();
    await createNamespace();
    await kube.create(object('v1', 'ResourceQuota', 'small', { spec: { hard: { services: '0' } } }));
    await expect.poll(async () => (await kube.get('resourcequota/small')).status.used).toBeDefined();
    const app = [stepOf([service('web')])];
    const { error } = await attempt(app);
    expect(error.code).toBe('DENIED');
    for (const text of [error.message, changeOf(await diff(app), 'Service').note]) {
      expect(text).toContain(
        'the ResourceQuota "small" has no room for services "web", which needs services=1 (0 of 0 used). Raise the quota',
      );
      expect(text).not.toMatch(/Kind=|error occurred|\n/);
    }
  });
});

// An APIService that is down keeps every namespace of its cluster from terminating.
test('on a sandbox, status agrees with up about an APIService', async ({ expect }) => {
  const { cluster: sandbox } = await ownSandbox();
  for (const { stepOf } of WAYS) {
    const [namespace, group] = [unique(), `${unique()}.example.com`];
    const spec = { group, version: 'v1', groupPriorityMinimum: 1, versionPriority: 1 };
    const backend = { insecureSkipTLSVerify: true, service: { namespace, name: 'api' } };
    const api = object('apiregistration.k8s.io/v1', 'APIService', `v1.${group}`, {
      spec: { ...spec, ...backend },
    });
    const subject = plan(namespace, { namespace, steps: [stepOf([api])] });
    await run(subject, { cluster: sandbox });
    expect(await status(subject, { cluster: sandbox })).toMatchObject([{ state: 'ready' }]);
  }
});
