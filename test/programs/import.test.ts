import { describe, expect, test } from 'vitest';
import { toYaml } from '#kube';
import { slipway } from '../support/command.ts';
import { folderWith, writeFiles } from '../support/files.ts';
import { canRun } from '../support/programs.ts';

const CHART = { 'chart/Chart.yaml': { apiVersion: 'v2', name: 'demo', version: '1.0.0' } };

async function imported(files, args = ['.'], env = {}) {
  // helmfile finds no keys in JSON of one line.
  const texts = Object.entries(files).map(([name, file]) => [
    name,
    typeof file === 'string' ? file : toYaml(file),
  ]);
  const cwd = folderWith({ ...CHART, ...Object.fromEntries(texts) });
  const { stdout, stderr, exitCode } = await slipway(['import', ...args], {
    cwd,
    env: { HELM_CONFIG_HOME: cwd, ...env },
  });
  return { stdout, stderr, exitCode, cwd, code: stdout.replaceAll('\n// ', ' ').replaceAll(/\s+/g, ' ') };
}

async function graphOf({ cwd, stdout }) {
  writeFiles(cwd, { 'plan.ts': stdout });
  const { stdout: tree, stderr } = await slipway(['graph', 'plan.ts'], { cwd });
  expect(stderr).toBe('');
  return tree
    .split('\n')
    .map((line) => line.replace(/^\W+/, '').replaceAll(/ +/g, ' '))
    .toSorted();
}

