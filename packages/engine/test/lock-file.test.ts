import { chmodSync, linkSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/support/files.ts';
import { readLockFile, writeLockFile } from '../src/sources/lock-file.ts';

const lockOf = (name) => ({ sources: [{ url: `https://example.com/${name}`, sha256: 'a'.repeat(64) }] });
const EMPTY = { format: 1, plans: {} };

test('plans that are locked at once keep their pins, also through a link', async () => {
  const folder = folderWith();
  symlinkSync('pins', join(folder, 'link'));
  const names = 'a b c d e f g h'.split(' ');
  await Promise.all(
    names.map((name, n) => writeLockFile(join(folder, n % 2 ? 'pins' : 'link'), name, lockOf(name))),
  );
  expect(await readLockFile(join(folder, 'pins'))).toEqual(
    new Map(names.map((name) => [name, lockOf(name)])),
  );
  expect(readdirSync(folder)).toEqual(['link', 'pins']);
});

test.each(['prototype', 'constructor', '__proto__', 'toString', 'on', 'null', '010', '1.10', '1e3'])(
  'a plan and a step may be named %s',
  async (name) => {
    const path = join(folderWith(), 'slipway.lock');
    await writeLockFile(path, name, { ...lockOf(name), unpinned: { [name]: 'why' } });
    await writeLockFile(path, 'other', lockOf('other'));
    const { sources, unpinned } = (await readLockFile(path)).get(name);
    expect([sources, Object.entries(unpinned)]).toEqual([lockOf(name).sources, [[name, 'why']]]);
  },
);

test.each([
  ['symbolic', symlinkSync],
  ['hard', linkSync],
])('a %s link stays, and its file gets the pins and keeps its mode', async (kind, link) => {
  const folder = folderWith({ 'shared/pins': EMPTY });
  const [shared, path] = [join(folder, 'shared/pins'), join(folder, 'slipway.lock')];
  chmodSync(shared, 0o660);
  link(shared, path);
  await writeLockFile(path, 'shop', lockOf('shop'));
  expect((await readLockFile(shared)).get('shop')).toEqual(lockOf('shop'));
  expect([lstatSync(path).isSymbolicLink(), statSync(shared).mode & 0o777]).toEqual([
    kind === 'symbolic',
    0o660,
  ]);
});

test.each(['slipway.lock', 'missing/pins'])(
  'a link to %s is an error that names the file',
  async (target) => {
    const path = join(folderWith(), 'slipway.lock');
    symlinkSync(target, path);
    await expect(writeLockFile(path, 'shop', lockOf('shop'))).rejects.toThrow(
      'slipway.lock cannot be written',
    );
  },
);
