import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { history, plan } from 'slipway';
import { kubectlApply, secret, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { configMap, widgets } from '../support/objects.ts';
import { gate } from '../support/runs.ts';

const cluster = useCluster();
const login = secret('login', { keys: { password: { generate: 16 }, token: { generate: 16 } } });
const changesIn = (steps) =>
  steps.flatMap(({ changes }) => changes.map(({ object }) => object.replace(/\/t-\w+/, '')));

describe.concurrent('rotate', () => {
  const telling = (seen, fails = false) =>
    task('tell', {
      with: { login, previous: login.previous },
      run(values, { log }) {
        seen.push(values);
        log(`from ${values.previous.password} to ${values.login.password}`);
        if (fails) throw new Error('the database is down');
      },
    });

  test('keeps the previous value through failures and partial runs, until a whole run has succeeded', async ({
    expect,
  }) => {
    const { install, attempt } = cluster();
    const seen = [];
    await install([telling(seen)]);
    const [{ login: first }] = seen;
    const failed = await attempt([telling(seen, true)], { rotate: 'login.password' });
    await install([telling(seen)], { only: 'login' });
    const resumed = await install([telling(seen)], { rotate: 'login.password' });
    await install([telling(seen)]);

    const rotated = { password: seen[1].login.password, token: first.token };
    expect(rotated.password).not.toBe(first.password);
    expect(seen).toEqual([
      { login: first, previous: {} },
      { login: rotated, previous: { password: first.password } },
      { login: rotated, previous: { password: first.password } },
      { login: rotated, previous: {} },
    ]);
    expect([failed.logs.at(-1), resumed.logs.at(-1)]).toEqual(Array(2).fill('from [redacted] to [redacted]'));
  });

  test('a name that leads to no generated key is refused before any change', async ({ expect }) => {
    const { attempt, names } = cluster();
    const steps = [login, kubectlApply('other', { objects: [configMap('other')] })];
    const refusal = async (options) => (await attempt(steps, options)).error.message;
    expect(await refusal({ rotate: 'logn' })).toContain(
      'no step, Secret or output of that name has a generated value. Did you mean "login"?',
    );
    expect(await refusal({ rotate: 'other' })).toContain('These do: login.');
    expect(await refusal({ rotate: 'login', only: 'other' })).toContain('--only leaves that step out.');
    expect(await refusal({ rotate: 'login.pasword' })).toContain(
      'it generates no key "pasword" to rotate. It generates: password, token.',
    );
    expect(await names('configmaps')).toEqual([]);
  });
});

describe.concurrent('history', () => {
  const historyIn = ({ namespace, kubeconfig }) =>
    history(plan(namespace, { steps: [] }), { cluster: { kubeconfig } });
  const config = (colour, after = []) =>
    kubectlApply('config', { objects: [configMap('config', { colour })], after });

  test('lists the runs that changed something or failed, and goes with the record', async ({ expect }) => {
    const subject = cluster();
    const { install, attempt, remove, namespace } = subject;
    await install([config('red')]);
    await install([config('red')]);
    const leak = task('leak', {
      with: login,
      after: [config('blue')],
      run: ({ password }) => Promise.reject(new Error(`no ${password}`)),
    });
    await attempt([leak]);
    await remove();

    const runs = await historyIn(subject);
    const object = `ConfigMap/${namespace}/config`;
    expect(runs).toMatchObject([
      { action: 'up', ok: true, changes: [{ id: 'config', action: 'create', object }], changeCount: 1 },
      {
        action: 'up',
        ok: false,
        changeCount: 2,
        error: { message: 'Step "leak" (task) failed: no [redacted]' },
      },
      { action: 'down', ok: true, changes: [{ id: 'config', action: 'delete', object }] },
    ]);
    expect(runs[0].actor).toMatch(/^\S+ \(\S+@\S+\)$/);
    expect(Date.parse(runs[0].time) + runs[0].durationMs).toBeLessThanOrEqual(Date.parse(runs[1].time));
    await remove([], { purge: true });
    expect(await historyIn(subject)).toEqual([]);
  });

  test('has a run before it ends, so that one which is killed stays in it', async ({ expect }) => {
    const subject = cluster();
    const { open, opened } = gate();
    const running = subject.install([task('hold', { after: [config('red')], run: () => opened })]);
    await expect.poll(() => historyIn(subject)).toMatchObject([{ ok: false, error: { code: 'UNFINISHED' } }]);
    open();
    await running;
    expect(await historyIn(subject)).toMatchObject([{ ok: true }]);
  });

  test('keeps 50 runs, and one that it cannot read stops no run', async ({ expect }) => {
    const subject = cluster();
    const { install, kube, namespace } = subject;
    const options = { namespace: 'slipway' };
    await install([config('red')]);
    const [{ metadata }] = await kube
      .list('secrets', { ...options, selector: `slipway/history` })
      .then((all) => all.filter((one) => one.metadata.name.includes(namespace)));
    const old = Array.from({ length: 50 }, (_, index) => ({
      time: `2001-01-01T00:00:${String(index).padStart(2, '0')}Z`,
    }));
    await kube.patch(
      `secret/${metadata.name}`,
      { data: { runs: gzipSync(JSON.stringify(old)).toString('base64') } },
      options,
    );
    await install([config('blue')]);
    expect(await historyIn(subject)).toMatchObject([...old.slice(1), { ok: true }]);

    await kube.patch(`secret/${metadata.name}`, { metadata: { labels: { 'slipway/format': '2' } } }, options);
    expect((await install([config('green')])).warnings).toEqual([
      expect.stringContaining('the history has format 2'),
    ]);
  });
});

describe.concurrent('no deps', () => {
  const stepsFor = (
    colour,
    value = login.map(({ token }) => createHash('sha256').update(token).digest('hex')),
  ) => {
    const base = kubectlApply('base', { objects: [configMap('base', { colour })] });
    return [kubectlApply('top', { objects: [configMap('top', { colour, value })], after: [base] })];
  };

  test('runs the step alone, with the outputs that the cluster has', async ({ expect }) => {
    const { install, diff, kube } = cluster();
    await install(stepsFor('red'));
    const { value } = (await kube.get('cm/top')).data;
    expect(changesIn(await diff(stepsFor('blue'), { only: 'top', deps: false }))).toEqual(['ConfigMap/top']);
    const { statuses, removed } = await install(stepsFor('blue'), { only: 'top', deps: false });
    expect([statuses, removed]).toEqual([{ top: 'ready' }, []]);
    expect([(await kube.get('cm/base')).data, (await kube.get('cm/top')).data]).toEqual([
      { colour: 'red' },
      { colour: 'blue', value },
    ]);
  });

  test('an output that cannot be read is named before any change', async ({ expect }) => {
    const { attempt, names } = cluster();
    const alone = { only: 'top', deps: false };
    expect((await attempt(stepsFor('red'), alone)).error.message).toBe(
      'Step "top" (kubectlApply) needs the output of "login", which cannot be read: it is not installed. Add --only login, or leave out --no-deps.',
    );
    expect(
      (await attempt(stepsFor('red', task('guess', { run: () => 'x' })), alone)).error.message,
    ).toContain('only a run of it gives one');
    expect((await attempt(stepsFor('red'), { deps: false })).error.message).toContain(
      '--no-deps goes with --only',
    );
    expect(await names('configmaps')).toEqual([]);
  });
});

test('many CRDs take one line of progress', async () => {
  const { install, remove } = cluster();
  const { events } = await install([
    kubectlApply('crds', { objects: Array.from({ length: 12 }, () => widgets().crd) }),
  ]);
  const lines = events
    .filter(({ message = '' }) => /CRD|CustomResourceDefinition/.test(message))
    .map(({ message }) => message);
  expect(lines.filter((line) => !/^waiting for \d+ CRDs to be established$/.test(line))).toEqual([]);
  expect(lines.length).toBeLessThan(2);
  await remove([], { purge: true });
});
