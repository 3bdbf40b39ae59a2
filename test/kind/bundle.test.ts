import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import * as steps from 'slipway/steps';
import { bareMachine, bundleOf, canBundle } from '../support/bundle.ts';
import { eventsIn, planFile, slipway } from '../support/command.ts';
import { everything, EVERYTHING } from '../support/everything.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { deleteCluster, engine } from '../support/kind.ts';
import { configMap, deployment, hook, job, unique } from '../support/objects.ts';
import { canRun } from '../support/programs.ts';
import { REGISTRY, registryFor, startRegistry } from '../support/registry.ts';
import { chartRepository } from '../support/repository.ts';
import { newKey } from '../support/sops.ts';

/** Bundles a plan with a chart of a repository, one of a registry, a hook and a URL. Then it takes those away. */
async function bundleShop(env) {
  let stopRegistry;
  const host = await startRegistry({ isOpen: true, onStop: (stop) => (stopRegistry = stop) });
  const work = folderWith();
  await engine('save', `--output=${work}/image.tar`, 'busybox:stable');
  for (const name of ['web', 'worker', 'hook'])
    await execa('crane', ['push', `${work}/image.tar`, `${host}/shop/${name}:latest`]);
  const digest = (await execa('crane', ['digest', `${host}/shop/worker`])).stdout;

  const repository = await chartRepository();
  await repository.publish('1.0.0', {
    'all.yaml': [
      deployment('web', { container: { image: `${host}/shop/web` } }),
      job(
        'migrate',
        { container: { image: `${host}/shop/hook`, command: ['true'] } },
        {},
        hook('pre-install'),
      ),
    ],
  });
  repository.put({ 'settings.yaml': configMap('settings') });
  const worker = deployment('worker', { container: { image: `${host}/shop/worker@${digest}` } });
  await execa('helm', [
    'package',
    chartWith({ 'a.yaml': worker }, { name: 'worker' }),
    '--destination',
    work,
  ]);
  await execa('helm', ['push', `${work}/worker-1.0.0.tgz`, `oci://${host}/charts`, '--plain-http']);

  const cwd = folderWith({
    'plan.ts': planFile(`export default plan('shop', { namespace: 'shop', steps: [
      helmChart('web', { repo: '${repository.url}', chart: 'demo', version: '^1' }),
      helmChart('worker', { chart: 'oci://${host}/charts/worker', version: '1.0.0', args: ['--plain-http'] }),
      kubectlApply('settings', { from: '${repository.url}/settings.yaml' }),
    ] });`),
  });
  await slipway(['lock', 'plan.ts'], { cwd, env, reject: true });
  const { file } = await bundleOf(cwd, ['--images', '--frozen'], env);
  repository.stop();
  await stopRegistry();
  rmSync(cwd, { recursive: true });
  return file;
}

test('the plan with everything has each built-in step', () => {
  const missing = Object.keys(steps).filter(
    (name) => name !== 'resource' && !EVERYTHING.includes(`s.${name}(`),
  );
  expect(missing).toEqual([]);
});

