import { createHash } from 'node:crypto';
import {
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { bareMachine, bundleOf, canBundle } from '../support/bundle.ts';
import { useCluster } from '../support/cluster.ts';
import { eventsIn, planFile, slipway } from '../support/command.ts';
import { chartFiles, folderWith, writeFiles } from '../support/files.ts';
import { configMap, deployment, NOWHERE } from '../support/objects.ts';
import { chartRepository } from '../support/repository.ts';
import { serve } from '../support/servers.ts';

const cluster = useCluster();
const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const SECRET = 'the-authors-own-password';

const within = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));

/** A plan in `install/`, with an npm import, a chart above it, remote sources, and a file that only a task reads. */
function shop(namespace, url) {
  const root = folderWith({
    ...within('chart', chartFiles({ 'a.yaml': configMap('local', { title: '{{ .Values.title }}' }) })),
    'install/seed.txt': 'from a file',
    'install/.env': `PASSWORD=${SECRET}`,
    'install/plan.ts': planFile(`import { readFile } from 'node:fs/promises';
      import { input } from 'slipway';
      import { checkVersion } from 'slipway/steps';
      import * as v from 'valibot';
      const title = input('title', v.string());
      const password = input('password', v.optional(v.string()), { secret: true });
      const isStuck = input('stuck', v.optional(v.boolean(), false));
      const seed = task('seed', { once: true, with: { password }, run: () => readFile(new URL('./seed.txt', import.meta.url), 'utf8') });
      export default plan('shop', {
        namespace: '${namespace}',
        stateNamespace: '${namespace}',
        files: ['./seed.txt'],
        outputs: { seed },
        steps: [
          checkVersion('version', { range: '>=1.20' }),
          helmChart('local', { chart: '../chart', values: { title }, transform: (object) => object }),
          helmChart('remote', { repo: '${url}', chart: 'demo', version: '^1' }),
          kubectlApply('url', { from: '${url}/a.yaml' }),
          kubectlApply('stuck', { when: isStuck, objects: [${JSON.stringify(deployment('stuck', NOWHERE))}] }),
        ],
      });`),
  });
  symlinkSync(resolve('node_modules'), join(root, 'node_modules'));
  return root;
}

