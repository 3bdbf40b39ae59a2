import { randomUUID } from 'node:crypto';
import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { input, plan, text } from 'slipway';
import { helmChart, kubectlApply, prerequisite, secret, task, waitFor } from 'slipway/steps';
import { LifeCycleError } from 'slipway/testing';
import { chartFiles, folderWith } from '../support/files.ts';
import {
  claim,
  configMap,
  database,
  deployment,
  job,
  object,
  PROBED,
  secretWith,
  service,
  unique,
  widgets,
} from '../support/objects.ts';
import { fileSandbox } from '../support/sandbox.ts';

const sandbox = await fileSandbox({ giveUpAfter: '1s' });
const { kube } = sandbox;
// In `default`, since deleting a namespace takes seconds.
const planOf = (steps) => plan(unique(), { steps });
const applying = (...objects) => planOf([kubectlApply('m', { objects })]);

async function faultOf(faulty, options) {
  const error = await sandbox.checkLifeCycle(faulty, options).then(
    () => expect.fail('The check passed.'),
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(LifeCycleError);
  expect(error.message).toContain(`The life cycle of "${faulty.name}" failed at "${error.stage}":`);
  return error;
}

const shared = prerequisite('shared', {
  namespace: 'shared',
  detect: async (context) => (await context.kube.get('configmap/shared', { namespace: 'shared' }))?.kind,
  install: () => [
    secret('login', { keys: { password: { generate: 16 } } }),
    kubectlApply('m', { objects: [configMap('shared')] }),
  ],
});

function sound(name) {
  const { crd, widget } = widgets({ status: false });
  const base = kubectlApply('base', { objects: [service('db'), crd, widget('w')], after: [shared] });
  const address = waitFor('address', {
    resource: 'service/db',
    after: [base],
    until: (one) => one.spec.clusterIP,
  });
  const login = secret('login', { keys: { password: { generate: 16 }, url: text`db://${address}` } });
  const chart = folderWith(chartFiles({ 'db.yaml': database(), 'job.yaml': job('migrate') }));
  const db = helmChart('db', { chart, after: [login] });
  const token = task('token', { run: () => 'the same' });
  const settings = kubectlApply('settings', {
    objects: [configMap('settings', { token, size: input('size', z.string()) })],
  });
  return plan(name, {
    namespace: name,
    steps: [db, settings],
    presets: { big: { size: 'L' } },
    outputs: { token },
  });
}

test('a sound plan passes alone, and beside an install that shares its prerequisite', async () => {
  const { outputs } = await sandbox.checkLifeCycle(sound('alone'), { preset: 'big', adopt: true });
  expect(outputs).toEqual({ token: 'the same' });
  expect(await kube.get('namespace/shared')).toBeUndefined();

  const neighbour = plan('neighbour', { namespace: 'neighbour', steps: [shared] });
  await sandbox.up(neighbour);
  const small = applying(configMap('a'));
  await Promise.all([
    sandbox.checkLifeCycle(sound('beside'), { inputs: { size: 'S' } }),
    sandbox.checkLifeCycle(small),
  ]);
  expect(await kube.get('configmap/shared', { namespace: 'shared' })).toBeDefined();

  await expect(sandbox.checkLifeCycle(neighbour)).rejects.toThrow('is on this sandbox already');
  await expect(sandbox.checkLifeCycle(small, { only: 'm' })).rejects.toThrow('"only" does not apply');
});

test('diff: a plan that the cluster would refuse', async () => {
  const { stage, message } = await faultOf(applying(deployment('web', { serviceAccountName: 'absent' })));
  expect([stage, message]).toEqual(['diff', expect.stringContaining('needs the ServiceAccount "absent"')]);
});

test('up: a pod that crashes, after which the sandbox is clean', async () => {
  sandbox.pods({ name: 'web' }).crash({ log: 'FATAL: no licence' });
  const { stage, message } = await faultOf(applying(deployment('web')));
  expect([stage, message]).toEqual(['up', expect.stringContaining('FATAL: no licence')]);
  expect(await kube.get('deployment/web')).toBeUndefined();
});

test('unchanged run: a value that is drawn each time is named, and not shown', async () => {
  const drawn = task('draw', { run: () => `drawn-${randomUUID()}` });
  const hidden = input('hidden', z.string(), { secret: true });
  const objects = [secretWith('login', { password: drawn }), configMap(hidden, { stamp: drawn })];
  const error = await faultOf(planOf([kubectlApply('m', { objects })]), {
    inputs: { hidden: 'k7x9q2w4z8' },
  });
  expect(error.stage).toBe('unchanged run');
  expect(error.message).toContain('Secret/default/login has changed in data.password');
  expect(error.message).toContain('ConfigMap/default/[redacted] has changed in data.stamp');
  expect(inspect(error, { depth: null })).not.toMatch(/drawn-|ZHJhd24t|k7x9/);
});

test('unchanged run: a Job with a new name each time', async () => {
  const named = task('name', { run: () => unique('migrate') });
  const { stage, message } = await faultOf(applying(job(named)));
  expect(stage).toBe('unchanged run');
  expect(message).toMatch(/Job\/default\/migrate-\w+ was created\n  Job\/default\/migrate-\w+ was deleted$/);
});

test('status: a step that is ready only while the run waits for it', async () => {
  const set = (id, state, after) =>
    task(id, { after, run: (_, context) => context.kube.patch('configmap/gate', { data: { state } }) });
  const open = set('open', 'open', [kubectlApply('m', { objects: [configMap('gate')] })]);
  const passed = waitFor('passed', {
    resource: 'configmap/gate',
    after: [open],
    until: ({ data }) => data?.state === 'open',
  });
  const { stage, message } = await faultOf(planOf([set('shut', 'shut', [passed])]));
  expect([stage, message]).toEqual(['status', expect.stringContaining('Step "passed" is absent')]);
});

test('down: an undo that deletes a claim', async () => {
  const tidy = task('tidy', {
    after: [kubectlApply('m', { objects: [claim('data')] })],
    run: () => {},
    undo: (_, context) => context.kube.delete('pvc/data'),
  });
  const { stage, message } = await faultOf(planOf([tidy]));
  expect([stage, message]).toEqual(['down', expect.stringContaining('PersistentVolumeClaim/default/data')]);
});

test('up on the kept data: a password that goes while its claim stays', async () => {
  const login = task('login', {
    after: [kubectlApply('base', { objects: [claim('data')] })],
    async run(_, context) {
      if (!(await context.kube.get('secret/login')))
        await context.kube.create(secretWith('login', { user: 'admin', password: `drawn-${randomUUID()}` }));
    },
    undo: (_, context) => context.kube.delete('secret/login'),
  });
  const pod = {
    volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }],
    container: { ...PROBED, envFrom: [{ secretRef: { name: 'login' } }] },
  };
  const error = await faultOf(
    planOf([kubectlApply('db', { objects: [deployment('db', pod)], after: [login] })]),
  );
  expect(error.message.split('\n').slice(1)).toEqual([
    '  Secret/default/login has lost the value of password',
  ]);
  expect(error.stage).toBe('up on the kept data');
});

