import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, test } from 'vitest';
import { bareMachine, bundleOf, canBundle } from '../support/bundle.ts';
import { useCluster } from '../support/cluster.ts';
import { planFile } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { configMap, deployment, NOWHERE, unique } from '../support/objects.ts';
import { canRun } from '../support/programs.ts';

const cluster = useCluster();
const files = {};

async function release(version) {
  const cwd = folderWith({
    'settings.yaml': configMap('settings', { size: '${SIZE}', version }),
    'stuck.yaml': deployment('stuck', NOWHERE),
    'plan.ts': planFile(`import { group, input } from 'slipway';
      import { secret } from 'slipway/steps';
      import * as v from 'valibot';
      const size = input('size', v.string(), { description: 'How large it is' });
      const licence = input('licence', v.string(), { secret: true });
      const whom = input('whom', v.optional(v.string(), 'you'), { description: 'Whom to greet' });
      const login = group('inner', {}, () => secret('credentials', { name: 'shop-login', keys: { user: 'admin', admin: { generate: 16 }, db: { generate: 16 }, licence } }));
      export default plan('shop', {
        version: '${version}',
        description: 'A web shop',
        namespace: input('namespace', v.optional(v.string(), 'shop')),
        steps: [
          kubectlApply('settings', { from: './settings.yaml', variables: { SIZE: size } }),
          kubectlApply('stuck', { from: './stuck.yaml', when: input('stuck', v.optional(v.boolean(), false)) }),
        ],
        outputs: { adminLogin: login.map(({ user, admin }) => user + ':' + admin) },
        actions: { greet: { description: 'say hello', outputs: { said: task('greet', { with: { size, whom }, run: () => 'hello' }) } } },
      });`),
  });
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
  return (await bundleOf(cwd)).file;
}

function customer() {
  const own = cluster();
  const env = { KUBECONFIG: own.kubeconfig, SLIPWAY_INPUT_LICENCE: 'the-licence-key' };
  const machine = bareMachine(env);
  const instance = `--instance=${own.namespace}`;
  const run = (file, args, options) =>
    machine(file, [...args.split(' '), instance], { all: true, ...options });
  return {
    ...own,
    run,
    install: (more = '') => run(files.one, `up --input=size=big --input=namespace=${own.namespace}${more}`),
    /** Runs it on a terminal, and gives `answer` to a question. */
    async onTerminal(file, args, answer) {
      const session = execa('script', ['-qec', `${file} ${args} ${instance}`, '/dev/null'], {
        env: { ...env, SLIPWAY_CACHE: folderWith(), TERM: 'dumb' },
        reject: false,
      });
      let screen = '';
      session.stdout.on('data', (chunk) => {
        if (!screen.includes('[y/N]') && (screen += chunk).includes('[y/N]'))
          session.stdin.write(`${answer}\r`);
      });
      const { exitCode, stdout } = await session;
      return { exitCode, screen: stdout.replaceAll('\r', '') };
    },
  };
}

describe.runIf(canBundle)("a bundle's customer", { timeout: 400_000 }, () => {
  beforeAll(async () => {
    [files.one, files.two] = [await release('1.0.0'), await release('2.0.0')];
  });

  test("reads a help that starts with the product, and has none of the author's flags", async () => {
    const said = async (...args) => (await bareMachine()(files.one, args, { reject: true })).stdout;
    const help = await said('--help');
    expect(help.slice(0, help.indexOf('Usage:')).split('\n')).toEqual([
      'A web shop',
      'shop 1.0.0 for Kubernetes',
      '',
      'Required inputs:',
      '  size     How large it is',
      '  licence  (secret)',
      '',
      'Example:',
      '  SLIPWAY_INPUT_LICENCE=… ./installer up --input size=…',
      '',
      '',
    ]);
    expect(help).toMatch(/Actions:\n +greet \[options\] +say hello/);
    expect(help + (await said('up', '--help'))).not.toMatch(
      /--(only|cwd|frozen|offline|sandbox|registry)|\bplan\b|rehearse/,
    );
    expect(await said('greet', '--help')).toMatch(
      /\nInputs:\n {2}whom {2}Whom to greet \(optional\)\n\nExample:\n {2}\.\/installer greet$/,
    );
    expect(await said('--version')).toBe('1.0.0');
  });

  test.runIf(canRun('script'))('is asked before an install that exists is changed', async () => {
    const { install, onTerminal, kube, namespace } = customer();
    const versionOf = async () => (await kube.get('configmap/settings')).data.version;
    const fresh = await onTerminal(files.one, `up --input=size=big --input=namespace=${namespace}`, 'n');
    expect([fresh.exitCode, (await onTerminal(files.one, 'up', 'n')).exitCode]).toEqual([0, 0]);

    const declined = await onTerminal(files.two, 'up', '');
    expect(declined.screen).toContain(
      `  version 1.0.0 → 2.0.0\n  settings: update ConfigMap/${namespace}/settings\n`,
    );
    expect([declined.exitCode, await versionOf()]).toEqual([1, '1.0.0']);
    expect([(await onTerminal(files.two, 'up', 'y')).exitCode, await versionOf()]).toEqual([0, '2.0.0']);
    expect((await onTerminal(files.one, 'up', 'y')).screen).not.toContain('[y/N]');
    expect([
      (await onTerminal(files.one, 'up --allow-downgrade --yes', 'n')).exitCode,
      await versionOf(),
    ]).toEqual([0, '1.0.0']);
    expect((await install()).exitCode).toBe(0);
  });

  test('rotates by the name of an output or of the Secret, and runs an action by its own', async () => {
    const { install, run, kube } = customer();
    await install();
    const changedBy = async (name) => {
      const before = (await kube.get('secret/shop-login')).data;
      await run(files.one, `up --rotate=${name}`, { reject: true });
      const after = (await kube.get('secret/shop-login')).data;
      return Object.keys(after).filter((key) => after[key] !== before[key]);
    };
    expect([
      await changedBy('adminLogin'),
      await changedBy('shop-login.db'),
      await changedBy('shop-login'),
    ]).toEqual([['admin'], ['db'], ['admin', 'db']]);
    expect((await run(files.one, 'greet')).stdout).toContain('said: hello');
  });

  test("is offered only what a customer can do, and doctor looks in the install's namespace", async () => {
    const { install, run, kube, namespace, createNamespace } = customer();
    expect((await run(files.one, 'doctor')).all).toContain('is not installed');
    await createNamespace();
    await kube.create(configMap('settings', { size: unique() }));
    expect((await install()).stderr).toContain(
      'To take it over, pass --adopt. For the vendor: Give it another name',
    );

    const hint = 'Add a node that meets these constraints, or make room on one. For the vendor: Correct';
    expect((await install(' --adopt --input=stuck=true --give-up-after=2s')).stderr).toContain(hint);
    const { exitCode, stdout } = await run(files.one, 'doctor');
    expect([exitCode, stdout]).toEqual([
      1,
      expect.stringMatching(new RegExp(`^unschedulable\\n.*${namespace}/stuck`)),
    ]);
  });
});
