import { copyFileSync, readFileSync, rmSync } from 'node:fs';
import { basename } from 'node:path';
import { build } from 'esbuild';
import { execa } from 'execa';

/** Programs that are started by a path beside the code that needs them. */
const PROGRAMS = ['packages/core/src/process/janitor.js'];

/** @type {{ dependencies: object, exports: object, imports: object }} */
const { dependencies, exports, imports } = JSON.parse(readFileSync('package.json', 'utf8'));
const entryPoints = [
  ...Object.values(exports),
  ...Object.values(imports),
  { default: './dist/packages/cli/src/main.js' },
  { default: './dist/packages/cli/src/bundled/main.js' },
]
  .flatMap((entry) => entry.default ?? [])
  .map((path) => path.replace('/dist/', '/').replace(/\.js$/, '.ts'));

// The output of deleted sources would stay behind, and `npm pack` would ship it.
rmSync('dist', { recursive: true, force: true });
const declaring = execa('tsc', ['--project', 'tsconfig.build.json'], {
  preferLocal: true,
  stdio: 'inherit',
  reject: false,
});

// Node takes longer to find and link 300 small modules than a short run takes to do its work.
await build({
  entryPoints: [...new Set(entryPoints)],
  outdir: 'dist',
  outbase: '.',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(dependencies),
});
for (const program of PROGRAMS) copyFileSync(program, `dist/chunks/${basename(program)}`);
process.exitCode = (await declaring).exitCode ?? 1;