describe.runIf(canBundle)('a bundle', { timeout: 400_000 }, () => {
  test('is the same install as its plan, on a machine with nothing', async () => {
    const { namespace, kubeconfig, kube, names } = cluster();
    const repository = await chartRepository();
    await repository.publish('1.0.0');
    repository.put({ 'a.yaml': configMap('url') });
    const root = shop(namespace, repository.url);
    const cwd = join(root, 'install');
    const env = { SLIPWAY_INPUT_PASSWORD: SECRET, KUBECONFIG: kubeconfig };
    const { file: older } = await bundleOf(cwd, [], env);

    const elsewhere = join(folderWith(), 'another checkout');
    cpSync(root, elsewhere, { recursive: true, verbatimSymlinks: true });
    const { file: again } = await bundleOf(join(elsewhere, 'install'));
    expect(sha256(readFileSync(again))).toBe(sha256(readFileSync(older)));

    await repository.publish('1.1.0');
    await slipway(['up', 'plan.ts', '--input=title=Shop'], {
      cwd,
      env: { KUBECONFIG: kubeconfig },
      reject: true,
    });
    const { file: newer } = await bundleOf(cwd);
    repository.stop();
    rmSync(root, { recursive: true });

    const run = bareMachine({ KUBECONFIG: kubeconfig });
    const ok = async (file, ...args) => (await run(file, args, { reject: true })).stdout;
    const revisions = async () =>
      (await names('secrets')).filter((name) => name.startsWith('sh.helm')).toSorted();
    const before = await revisions();
    await ok(newer, 'diff', '--exit-code');
    await ok(newer, 'up');
    expect(await revisions()).toEqual(before);

    expect((await run(older, ['up'])).stderr).toContain('Pass --allow-downgrade');
    await ok(older, 'up', '--input=title=Back', '--allow-downgrade');
    expect([(await kube.get('cm/remote')).data, (await kube.get('cm/local')).data]).toEqual([
      { version: '1.0.0' },
      { title: 'Back' },
    ]);
    expect(await ok(older, 'output', 'seed')).toBe('from a file');
    expect(await ok(older, 'status')).toMatch(/remote +ready|ready +remote/);
    expect(await ok(older, 'inputs')).toMatch(/^title +string|^title +any/);
    expect((await run(older, ['logs', 'url'])).stderr).toContain('No container of "url" has a log');

    const stuck = await run(older, ['up', '--input=stuck=true', '--give-up-after=2s', '--json']);
    const { diagnosis } = eventsIn(stuck.stdout)
      .at(-1)
      .steps.find(({ id }) => id === 'stuck');
    expect([stuck.exitCode, diagnosis.summary]).toEqual([1, expect.stringContaining('fits no node')]);
    expect((await run(older, ['doctor', '-n', namespace])).stdout).toContain('Found 1 cause');

    await ok(older, 'down', '--yes');
    expect(await names('cm')).toEqual([]);
    const missing = await run(older, ['up']);
    expect([missing.exitCode, missing.stdout + missing.stderr]).toEqual([
      2,
      expect.stringContaining('Input "title" is missing'),
    ]);
    // Not even root can make a folder there.
    const homeless = { HOME: '/proc/no-home', TMPDIR: folderWith() };
    await run(older, ['up', '--input=title=Anew'], { env: homeless, reject: true });
    expect(await ok(older, 'output', 'seed')).toBe('from a file');

    const contents = eventsIn(await ok(older, 'contents', '--json'));
    const listed = (type) => contents.filter((item) => item.type === type).map(({ name }) => name);
    expect(['program', 'file', 'chart', 'url'].map(listed)).toEqual([
      ['helm', 'node'],
      ['../chart/Chart.yaml', '../chart/templates/a.yaml', 'seed.txt'],
      [`${repository.url}/demo`],
      [`${repository.url}/a.yaml`],
    ]);
    expect(contents).toContainEqual({ type: 'file', name: 'seed.txt', sha256: sha256('from a file') });
    expect(contents).toContainEqual({
      type: 'package',
      name: 'valibot',
      version: expect.any(String),
      licence: 'MIT',
    });

    const [, licences] = /licences are in (.*)\./.exec(await ok(older, 'contents'));
    const token = JSON.parse(readFileSync(kubeconfig, 'utf8')).clusters[0].cluster.server;
    const found = await execa('grep', ['-rlF', '-e', SECRET, '-e', root, '-e', token, `${licences}/..`], {
      reject: false,
    });
    expect([found.exitCode, found.stdout]).toEqual([1, '']);
    expect(readdirSync(licences)).toContainEqual(expect.stringMatching(/^valibot@/));
  });

  test('speaks under its own name, needs no home, and is refused once it is cut off or altered', async () => {
    const cwd = folderWith({
      'plan.ts': planFile(
        `export default plan('hello', { steps: [shell('say', { run: async (_, { $, log }) => log((await $\`echo hi there\`).stdout) })] });`,
      ),
    });
    const { file, stdout } = await bundleOf(cwd);
    expect(stdout).toMatch(/^Wrote .* sha256:\w{64}\nThe machine that runs it needs: bash\.$/);
    expect(stdout).toContain(sha256(readFileSync(file)));

    // Not even root can write below a file.
    const TMPDIR = folderWith();
    const run = bareMachine({ programs: ['bash'], HOME: join(cwd, 'plan.ts'), TMPDIR });
    const firsts = await Promise.all([run(file, ['--help']), run(file, ['up', '--help']), run(file, ['up'])]);
    expect(firsts.map((one) => one.stdout)).toEqual([
      expect.stringMatching(/Usage: \.\/installer .*\n {2}up \[options\] +install.*\n {2}contents/s),
      expect.stringMatching(/^Usage: \.\/installer up \[options\]\n(?!.*Arguments)/s),
      expect.stringContaining('hi there'),
    ]);
    const unpacked = join(TMPDIR, `slipway-${process.getuid()}`, 'bundles');
    expect(readdirSync(unpacked, { withFileTypes: true }).filter((one) => one.isDirectory())).toHaveLength(1);
    expect((await run(file, ['up', '--registry=localhost:1'])).stderr).toContain('this bundle holds none');

    const { stdout: job } = await slipway(['job', file, '--image=hello:1', '--cluster-role=view'], {
      env: { SLIPWAY_CACHE: TMPDIR },
    });
    expect(job).toMatch(/command:\n\s+- \/plan\/installer\n\s+args:\n\s+- up\n/);

    const whole = readFileSync(file);
    const refusal = async () => {
      const { exitCode, stdout: out, stderr } = await run(file, ['up']);
      return [exitCode > 0, out, stderr];
    };
    for (const at of [3500, whole.length >> 1, whole.length - 2]) {
      writeFileSync(file, Buffer.from(whole).fill(whole[at] === 35 ? 36 : 35, at, at + 1));
      expect(await refusal()).toEqual([true, '', expect.stringContaining('altered')]);
    }
    truncateSync(file, whole.length - 1);
    expect(await refusal()).toEqual([true, '', expect.stringContaining('cut off')]);
    truncateSync(file, 900);
    expect(await refusal()).toEqual([true, '', expect.any(String)]);
  });

  test('never trusts a damaged copy, before a run or during one', async () => {
    const { namespace, kubeconfig, names } = cluster();
    const cwd = folderWith({
      'k8s/a.yaml': configMap('a'),
      'k8s/b.yaml': [configMap('b'), configMap('c')],
      'data/.hidden/note': 'whole',
      'plan.ts': planFile(`import { rmSync, truncateSync } from 'node:fs';
        const harm = { delete: rmSync, cut: (path) => truncateSync(path, 0) }[process.env.HARM];
        const cleaner = task('cleaner', { run: () => harm?.(new URL('./k8s/b.yaml', import.meta.url)) });
        const app = kubectlApply('app', { from: './k8s', variables: { A: cleaner.map(() => 'a') } });
        export default plan('${namespace}', { namespace: '${namespace}', files: ['./data'], steps: [app] });`),
    });
    const { file } = await bundleOf(cwd);
    const SLIPWAY_CACHE = join(folderWith(), 'cache');
    const run = bareMachine({ KUBECONFIG: kubeconfig, SLIPWAY_CACHE });
    const bundles = join(SLIPWAY_CACHE, 'bundles');
    const copies = () =>
      readdirSync(bundles, { withFileTypes: true }).flatMap((one) =>
        one.isDirectory() ? join(bundles, one.name) : [],
      );
    const up = async (HARM) => [
      (await run(file, ['up', '--prune'], { env: { HARM } })).exitCode,
      await names('cm'),
    ];

    expect(await up()).toEqual([0, ['a', 'b', 'c']]);
    const [first] = copies();
    await run(file, ['graph'], { reject: true });
    expect([copies(), ...[SLIPWAY_CACHE, first].map((path) => statSync(path).mode & 0o77)]).toEqual([
      [first],
      0,
      0,
    ]);

    for (const harm of [
      (copy) => writeFiles(copy, { 'files/k8s/d.yaml': configMap('d') }),
      (copy) => writeFiles(copy, { 'files/data/.hidden/note': 'other' }),
      (copy) => truncateSync(join(copy, 'bin/node'), 1000),
    ]) {
      const [copy] = copies();
      harm(copy);
      await run(file, ['graph'], { reject: true });
      expect(copies()).toEqual([expect.not.stringContaining(copy)]);
    }

    rmSync(join(copies()[0], 'files/k8s/b.yaml'));
    expect(await Promise.all([up(), run(file, ['render']).then(({ exitCode }) => exitCode)])).toEqual([
      [0, ['a', 'b', 'c']],
      0,
    ]);
    expect(await up('delete')).toEqual([0, ['a', 'b', 'c']]);
    expect(await up('cut')).toEqual([1, ['a', 'b', 'c']]);
    expect([await up(), copies().length]).toEqual([[0, ['a', 'b', 'c']], 1]);
  });

  test("packs no answer to its author's token, and fetches with its user's", async () => {
    const { url } = await serve((request, response) =>
      response.end(JSON.stringify(configMap(`for-${request.url.at(-1)}`))),
    );
    const cwd = folderWith({
      'plan.ts': planFile(`import { input } from 'slipway';
        const token = input('token', { '~standard': { version: 1, vendor: 'test', validate: (value) => ({ value }) } }, { secret: true });
        export default plan('p', { steps: [kubectlApply('a', { from: text\`${url}/a?for=\${token}\` })] });`),
    });
    const { file, stdout } = await bundleOf(cwd, [], { SLIPWAY_INPUT_TOKEN: 'the-token-1' });
    const rendered = await bareMachine({ SLIPWAY_INPUT_TOKEN: 'the-token-2' })(file, ['render']);
    expect([stdout, rendered.stdout]).toEqual([
      expect.stringContaining('with 0 sources'),
      expect.stringContaining('for-2'),
    ]);
  });

  test('for another platform has the programs of their makers, checked, from a stand-in mirror', async () => {
    const stem = 'node-v24.11.1-darwin-arm64';
    const source = folderWith({ [`${stem}/bin/node`]: 'node for a Mac' });
    const { stdout: archive } = await execa('tar', ['-cz', stem], {
      cwd: source,
      encoding: 'buffer',
      stripFinalNewline: false,
    });
    const files = { [`${stem}.tar.gz`]: archive, 'SHASUMS256.txt': `${sha256('other')}  ${stem}.tar.gz` };
    const { url } = await serve((request, response) =>
      response.end(files[request.url.replace('/nodejs.org/dist/v24.11.1/', '')]),
    );
    const cwd = folderWith({
      'plan.ts': planFile(`export default plan('p', { steps: [task('t', { run() {} })] });`),
    });
    const make = () =>
      bundleOf(cwd, ['--platform=darwin-arm64'], { SLIPWAY_MIRROR: url, SLIPWAY_CACHE: folderWith() });
    await expect(make()).rejects.toThrow(/Cannot fetch node 24.* has the SHA-256/);

    files['SHASUMS256.txt'] = `${sha256(archive)}  ${stem}.tar.gz`;
    const { file } = await make();
    const input = readFileSync(file).subarray(4096, -65);
    expect((await execa('tar', ['-xzO', 'bin/node'], { input })).stdout).toBe('node for a Mac');
    expect((await bareMachine()(file, ['up'])).stderr).toContain(
      'it is for darwin-arm64, and this machine is Linux',
    );
  });

  const KUBECONFIG = 'apiVersion: v1\nkind: Config\nusers:\n- name: me\n  user:\n    token: abcdef\n';
  test.for([
    ['a kubeconfig', `{ files: ['./data'] }`, 'data/admin.conf is a kubeconfig with a credential'],
    ['a file of credentials', `{ files: ['./.env'] }`, '.env has the name of a file of credentials'],
    [
      'a token in a kustomization',
      `{ files: ['./k'] }`,
      'k/kustomization.yaml has an address with a credential',
    ],
    ['a file that is missing', `{ files: ['./absent'] }`, 'absent'],
    ['an absolute path', `{ steps: [kubectlApply('a', { from: 'HERE/a.yaml' })] }`, 'the plan spells out'],
    [
      'a password in the plan',
      `{ steps: [kubectlApply('a', { from: 'http://me:hunter2@HOST/a.yaml' })] }`,
      'the password of its source is written in the plan',
    ],
    [
      'a token in the plan',
      `{ steps: [kubectlApply('a', { from: 'http://t0ken@HOST/a.yaml' })] }`,
      'is written in the plan',
    ],
    [
      'a token in a query',
      `{ steps: [kubectlApply('a', { from: 'http://HOST/a.yaml?token=t0ken' })] }`,
      'is written in the plan',
    ],
    [
      'a file that is read but not listed',
      `{ notes: readFileSync(new URL('a.yaml', import.meta.url), 'utf8') }`,
      'The plan does not load in a bundle',
    ],
  ])('is not made with %s', async ([, options, said]) => {
    const { url } = await serve((_request, response) => response.end(JSON.stringify(configMap('a'))));
    const cwd = folderWith({
      'data/admin.conf': KUBECONFIG,
      '.env': 'A=1',
      'k/kustomization.yaml': { resources: [`${url}/a.yaml?token=t0ken`] },
      'a.yaml': configMap('a'),
    });
    const given = options.replace('HERE', cwd).replace('HOST', new URL(url).host);
    writeFiles(cwd, {
      'plan.ts': planFile(`import { readFileSync } from 'node:fs';\nexport default plan('p', ${given});`),
    });
    const out = folderWith();
    const { exitCode, stderr } = await slipway(['bundle', 'plan.ts', '--out', join(out, 'p')], { cwd });
    expect([exitCode, stderr, readdirSync(out)]).toEqual([2, expect.stringContaining(said), []]);
  });

  test('does not take the place of another file', async () => {
    const cwd = folderWith({ 'plan.ts': 'the plan' });
    const { exitCode, stderr } = await slipway(['bundle', 'plan.ts', '--out=plan.ts'], { cwd });
    expect([exitCode, stderr, readFileSync(join(cwd, 'plan.ts'), 'utf8')]).toEqual([
      2,
      expect.stringContaining('is no bundle'),
      'the plan',
    ]);
  });
});
