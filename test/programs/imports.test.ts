import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { execa } from 'execa';
import * as steps from 'slipway/steps';
import { expect, test } from 'vitest';
import { planFile, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';

/** Each fault that the project's linter finds in these files, as `FILE RULE`. */
async function lint(sources) {
  const settings = ['.oxlintrc.json', 'scripts/lint-layers.js', 'scripts/lint-step-kinds.js'].map((file) => [
    file,
    readFileSync(file),
  ]);
  const cwd = folderWith({
    ...Object.fromEntries([...settings, ...sources]),
    'package.json': '{ "type": "module" }',
  });
  const { stdout } = await execa(resolve('node_modules/.bin/oxlint'), ['--format=json'], {
    cwd,
    reject: false,
  });
  return JSON.parse(stdout)
    .diagnostics.map(({ filename, code }) => `${filename} ${/\((.*)\)/.exec(code)[1]}`)
    .toSorted();
}

test('the linter refuses each import that points the wrong way, and no other', async () => {
  const cases = [
    ['packages/core/src/a.ts', '#kube', 'layers'],
    ['packages/core/src/b.ts', '../../kube/src/index.ts', 'layers'],
    ['packages/kube/src/a.ts', '#inventory', 'layers'],
    ['packages/kube/src/b.ts', 'slipway', 'layers'],
    ['packages/kube/src/c.ts', '#core', 'layers', 'BaseContext'],
    ['packages/kube/src/d.ts', '#core', undefined],
    ['packages/inventory/src/a.ts', '#helm', 'layers'],
    ['packages/helm/src/a.ts', '#engine', 'layers'],
    ['packages/engine/src/a.ts', '#helm', undefined],
    ['packages/steps/src/x/a.ts', '#kube', 'layers'],
    ['packages/steps/src/x/b.ts', '../../../core/src/errors.ts', 'layers'],
    ['packages/steps/src/x/c.ts', 'slipway/define', undefined],
    ['packages/steps/src/x/d.ts', '#helm', undefined],
    ['packages/sandbox/src/a.ts', '#sdk', 'layers'],
    ['src/a.ts', '../packages/cli/src/main.ts', 'layers'],
    ['src/define.ts', '#steps', 'layers'],
    ['packages/cli/src/a.ts', '#sdk', undefined],
    ['packages/helm/src/x/a.ts', '../y/a.ts', 'no-folder-cycle'],
    ['packages/helm/src/y/b.ts', '../x/b.ts', 'no-folder-cycle'],
    ['packages/helm/src/z/a.ts', '../x/a.ts', undefined],
    ['packages/helm/src/z/b.ts', './c.ts', 'no-cycle'],
    ['packages/helm/src/z/c.ts', './b.ts', 'no-cycle'],
  ];
  const sources = cases.map(([file, specifier, , name = 'A']) => [
    file,
    `import type { ${name} } from '${specifier}';\nexport type B = ${name};\n`,
  ]);
  expect(await lint(sources)).toEqual(
    cases.flatMap(([file, , rule]) => (rule ? `${file} ${rule}` : [])).toSorted(),
  );
});

test('the linter refuses code outside the steps that knows a built-in step by its kind', async () => {
  // These make steps of other kinds, or none.
  const kinds = Object.keys(steps).filter((name) => !['certManager', 'resource', 'tool'].includes(name));
  const cases = [
    ...kinds.map((kind) => ['packages/cli/src', `step.definition.kind === '${kind}'`, true]),
    ['src', "'task' !== kind", true],
    ['packages/engine/src', "{ switch (step.kind) { case 'patch': return 1; } }", true],
    ['packages/bundle/src', "['helmChart'].includes(kind)", true],
    ['packages/bundle/src', "['secret', 'task'].includes(step.kind)", true],
    ['packages/typegen/src', '({ kubectlApply: 1 })', true],
    ['packages/core/src', '/^(kind|sandbox)Cluster$/.test(step.definition.kind)', true],
    ['packages/core/src', 'step.table[step.definition.kind]', true],
    ['packages/sandbox/src', "({ kind: 'sandboxCluster' })", false],
    ['packages/cli/src', "({ verbs: ['patch'], waitFor: 1 })", false],
    ['packages/cli/src', "kind === 'Secret' || step.type === 'image'", false],
    ['packages/engine/src', 'step.definition.kind === kind', false],
    ['packages/cli/src/import', "kind === 'helmChart'", false],
    ['packages/steps/src/x', "kind === 'helmChart'", false],
  ].map(([folder, code, isRefused], index) => ({ file: `${folder}/${index}.js`, code, isRefused }));
  const found = await lint(
    cases.map(({ file, code }) => [file, `export const f = (step, kind) => ${code};\n`]),
  );
  expect([...new Set(found.filter((one) => one.endsWith(' no-built-in-kind')))]).toEqual(
    cases.flatMap(({ file, isRefused }) => (isRefused ? `${file} no-built-in-kind` : [])).toSorted(),
  );
});

test('a run loads no large library that it does not use', async () => {
  const cwd = folderWith({
    'plan.ts': planFile("export default plan('p', { steps: task('t', { run() {} }) });"),
  });
  const { stderr, exitCode } = await slipway(['up', 'plan.ts'], { cwd, env: { NODE_DEBUG: 'esm' } });
  const loaded = new Set(
    [...stderr.matchAll(/Storing file:\S*node_modules\/((?:@[^/]+\/)?[^/]+)/g)].map(([, name]) => name),
  );
  const large = [
    '@kubernetes/client-node',
    'diff',
    'execa',
    'log-update',
    'selfsigned',
    'semver',
    'tar',
    'undici',
    'wrap-ansi',
    'zx',
  ];
  expect([exitCode, loaded.has('commander'), large.filter((name) => loaded.has(name))]).toEqual([
    0,
    true,
    [],
  ]);
});
