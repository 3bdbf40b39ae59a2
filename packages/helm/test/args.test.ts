import { expect, test } from 'vitest';
import { argsFor, parseFlags, releaseFlagsIn } from '../src/program/args.ts';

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
  ['--wait', '"wait"'],
  ['--generate-name', '"release"'],
])('%s would be overruled or would fail, so the option %s is named', (flag, option) => {
  expect(() => parseFlags([flag])).toThrow(`Use the option ${option}.`);
});

test.each(['--server-side=false', '--replace', '--debug', '--reuse-values', '--create-namespace'])(
  '%s is for neither fetching nor rendering, and is refused by its name',
  (flag) => expect(() => parseFlags([flag])).toThrow(`may not have ${flag.split('=')[0]}.`),
);

test('each command gets only the flags that it knows', () => {
  const flags = parseFlags(['--plain-http', '--set', 'a=1', '--history-max', '3', '--kube-version=1.30']);
  expect(['pulling', 'rendering', 'offline'].map((use) => argsFor([use], flags))).toEqual([
    ['--plain-http'],
    ['--set', 'a=1'],
    ['--kube-version=1.30'],
  ]);
});

test.each([
  [[], { runsHooks: true, labels: {}, description: undefined, historyMax: 10 }],
  [['--no-hooks'], { runsHooks: false }],
  [['--no-hooks=false'], { runsHooks: true }],
  [['--labels', 'a=1,b=', '-l=c=x=y'], { labels: { a: '1', b: '', c: 'x=y' } }],
  [['--description', 'by hand', '--history-max=0'], { description: 'by hand', historyMax: 0 }],
])('%j is carried out as %j', (args, expected) => {
  expect(releaseFlagsIn(parseFlags(args))).toMatchObject(expected);
});

test.each([
  ['--labels=status=deployed', 'may not set the label "status"'],
  ['--labels=installs.slipway/other=other', 'which is reserved'],
  ['--labels=team', 'needs KEY=VALUE'],
  ['--history-max=many', 'needs a whole number'],
])('%s is refused', (flag, message) => {
  expect(() => releaseFlagsIn(parseFlags([flag]))).toThrow(message);
});
