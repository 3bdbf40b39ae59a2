import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, relative, resolve, sep } from 'node:path';
import type { BuildOptions, Plugin } from 'esbuild';
import { messageOf, SlipwayError } from '#core';
import { PLACE_OF_MODULE } from '../run/open.ts';
import { importsAsNode } from './commonjs.ts';
import { tsconfigPaths } from './tsconfig-paths.ts';

export interface Compiled {
  readonly code: Buffer;
  /** The part of it that is the plan and its imports, as it was before it was made small. */
  readonly ownCode: string;
  /** The paths of all that went into it. */
  readonly inputs: readonly string[];
  /** The author's modules that ask where they are. */
  readonly placed: readonly string[];
}

/** Only `context.kubeConfig()` loads it, and each start of a bundle would parse its megabytes. */
const KUBE_CONFIG = '@kubernetes/client-node/dist/config.js';
const OWN_PLACE = /import\.meta\.(url|dirname|filename)|__dirname|__filename/;
/** What CommonJS modules take for granted. */
const BANNER = `import { createRequire as __createRequire } from 'node:module';
const require = __createRequire(import.meta.url);
const __filename = require('node:url').fileURLToPath(import.meta.url), __dirname = require('node:path').dirname(__filename);`;

/** Compiles a plan, its imports and the module `main` into one file. Relative paths start at `cwd`. */
export async function compile(planFile: string, main: string, cwd: string): Promise<Compiled> {
  const placed = new Set<string>();
  const paths = tsconfigPaths(planFile);
  // The plan alone shows which modules are its own, and not Slipway's.
  const own = await build(
    { entryPoints: [planFile], external: ['slipway'], plugins: [paths.forPlan], legalComments: 'none' },
    cwd,
  );
  const contents = `import { main } from ${JSON.stringify(main)};
await main(import.meta.url, () => import(${JSON.stringify(planFile)}));`;
  const whole = await build(
    {
      stdin: { contents, resolveDir: cwd },
      // Only making a bundle needs esbuild.
      external: ['esbuild', ...(own.text.includes('kubeConfig') ? [] : [KUBE_CONFIG])],
      plugins: [
        ownSlipway(),
        importsAsNode(own.graph, cwd),
        paths.forWhole,
        placeModules(new Set(own.inputs), cwd, placed),
      ],
      banner: { js: BANNER },
      minify: true,
      keepNames: true,
      legalComments: 'none',
    },
    cwd,
  );
  return {
    code: Buffer.from(whole.text),
    ownCode: own.text.replaceAll(/^\s*\/\/ .*/gm, ''),
    inputs: whole.inputs,
    placed: [...placed].filter((path) => !path.split(sep).includes('node_modules')),
  };
}

async function build(options: BuildOptions, cwd: string) {
  const esbuild = await import('esbuild');
  const { outputFiles, metafile } = await esbuild
    .build({
      ...options,
      absWorkingDir: cwd,
      bundle: true,
      format: 'esm',
      platform: 'node',
      target: 'node20',
      // The command takes only the paths from a tsconfig.json.
      tsconfigRaw: '{}',
      logLevel: 'silent',
      metafile: true,
      write: false,
    })
    .catch((error: unknown) => {
      throw new SlipwayError(
        'INVALID_PLAN',
        `The plan cannot be compiled into one file. ${messageOf(error)}`,
      );
    })
    .finally(() => esbuild.stop());
  const inputs = Object.values(metafile.outputs).flatMap((output) => Object.keys(output.inputs));
  return {
    text: outputFiles[0]?.text ?? '',
    inputs: inputs.map((path) => resolve(cwd, path)),
    graph: metafile.inputs,
  };
}

/** The plan and the command share one copy of Slipway, whatever the plan's folder has. */
function ownSlipway(): Plugin {
  const require = createRequire(import.meta.url);
  return {
    name: 'own-slipway',
    setup: (plugin) =>
      plugin.onResolve({ filter: /^slipway(\/|$)/ }, ({ path }) => ({ path: require.resolve(path) })),
  };
}

/** A path that a module makes from its own place then leads into the bundle's files. */
function placeModules(own: ReadonlySet<string>, cwd: string, placed: Set<string>): Plugin {
  const define = Object.fromEntries([
    ...['url', 'dirname', 'filename'].map((name) => [`import.meta.${name}`, `__place.${name}`] as const),
    ...['dirname', 'filename'].map((name) => [`__${name}`, `__place.${name}`] as const),
  ]);
  return {
    name: 'place-modules',
    setup: (plugin) =>
      plugin.onLoad({ filter: /\.[cm]?[jt]s$/, namespace: 'file' }, async ({ path }) => {
        const text = own.has(path) ? await readFile(path, 'utf8') : '';
        if (!OWN_PLACE.test(text)) return undefined;
        placed.add(path);
        const { code } = await plugin.esbuild.transform(text, {
          define,
          loader: path.endsWith('ts') ? 'ts' : 'js',
        });
        const fromCwd = JSON.stringify(relative(cwd, path).replaceAll(sep, '/'));
        const place = `const __place = globalThis[Symbol.for('${PLACE_OF_MODULE}')](${fromCwd});`;
        return { contents: place + code.replace(/^#!.*/, ''), resolveDir: dirname(path), loader: 'js' };
      }),
  };
}
