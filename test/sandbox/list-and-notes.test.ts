import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { input, list, notes, plan, text } from 'slipway';
import { kubectlApply, prerequisite, secret, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { planFile, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { gate, start, succeeded } from '../support/runs.ts';

const fresh = useCluster();

test('list shows who needs each install, a run under way, and what a tenant may see', async () => {
  const [home, db, shop, blog] = [fresh(), fresh(), fresh(), fresh()];
  const needs = ({ namespace }, install) =>
    prerequisite(namespace, {
      namespace,
      detect: async ({ kube }) => (await kube.get('cm/it'))?.data,
      install,
    });
  const make = () => kubectlApply('make', { objects: [configMap('it', { a: '1' })] });
  await db.install([make()]);
  await shop.install([needs(home, make), needs(db, false)]);
  const [entered, held] = [gate(), gate()];
  const hold = task('hold', { after: [needs(home, make), make()], run: () => (entered.open(), held.opened) });
  const running = blog.begin([hold], { stateNamespace: blog.namespace });
  await entered.opened;

  const rows = await list({ cluster: { kubeconfig: db.kubeconfig } });
  held.open();
  await succeeded(running.ended);
  const rowOf = (name) => rows.find(({ instance }) => instance === name);
  expect(
    [db.namespace, `prerequisite/${home.namespace}`, shop.namespace, blog.namespace].map(rowOf),
  ).toMatchObject([
    { ok: true, neededBy: [shop.namespace] },
    { ok: true, neededBy: [shop.namespace, blog.namespace].toSorted() },
    { ok: true, neededBy: [] },
    { state: 'running', stateNamespace: blog.namespace },
  ]);

  const cluster = await blog.userWith([], blog.namespace);
  await expect(list({ cluster })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  const events = [];
  const own = await list({ cluster, namespace: blog.namespace, onEvent: (event) => events.push(event) });
  expect([own, events.find(({ type }) => type === 'warning').message]).toMatchObject([
    [{ instance: blog.namespace, ok: true }],
    expect.stringContaining(`only the records that it may read in "${blog.namespace}"`),
  ]);
});

test('notes are read from the cluster, or else as the last run has shown them, and no secret is stored', async () => {
  const { namespace, kubeconfig, kube } = fresh();
  const options = { cluster: { kubeconfig } };
  const token = input('token', z.string(), { secret: true });
  const login = secret('login', { keys: { password: { generate: 20 }, token } });
  const password = login.map((keys) => keys.password);
  const runs = [];
  const address = task('address', { run: () => `host-${runs.push(1)}` });
  const withNotes = (said) => plan(namespace, { namespace, steps: [login], notes: said });
  const greeting = [text`Hello ${input('user', z.string())}`, text`Use ${password} or ${token}`];
  await expect(notes(withNotes(greeting), options)).rejects.toThrow('is not installed');
  await expect(notes(withNotes(undefined), options)).rejects.toThrow('has no notes');

  const inputs = { user: 'ada', token: 'token-of-ada' };
  const fromTask = withNotes([...greeting, text`At ${address}`]);
  await succeeded(start(withNotes('Hello'), { ...options, inputs: { token: inputs.token } }).ended);
  await expect(notes(fromTask, options)).rejects.toThrow('known only after address');
  const { result } = await succeeded(start(withNotes(greeting), { ...options, inputs }).ended);
  expect([
    await notes(withNotes(greeting), options),
    await notes(withNotes(greeting), { ...options, reveal: true }),
  ]).toEqual(['Hello ada\nUse [redacted] or [redacted]', result.notes]);

  await succeeded(start(fromTask, options).ended);
  const record = () =>
    kube.list('secrets', { namespace: 'slipway', selector: { 'slipway/record': namespace } });
  const before = await record();
  expect([await notes(fromTask, options), runs, await record()]).toEqual([
    'Hello ada\nUse [redacted] or [redacted]\nAt host-1',
    [1],
    before,
  ]);
  const stored = before.map(({ data }) => gunzipSync(Buffer.from(data.entry, 'base64'))).join();
  const secrets = /Use (.*) or (.*)/.exec(result.notes).slice(1);
  expect(secrets.filter((one) => stored.includes(one))).toEqual([]);
});

test('the commands notes, list and down --orphan', async () => {
  const { namespace, kubeconfig } = fresh();
  const steps = `kubectlApply('a', { objects: [${JSON.stringify(configMap('a'))}] })`;
  const body = `export default plan('${namespace}', { namespace: '${namespace}', steps: ${steps}, notes: 'Hi \\x1b[2J' });`;
  const file = join(folderWith({ 'plan.ts': planFile(body) }), 'plan.ts');
  const command = (...args) => slipway([...args, '--kubeconfig', kubeconfig]);
  await command('up', file);
  const [shown, listed] = await Promise.all([command('notes', file), command('list')]);
  expect(shown.stdout).toMatch(/^Hi[ -~]*$/);
  expect(listed.stdout).toMatch(new RegExp(`NEEDED BY[^]*\\n${namespace} +${namespace} +- +ok `));
  expect((await command('down', file, '--orphan', '--yes')).stdout).toMatch(
    /Orphaning[^]*ConfigMap.*: it is orphaned/,
  );
});
