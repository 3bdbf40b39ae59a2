import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseManifests } from 'slipway/kube';
import { useCluster } from '../support/cluster.ts';
import { eventsIn, isRunning, planFile, slipway } from '../support/command.ts';
import { chartFiles, folderWith } from '../support/files.ts';
import { configMap, hook, object } from '../support/objects.ts';

const fresh = useCluster();
const withPlan = (body, files) => folderWith({ 'plans/plan.ts': planFile(body), ...files });
const inFolder = (prefix, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${prefix}/${name}`, content]));
const up = (cwd, ...flags) => slipway(['up', 'plans/plan.ts', ...flags], { cwd });

describe('up', () => {
  test("installs with paths from the plan's folder, and prints a line for each change", async () => {
    const { kubeconfigText, namespace, kube } = fresh();
    const body = `const settings = kubectlApply('settings', { from: './c.yaml' });
      const outputs: Record<string, unknown> = { action: settings.map(({ objects }) => objects[0].action), token: sensitive('swordfish') };
      export default plan('demo', { namespace: '${namespace}', steps: [], outputs });`;
    const cwd = withPlan(body, { 'plans/c.yaml': configMap('c'), config: kubeconfigText });
    const { stdout, stderr, exitCode } = await up(cwd, '--kubeconfig', 'config');

    expect([exitCode, stderr]).toEqual([0, '']);
    expect(stdout.replaceAll(/[\d.]+m?s\b/g, 'T').split('\n')).toEqual([
      expect.stringMatching(/^Cluster sandbox at https:\/\/127\.0\.0\.1:\d+$/),
      'Plan demo: 1 step',
      '[settings] started',
      '[settings] applying 1 object',
      '[settings] 1 created',
      '[settings] ready after T',
      'Done in T: 1 ready.',
      '  action: created',
      '  token: [redacted]',
    ]);
    expect(await kube.get('cm/c')).toBeDefined();
  });

  test('--json keeps standard output for events, and ends with the result', async () => {
    const cwd = withPlan(`console.log('loading');
      const bad = task('bad', { run() { console.log('noise'); setInterval(() => {}, 1000); throw new Error('boom'); } });
      export default plan('demo', { steps: [task('next', { after: [bad], run() {} })] });`);
    const { stdout, stderr, exitCode } = await up(cwd, '--json');
    expect([exitCode, stderr]).toEqual([1, 'loading\nnoise']);
    expect(eventsIn(stdout).at(-1)).toMatchObject({
      type: 'result',
      version: 1,
      ok: false,
      outputs: {},
      steps: [
        {
          id: 'bad',
          status: 'failed',
          durationMs: expect.any(Number),
          error: { code: 'STEP_FAILED', message: 'boom' },
        },
        { id: 'next', status: 'blocked' },
      ],
    });
  });

  test('--json ends with a result even when the plan cannot be loaded', async () => {
    const { stdout, exitCode } = await up(folderWith(), '--json');
    expect([exitCode, eventsIn(stdout)]).toEqual([
      2,
      [
        expect.objectContaining({
          type: 'result',
          ok: false,
          error: expect.objectContaining({ code: 'MISSING_FILE' }),
        }),
      ],
    ]);
  });

  const NOOP = "task('a', { run() {} })";
  const planOf = (steps) => `export default plan('p', { steps: [${steps}] });`;
  test.each([
    [
      'no default export',
      "export const shop = plan('p', { steps: [] });",
      [],
      2,
      'plans/plan.ts has no default export. End it with "export default shop".',
    ],
    ['a step for a plan', `export default ${NOOP};`, [], 2, 'exports a step by default, not a plan'],
    ['a syntax error', 'export default plan(;', [], 2, 'plan.ts'],
    [
      'a missing import',
      `import 'absent-package'; ${planOf('')}`,
      [],
      2,
      "Cannot find module 'absent-package'",
    ],
    [
      'an output in a string',
      planOf(`task(\`\${${NOOP}}\`, {})`),
      [],
      2,
      'plans/plan.ts, line 3: the output of "a" has no value',
    ],
    [
      'a name from the wrong module',
      "import { helmChart as h } from 'slipway'; h('a');",
      [],
      2,
      'It is in "slipway/steps".',
    ],
    ['a duplicate id', planOf(`${NOOP}, ${NOOP}`), [], 2, 'Duplicate id "a"'],
    [
      'a missing file',
      planOf("kubectlApply('m', { from: 'x.yaml' })"),
      [],
      2,
      'Step "m" (kubectlApply): "x.yaml"',
    ],
    [
      'a missing package',
      `import 'absent-one/sub';\n${planOf(NOOP)}`,
      [],
      2,
      'Run "npm install absent-one".',
    ],
    ['a bad duration', planOf(NOOP), ['--timeout', '5'], 2, 'Write a duration with its unit'],
    ['an unknown flag', planOf(NOOP), ['--sandbx'], 2, 'Did you mean --sandbox?'],
    ['an empty context', planOf(NOOP), ['--context', ''], 2, 'It is empty.'],
    [
      'a missing tool',
      planOf("shell('s', { tools: ['absent'], run() {} })"),
      [],
      3,
      'Step "s" (shell): "absent" is not on PATH.',
    ],
    ['no kubeconfig', planOf("detectDistro('d')"), [], 3, 'No kubeconfig was found'],
  ])('%s gets one message, no stack trace and its exit code', async (_name, body, flags, code, message) => {
    const { stdout, stderr, exitCode } = await up(withPlan(body), ...flags);
    expect([exitCode, stdout, stderr]).toEqual([code, '', expect.stringContaining(message)]);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  // It prints more than a pipe holds, so it gets to the file only once Slipway has come back from starting it.
  const SLEEPER = planOf(
    "shell('s', { run: (_, { $ }) => $`printf %1000000s ''; echo $$ > tmp; mv tmp pid; exec sleep 600` })",
  );
  test.each([
    ['SIGINT', 130],
    ['SIGTERM', 143],
    ['SIGKILL', undefined],
  ])('%s ends the run and its children', async (signal, code) => {
    const cwd = withPlan(SLEEPER);
    const command = up(cwd, '--grace-period', '0');
    const pidFile = join(cwd, 'plans/pid');
    await expect.poll(() => existsSync(pidFile)).toBe(true);
    command.kill(signal);
    expect((await command).exitCode).toBe(code);
    await expect.poll(() => isRunning(readFileSync(pidFile, 'utf8').trim())).toBe(false);
  });
});