describe.runIf(canRun('helmfile')).concurrent('import', () => {
  test('follows each form of needs, across namespaces and contexts', async () => {
    const releases = [
      { name: 'web', namespace: 'a', needs: ['db', 'b/db', 'arn:cluster/far/b/db'] },
      { name: 'db', namespace: 'a' },
      { name: 'db', namespace: 'b' },
      { name: 'db', namespace: 'b', kubeContext: 'arn:cluster/far' },
      { name: 'default', needs: ['a/web'] },
    ].map((release) => ({ chart: './chart', ...release }));
    expect(await graphOf(await imported({ 'helmfile.yaml': { releases } }))).toEqual([
      'a-db helmChart',
      'b-db helmChart',
      'default helmChart needs web',
      'far existingCluster',
      'far-b-db helmChart needs far',
      'web helmChart needs a-db, b-db, far-b-db',
    ]);
  });

  test('keeps the order of helmfile.d, and takes a selector', async () => {
    const file = (...names) => ({ releases: names.map((name) => ({ name, chart: '../chart' })) });
    const files = { 'helmfile.d/1.yaml': file('a', 'b'), 'helmfile.d/2.yaml': file('c', 'd') };
    const result = await imported(files, ['helmfile.d', '-l', 'name!=d']);
    expect(await graphOf(result)).toEqual(['a helmChart', 'b helmChart', 'c helmChart needs a, b']);
    expect(result.code).toContain("helmChart('a', { chart: './chart', adopt: true })");
  });

  test('carries repositories and settings over, and names what it cannot', async () => {
    const { code, stderr } = await imported({
      'helmfile.yaml': {
        helmDefaults: { timeout: 90, atomic: true },
        repositories: [{ name: 'oci', url: '127.0.0.1:1/charts', oci: true, plainHttp: true }],
        releases: [
          {
            name: 'a',
            chart: 'oci/team/a',
            // helmfile would pull it.
            installed: false,
            version: '~1.2',
            recreatePods: true,
            hooks: [{ events: ['presync'], command: 'echo', args: ['Hidd3n'] }],
          },
          { name: 'b', chart: 'unknown/b' },
          { name: 'c', chart: './chart', postRenderer: './edit', values: ['broken.yaml.gotmpl'] },
          {
            name: 'd',
            chart: './chart',
            installed: false,
            missingFileHandler: 'Warn',
            values: ['absent.yaml', 'fine.yaml.gotmpl'],
          },
        ],
      },
      'broken.yaml.gotmpl': 'a: {{ requiredEnv "NOT_SET" }}',
      'fine.yaml.gotmpl': 'a: {{ .Release.Name }}',
    });
    expect(stderr).toMatch(/Release "c": .*NOT_SET.*5 TODOs/s);
    for (const part of [
      "repo: 'oci://127.0.0.1:1/charts', chart: 'team/a', version: '~1.2', timeout: '1m30s', rollbackOnFailure: true, args: ['--plain-http'], adopt: true,",
      'TODO: "recreatePods" is not carried over.',
      'TODO: The presync hook that runs "echo"',
      'TODO: No helmfile has the repository "unknown"',
      'TODO: "postRenderer" is not carried over.',
      'TODO: helmfile could not render ./broken.yaml.gotmpl.',
      "values: { a: 'd' }",
    ])
      expect(code).toContain(part);
    expect([code.match(/when: false/g).length, code.includes('Hidd3n')]).toEqual([4, false]);
  });

  test('turns a hook that applies manifests into a step, in its place in the order', async () => {
    const applying = (events, ...args) => ({ events, command: 'kubectl', args: ['apply', ...args] });
    const hooks = [
      applying(['postsync'], '-n', '{{ .Release.Namespace }}', '--server-side', '-k', 'more'),
      { events: ['presync'], kubectlApply: { filename: "it's ${a}.yaml" } },
      applying(['preapply', 'presync'], '--filename=https://127.0.0.1:1/crds.yaml'),
    ];
    const releases = [
      { name: 'web', chart: './chart', needs: ['shop/db'] },
      { name: 'db', namespace: 'shop', chart: './chart', hooks },
    ];
    const files = { "it's ${a}.yaml": '', 'more/kustomization.yaml': '' };
    const result = await imported({ 'helmfile.yaml': { releases }, ...files });
    expect(await graphOf(result)).toEqual([
      'db helmChart needs db-presync-2',
      'db-postsync kubectlApply needs db',
      'db-presync kubectlApply',
      'db-presync-2 kubectlApply needs db-presync',
      'web helmChart needs db-postsync',
    ]);
    expect(result.code).toContain("{ from: './it\\'s ${a}.yaml', wait: false, adopt: true");
    expect(result.code).toContain("kustomize: './more', namespace: 'shop', wait: false,");
    expect([result.stderr, result.code.includes('when')]).toEqual(['Imported 2 releases.', false]);
  });

  test('turns a release off for any other hook, and shows none of its arguments', async () => {
    const kubectl = (...args) => ({ events: ['presync'], command: 'kubectl', args });
    const hooks = {
      first: kubectl('apply', '-f', 'chart'),
      same: kubectl('apply', '-f', './chart'),
      script: { events: ['postsync'], command: './seed', args: ['Hidd3n'] },
      variable: { events: ['presync'], command: 'KEY=Hidd3n ./seed' },
      removal: { ...kubectl('apply', '-f', '.'), events: ['preuninstall'] },
      deletion: kubectl('delete', '-f', '.'),
      flag: kubectl('apply', '-f', '.', '--token=Hidd3n'),
      context: kubectl('apply', '-f', '.', '--context=other'),
      query: kubectl('apply', '-f', 'https://127.0.0.1:1/a?b=Hidd3n'),
      path: kubectl('apply', '-f', 'https://127.0.0.1:1/Hidd3n-token/a'),
      template: kubectl('apply', '-f', 'https://127.0.0.1:1/{{ .Values.file }}'),
      missing: kubectl('apply', '-f', 'absent.yaml'),
    };
    const releases = Object.entries(hooks).map(([name, hook]) => ({
      name,
      chart: '../chart',
      hooks: [hook],
    }));
    const files = {
      'helmfile.d/chart/a.yaml': '',
      'helmfile.d/1.yaml': { releases },
      'helmfile.d/2.yaml': {
        hooks: [{ events: ['prepare'], command: 'true' }],
        releases: [{ name: 'global', chart: '../chart' }],
      },
    };
    const { code, stderr } = await imported(files, ['helmfile.d'], { CI_TOKEN: 'Hidd3n-token' });
    const off = /are off until their TODOs are done: (.*?)\./.exec(stderr)?.[1].split(', ');
    expect(off.toSorted()).toEqual([...Object.keys(hooks).slice(1), 'global'].toSorted());
    expect([code.match(/when: false/g).length, code.includes('Hidd3n')]).toEqual([off.length, false]);
    expect(code).toContain('TODO: The helmfile\'s own prepare hook that runs "true" is not carried over.');
    expect(code).toContain('and removes it if this install has it already.');
  });

  test("carries the login and the certificates of Helm's own list over", async () => {
    const login = { username: 'Hidd3n-name', password: 'Hidd3n-word' };
    const own = [
      { name: 'own', url: 'https://127.0.0.1:1/own', ...login, caFile: 'ca.pem', pass_credentials_all: true },
      { name: 'both', url: 'https://127.0.0.1:1/both/', ...login, insecure_skip_tls_verify: true },
      { name: 'moved', url: 'https://127.0.0.1:1/old', ...login },
    ];
    const { code } = await imported({
      'repositories.yaml': { repositories: own },
      'app/Chart.yaml': { name: 'app', version: '1.0.0', dependencies: [{ name: 'a', repository: '@own' }] },
      'helmfile.yaml': {
        repositories: ['both', 'moved'].map((name) => ({ name, url: `https://127.0.0.1:1/${name}` })),
        releases: [
          ...['own', 'both', 'moved'].map((name) => ({ name, chart: `${name}/a`, version: '1.0.0' })),
          { name: 'app', chart: './app', values: [{ note: 'Hidd3n-word' }] },
        ],
      },
    });
    const [credentials, args] = [
      'credentials: { username: ownUsername, password: ownPassword }',
      "args: ['--pass-credentials', '--ca-file=./ca.pem']",
    ];
    for (const part of [
      `version: '1.0.0', ${credentials}, ${args}`,
      "password: bothPassword }, args: ['--insecure-skip-tls-verify']",
      "/moved', chart: 'a', version: '1.0.0', adopt: true",
      'TODO: Helm needs the repository "own" for the chart\'s dependencies.',
    ])
      expect(code).toContain(part);
    expect(code).not.toContain('Hidd3n');
  });

  const LOCK = { dependencies: [{ name: 'a', repository: 'https://127.0.0.1:1', version: '1.2.3' }] };
  test.each([
    [{ helmDefaults: { wait: true } }, {}, "wait: 'helm'"],
    [{ helmDefaults: { wait: true } }, { wait: false }, 'wait: false'],
    [{}, { description: 'for the shop' }, "args: ['--description=for the shop']"],
    [{}, { description: 'db://app:word@db' }, 'TODO: "description" is not carried over'],
    [{}, { createNamespace: false }, '"up" creates the namespace if it is missing'],
    [{}, { disableOpenAPIValidation: true }, 'TODO: "disableOpenAPIValidation" is not carried over'],
    [{}, { chart: 'r/a' }, 'stays at the one that it has'],
    [{ lockFilePath: 'pins.lock' }, { chart: 'r/a', version: '~1.2' }, "version: '1.2.3'"],
    [{ chart: './chart' }, { chart: 'r/a' }, "{ chart: './chart', adopt: true }"],
    [{ helmDefaults: { args: ['--skip-crds'] } }, {}, 'when: false'],
    [{ helmDefaults: { args: ['--debug'] } }, {}, "{ chart: './chart', adopt: true }"],
  ])('with %j and %j, the plan has %s', async (state, release, part) => {
    const repositories = [{ name: 'r', url: 'https://127.0.0.1:1' }];
    const helmfile = { ...state, repositories, releases: [{ name: 'a', chart: './chart', ...release }] };
    expect((await imported({ 'helmfile.yaml': helmfile, 'pins.lock': LOCK })).code).toContain(part);
  });

  test('prints no credential, wherever helmfile has it from', async () => {
    const { code } = await imported(
      {
        'helmfile.yaml.gotmpl': `repositories: [{ name: r, url: "https://me:S3cret-1@127.0.0.1:1" }]
releases:
  - { name: a, chart: r/a, values: [{ x: {{ env "CI_TOKEN" | b64enc }}, y: "ref+file://store" }, refs.yaml], set: [{ name: pinPassword, value: 31234567 }] }
  - { name: b, chart: ./chart, values: [b.yaml.gotmpl] }`,
        'refs.yaml': 'z: ref+file://store\nplain: shown-a',
        'b.yaml.gotmpl':
          'x: {{ exec "printf" (list "S3cr%st4" "e") }}\nw: ref+echo://S3cret5\nplain: shown-b',
      },
      ['.'],
      { CI_TOKEN: 'S3cret-2' },
    );
    expect(code).not.toMatch(new RegExp(`S3cret|31234567|${btoa('S3cret-2')}`));
    expect(code).toContain("values: { x: aX, y: aY, z: aZ, plain: 'shown-a', pinPassword: aPinPassword }");
    expect(code).toContain("values: { x: bX, w: bW, plain: 'shown-b' }");
  });

  test.each([
    [{}, ['absent.yaml'], {}, 2, 'does not exist'],
    [{ 'helmfile.yaml': 'releases: [' }, ['.'], {}, 2, 'helmfile build failed'],
    [{ 'helmfile.yaml': '' }, ['.'], { SLIPWAY_HELMFILE: 'absent' }, 3, 'SLIPWAY_HELMFILE'],
  ])('refuses %j %j', async (files, args, env, exitCode, message) => {
    expect(await imported(files, args, env)).toMatchObject({
      exitCode,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});
