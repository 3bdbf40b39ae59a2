import { chmodSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { uncommonLibrariesIn } from '../../packages/cli/src/tools/for-bundle.ts';
import { bareMachine, bundleOf, canBundle } from '../support/bundle.ts';
import { planFile, slipway } from '../support/command.ts';
import { chartFiles, folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';

const projectWith = (options, files = {}) =>
  folderWith({
    'extra.txt': 'beside the plan',
    ...files,
    'plan.ts': planFile(`import { existsSync } from 'node:fs';
      import { randomUUID } from 'node:crypto';
      const hasExtra = existsSync(new URL('./extra.txt', import.meta.url));
      const holding = (data) => kubectlApply('a', { objects: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, data }] });
      export default plan('p', ${options});`),
  });

test.each([
  [
    '\tlinux-vdso.so.1 (0x1)\n\tlibstdc++.so.6 => /lib/libstdc++.so.6 (0x2)\n\t/lib64/ld-linux-x86-64.so.2 (0x3)\n',
    [],
  ],
  [
    '\tlibatomic.so.1 => /lib/libatomic.so.1 (0x1)\n\tlibc.so.6 => /lib/libc.so.6 (0x2)\n',
    ['libatomic.so.1'],
  ],
  [
    '\t/lib/ld-musl-x86_64.so.1 (0x1)\n\tlibc.musl-x86_64.so.1 => /lib/ld-musl-x86_64.so.1 (0x1)\n',
    ['ld-musl-x86_64.so.1', 'libc.musl-x86_64.so.1'],
  ],
  ['\tstatically linked\n', []],
])('a program that links %j cannot be moved for %j', (listing, libraries) => {
  expect(uncommonLibrariesIn(listing)).toEqual(libraries);
});

describe.runIf(canBundle)('a bundle is tried before it is written', { timeout: 400_000 }, () => {
  const misspelt = Object.fromEntries(
    Object.entries(chartFiles({ 'a.yaml': configMap('a', { n: '{{ .Values.replicas }}' }) })).map(
      ([name, content]) => [`chart/${name}`, content],
    ),
  );
  test.for([
    [
      'an object',
      `{ steps: [holding({ at: String(Date.now()), extra: String(hasExtra) })] }`,
      '"a" differs in data.extra of ConfigMap/default/a.',
    ],
    [
      'a task',
      `{ steps: [task('t', { with: { hasExtra }, run() {} })] }`,
      '"t" differs in its options.with.hasExtra.',
    ],
    [
      'an action',
      `{ actions: { go: { steps: [task('t', { when: hasExtra, run() {} })] } } }`,
      '"t" differs in its when.0.',
    ],
    [
      'a step that is missing',
      `{ steps: hasExtra ? [holding({})] : [] }`,
      '"a" differs in whether it exists.',
    ],
    [
      'a misspelt value',
      `{ steps: [helmChart('c', { chart: './chart', values: { replcas: 2 } })] }`,
      'Did you mean "replicas"?',
    ],
    [
      "an action with a command's name",
      `{ actions: { status: { steps: [holding({})] } } }`,
      'A bundle has a command "status"',
    ],
  ])('and refused for %s', async ([, options, said]) => {
    const [cwd, out] = [
      projectWith(options, { ...misspelt, 'chart/values.yaml': { replicas: 1 } }),
      folderWith(),
    ];
    const { exitCode, stderr } = await slipway(['bundle', 'plan.ts', '--out', join(out, 'p')], { cwd });
    expect([exitCode, stderr, readdirSync(out)]).toEqual([2, expect.stringContaining(said), []]);
  });

  test('and not for chance, for its own place, or for how CommonJS is imported', async () => {
    const steps = `[holding({ id: randomUUID(), size: (await import('./size.cjs')).default.default }), task('t', { with: { here: import.meta.dirname, url: import.meta.url }, run() {} })]`;
    const cwd = projectWith(`{ steps: ${steps} }`, {
      'package.json': {},
      'size.cjs': "Object.defineProperty(exports, '__esModule', { value: true }); exports.default = 'large';",
    });
    const { file } = await bundleOf(cwd);
    expect((await bareMachine()(file, ['render'])).stdout).toContain('size: large');
  });

  test('which says what waits for an input, and tries that once it is given', async () => {
    const anyText = `{ '~standard': { version: 1, vendor: 'test', validate: (value) => (value ? { value } : { issues: [{ message: 'none' }] }) } }`;
    const inputNamed = (name) => `(await import('slipway')).input('${name}', ${anyText})`;
    const data = `{ plain: ${inputNamed('plain')}, made: ${inputNamed('host')}.map((host) => host + hasExtra) }`;
    const cwd = projectWith(`{ steps: [holding(${data})] }`, { 'package.json': { type: 'module' } });
    expect((await bundleOf(cwd)).stderr).toContain('the trial has no value for host, so');
    await expect(bundleOf(cwd, ['--input=host=a'])).rejects.toThrow('"a" differs in data.made');
  });

  test('and leaves nothing beside --out when it is killed', async () => {
    const out = folderWith();
    const making = slipway(['bundle', 'plan.ts', '--out', join(out, 'p')], { cwd: projectWith('{}') });
    await expect.poll(() => readdirSync(out, { recursive: true }).join()).toContain('runtime.tar.gz');
    making.kill('SIGKILL');
    await making;
    await expect.poll(() => readdirSync(out)).toEqual([]);
  });
});

describe.runIf(canBundle)("a bundle's launcher", { timeout: 400_000 }, () => {
  let file;
  beforeAll(async () => {
    ({ file } = await bundleOf(projectWith(`{ steps: [task('t', { run() {} })] }`)));
  });

  test.for(['DOMAIN\\tom', 'a:b', 'a b'])('starts in the home %s', async (name) => {
    const HOME = join(folderWith(), name);
    mkdirSync(HOME);
    const { stdout, stderr } = await bareMachine({ TMPDIR: folderWith() })(file, ['graph'], {
      env: { HOME },
    });
    expect([stdout, stderr]).toEqual([expect.stringMatching(/^t +task/), '']);
  });

  test('starts with CDPATH and a relative cache, and cache clear deletes its copy and no other file', async () => {
    const cwd = folderWith({
      'cache/bundles/notes.txt': 'mine',
      'cache/bundles/0123456789abcdef.AbCdEf/half': '',
    });
    const env = { SLIPWAY_CACHE: 'cache', CDPATH: `${folderWith({ 'cache/bundles/.keep': '' })}:.` };
    expect((await bareMachine()(file, ['graph'], { cwd, env })).stdout).toMatch(/^t +task/);
    expect(readdirSync(join(cwd, 'cache/bundles')).join()).not.toContain('0123456789abcdef');

    const { stdout } = await slipway(['cache', 'clear'], {
      cwd,
      env: { SLIPWAY_CACHE: 'cache', SLIPWAY_SOURCE_CACHE: folderWith(), TMPDIR: folderWith() },
    });
    expect([stdout, readdirSync(join(cwd, 'cache/bundles'))]).toEqual([
      expect.stringContaining('Deleted 1 unpacked bundle in'),
      ['notes.txt'],
    ]);
  });

  test('says what a machine lacks on which Node does not start', async () => {
    // A stand-in for tar leaves a Node that fails as one does without its libraries.
    const PATH = folderWith();
    writeFileSync(
      join(PATH, 'tar'),
      '#!/bin/sh\nmkdir bin && echo "exit 127" >bin/node && /bin/chmod +x bin/node',
    );
    chmodSync(join(PATH, 'tar'), 0o755);
    const { exitCode, stderr } = await bareMachine()(file, ['graph'], {
      env: { PATH: `${PATH}:${process.env.PATH}` },
    });
    expect([exitCode, stderr]).toEqual([
      3,
      expect.stringContaining('it needs a Linux with glibc and libstdc++'),
    ]);
  });
});
