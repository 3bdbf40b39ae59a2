import { expect, test } from 'vitest';
import { argsFor, parseFlags } from '../src/program/args.ts';

test.each([
  ['--skip-crds', `"crds: 'skip'"`],
  ['--timeout=1h', '"timeout"'],
  ['--post-renderer=kustomize', '"transform"'],
  ['--atomic', '"rollbackOnFailure"'],
  ['--atomic=true', '"rollbackOnFailure"'],
  ['--rollback-on-failure=1', '"rollbackOnFailure"'],
  ['--cleanup_on_fail', '"rollbackOnFailure"'],
  ['--cleanup-on-fail', '"rollbackOnFailure"'],
  ['--force', '"force" or "recreate"'],
  ['--force-replace', '"force" or "recreate"'],
  ['--force-conflicts', '"force"'],
  ['--take-ownership', '"adopt"'],
  ['--generate-name', '"release"'],
])('%s would be overruled or would fail, so the option %s is named', (flag, option) => {
  expect(() => parseFlags([flag])).toThrow(`Use the option ${option}.`);
});

test('such a flag that is turned off is left out', () => {
  expect(parseFlags(['--atomic=false', '--cleanup-on-fail=0'])).toEqual([]);
});

test('an install and an upgrade each get only the flags that they know', () => {
  const flags = parseFlags(['--replace', '--history-max', '3', '--no-hooks']);
  expect([argsFor('install', flags), argsFor('upgrade', flags)]).toEqual([
    ['--replace', '--no-hooks'],
    ['--history-max', '3', '--no-hooks'],
  ]);
});
