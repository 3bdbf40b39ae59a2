import { expect, test } from 'vitest';
import { CommandError } from '#core';
import { isNotYet } from '#kube';
import { fromHelm } from '../src/program/errors.ts';

const errorFor = (message) => fromHelm(new CommandError('helm failed', `Error: ${message}\n`));

test.each([
  'Get "https://charts.example.com/index.yaml": dial tcp 127.0.0.1:443: connect: connection refused',
  'failed to fetch https://charts.example.com/app-1.0.0.tgz : 503 Service Unavailable',
  'failed to do request: Head "https://registry.example.com/v2/app/manifests/1.0.0": EOF',
])('may pass: %s', (message) => {
  expect(isNotYet(errorFor(message))).toBe(true);
});

test.each([
  ['parse error at (demo/templates/a.yaml:2): unexpected EOF', 'INVALID_MANIFEST'],
  [
    'execution error at (demo/templates/a.yaml:1:3): set a host, or see "connection refused"',
    'INVALID_MANIFEST',
  ],
  ['chart "app" matching 9.0.0 not found in the index', 'COMMAND_FAILED'],
  ['invalid argument "server" for "--dry-run" flag', 'MISSING_TOOL'],
])('will not pass: %s', (message, code) => {
  const error = errorFor(message);
  expect([error.code, isNotYet(error)]).toEqual([code, false]);
});
