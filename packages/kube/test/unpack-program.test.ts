import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { saying, tarOf } from '../../../test/support/vendor.ts';
import { unpackProgram } from '../src/sources/unpack-program.ts';

const PROGRAM = saying('flux');
const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));
const unpack = async (bytes, path) =>
  String(Buffer.from(await unpackProgram(Buffer.from(bytes), { name: 'flux', path }, 'It')));

test.each([
  ['a bare program', () => PROGRAM],
  ['a .gz', () => gzipSync(PROGRAM)],
  ['a .tar', () => tarOf({ flux: PROGRAM }, { gzip: false })],
  [
    'a .tar.gz with a folder of its name',
    () => tarOf({ 'flux/bin/flux': PROGRAM, 'flux/._flux': 'x', 'flux/flux.bash': 'x' }),
  ],
  ['a .zip', () => zipOf({ 'flux/': '', 'flux/LICENSE': 'x', 'flux/flux': PROGRAM })],
  ['a .zip from Windows', () => zipOf({ 'windows-amd64\\flux.exe': PROGRAM })],
])('finds the program in %s', async (_form, make) => {
  expect(await unpack(make())).toBe(PROGRAM);
});

test('"path" chooses among several files, and finds one of another name', async () => {
  const archive = tarOf({ 'bin/flux': PROGRAM, 'completions/flux': 'x', 'flux-linux': 'other' });
  await expect(unpack(archive)).rejects.toThrow(
    /^It has several files named "flux": .*"bin\/flux".* Choose one with "path"\.$/,
  );
  expect(await unpack(archive, './bin/flux')).toBe(PROGRAM);
  expect(await unpack(archive, 'flux-linux')).toBe('other');
});

test.each([
  [
    'It has no file "flux". It has "flux-linux", "LICENSE". Name the program with "path".',
    () => zipOf({ LICENSE: 'x', 'flux-linux': 'x' }),
  ],
  ['It has no file "bin/flux". It has "flux".', () => tarOf({ flux: PROGRAM }), 'bin/flux'],
  ['It is a program and no archive, so it has no "bin/flux".', () => PROGRAM, 'bin/flux'],
  ['It is no program, and no .gz, .tar, .tar.gz or .zip of one.', () => Buffer.from('fd377a585a00', 'hex')],
  ['It is no program', () => ''],
  ['It cannot be unpacked: unexpected end of file.', () => tarOf({ flux: PROGRAM }).subarray(0, 40)],
  [
    'It cannot be unpacked: TAR_BAD_ARCHIVE',
    () => tarOf({ flux: PROGRAM }, { gzip: false }).subarray(0, 1030),
  ],
  ['It cannot be unpacked: invalid zip data.', () => zipOf({ flux: PROGRAM }).subarray(0, 40)],
])('refuses: %s', async (message, make, path) => {
  await expect(unpack(make(), path)).rejects.toThrow(message);
});
