import { afterEach, expect, test, vi } from 'vitest';
import { credentialsIn, maySendLoginTo, withoutCredentials } from '#kube';

afterEach(() => void vi.unstubAllEnvs());

test.each([
  ['https://t0ken@h/a', ['t0ken'], 'https://h/a'],
  ['https://t0ken:x-oauth-basic@h/a', ['t0ken'], 'https://h/a'],
  ['oci://me:p%40ss:word@h/a@sha256:1', ['p@ss:word'], 'oci://h/a@sha256:1'],
  ['https://h/a?ref=v1&private_token=abc', ['abc'], 'https://h/a?ref=v1&private_token=…'],
  ['https://h/a?X-Amz-Signature=abc&apiKey=d', ['abc', 'd'], 'https://h/a?X-Amz-Signature=…&apiKey=…'],
  ['https://h/a?sv=2024-01-01&sig=Zm9v%2BYmFy', ['Zm9v%2BYmFy'], 'https://h/a?sv=2024-01-01&sig=…'],
  ['https://h/a?key=AIzaSyD9tSrke72', ['AIzaSyD9tSrke72'], 'https://h/a?key=…'],
])('%s holds a credential', (address, credentials, shown) => {
  expect([credentialsIn(address), withoutCredentials(address)]).toEqual([credentials, shown]);
});

test.each([
  'https://h/a?design=dark-blue-2&author=j.doe&keyword=Web_2026',
  'https://h/a?key=blue&code=en-US&token=',
  'https://h/npm/a@1.2.3/b.yaml',
  'https://h?to=me@example.com',
  'ssh://git@h/team/repo',
])('%s holds none', (address) => {
  expect([credentialsIn(address), withoutCredentials(address)]).toEqual([[], address]);
});

test.each([
  ['https://files.invalid', true],
  ['http://localhost:8080', true],
  ['http://127.0.0.2', true],
  ['http://[::1]', true],
  ['http://files.invalid', false],
  ['http://localhost.invalid', false],
  ['http://127.0.0.1.invalid', false],
  ['http://nexus.invalid:8081', true],
  ['http://museum.invalid:8080', true],
  ['http://museum.invalid', false],
])('whether a login may go to %s', (url, expected) => {
  vi.stubEnv('SLIPWAY_INSECURE_HOSTS', 'Nexus.invalid, museum.invalid:8080');
  expect(maySendLoginTo(new URL(url))).toBe(expected);
});
