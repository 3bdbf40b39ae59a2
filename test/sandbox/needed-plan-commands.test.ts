import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { bareMachine, bundleOf, canBundle } from '../support/bundle.ts';
import { useCluster } from '../support/cluster.ts';
import { planFile, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { configMap, deployment } from '../support/objects.ts';
import { canRun } from '../support/programs.ts';
import { LOGIN, REGISTRY, startRegistry } from '../support/registry.ts';
import { chartRepository } from '../support/repository.ts';

const fresh = useCluster();

/** Two apps in folders of their own, each with an `app.yaml`. A function of a third folder makes the database's plan. */
async function catalogue(image = 'example.com/db:1') {
  const [app, db, repository] = [fresh(), fresh(), await chartRepository()];
  await repository.publish('1.0.0');
  const root = folderWith({
    'lib/make.ts': planFile(
      `export const make = (name, steps) => [name].map((namespace) => plan(name, { namespace, steps }))[0];`,
    ),
    'db/app.yaml': deployment('db', { container: { image } }),
    'db/plan.ts': planFile(`import { make } from '../lib/make.ts';
      export default make('${db.namespace}', [
        kubectlApply('server', { from: './app.yaml' }),
        helmChart('tools', { repo: '${repository.url}', chart: 'demo' }),
      ]);`),
    'app/app.yaml': configMap('app'),
    'app/plan.ts': planFile(`import { prerequisite } from 'slipway/steps';
      import database from '../db/plan.ts';
      const db = prerequisite('db', { plan: database });
      export default plan('${app.namespace}', { namespace: '${app.namespace}', steps: [
        kubectlApply('web', { from: './app.yaml', after: db }),
      ] });`),
  });
  const command = (args, KUBECONFIG = app.kubeconfig) =>
    slipway(args.split(' '), { cwd: root, env: { KUBECONFIG }, all: true });
  const succeeding = async (...args) => {
    const { exitCode, all, stdout } = await command(...args);
    expect({ exitCode, all }).toMatchObject({ exitCode: 0 });
    return stdout;
  };
  const chartVersion = async () => (await db.kube.get('cm/tools'))?.data.version;
  return { app, db, root, repository, command, succeeding, chartVersion };
}

test("a needed plan's files start in its own folder, and its pins are in its own lock file or its user's", async () => {
  const { app, db, root, repository, command, succeeding, chartVersion } = await catalogue();
  expect(await succeeding('images app/plan.ts --json')).toBe(
    '{"image":"example.com/db:1","steps":["db/server"]}',
  );
  expect((await command('lock app/plan.ts --check')).all).toContain(`is missing for "${db.namespace}"`);
  expect(await succeeding('lock app/plan.ts')).toContain(
    `app/slipway.lock pins 1 source for "${db.namespace}"`,
  );
  await succeeding('lock app/plan.ts --check');
  expect(existsSync(join(root, 'db/slipway.lock'))).toBe(false);

  await repository.publish('1.1.0');
  await succeeding('up app/plan.ts --frozen');
  expect([await app.names('cm'), await db.names('deploy'), await chartVersion()]).toEqual([
    ['app'],
    ['db'],
    '1.0.0',
  ]);
  await succeeding('lock db/plan.ts');
  await succeeding('up app/plan.ts --frozen');
  expect(await chartVersion()).toBe('1.1.0');
});

test('the least role installs a needed plan, and removes it', async () => {
  const { app, db, succeeding } = await catalogue();
  await Promise.all([app.createNamespace(), db.createNamespace()]);
  await app.kube.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'slipway' } });
  await app.kubectl(['create', 'serviceaccount', 'installer']);
  const input = await succeeding(`role app/plan.ts --service-account=${app.namespace}:installer`);
  await execa('kubectl', ['apply', '--filename=-'], { input, env: { KUBECONFIG: app.kubeconfig } });
  const config = JSON.parse(readFileSync(app.kubeconfig, 'utf8'));
  config.users[0].user = { token: await app.kubectl(['create', 'token', 'installer']) };
  const limited = join(folderWith({ config }), 'config');

  await succeeding('up app/plan.ts', limited);
  expect(await db.names('deploy')).toEqual(['db']);
  await succeeding('down app/plan.ts --yes', limited);
  expect(await db.names('deploy')).toEqual([]);
});

test.runIf(canBundle && REGISTRY && canRun('crane'))(
  "a bundle has a needed plan's files, charts and images, and its pods get the login",
  { timeout: 300_000 },
  async () => {
    const [source, host] = [await startRegistry({ isOpen: true }), await startRegistry()];
    const [image, work] = [`${source}/db:1`, folderWith({ content: 'db' })];
    await execa('tar', ['-cf', 'layer.tar', 'content'], { cwd: work });
    await execa('crane', ['append', '-f', 'layer.tar', '-t', image], { cwd: work });
    await execa('crane', ['mutate', `--set-platform=linux/${process.arch.replace('x64', 'amd64')}`, image]);
    const { app, db, root, repository, chartVersion } = await catalogue(image);
    const { file } = await bundleOf(join(root, 'app'), ['--images']);
    repository.stop();

    const machine = bareMachine({ KUBECONFIG: app.kubeconfig, SLIPWAY_REGISTRY_PASSWORD: LOGIN.password });
    const flags = [`--registry=${host}/shop`, `--registry-username=${LOGIN.username}`];
    const { all } = await machine(file, ['up', ...flags], { all: true, reject: true });
    const { containers, imagePullSecrets } = (await db.kube.get('deploy/db')).spec.template.spec;
    expect([containers[0].image, imagePullSecrets, await chartVersion(), await app.names('cm')]).toEqual([
      expect.stringContaining(`${host}/shop/`),
      [{ name: `${db.namespace}-registry` }],
      '1.0.0',
      ['app'],
    ]);
    expect(all).not.toContain(LOGIN.password);
    await machine(file, ['diff', '--exit-code'], { reject: true });
    await machine(file, ['down', '--yes'], { reject: true });
    expect(await db.names('deploy')).toEqual([]);
  },
);