test('up on the kept data: a task that starts over with an empty claim', async () => {
  let runs = 0;
  const wipe = task('wipe', {
    async run() {
      if (++runs < 3) return;
      await kube.delete('pvc/wiped');
      await expect.poll(() => kube.get('pvc/wiped')).toBeUndefined();
    },
  });
  const { stage, message } = await faultOf(
    planOf([kubectlApply('m', { objects: [claim('wiped')], after: [wipe] })]),
  );
  expect([stage, message]).toEqual([
    'up on the kept data',
    expect.stringContaining('replaced by an empty claim'),
  ]);
});

test('purge: an undo that fails only then', async () => {
  const undo = (_, { purge }) => {
    if (purge) throw new Error('the bucket is not empty');
  };
  const { stage, message } = await faultOf(planOf([task('bucket', { run: () => {}, undo })]));
  expect([stage, message]).toEqual(['purge', expect.stringContaining('the bucket is not empty')]);
});

test('nothing left: what a task has made or changed, and never takes back', async () => {
  const name = unique();
  const litter = task('litter', {
    async run(_, context) {
      await context.kube.apply(object('rbac.authorization.k8s.io/v1', 'ClusterRole', name, { rules: [] }));
      await context.kube.patch('namespace/kube-public', { metadata: { labels: { [name]: 'yes' } } });
    },
  });
  const { stage, message } = await faultOf(planOf([litter]));
  expect([stage, ...message.split('\n').slice(1).toSorted()]).toEqual([
    'nothing left',
    `  ClusterRole/${name} is left`,
    `  Namespace/kube-public has changed in metadata.labels.${name}`,
  ]);
});
