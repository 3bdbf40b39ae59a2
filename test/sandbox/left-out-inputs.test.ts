import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { input, sensitive, text } from 'slipway';
import { existingCluster, helmChart, kubectlApply, secret, task } from 'slipway/steps';
import { startSandbox } from 'slipway/testing';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, object } from '../support/objects.ts';

const fresh = useCluster();
const password = input('password', z.string().default('change-me'), { secret: true });
const token = input('token', z.string().optional(), { secret: true });
const apply = (...objects) => kubectlApply('m', { objects });
const login = (value) => object('v1', 'Secret', 'login', { stringData: { password: value } });
const chart = chartWith({ 'login.yaml': [login('{{ .Values.auth.password }}')] });
const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
const claim = object('v1', 'PersistentVolumeClaim', 'data', { spec });
const given = { inputs: { password: 'given-Zq7' } };

const passwordIn = async ({ kube }) => atob((await kube.get('secret/login')).data.password);
const entriesOf = async ({ kube, namespace }) =>
  (await kube.list('secrets', { namespace: 'slipway', selector: `slipway/record=${namespace}` })).map(
    ({ metadata, data }) => ({ metadata, text: gunzipSync(Buffer.from(data.entry, 'base64')).toString() }),
  );
/** Leaves the record as a release that noted no secret inputs has written it. */
async function dropNotes(subject) {
  const { metadata } = (await entriesOf(subject)).find((entry) => entry.text.includes('"(inputs)"'));
  await subject.kube.delete(`secret/${metadata.name}`, { namespace: 'slipway' });
}

describe.concurrent('a secret input that is left out', () => {
  test.for([
    ['a secret step', () => secret('login', { keys: { password } })],
    ['a text in a manifest', () => apply(login(text`db://admin:${password}@db`))],
    ['a release', () => helmChart('app', { chart, values: { auth: { password } } })],
  ])('is read back from %s, with a note in the record or without', async ([_name, make]) => {
    const [subject, steps] = [fresh(), [make()]];
    await subject.install(steps, given);
    expect((await subject.diff(steps))[0].changes).toEqual([]);
    const { events } = await subject.install(steps);
    expect(events.find(({ type }) => type === 'inputs').names).toEqual(['password']);
    expect(JSON.stringify([events, await entriesOf(subject)])).not.toContain('given-Zq7');
    await dropNotes(subject);
    await subject.install(steps);
    expect(await passwordIn(subject)).toContain('given-Zq7');

    await subject.install(steps, { resetInputs: 'password' });
    await subject.install(steps);
    await dropNotes(subject);
    await subject.install(steps);
    expect(await passwordIn(subject)).toContain('change-me');
  });

  test('is refused where it cannot be read back, unless the run does not use it', async () => {
    const { install, attempt, diff, status } = fresh();
    const seen = [];
    const steps = [
      apply(configMap('c')),
      task('call', { with: token, run: (value) => void seen.push(value) }),
    ];
    await install(steps, { inputs: { token: 'tk-1234' } });
    const { error, started } = await attempt(steps);
    expect([error.code, started]).toEqual(['INVALID_INPUT', []]);
    expect(error.message).toMatch(/^Input "token" is missing\..*SLIPWAY_INPUT_TOKEN.*--reset-input token\.$/);
    await expect(diff(steps)).rejects.toThrow(error.message);
    expect((await status(steps))[0].state).toBe('ready');
    await install(steps, { only: 'm' });
    await install([steps[0]]);
    await install(steps, { ask: () => 'tk-typed' });
    await install(steps, { resetInputs: ['token'] });
    await install(steps);
    expect(seen).toEqual(['tk-1234', 'tk-typed', undefined, undefined]);
    const wrong = await attempt(steps, { inputs: { token: 'tk-1234' }, resetInputs: ['token', 'tokn'] });
    expect(wrong.error.message).toMatch(/"token" is given, so.*\n"tokn" is not an input/);
  });

  test('is the older value where a run has failed before it wrote the newer one', async () => {
    const subject = fresh();
    const stepsWith = (run) => [
      secret('login', { keys: { password }, after: [task('first', { run })] }),
      apply(configMap('c')),
    ];
    await subject.install(
      stepsWith(() => {}),
      given,
    );
    const failing = stepsWith(() => Promise.reject(new Error('no')));
    await subject.attempt(failing, { inputs: { password: 'never-written' }, keepGoing: true });
    await subject.install(stepsWith(() => {}));
    expect(await passwordIn(subject)).toBe('given-Zq7');
  });

  test('may be one that was only given as sensitive', async () => {
    const subject = fresh();
    const steps = [apply(login(input('password', z.string().default('change-me'))))];
    await subject.install(steps, { inputs: { password: sensitive('given-Zq7') } });
    const { events } = await subject.install(steps);
    expect(await passwordIn(subject)).toBe('given-Zq7');
    expect(JSON.stringify([events, await entriesOf(subject)])).not.toContain('given-Zq7');
  });

  test('leaves a key that can be generated as it is, and free to be rotated', async () => {
    const subject = fresh();
    const steps = [secret('login', { keys: { password: { value: token, generate: 12 } } })];
    await subject.install(steps, { inputs: { token: 'given-Zq7' } });
    await subject.install(steps);
    expect(await passwordIn(subject)).toBe('given-Zq7');
    await subject.install(steps, { rotate: 'login' });
    await subject.install(steps);
    expect(await passwordIn(subject)).toMatch(/^\w{12}$/);
  });
});

test('inputs outlive a plan that lacks them, and a down that keeps data, and go with a purge', async () => {
  const { install, attempt, remove, kube } = fresh();
  const version = input('version', z.string().default('15'));
  const steps = [apply(claim, configMap('c', { version })), task('call', { with: token, run() {} })];
  const versionAfter = async (options) => (
    await install(steps, options),
    (await kube.get('cm/c')).data.version
  );
  await install(steps, { inputs: { version: '17', token: 'tk-1234' } });
  await install([apply(claim)]);
  await remove(steps);
  await remove(steps);
  expect((await attempt(steps)).error.message).toMatch(/^Input "token" is missing/);
  expect(await versionAfter({ inputs: { token: 'tk-1234' } })).toBe('17');
  await remove(steps, { purge: true });
  expect(await versionAfter()).toBe('15');
});

test.for([true, false])(
  'inputs last while another cluster keeps data (the plan has a cluster of its own: %s)',
  async (hasOwn) => {
    const { install, remove, kubeconfig, namespace } = fresh();
    const other = await startSandbox();
    try {
      const seen = [];
      const first = hasOwn ? undefined : existingCluster('first', { kubeconfig });
      const second = existingCluster('second', { kubeconfig: other.kubeconfig });
      const version = input('version', z.string().default('15'));
      const stepsWith = (object) => [
        kubectlApply('near', { objects: [configMap('c')], ...(first && { cluster: first }) }),
        kubectlApply('far', { objects: [object], cluster: second }),
        task('look', { with: version, cluster: second, run: (value) => void seen.push(value) }),
      ];
      const options = hasOwn ? {} : { cluster: undefined };
      for (const steps of [stepsWith(configMap(namespace)), stepsWith(claim)]) {
        await install(steps, { ...options, inputs: { version: '17' } });
        await remove(steps, options);
        await install(steps, options);
      }
      expect(seen).toEqual(['17', '15', '17', '17']);
    } finally {
      await other.stop();
    }
  },
);