test('graph prints a tree, or Mermaid, with no cluster, tool or file', async () => {
  const cwd = withPlan(`const end = detectDistro('end');
    const app = helmChart('app', { chart: './absent', when: end.map(() => true) });
    export default plan('p', { cluster: kindCluster('dev'), steps: [app] });`);
  const graph = async (...flags) =>
    (await slipway(['graph', 'plans/plan.ts', ...flags], { cwd, env: { PATH: '' } })).stdout.split('\n');
  expect(await graph()).toEqual([
    'dev      kindCluster',
    '└ end    detectDistro  needs dev',
    '  └ app  helmChart     needs dev, end (conditional)',
  ]);
  expect(await graph('--format', 'mermaid')).toEqual([
    'flowchart TD',
    '  s0["dev<br/>kindCluster"]',
    '  s1["end<br/>detectDistro"]',
    '  s2["app<br/>helmChart"]',
    '  s0 --> s1',
    '  s0 --> s2',
    '  s1 --> s2',
    '  style s2 stroke-dasharray: 4',
  ]);
});

describe('render', () => {
  const chart = chartFiles({
    'all.yaml': [
      configMap('app', { url: '{{ .Values.url }}', on: 'yes' }),
      object('v1', 'Secret', 's', { stringData: { key: 'swordfish' } }),
      configMap('hooked', {}, hook('pre-install')),
    ],
  });
  const body = `const address = task('address', { run() { throw new Error('a task ran'); } });
    const platform = detectDistro('platform');
    export default plan('p', { namespace: 'NAMESPACE', steps: [
      helmChart('app', { chart: './chart', values: { url: text\`https://\${address}/\${platform.map((found) => found.distro)}\` } }),
      kubectlApply('maybe', { from: 'role.yaml', when: address.map(() => false) }),
      kubectlApply('later', { from: address }),
      kubectlApply('off', { from: 'role.yaml', when: false }),
    ] });`;
  const render = (namespace, ...flags) => {
    const role = object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'r');
    const cwd = withPlan(body.replace('NAMESPACE', namespace), {
      ...inFolder('plans/chart', chart),
      'plans/role.yaml': role,
    });
    return slipway(['render', 'plans/plan.ts', ...flags], { cwd });
  };

  test('needs no cluster, runs no task, marks what is unknown, and masks Secrets', async () => {
    const { stdout, exitCode } = await render('shop');
    expect(exitCode).toBe(0);
    const inShop = { namespace: 'shop', labels: { 'slipway/do-not-apply': expect.any(String) } };
    expect(parseManifests(stdout)).toEqual([
      object('v1', 'Secret', 's', { metadata: inShop, stringData: { key: '[redacted]' } }),
      configMap('app', { url: 'https://(known after address)/(known after platform)', on: 'yes' }, inShop),
      configMap('hooked', {}, { ...hook('pre-install'), ...inShop }),
      object('rbac.authorization.k8s.io/v1', 'ClusterRole', 'r'),
    ]);
    expect(stdout).toContain(
      '# Step: maybe (kubectlApply)\n# May be skipped: its "when" is known only after address.',
    );
    expect(stdout).toContain(
      '# Step: later (kubectlApply)\n# Not rendered: its options are known only after address.',
    );
    expect(stdout).toContain('# Step: off (kubectlApply)\n# Skipped');
  });

  test('reads what a cluster can tell, writes nothing there, and reveals on request', async () => {
    const { kubeconfig, namespace, kube } = fresh();
    const [secret, app] = parseManifests(
      (await render(namespace, '--kubeconfig', kubeconfig, '--reveal')).stdout,
    );
    expect([secret.stringData.key, app.data.url]).toEqual([
      'swordfish',
      'https://(known after address)/sandbox',
    ]);
    expect(await kube.get(`ns/${namespace}`)).toBeUndefined();
  });
});

test.for(['quickstart/plan.ts', 'shop.ts'])('the example %s makes a graph', async (example) => {
  expect((await slipway(['graph', resolve('examples', example)])).stdout).toMatch(
    /kindCluster\n[^]*helmChart/,
  );
});
