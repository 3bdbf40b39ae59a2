import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import which from 'which';
import { planFile, slipway } from '../support/command.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { unique } from '../support/objects.ts';
import { REGISTRY, startRegistry } from '../support/registry.ts';
import { fileSandbox } from '../support/sandbox.ts';

const sandbox = await fileSandbox();
const [node] = await sandbox.kube.list('nodes');
const ARCH = node.metadata.labels['kubernetes.io/arch'];

/** A plan that pushes one image. By its kubeconfig, the sandbox counts as any cluster, so the image is built. */
function project(registry, env) {
  const cwd = folderWith({
    'plan.ts': planFile(`import { image } from 'slipway/steps';
      const built = image('web', { context: './web', registry: '${registry}' });
      export default plan('${unique()}', { steps: [built], outputs: { built } });`),
    'web/Dockerfile': 'FROM scratch\nCOPY . /\n',
  });
  const run = (command, more) =>
    slipway([command, 'plan.ts'], {
      cwd,
      all: true,
      env: { KUBECONFIG: sandbox.kubeconfig, DOCKER_DEFAULT_PLATFORM: undefined, ...env, ...more },
    });
  return { cwd, run };
}

/** A stand-in for Docker. With BUILDX, its builder runs in a container, and keeps what it is not told to load. */
const DOCKER = `#!/bin/sh
cd "$(dirname "$0")" && echo "$*" >>calls
case "$*" in
  version*) echo '{"Server":{"Os":"linux","Arch":"'$ARCH'"}}' ;;
  'build --help') echo "--tag \${BUILDX:+--load --secret}" ;;
  build*--load*) [ "$BUILDX" ] && echo "$2" >>images ;;
  build*) [ "$BUILDX" ] || echo "$2" >>images ;;
  'image inspect'*) grep -qF "$3" images ;;
  push*) grep -qF "$2" images && echo "$2" >>pushed ;;
  manifest*) grep -qF "$4" pushed ;;
esac
`;

function withStandIn() {
  const bin = folderWith({ docker: DOCKER, calls: '', pushed: '' });
  chmodSync(join(bin, 'docker'), 0o755);
  const env = { PATH: bin + delimiter + process.env.PATH, KIND_EXPERIMENTAL_PROVIDER: 'docker', ARCH };
  const linesOf = (name) => readFileSync(join(bin, name), 'utf8').split('\n').filter(Boolean);
  const builds = () => linesOf('calls').filter((call) => call.startsWith('build --tag'));
  return { ...project('127.0.0.1:1', env), builds, pushed: () => linesOf('pushed') };
}

test('each platform has a tag of its own, and an image that no node can run is not pushed', async () => {
  const { run, builds, pushed } = withStandIn();
  expect((await run('up')).exitCode).toBe(0);
  const refusal = await run('up', { ARCH: 's390x' });
  expect([refusal.exitCode, refusal.all, pushed().length]).toEqual([
    1,
    expect.stringContaining(`has no such node. Set the option "platform" to "linux/${ARCH}".`),
    1,
  ]);

  expect((await run('up', { ARCH: 's390x', DOCKER_DEFAULT_PLATFORM: `linux/${ARCH}` })).exitCode).toBe(0);
  expect((await run('up', { DOCKER_DEFAULT_PLATFORM: 'linux/riscv64' })).exitCode).toBe(0);
  expect([new Set(pushed()).size, builds().map((call) => /--platform=(\S+)/.exec(call)?.[1])]).toEqual([
    2,
    [undefined, undefined, 'linux/riscv64'],
  ]);
});

test('a builder of buildx builds for the platform of the tag, and hands the image over', async () => {
  const { run, builds, pushed } = withStandIn();
  expect((await run('up', { BUILDX: '1' })).exitCode).toBe(0);
  expect([builds(), pushed().length]).toEqual([
    [expect.stringContaining(`--platform=linux/${ARCH} --load`)],
    1,
  ]);
});

test.runIf(REGISTRY && which.sync('podman', { nothrow: true }))(
  'Podman pushes an image once, and again after an edit that it does not ignore',
  async () => {
    const [host, store] = [await startRegistry({ isOpen: true }), folderWith()];
    const CONTAINERS_STORAGE_CONF = join(store, 'storage.conf');
    writeFileSync(
      CONTAINERS_STORAGE_CONF,
      `[storage]\ndriver="vfs"\nrunroot="${store}/run"\ngraphroot="${store}/graph"\n`,
    );
    const { cwd, run } = project(host, {
      KIND_EXPERIMENTAL_PROVIDER: 'podman',
      CONTAINERS_STORAGE_CONF,
    });
    const pushes = async () => {
      const { exitCode, all } = await run('up');
      expect(exitCode && all).toBe(0);
      return (await (await fetch(`http://${host}/v2/web/tags/list`)).json()).tags.length;
    };
    writeFiles(cwd, { 'web/.dockerignore': 'app/(shop)', 'web/app/(shop)/page': 'one' });
    expect([await pushes(), (await run('status')).exitCode]).toEqual([1, 0]);
    expect((await run('diff')).all).not.toContain('would be');

    writeFiles(cwd, { 'web/app/(shop)/page': 'two' });
    expect(await pushes()).toBe(2);
  },
);
