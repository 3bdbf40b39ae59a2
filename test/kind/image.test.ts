import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, expect, test } from 'vitest';
import { sensitive } from 'slipway';
import { image, kubectlApply } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { engine } from '../support/kind.ts';
import { deployment, unique } from '../support/objects.ts';
import { REGISTRY, startRegistry } from '../support/registry.ts';

const cluster = useCluster();
const name = unique('built');
const imagesOf = async () =>
  (await engine('images', '--format={{.Repository}}:{{.Tag}}')).stdout
    .split('\n')
    .filter((one) => one.includes(name));
afterAll(async () => {
  // In turn, since two removals at once race for a layer that their images share.
  for (const one of await imagesOf()) await engine('rmi', one);
});
const progressOf = ({ events }) =>
  events
    .filter(({ type }) => type === 'progress')
    .map(({ message }) => message)
    .join('\n');
const DOCKERFILE = 'FROM busybox:stable\nARG GREETING\nCOPY . /app\nRUN echo "$GREETING" >/greeting\n';

test('changed source is built, loaded and rolled out, and nothing else is', async () => {
  const { install, diff, status, kube } = cluster();
  const context = folderWith({ Dockerfile: DOCKERFILE, 'page.txt': 'one', '.dockerignore': '*.log' });
  const built = image('app', { name, context, args: { GREETING: 'hello there' } });
  const steps = [
    kubectlApply('web', {
      objects: [deployment('web', { container: { image: built } }), deployment('other')],
    }),
  ];
  const generations = async () => (await kube.list('deployments')).map(({ metadata }) => metadata.generation);
  const stateOf = async () => (await status(steps)).map(({ state }) => state);

  expect((await diff(steps)).slice(0, 2).map(({ id, changes }) => [id, changes[0].note])).toEqual([
    ['app.build', 'it would be built'],
    ['app', 'it would be loaded into kind'],
  ]);
  expect([await imagesOf(), await stateOf()]).toEqual([[], ['absent', 'absent', 'absent']]);
  await install(steps);
  expect((await kube.exec('deploy/web', ['cat', '/app/page.txt', '/greeting'])).stdout).toBe(
    'onehello there\n',
  );
  expect(await stateOf()).toEqual(['ready', 'ready', 'ready']);

  writeFiles(context, { 'debug.log': 'ignored' });
  utimesSync(join(context, 'page.txt'), 1, 1);
  expect(progressOf(await install(steps))).not.toMatch(/built \S+:|loading/);
  expect(await generations()).toEqual([1, 1]);

  writeFiles(context, { 'page.txt': 'two' });
  await install(steps);
  expect([await generations(), (await kube.exec('deploy/web', ['cat', '/app/page.txt'])).stdout]).toEqual([
    [1, 2],
    'two',
  ]);
});

const TOKEN = 'the-build-token';
const hasSecrets = await execa('docker', ['build', '--help'], {
  env: { DOCKER_BUILDKIT: '1' },
  reject: false,
}).then(({ stdout }) => stdout?.includes('--secret'));
const withToken = (lines) =>
  image('app', {
    name,
    context: folderWith({ Dockerfile: `FROM busybox:stable\nARG GREETING\n${lines}\n` }),
    args: { GREETING: 'hello', TOKEN: sensitive(TOKEN) },
  });
const MOUNTS = 'RUN --mount=type=secret,id=TOKEN echo "$GREETING $(wc -c </run/secrets/TOKEN)" >/seen';

test('a Dockerfile that takes a secret as an ARG is refused before the run', async () => {
  const { error } = await cluster().attempt([withToken('ARG TOKEN')]);
  expect([error.code, error.message]).toEqual([
    'INVALID_OPTION',
    expect.stringContaining('--mount=type=secret,id=TOKEN'),
  ]);
});

test.runIf(hasSecrets)('a secret reaches the build, and stays out of the image', async () => {
  const { built } = (await cluster().install([], { outputs: { built: withToken(MOUNTS) } })).outputs;
  expect((await engine('run', '--rm', built, 'cat', '/seen')).stdout).toBe(`hello ${TOKEN.length}`);
  const kept = [await engine('history', '--no-trunc', built), await engine('inspect', built)];
  expect(kept.map(({ stdout }) => stdout).join()).not.toContain(TOKEN);
});

test.skipIf(hasSecrets)('an engine with no build secrets builds nothing with one', async () => {
  const before = await imagesOf();
  const { error } = await cluster().attempt([withToken(MOUNTS)]);
  expect([error.message, await imagesOf()]).toEqual([
    expect.stringContaining('has no build secrets'),
    before,
  ]);
});

test('a failed build names its instruction and its error, above all that came after', async () => {
  const script = 'echo "main.c:3: error: no such type"; seq 100; exit 2';
  const context = folderWith({ Dockerfile: `FROM busybox:stable\nRUN echo fine\nRUN ${script}\n` });
  const { error } = await cluster().attempt([image('app', { name, context })]);
  expect(error.message).toContain(
    `the build failed at: RUN ${script}\n  | main.c:3: error: no such type\n  | …`,
  );
  expect(error.message).not.toMatch(/fine|\| 50$/m);
});

test.runIf(REGISTRY)(
  'with a registry it is pushed once, and a machine that lacks it builds nothing',
  async () => {
    const { install } = cluster();
    const registry = `${await startRegistry({ isOpen: true })}/team`;
    const built = image('app', { name, registry, context: folderWith({ Dockerfile: DOCKERFILE }) });
    const { outputs } = await install([], { outputs: { built } });
    const tags = await (await fetch(`http://${registry.replace('/', '/v2/')}/${name}/tags/list`)).json();
    expect(outputs.built).toBe(`${registry}/${name}:${tags.tags[0]}`);

    await engine('rmi', outputs.built);
    expect(progressOf(await install([built]))).toBe(`${outputs.built} is up to date`);
  },
);
