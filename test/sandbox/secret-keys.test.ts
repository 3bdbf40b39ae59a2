import { createHash } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { compareSync } from 'bcryptjs';
import { describe, test } from 'vitest';
import { secret, task } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { actionsIn } from '../support/ways.ts';

const cluster = useCluster();
const noise = (seed, outputLength) => createHash('shake256', { outputLength }).update(seed).digest();
const loginWith = (password, more) =>
  secret('login', {
    keys: {
      user: { value: 'admin', secret: false },
      password,
      hash: { bcrypt: 'password' },
      auth: { bcrypt: 'password', userKey: 'user' },
      ...more,
    },
  });

async function valuesIn({ kube }) {
  const { data } = await kube.get('secret/login');
  const values = Object.fromEntries(Object.entries(data).map(([key, value]) => [key, atob(value)]));
  const hashes = [values.hash, values.auth.replace('admin:', '')];
  return { ...values, fits: hashes.every((hash) => compareSync(values.password, hash)) };
}

describe.concurrent('a secret step', () => {
  test.for([
    ['generated', { generate: 72 }, { generate: 72 }, { rotate: 'login' }],
    ['given', 'first-password', 'second-password', {}],
  ])('keeps the hash of a %s password until that changes', async ([, first, second, flags], { expect }) => {
    const subject = cluster();
    const { install, diff, remove, status } = subject;
    const login = loginWith(first);
    const { outputs, events } = await install([login], { outputs: { login } });
    const before = await valuesIn(subject);
    expect(before).toEqual({ ...outputs.login, fits: true });
    expect(`${before.hash} ${before.auth}`).toMatch(/^\$2a\$10\$\S{53} admin:\$2y\$10\$\S{53}$/);
    expect(JSON.stringify(events)).not.toContain(before.hash);
    expect([actionsIn(await diff([login])), (await status([login]))[0].state]).toEqual([{}, 'ready']);
    await install([login]);
    await remove([login]);
    await install([login]);
    expect(await valuesIn(subject)).toEqual(before);

    expect(actionsIn(await diff([loginWith(second)], flags))).toEqual({ 'Secret/login': 'update' });
    await install([loginWith(second)], flags);
    const after = await valuesIn(subject);
    expect([after.fits, after.password === before.password]).toEqual([true, false]);
    await install([loginWith(second, { hash: { bcrypt: 'password' }, auth: 'other' })]);
    await install([secret('login', { keys: { password: second } })]);
    expect(Object.keys((await subject.kube.get('secret/login')).data)).toEqual(['password']);
  });

  test('ends with a hash that fits when two plans generate the password at once', async ({ expect }) => {
    const subject = cluster();
    const login = loginWith({ generate: 16 });
    await subject.createNamespace();
    const runs = await Promise.all(
      ['a', 'b'].map((one) =>
        subject.install([login], { instance: `${subject.namespace}-${one}`, outputs: { login } }),
      ),
    );
    const values = await valuesIn(subject);
    expect(runs.map(({ outputs }) => ({ ...outputs.login, fits: true }))).toEqual([values, values]);
  });

  test('stores files whole, masks them, and is removed without them', async ({ expect }) => {
    const { install, diff, remove, kube, names } = cluster();
    const files = {
      licence: '\uFEFFserial-0123456789\r\n',
      store: noise('a', 1_000_000),
      ca: 'a-public-text',
      empty: '',
    };
    const cwd = folderWith(files);
    const keys = secret('keys', {
      keys: {
        licence: { file: 'licence' },
        store: { file: 'store' },
        empty: { file: 'empty' },
        ca: { file: 'ca', secret: false },
      },
    });
    const say = task('say', {
      with: { keys },
      run: ({ keys }, { log }) => log(`${keys.licence.trim()} ${keys.ca}`),
    });
    expect(JSON.stringify(await diff([keys], { cwd }))).not.toMatch(/serial-|c2VyaWFs/);
    expect((await install([say], { cwd })).logs).toEqual(['[redacted] a-public-text']);

    const next = { ...files, licence: 'serial-9876543210', store: noise('b', 1_000_000) };
    writeFiles(cwd, next);
    const { outputs } = await install([keys], { cwd, outputs: { keys, previous: keys.previous } });
    const { data } = await kube.get('secret/keys');
    const differing = Object.keys(next).filter(
      (key) => data[key] !== Buffer.from(next[key]).toString('base64'),
    );
    expect([differing, outputs.keys.store === data.store]).toEqual([[], true]);
    expect(outputs.previous).toEqual({ licence: files.licence });
    rmSync(join(cwd, 'licence'));
    await remove([keys], { cwd });
    expect(await names('secrets')).toEqual([]);
  });
});
