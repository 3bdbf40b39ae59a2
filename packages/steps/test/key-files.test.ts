import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { compareSync, hashSync } from 'bcryptjs';
import { describe, expect, test } from 'vitest';
import { folderWith } from '../../../test/support/files.ts';
import { readContent } from '../src/config-map/content.ts';
import { checkKeys } from '../src/secret/check-keys.ts';
import { findHashes, makeHashes } from '../src/secret/hashes.ts';

const cwd = folderWith({
  'a.txt': 'a',
  'other/a.txt': 'b',
  'other/x=y': 'c',
  'spaced/my file': '',
  'links/plain': 'p',
  'lost/plain': 'p',
  'nested/deeper/a.txt': '',
  half: 'h'.repeat(2 ** 19),
  whole: 'w'.repeat(2 ** 20 + 1),
  'utf-16': Buffer.from('\uFEFFhunter2', 'utf16le'),
});
symlinkSync('absent', join(cwd, 'broken'));
symlinkSync('absent', join(cwd, 'lost/broken'));
symlinkSync('../a.txt', join(cwd, 'links/to-file'));
symlinkSync('../other', join(cwd, 'links/to-folder'));
symlinkSync('me@host.1234', join(cwd, 'links/.#plain'));

describe('the files of a ConfigMap', () => {
  test.each([
    [['absent'], {}, 'does not exist'],
    [['broken'], {}, 'does not exist'],
    [['lost'], {}, /lost\/broken.* does not exist/],
    [['https://example.com/a?b=c'], {}, 'no URL'],
    [['a.txt', 'other'], {}, 'both "a.txt" and "other/a.txt" give the key "a.txt"'],
    [['a.txt'], { 'a.txt': '' }, 'both option "data" and "a.txt" give the key "a.txt"'],
    [['spaced'], {}, '"spaced/my file" gives the key "my file", but a key is'],
    [['./other/x=y'], {}, 'gives the key "x=y"'],
    [['=a.txt'], {}, 'gives the key ""'],
    [['..data=a.txt'], {}, 'gives the key "..data"'],
    [['key='], {}, 'has no path'],
    [['key=other'], {}, 'is a folder'],
    [['nested'], {}, 'has no file'],
    [['/dev/null'], {}, 'is no plain file'],
    [['whole'], {}, '"whole" has 1,048,577 bytes'],
    [['half', 'again=half'], { é: '' }, 'gives the key "é"'],
    [['half', 'again=half'], { one: '1' }, 'at least 1,048,577 bytes'],
    [[], { pin: 1234 }, /"pin" must be a string, but is of type number\.$/],
  ])('%j with %j are refused', async (files, data, message) => {
    await expect(readContent(files, data, cwd)).rejects.toThrow(message);
  });

  test("include a folder's links to files, but no link to a folder and no editor's lock", async () => {
    expect((await readContent(['links'], {}, cwd)).data).toEqual({ plain: 'p', 'to-file': 'a' });
  });

  test('may have "=" in a path that has a key', async () => {
    expect((await readContent(['key=other/x=y'], {}, cwd)).data).toEqual({ key: 'c' });
  });
});

describe('the keys of a secret', () => {
  const [hash, line] = [{ bcrypt: 'password' }, { bcrypt: 'password', userKey: 'user' }];
  const keys = { user: 'admin', password: 'hunter2', hash, line };
  const encoded = (values) =>
    Object.fromEntries(Object.entries(values).map(([key, one]) => [key, btoa(one)]));

  test.each([
    [{ hash: { bcrypt: 'hunter2' } }, /^(?!.*hunter2).*needs the name of another key in "bcrypt"/],
    [{ hash: { bcrypt: 'line' } }, 'Those are: user, password.'],
    [{ line: { ...line, userKey: 'admin' } }, 'another key in "userKey"'],
    [{ line: { ...line, userKey: 'password' } }, 'would show its password'],
    [{ password: 'é'.repeat(37) }, 'more than the 72 bytes'],
    [{ password: { generate: 73 } }, 'more than the 72 bytes'],
    [{ password: '' }, '"password" is empty'],
    [{ password: 'a\0b' }, 'is not text in UTF-8'],
    [{ password: { file: 'utf-16' } }, 'is not text in UTF-8'],
    [{ user: 'a:b' }, 'has a colon or a line break'],
    [{ user: 'a\nb' }, 'has a colon or a line break'],
    [{ licence: { file: 'other' } }, '"other" is a folder'],
    [{ one: { file: 'half' }, two: { file: 'half' } }, 'at most 1 MiB'],
  ])('%j is refused', async (more, message) => {
    await expect(checkKeys({ keys: { ...keys, ...more } }, cwd)).rejects.toThrow(message);
  });

  test("a stored hash stays while it fits, as another program has written it, and under another user's name", async () => {
    const old = hashSync('hunter2', 4);
    const stored = encoded({ hash: old, line: `admin:${old}\n\n` });
    const find = (values) => findHashes({ keys }, encoded(values), stored);
    expect(await find({ user: 'admin', password: 'hunter2' })).toEqual({ kept: stored, stale: [] });
    expect((await find({ user: 'root', password: 'hunter2' })).kept.line).toBe(btoa(`root:${old}`));
    expect(await find({ user: 'admin', password: 'hunter3' })).toEqual({ kept: {}, stale: ['hash', 'line'] });
    expect((await find({ password: 'hunter2' })).stale).toEqual(['line']);
  });

  test('what an editor adds to a file is no part of the password or the name', async () => {
    const options = { keys: { user: { file: 'u' }, password: { file: 'p' }, line } };
    const made = await makeHashes(options, encoded({ user: 'admin\n', password: '\xEF\xBB\xBFhunter2\r\n' }));
    const [user, digest] = atob(made.line).split(':');
    expect([user, compareSync('hunter2', digest)]).toEqual(['admin', true]);
  });
});