test.runIf(canBundle && REGISTRY && canRun('crane', 'sops', 'age-keygen'))(
  'a bundle installs what its plan does, with its sources gone and no Node, Helm or kubectl',
  { timeout: 1_200_000 },
  async () => {
    const [name, cache, age] = [unique('bundled'), folderWith(), await newKey()];
    onTestFinished(() => deleteCluster(name));
    const KUBECONFIG = join(folderWith(), 'config');
    const given = { KUBECONFIG, SLIPWAY_INPUT_CLUSTER: name, SOPS_AGE_KEY: age.key };
    const { DOCKER_HOST, KIND_NODE_IMAGE } = process.env;
    const machine = bareMachine({ programs: ['docker', 'bash'], DOCKER_HOST, KIND_NODE_IMAGE, ...given });
    const run = async (file, ...args) => (await machine(file, args, { reject: true })).stdout;
    const kubectl = async (args, input) =>
      (await execa('kubectl', args.split(' '), { input, env: { KUBECONFIG } })).stdout;
    const imagesIn = async (namespace) =>
      (await kubectl(`get pods -n ${namespace} -o jsonpath={.items[*].spec.containers[*].image}`)).split(' ');
    const workloadsIn = (namespace) => kubectl(`get deploy,sts -n ${namespace} -o name`);
    const lastChanges = async (file) => eventsIn(await run(file, 'history', '--json')).flat().length;

    const sealed = await age.encrypt('a.yaml', 'said: by SOPS');
    const { cwd, vanish } = await everything(sealed);
    const env = { ...given, SLIPWAY_SOURCE_CACHE: cache };
    const shop = await bundleShop(env);
    const { file: whole, stderr } = await bundleOf(cwd, ['--images'], env);
    const ofPlan = async (...args) =>
      (await slipway([args[0], 'plan.ts', ...args.slice(1)], { cwd, env, reject: true })).stdout;
    const observe = async (said) => {
      const { outputs, steps: ended } = eventsIn(said).at(-1);
      const { items } = JSON.parse(
        await kubectl('get configmaps,deployments,jobs,services -n everything -o json'),
      );
      return {
        outputs,
        steps: ended
          .flatMap(({ id, status }) => (/^(bundle\.|shared|cert-manager)/.test(id) ? [] : `${id} ${status}`))
          .toSorted(),
        objects: Object.fromEntries(
          items.map(({ kind, metadata, data }) => [`${kind}/${metadata.name}`, data?.said ?? null]),
        ),
        sops: atob(await kubectl('get secret sops -n everything -o jsonpath={.data.said}')),
      };
    };

    await run(whole, 'up', '--only=dev');
    await execa('kind', ['export', 'kubeconfig', '--name', name, '--kubeconfig', KUBECONFIG]);
    // The testbed's kube-proxy programs no Service while one has two endpoints.
    await kubectl('scale deployment/coredns -n kube-system --replicas=1');
    await execa('kind', ['load', 'docker-image', 'busybox:stable', '--name', name]);
    const planned = await observe(await ofPlan('up', '--json'));
    expect(planned).toMatchObject({
      outputs: { seed: 'by a task', asked: 'yes', distro: 'kind' },
      objects: {
        'ConfigMap/archive': 'by CommonJS',
        'ConfigMap/folder-demo': 'nothing',
        'ConfigMap/new-overlay': null,
      },
      sops: 'by SOPS',
    });
    await ofPlan('down', '--yes');
    await kubectl('delete namespace everything');
    await vanish();
    for (const folder of [cwd, cache]) rmSync(folder, { recursive: true });
    await engine('rmi', /\S+\/app:\w+/.exec(stderr)[0]);

    const registry = await registryFor(`${name}-control-plane`, { isOpen: true });
    // The generated password has gone with the namespace.
    const flags = [`--registry=${registry}`, '--rotate=login.password', '--json'];
    expect(await observe(await run(whole, 'up', ...flags))).toEqual(planned);
    await run(whole, 'note');
    await run(shop, 'up', `--registry=${registry}`);
    for (const namespace of ['everything', 'shop'])
      expect((await imagesIn(namespace)).filter((image) => !image.startsWith(`${registry}/`))).toEqual([]);
    const runs = await lastChanges(shop);
    expect(await run(shop, 'up')).toMatch(/0 images of 3 pushed/);
    expect([await lastChanges(shop), (await imagesIn('shop')).length]).toEqual([runs, 3]);
    for (const file of [whole, shop]) await run(file, 'down', '--yes');
    expect([await workloadsIn('everything'), await workloadsIn('shop')]).toEqual(['', '']);

    // With no registry, the pods keep names that nothing answers for, and find their images on the node.
    expect(await run(shop, 'up', '--instance=loaded')).toContain('loaded into 1 node');
    expect(await imagesIn('shop')).toContainEqual(
      expect.stringMatching(/^127\.0\.0\.1:\d+\/shop\/web:latest@sha256:/),
    );
    expect(await run(shop, 'up', '--instance=loaded')).toContain('on every node');
    await run(shop, 'down', '--instance=loaded', '--yes');

    const context = folderWith({ Dockerfile: 'FROM node:slim\nCOPY installer /plan/' });
    cpSync(shop, join(context, 'installer'));
    await engine('build', `--tag=${name}`, context);
    onTestFinished(() => engine('rmi', name));
    await execa('kind', ['load', 'docker-image', name, '--name', name]);
    const manifests = await run(shop, 'job', `--image=${name}`, `--registry=${registry}`);
    // In the testbed, only a node has a way to the registry.
    await kubectl('apply -f -', manifests.replace(/^( +)restartPolicy: Never$/m, '$&\n$1hostNetwork: true'));
    const ending = () =>
      kubectl('get jobs -n slipway-jobs -o jsonpath={.items[0].status.conditions[*].type}');
    await expect.poll(ending, { timeout: 240_000, interval: 1000 }).toMatch(/Complete|Failed/);
    expect([await kubectl('logs -n slipway-jobs -l slipway/job'), await workloadsIn('shop')]).toEqual([
      expect.stringContaining('Done in'),
      'deployment.apps/web\ndeployment.apps/worker',
    ]);
    expect(await ending()).toContain('Complete');
  },
);
