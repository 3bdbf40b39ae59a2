import { dirname, resolve } from 'node:path';
import type { Metafile, Plugin } from 'esbuild';

const NAMESPACE = 'commonjs';

/**
 * Gives the plan's imports of CommonJS what Node gives them: the default is `module.exports`. Outside a package of
 * the type "module", esbuild would take `exports.default`. `inputs` are those of a build of the plan alone.
 */
export function importsAsNode(inputs: Metafile['inputs'], cwd: string): Plugin {
  const targets = new Map<string, string>();
  for (const [importer, { imports }] of Object.entries(inputs))
    for (const { path, original, kind } of imports)
      if (inputs[path]?.format === 'cjs' && (kind === 'import-statement' || kind === 'dynamic-import'))
        targets.set(`${kind}\0${resolve(cwd, importer)}\0${original}`, resolve(cwd, path));
  return {
    name: 'imports-as-node',
    setup(plugin) {
      if (targets.size === 0) return;
      plugin.onResolve({ filter: /./, namespace: 'file' }, ({ kind, importer, path: specifier }) => {
        const path = targets.get(`${kind}\0${importer}\0${specifier}`);
        return path === undefined ? undefined : { path, namespace: NAMESPACE };
      });
      plugin.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path }) => ({
        contents: `export * from ${JSON.stringify(path)}; export default require(${JSON.stringify(path)});`,
        resolveDir: dirname(path),
      }));
    },
  };
}
