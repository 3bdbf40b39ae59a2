import { createHash } from 'node:crypto';
import { appendFileSync, cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { plan, run as install } from 'slipway';
import { kindCluster, task } from 'slipway/steps';
import { bareMachine, bundleOf, canBundle, filesInReport } from '../support/bundle.ts';
import { folderWith } from '../support/files.ts';
import { deleteCluster, engine } from '../support/kind.ts';
import { unique } from '../support/objects.ts';
import { canRun } from '../support/programs.ts';
import { LOGIN, REGISTRY, registryFor } from '../support/registry.ts';
import { buildPublicImages, canBuildWebApp } from '../support/web-app.ts';

/** The example as the vendor had it at each release. The third changes the schema, and then does not start. */
async function release(major) {
  const cwd = folderWith();
  cpSync('examples/web-app', cwd, { recursive: true });
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
  const edit = (file, from, to) =>
    writeFileSync(join(cwd, file), readFileSync(join(cwd, file), 'utf8').replace(from, to));
  edit('plan.ts', "version: '2.0.0'", `version: '${major}.0.0'`);
  edit('plan.ts', "'>=1.0.0'", `'>=${major - 1}.0.0'`);
  edit('app/server.cjs', "VERSION = '2'", `VERSION = '${major}'`);
  if (major === 3) {
    appendFileSync(join(cwd, 'app/schema.sql'), 'alter table notes rename body to text;\n');
    edit('app/server.cjs', 'const server =', "throw new Error('cannot load the theme');\n$&");
  }
  const { file, stderr } = await bundleOf(cwd, ['--images']);
  await engine('rmi', /\S+\/web-image:\w+/.exec(stderr)[0]);
  return file;
}

/** The customer has a cluster whose nodes have none of the images, and a registry that needs a login. */
async function customersSite() {
  const name = unique('customer');
  onTestFinished(() => deleteCluster(name));
  const cluster = kindCluster(name);
  // The testbed's kube-proxy programs no Service while one has two endpoints.
  const oneDnsPod = task('one-dns-pod', {
    namespace: 'kube-system',
    run: (_, { kube }) => kube.patch('deployment/coredns', { spec: { replicas: 1 } }),
  });
  const { outputs } = await install(plan('set-up', { cluster, steps: [oneDnsPod], outputs: { cluster } }));
  const KUBECONFIG = join(folderWith({ config: outputs.cluster.kubeconfig }), 'config');
  return { KUBECONFIG, registry: await registryFor(`${name}-control-plane`) };
}

test.runIf(canBundle && canBuildWebApp && REGISTRY && canRun('crane'))(
  'a customer with only the files installs, upgrades, reports a bad release, goes back and restores',
  { timeout: 1_200_000 },
  async () => {
    const removePublicImages = await buildPublicImages();
    const [one, two, three] = [await release(1), await release(2), await release(3)];
    await removePublicImages();
    const { KUBECONFIG, registry } = await customersSite();
    const machine = bareMachine({ KUBECONFIG });
    const attempt = (file, args, env) => machine(file, args.split(' '), { all: true, env });
    const run = async (file, args, env) =>
      (await machine(file, args.split(' '), { reject: true, env })).stdout;
    const notes = async (file, request) => {
      const tunnel = machine(file, ['connect', '--json']);
      try {
        for await (const line of tunnel) {
          const response = await fetch(`${JSON.parse(line).tunnel.url}/notes`, request);
          tunnel.kill('SIGINT');
          return response.ok ? await response.json() : response.status;
        }
        return (await tunnel).stderr;
      } finally {
        await tunnel;
      }
    };

    const login = `--registry=${registry}/shop --registry-username=${LOGIN.username}`;
    const password = { SLIPWAY_REGISTRY_PASSWORD: LOGIN.password };
    expect((await attempt(one, `up ${login}`, password)).all).toContain(
      'the password would travel in the clear',
    );
    await run(one, `up ${login} --registry-plain-http`, password);
    await expect.poll(() => notes(one)).toEqual({ version: '1', notes: [] });
    expect(await notes(one, { method: 'POST', body: 'kept' })).toEqual({ version: '1', notes: ['kept'] });

    expect((await attempt(three, 'up')).all).toContain('upgrades only from >=2.0.0. Install 2.0.0 first.');
    expect(await run(two, 'diff')).toContain('1.0.0 → 2.0.0');
    await run(two, 'up');
    await expect.poll(() => notes(two)).toEqual({ version: '2', notes: ['kept'] });

    const crashed = await attempt(three, 'up --give-up-after=5s');
    expect([crashed.exitCode, crashed.stderr]).toEqual([1, expect.stringContaining('cannot load the theme')]);
    expect(crashed.stderr).toContain(
      'Run "./installer report", and send the file to the vendor. For the vendor:',
    );

    const out = join(folderWith(), 'report.tar.gz');
    await run(three, `report --out=${out}`);
    const files = await filesInReport(out);
    expect(JSON.parse(files['report.json'])).toMatchObject({
      installed: '2.0.0',
      begun: { version: '3.0.0', steps: expect.arrayContaining(['save', 'migrate', 'web']) },
      bundle: `sha256:${createHash('sha256').update(readFileSync(three)).digest('hex')}`,
      healthy: false,
      gaps: [],
    });
    const logOf = (pod) =>
      Object.entries(files)
        .flatMap(([name, text]) => (name.startsWith(`logs/web-app_${pod}-`) ? text : []))
        .join();
    expect([logOf('web'), logOf('migrate'), files['index.html']]).toEqual([
      expect.stringContaining('cannot load the theme'),
      expect.stringContaining('ALTER TABLE'),
      expect.stringContaining('crash-loop'),
    ]);
    const generated = await execa(
      'kubectl',
      'get secret login -n web-app -o jsonpath={.data.password}'.split(' '),
      { env: { KUBECONFIG } },
    );
    const secrets = [
      generated.stdout,
      atob(generated.stdout),
      LOGIN.password,
      btoa(`${LOGIN.username}:${LOGIN.password}`),
    ];
    expect(secrets.filter((secret) => Object.values(files).join().includes(secret))).toEqual([]);

    expect((await attempt(two, 'up')).all).toMatch(
      /3\.0\.0 was begun and has not succeeded.*migrate.*--allow-downgrade/,
    );
    await run(two, 'up --allow-downgrade');
    expect(await notes(two)).toBe(500);
    await run(two, 'restore --input=from=2.0.0');
    await expect.poll(() => notes(two)).toEqual({ version: '2', notes: ['kept'] });

    expect(await run(two, 'status')).toMatch(/^\(version\) +ready +2\.0\.0 is installed$/m);
    const runs = JSON.parse(await run(two, 'history --json'));
    expect(runs.map(({ action, version, ok }) => `${action} ${version} ${ok}`)).toEqual([
      'up 1.0.0 true',
      'up 2.0.0 true',
      'up 3.0.0 false',
      'up 2.0.0 true',
      'restore 2.0.0 true',
    ]);
  },
);
