import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { folderWith } from '../support/files.ts';

const DECLARATIONS = `
interface Base<T> {
  /** What it starts from. */
  readonly seed?: T;
}
interface Unused {}
interface PourOptions {
  /** Default: 1. */
  litres?: number;
}
/** A kettle. */
export interface Kettle extends Base<string> {
  /** Pours water. */
  pour(this: void, options: PourOptions): void;
}
/** Makes a kettle. */
export declare function kettle(): Kettle;
export {};
`;

function packageWith(declarations) {
  const cwd = folderWith({
    'package.json': {
      name: 'tea',
      type: 'module',
      exports: { '.': { types: './dist/index.d.ts' }, './more': { types: './dist/more.d.ts' } },
    },
    'dist/index.d.ts': declarations,
    'dist/more.d.ts': "export { kettle } from './index.js';",
    'docs/api.md': '',
  });
  const api = (...args) => execa('node', [resolve('scripts/api.js'), ...args], { cwd, reject: false });
  return { cwd, api };
}

test('the page describes each export once, with its comments', async () => {
  const { cwd, api } = packageWith(DECLARATIONS);
  expect(await api()).toMatchObject({ exitCode: 0, stderr: '' });
  const page = readFileSync(join(cwd, 'docs/api.md'), 'utf8');
  expect(page.match(/^#.*/gm)).toEqual([
    '# The API',
    '## `tea`',
    '### function `kettle`',
    '### interface `Kettle`',
    '## `tea/more`',
  ]);
  expect(page).toContain('Makes a kettle.\n\n```ts\nfunction kettle(): Kettle;\n```');
  expect(page).toContain('- `pour(options: PourOptions): void`\\\n  Pours water.');
  expect(page).toContain('- `seed?: string`\\\n  What it starts from.');
  expect(page).toContain('`PourOptions` has:\n\n- `litres?: number`\\\n  Default: 1.');
  expect(page).toContain('## `tea/more`\n\nValues: [`kettle`](#function-kettle).');
  expect(page).not.toMatch(/Unused|Base/);
});

test('the check fails once a comment has changed', async () => {
  const { cwd, api } = packageWith(DECLARATIONS);
  await api();
  expect(await api('--check')).toMatchObject({ exitCode: 0 });
  writeFileSync(join(cwd, 'dist/index.d.ts'), DECLARATIONS.replace('Pours water', 'Pours tea'));
  expect(await api('--check')).toMatchObject({
    exitCode: 1,
    stderr: 'The public API is not as docs/api.md has it. Run "pnpm api", and review the difference.',
  });
});

test('the check fails for an export without a doc comment', async () => {
  const { api } = packageWith(DECLARATIONS.replace('/** A kettle. */', ''));
  await api();
  expect(await api('--check')).toMatchObject({
    exitCode: 1,
    stderr: 'index.ts: the export "Kettle" has no doc comment.',
  });
});
