import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { graph, plan } from 'slipway';
import { image, kindCluster } from 'slipway/steps';
import { folderWith } from '../../../test/support/files.ts';
import { explainBuild } from '../src/image/build-log.ts';
import { qualifiedImage as qualified } from 'slipway/kube';
import { platformIn } from '../src/image/platform.ts';
import { isExpectedAsArg } from '../src/image/secrets.ts';
import { digestOfSource } from '../src/image/source.ts';

const BASE = {
  Dockerfile: 'FROM scratch',
  'src/main.c': 'int main;',
  'logs/old': '',
  '.dockerignore': '# built\r\n/out\r\n**/*.tmp\r\nlogs/*\r\n!logs/keep\r\nDockerfile\r\n',
};
const DOCKER = { dialect: 'docker', readsOwnList: async () => true };
const digestOf = (files, { reader = DOCKER, ...options } = {}, change = () => {}) => {
  const context = folderWith({ ...BASE, ...files });
  change(context);
  return digestOfSource(
    { context, args: { A: 1, B: 'b' }, platform: 'linux/amd64', ...options },
    reader,
    '.',
  );
};

test.each([
  ['an ignored folder', { 'out/app': 'x' }],
  ['an ignored file at any depth', { 'src/a.tmp': 'x' }],
  ['a file beside an exception', { 'logs/other': 'x' }],
  ['the order of the arguments, and one that is undefined', {}, { args: { B: 'b', C: undefined, A: '1' } }],
  ["a file's rights for others", {}, {}, (folder) => chmodSync(join(folder, 'src/main.c'), 0o600)],
])('the digest does not depend on %s', async (_name, ...change) => {
  expect(await digestOf(...change)).toBe(await digestOf());
});

test.each([
  ['content', { 'src/main.c': 'int main();' }],
  ['an empty file', { 'src/empty': '' }],
  ['a name that is ignored only at the top', { 'src/out': 'x' }],
  ['a name in another case', { OUT: 'x' }],
  ['an exception', { 'logs/keep': 'x' }],
  ['the Dockerfile, although it is ignored', { Dockerfile: 'FROM other' }],
  ['an argument', {}, { args: { A: 2, B: 'b' } }],
  ['the platform', {}, { platform: 'linux/arm64' }],
  ['the target', {}, { target: 'test' }],
  ['the right to execute', {}, {}, (folder) => chmodSync(join(folder, 'src/main.c'), 0o755)],
  ['a link that leads in a circle', {}, {}, (folder) => symlinkSync('..', join(folder, 'src/up'))],
])('the digest depends on %s', async (_name, ...change) => {
  expect(await digestOf(...change)).not.toBe(await digestOf());
});

test("the digest depends on a secret's name, and not on its value", async () => {
  const withArgs = (args) => digestOf({}, { args, isSecret: () => true });
  expect(await withArgs({ A: 'one' })).toBe(await withArgs({ A: 'two' }));
  expect(await withArgs({ A: 'one' })).not.toBe(await withArgs({ B: 'one' }));
});

test.each([
  ['TOKEN', 'ARG TOKEN', true],
  ['TOKEN', '  arg TOKEN=default\r\n', true],
  ['TOKEN', 'ARG A="x y" \\\n  # why\n  TOKEN', true],
  ['TOKEN', 'ARG TOKEN\nRUN --mount=type=secret,id=TOKEN true', true],
  ['HTTPS_PROXY', 'RUN apk add git', true],
  ['HTTPS_PROXY', 'RUN --mount=type=secret,id=HTTPS_PROXY,env=HTTPS_PROXY apk add git', false],
  ['TOKEN', '# ARG TOKEN\nRUN --mount=type=secret,id=TOKEN true', false],
  ['TOKEN', 'ARG TOKEN_FILE A="the TOKEN here" B=TOKEN', false],
])('whether %s is expected as an ARG by %j', (name, dockerfile, expected) => {
  expect(isExpectedAsArg(name, dockerfile)).toBe(expected);
});

