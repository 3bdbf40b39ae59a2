import { mkdirSync, readdirSync, rmSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { planFile, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';

const planWith = (imports) =>
  planFile(`${imports}\nexport default plan('p', { steps: [task(id, { run() {} })] });`);
const PLAN = planWith("import * as reporters from 'slipway/reporters';\nconst id = reporters && 'the-step';");
const graph = (cwd, file = 'plan.ts', env = {}) => slipway(['graph', file], { cwd, env, all: true });

const withPaths = (file) => ({
  'base.json': `{ // A comment.
    "compilerOptions": { "paths": { "@lib/*": ["./gone/*", "./lib/*"], "#name": ["./lib/name.ts"], "slipway": ["./lib/name.ts"] } } }`,
  'tsconfig.json': { extends: './base.json' },
  'lib/id.ts': "import { name } from '#name';\nexport const id: string = `the-${name}`;",
  'lib/name.ts': "export const name = 'mapped-step';",
  [file]: planWith("import { id } from '@lib/id';"),
});

test.concurrent.for(['deploy/plan.ts', 'plan.mjs'])("%s follows its tsconfig's paths", async (file) => {
  expect((await graph(folderWith(withPaths(file)), file)).all).toContain('the-mapped-step');
});

test.concurrent('a tsconfig that cannot be read stops only a plan that needs it', async () => {
  const cwd = folderWith({
    ...withPaths('needy.ts'),
    'tsconfig.json': { extends: '@absent/base' },
    'plan.ts': PLAN,
  });
  expect((await graph(cwd)).all).toContain('the-step');
  expect((await graph(cwd, 'needy.ts')).all).toMatch(
    /tsconfig\.json cannot be read: .*@absent\/base.*'@lib\/id'/,
  );
});

test.concurrent('a plan loads although its copy in the cache is cut off, or cannot be written', async () => {
  const [cwd, cache] = [folderWith({ 'plan.ts': PLAN }), folderWith()];
  const load = async () => (await graph(cwd, 'plan.ts', { SLIPWAY_CACHE: cache })).all;
  await load();
  const copy = join(cache, 'plans', readdirSync(join(cache, 'plans'))[0]);
  truncateSync(copy, 100);
  expect(await load()).toContain('the-step');
  rmSync(copy);
  mkdirSync(copy);
  expect(await load()).toContain('the-step');
});
