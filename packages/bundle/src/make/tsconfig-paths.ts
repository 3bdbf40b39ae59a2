import { createRequire } from 'node:module';
import { dirname, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Plugin } from 'esbuild';
import type * as Jiti from 'jiti';

/**
 * Follows the `paths` of the plan's tsconfig.json, by asking the loader that the command uses. esbuild would also
 * take that file's other settings, and the bundle would then run other code than the plan does.
 */
export function tsconfigPaths(planFile: string): { forPlan: Plugin; forWhole: Plugin } {
  const { createJiti } = createRequire(import.meta.url)('jiti') as typeof Jiti;
  const plain = createJiti(planFile, { fsCache: false });
  let withPaths = plain;
  try {
    withPaths = createJiti(planFile, { fsCache: false, tsconfigPaths: dirname(planFile) });
  } catch {
    // The command has loaded the plan without them.
  }
  const mapped = new Map<string, string>();
  const pluginWith = (find: (specifier: string, importer: string) => string | undefined): Plugin => ({
    name: 'tsconfig-paths',
    setup: (plugin) =>
      plugin.onResolve({ filter: /^[^./]/ }, ({ path: specifier, importer }) => {
        const path = find(specifier, importer);
        return path === undefined ? undefined : { path };
      }),
  });
  return {
    forPlan: pluginWith((specifier, importer) => {
      if (importer.split(sep).includes('node_modules') || /^slipway(\/|$)/.test(specifier)) return undefined;
      const [found, usual] = [withPaths, plain].map((jiti) => jiti.esmResolve(specifier, { try: true }));
      if (found?.startsWith('file:') && found !== usual)
        mapped.set(`${importer}\0${specifier}`, fileURLToPath(found));
      return mapped.get(`${importer}\0${specifier}`);
    }),
    // Slipway's own imports are not the plan's to map.
    forWhole: pluginWith((specifier, importer) => mapped.get(`${importer}\0${specifier}`)),
  };
}
