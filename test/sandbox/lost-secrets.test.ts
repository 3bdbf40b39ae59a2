import { describe, expect, test } from 'vitest';
import { kubectlApply, secret, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { configMap } from '../support/objects.ts';

const fresh = useCluster();
const generating = (id, names = ['password'], options = {}) =>
  secret(id, { keys: Object.fromEntries(names.map((name) => [name, { generate: 12 }])), ...options });
const dataOf = async ({ kube }, name = 'login') => (await kube.get(`secret/${name}`))?.data;

describe.concurrent('a generated value that is gone', () => {
  test('stops a run before any change, shows in a diff, and is still missed after a down', async () => {
    const subject = fresh();
    const { install, attempt, diff, remove, kube, names } = subject;
    await install([generating('login')]);
    await kube.delete('secret/login');
    const steps = [kubectlApply('m', { objects: [configMap('c')] }), generating('login')];
    const { error } = await attempt(steps);
    expect(error.message).toMatch(/"password" was in Secret\/.*which is gone.*--rotate login\.password\.$/);
    expect([await names('configmaps'), await names('secrets')]).toEqual([[], []]);
    const [{ refusal }] = (await diff(steps)).find(({ id }) => id === 'login').changes;
    expect(error.message).toContain(refusal.message);
    await remove();
    expect((await attempt(steps, { validate: false })).error.code).toBe('NOT_FOUND');
    await install(steps, { rotate: 'login' });
    await remove([], { purge: true });
    await install(steps);
    expect(Object.keys(await dataOf(subject))).toEqual(['password']);
  });

  test('may be one key, which is told from a new key, and can be given', async () => {
    const subject = fresh();
    await subject.install([generating('login', ['a', 'b'])]);
    const { a } = await dataOf(subject);
    await subject.kube.patch('secret/login', { data: { b: null } });
    const { error } = await subject.attempt([generating('renamed', ['a', 'b', 'c'], { name: 'login' })]);
    expect(error.message).toMatch(/the generated key "b" was in .*pass --rotate renamed\.b\.$/);
    const keys = { a: { generate: 12 }, b: { value: 'restored', generate: 12 }, c: { generate: 12 } };
    await subject.install([secret('login', { keys })]);
    expect(await dataOf(subject)).toEqual({ a, b: btoa('restored'), c: expect.any(String) });
  });

  test.for([
    ['the step', 'renamed', {}],
    ['the Secret', 'login', { name: 'renamed' }],
  ])(
    'is not made anew when %s is renamed, and a rotation then leads back to it',
    async ([_name, id, options]) => {
      const subject = fresh();
      await subject.install([generating('login')]);
      const renamed = generating(id, undefined, options);
      expect((await subject.attempt([renamed])).error.message).toMatch(/was in Secret\/.*\/login until now/);
      const { outputs } = await subject.install([], { outputs: { previous: renamed.previous }, rotate: id });
      expect(outputs.previous).toEqual({ password: atob((await dataOf(subject)).password) });
      await subject.install([renamed, generating('unrelated')]);
    },
  );

  test('is made anew where a purge takes the old Secret', async () => {
    const { install, names } = fresh();
    await install([generating('login')]);
    await install([generating('renamed')], { prune: true, purge: true });
    expect(await names('secrets')).toEqual(['renamed']);
  });

  test('is no fault of a new step, beside one that has only a new id', async () => {
    const subject = fresh();
    await subject.install([generating('login')]);
    const before = await dataOf(subject);
    await subject.install([generating('other'), generating('renamed', undefined, { name: 'login' })]);
    expect(await dataOf(subject)).toEqual(before);
  });
});

describe.concurrent('a password that is given after a rotation has failed', () => {
  function database() {
    let inUse;
    const stepsFor = (value, failing, id = 'login') => {
      const login = secret(id, { name: 'login', keys: { password: { value, generate: 12 } } });
      const stage = (name) => {
        if (name === failing) throw new Error(`${name} fails`);
      };
      const tell = task('tell', {
        after: [task('before', { after: [login], run: () => stage('before') })],
        with: { login, previous: login.previous },
        run({ login: { password }, previous }) {
          if (![undefined, password, previous.password].includes(inUse)) throw new Error('locked out');
          stage('telling');
          inUse = password;
          stage('told');
        },
      });
      return [task('later', { after: [tell], run: () => stage('later') })];
    };
    return { stepsFor, inUse: () => inUse };
  }

  test.for([
    ['before', 'login'],
    ['later', 'login'],
    ['before', 'renamed'],
  ])('replaces the one in use, where "%s" failed and the step is now "%s"', async ([failing, id]) => {
    const [{ install, attempt, remove }, { stepsFor, inUse }] = [fresh(), database()];
    await install(stepsFor());
    await attempt(stepsFor(undefined, failing), { rotate: 'login' });
    await remove();
    await install(stepsFor('chosen', undefined, id));
    expect(inUse()).toBe('chosen');
  });

  test.for(['telling', 'told'])('is refused until the doubt has ended, where %s failed', async (failing) => {
    const [{ install, attempt }, { stepsFor, inUse }] = [fresh(), database()];
    await install(stepsFor());
    await attempt(stepsFor(undefined, failing), { rotate: 'login' });
    expect((await attempt(stepsFor('chosen'))).error.message).toContain(
      'the old or the new value may be in use',
    );
    if (failing === 'told') await install(stepsFor());
    await install(stepsFor('chosen'), failing === 'told' ? {} : { rotate: 'login.password' });
    expect(inUse()).toBe('chosen');
  });
});
