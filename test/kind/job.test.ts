import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, inject, onTestFinished, test } from 'vitest';
import { findTool } from '#core';
import { useCluster } from '../support/cluster.ts';
import { slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { engine } from '../support/kind.ts';
import { object, unique } from '../support/objects.ts';

const fresh = useCluster();

/** Tests reach no registry, so the context brings what the Dockerfile would otherwise fetch. */
async function buildImages(tag) {
  const context = folderWith();
  for (const name of ['bin', 'dist', 'package.json', 'pnpm-lock.yaml', 'pnpm-workspace.yaml', 'Dockerfile'])
    cpSync(name, join(context, name), { recursive: true });
  cpSync(findTool('helm'), join(context, 'tools/helm'), { dereference: true });
  cpSync(findTool('kubectl'), join(context, 'tools/kubectl'), { dereference: true });
  await execa(
    'npx',
    [
      '--offline',
      '-y',
      'pnpm@12.30.1',
      'install',
      '--prod',
      '--offline',
      '--frozen-lockfile',
      '--ignore-scripts',
    ],
    { cwd: context },
  );
  onTestFinished(() => engine('rmi', `${tag}-runner`, tag));
  await engine('build', '--build-arg=NODE_IMAGE=node:slim', `--tag=${tag}-runner`, context);
  const authorities = ['grep', '-c', 'BEGIN CERTIFICATE', '/etc/ssl/certs/ca-certificates.crt'];
  const { stdout } = await engine('run', '--rm', '--entrypoint=', `${tag}-runner`, ...authorities);
  expect(Number(stdout)).toBeGreaterThan(50);
  await engine('build', `--build-arg=RUNNER=${tag}-runner`, `--tag=${tag}`, 'examples/marketplace');
  await execa('kind', ['load', 'docker-image', tag, '--name', inject('kindName')]);
}

test.runIf(process.platform === 'linux')(
  'the marketplace example runs as a Job, and a deleted pod’s successor completes the install',
  { timeout: 400_000 },
  async () => {
    const { kube, namespace, kubeconfig, createNamespace } = fresh();
    const image = unique('slipway-test');
    await buildImages(image);

    const args = [
      'job',
      'apps/wiki/plan.ts',
      `--image=${image}`,
      `--namespace=${namespace}`,
      '--input=title=$(HOME) & co',
    ];
    const options = { cwd: 'examples/marketplace', env: { KUBECONFIG: kubeconfig }, reject: true };
    const { stdout: input } = await slipway(args, options);
    await createNamespace();
    await kube.create(
      object('v1', 'Secret', 'wiki-inputs', { stringData: { adminPassword: 'from-the-secret' } }),
    );
    await execa('kubectl', ['apply', '--filename=-'], { input, env: { KUBECONFIG: kubeconfig } });

    const first = await kube.watch(
      'deployment/database',
      { namespace: 'database' },
      async ({ objects }) => objects[0] && (await kube.list('pods'))[0],
    );
    await kube.delete(`pod/${first.metadata.name}`);
    const ending = await kube.watch('jobs', {}, ({ objects }) =>
      objects[0].status.conditions?.find(({ type }) => /^(Complete|Failed)$/.test(type)),
    );
    const successor = (await kube.list('pods')).at(-1);
    const log = await kube.request(`/api/v1/namespaces/${namespace}/pods/${successor.metadata.name}/log`);
    expect([ending.type, log]).toEqual([
      'Complete',
      expect.stringMatching(/^Cluster in-cluster.*"\$\(HOME\) & co" answers at/s),
    ]);
    expect([
      successor.metadata.uid === first.metadata.uid,
      successor.spec.containers[0].securityContext.readOnlyRootFilesystem,
    ]).toEqual([false, true]);

    expect(atob((await kube.get('secret/login', { namespace: 'wiki' })).data.ADMIN_PASSWORD)).toBe(
      'from-the-secret',
    );
    expect(await kube.request('/api/v1/namespaces/wiki/services/wiki:80/proxy/')).toMatch(/& co/);
  },
);
