import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Jiti from 'jiti';
import { cacheFolder, makePrivateFolder, messageOf, systemCodeOf } from '#core';
import { OWN_MANIFEST } from './own-copy.ts';

const ENTRY_POINTS = ['slipway/define', 'slipway/steps', 'slipway/kube', 'slipway'];
/** Few plans need it, and loading it would slow every command. */
const REPORTERS = 'slipway/reporters';

const load = createRequire(OWN_MANIFEST);

/** Imports a TypeScript or JavaScript file, with the `paths` of the nearest tsconfig.json. */
export async function importFile(path: string): Promise<Record<string, unknown>> {
  // To import it, Node would first scan its whole bundle for exports.
  const { createJiti } = load('jiti') as typeof Jiti;
  const plain = { interopDefault: false, fsCache: false };
  const transform = cached(createJiti(path, plain).transform);
  const alias = { [REPORTERS]: load.resolve(REPORTERS) };
  const options = { ...plain, transform, alias, virtualModules: await ownModules() };
  let jiti: Jiti.Jiti;
  try {
    jiti = createJiti(path, { ...options, tsconfigPaths: dirname(path) });
  } catch (fault) {
    // It may extend a package that only developers install. That matters only to a plan that needs its paths.
    return createJiti(path, options)
      .import<Record<string, unknown>>(path)
      .catch((error: unknown) => {
        if (systemCodeOf(error) !== 'MODULE_NOT_FOUND') throw error;
        const missing = messageOf(error).split('\n', 1)[0];
        throw new Error(`tsconfig.json cannot be read: ${messageOf(fault)} Without its paths: ${missing}.`);
      });
  }
  return jiti.import(path);
}

/** With these, a plan in a folder with no node_modules runs too, and no `paths` lead to a second Slipway. */
async function ownModules(): Promise<Record<string, unknown>> {
  const entries = ENTRY_POINTS.map(
    async (name) => [name, await import(pathToFileURL(load.resolve(name)).href)] as const,
  );
  return Object.setPrototypeOf(Object.fromEntries(await Promise.all(entries)), null) as Record<
    string,
    unknown
  >;
}

/** The loader has a cache of its own, but that fails the import when its disk is full. */
function cached(compile: Jiti.Jiti['transform']): (options: Jiti.TransformOptions) => Jiti.TransformResult {
  // A compiled plan may hold a password.
  const folder = join(cacheFolder(), 'plans');
  if (!makePrivateFolder(folder)) return (options) => ({ code: compile(options) });
  const { version } = load('jiti/package.json') as { version: string };
  return (options) => {
    const { filename = '' } = options;
    const path = join(folder, `${digestOf([filename, options.async])}-${basename(filename)}`);
    // It comes last, so a file that is cut off lacks it.
    const seal = `\n// ${digestOf([version, options])}\n`;
    const known = unlessFailing(() => readFileSync(path, 'utf8'));
    if (known?.endsWith(seal)) return { code: known };
    const code = compile(options);
    unlessFailing(() => writeFileSync(path, code + seal, { mode: 0o600 }));
    return { code };
  };
}

function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

function unlessFailing<T>(useCache: () => T): T | undefined {
  try {
    return useCache();
  } catch {
    return undefined;
  }
}