test('a .dockerignore with a byte order mark keeps its first line', async () => {
  const files = { '.dockerignore': '\ufeffout\n' };
  expect(await digestOf({ ...files, out: 'x' })).toBe(await digestOf(files));
});

test.each([
  ['BuildKit', DOCKER, 'a', { 'Dockerfile.dockerignore': 'a', 'Dockerfile.containerignore': 'b' }],
  ['BuildKit', DOCKER, 'd', { 'Dockerfile.containerignore': 'b', '.containerignore': 'c' }],
  [
    "Docker's older builder",
    { ...DOCKER, readsOwnList: async () => false },
    'd',
    { 'Dockerfile.dockerignore': 'a' },
  ],
  [
    'Podman',
    { ...DOCKER, dialect: 'podman' },
    'b',
    { 'Dockerfile.containerignore': 'b', '.containerignore': 'c' },
  ],
  ['Podman', { ...DOCKER, dialect: 'podman' }, 'c', { '.containerignore': 'c' }],
])('the digest follows the list that %s reads (%#)', async (_engine, reader, ignored, lists) => {
  const withFile = (more) => digestOf({ ...lists, '.dockerignore': 'd', ...more }, { reader });
  const [before, names] = [await withFile(), ['a', 'b', 'c', 'd']];
  const after = await Promise.all(names.map((name) => withFile({ [name]: 'x' })));
  expect(names.filter((_, at) => after[at] === before)).toEqual([ignored]);
});

test('an edit in a folder with brackets in its name changes the digest', async () => {
  const withPage = (text) => digestOf({ '.dockerignore': '*\n!app/(shop)', 'app/(shop)/page.tsx': text });
  expect(await withPage('one')).not.toBe(await withPage('two'));
});

test.each([
  [{ Client: { Os: 'darwin', Arch: 'arm64' }, Server: { Os: 'linux', Arch: 'amd64' } }, 'linux/amd64'],
  [{ Client: { OsArch: 'darwin/arm64' }, Server: { OsArch: 'linux/arm64' } }, 'linux/arm64'],
  [{ Client: { OsArch: 'linux/amd64', Os: 'linux' } }, 'linux/amd64'],
  [{ Client: { Os: 'linux', Arch: 'arm64' }, Server: { Components: [] } }, 'linux/arm64'],
  [null, undefined],
])('an engine whose version is %j builds for %s', (version, platform) => {
  expect(platformIn(JSON.stringify(version))).toBe(platform);
});

test('the build does not wait for the cluster', async () => {
  const steps = await graph(
    plan('shop', { cluster: kindCluster('dev'), steps: [image('web', { context: '.' })] }),
  );
  expect(steps.map(({ id, needs }) => [id, needs])).toEqual([
    ['dev', []],
    ['web.build', []],
    ['web', ['dev', 'web.build']],
  ]);
});

test.each([
  ['web:1', 'docker.io/library/web:1'],
  ['shop/web:1', 'docker.io/shop/web:1'],
  ['localhost:5001/web:1', 'localhost:5001/web:1'],
  ['example.com/web:1', 'example.com/web:1'],
])('a node knows %s as %s', (given, full) => expect(qualified(given)).toBe(full));

test.each([
  [
    'BuildKit',
    [
      '#5 [tools 2/2] RUN make tools',
      '#6 [app 2/3] RUN make',
      '#5 0.2 fine',
      '#6 0.31 no rule',
      '#6 ERROR: exit code: 2',
      '#5 CANCELED',
      'ERROR: failed to solve',
    ],
    ['no rule', 'ERROR: exit code: 2'],
  ],
  [
    'Podman',
    ['STEP 1/3: FROM base', 'STEP 2/3: RUN make', 'no rule', 'Error: exit status 2'],
    ['no rule', 'Error: exit status 2'],
  ],
])("finds the failed instruction in a stand-in for %s's output", (_engine, output, lines) => {
  expect(explainBuild(output).split('\n')).toEqual([
    'the build failed at: RUN make',
    ...lines.map((line) => `  | ${line}`),
  ]);
});
