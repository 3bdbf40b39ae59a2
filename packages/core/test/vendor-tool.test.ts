import { expect, test } from 'vitest';
import { digestOf, readMemo, writeMemo } from '../src/engine/memo.ts';
import { downloadFor, isStoredTool, isVendorTool, tool } from '../src/process/vendor-tool.ts';
import { Secrets } from '../src/secrets/secrets.ts';

const download = { url: 'https://example.com/flux', sha256: 'a'.repeat(64) };
const flux = (downloads, version = '2.4.0') => tool('flux', { version, downloads });

test.each([
  ['the name must be that of the program', () => tool('../flux', {})],
  ['it needs { version, downloads }', () => tool('flux')],
  ['"download" is no option. Did you mean "downloads"?', () => tool('flux', { version: '1', download })],
  ['"version" must be a string such as "2.4.0", but is 2.4', () => flux({ 'linux-amd64': download }, 2.4)],
  ['"downloads" must have a { url, sha256 } for a platform', () => flux({})],
  ['"linux_amd64" is no platform. Did you mean "linux-amd64"', () => flux({ linux_amd64: download })],
  ['"downloads.linux-amd64" must be { url, sha256 }', () => flux({ 'linux-amd64': download.url })],
  [
    '"downloads.linux-amd64.sha256" must be 64 hex digits',
    () => flux({ 'linux-amd64': { url: download.url } }),
  ],
  [
    '"downloads.linux-amd64.url" must be a string that starts with',
    () => flux({ 'linux-amd64': { ...download, url: './flux' } }),
  ],
])('refuses: %s', (message, declare) => {
  expect(declare).toThrow(message);
});

test('a missing platform is named, with those that there are', () => {
  expect(() => downloadFor(flux({ 'linux-amd64': download }), { os: 'darwin', arch: 'arm64' })).toThrow(
    'flux 2.4.0 has no download for darwin-arm64, only for linux-amd64.',
  );
});

test('a new version changes the options of a step, and a new platform or mirror does not', () => {
  const digest = (...args) => digestOf({ tools: [flux(...args)] }, 'default');
  const moved = { ...download, url: 'https://mirror.example.com/flux' };
  expect(digest({ 'linux-amd64': moved, 'linux-arm64': moved })).toBe(digest({ 'linux-amd64': download }));
  expect(digest({ 'linux-amd64': download }, '2.5.0')).not.toBe(digest({ 'linux-amd64': download }));
});

test('the record has no address, and nothing in it passes for a tool', () => {
  const text = writeMemo({ tools: [flux({ 'linux-amd64': download })] }, new Secrets());
  expect(text).not.toContain('example.com');
  const [stored] = readMemo(text, new Secrets()).tools;
  expect([isStoredTool(stored), isVendorTool(stored)]).toEqual([true, false]);
});
