/** @import { Node } from 'typescript/ast' */
/** @import { Checker, Symbol } from 'typescript/sync' */
import { readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { isIdentifier } from 'typescript/ast/is';
import { API, ModuleKind, SymbolFlags } from 'typescript/sync';

/**
 * @typedef {object} Declarations
 * @property {Checker} checker
 * @property {Map<Symbol, { name: string, entryPoints: string[] }>} exported
 * @property {(symbol: Symbol) => Node[]} nodesOf Its declarations in the package. Another package's symbol has none.
 * @property {(node: Node) => Symbol[]} namedIn The package's own symbols that a node names.
 */

/**
 * Opens the built declarations of the package in `folder`, for as long as `use` runs.
 * @template T
 * @param {string} folder
 * @param {(declarations: Declarations) => T} use
 */
export function withDeclarations(folder, use) {
  const entryPoints = entryPointsOf(folder);
  const api = new API({ cwd: resolve(folder) });
  try {
    const options = { module: ModuleKind.NodeNext, types: ['node'], strict: true };
    const program = api.createProgram([...entryPoints.values()], options);
    const { checker } = program.getProject();
    /** @param {Symbol} symbol */
    const targetOf = (symbol) =>
      symbol.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

    /** @type {Declarations['exported']} */
    const exported = new Map();
    for (const [entryPoint, path] of entryPoints) {
      const file = program.getSourceFile(path);
      const module = file && checker.getSymbolAtLocation(file);
      if (!module) throw new Error(`${path} is missing. Run "pnpm build".`);
      for (const symbol of checker.getExportsOfModule(module)) {
        const earlier = exported.get(targetOf(symbol))?.entryPoints ?? [];
        exported.set(targetOf(symbol), { name: symbol.name, entryPoints: [...earlier, entryPoint] });
      }
    }

    // The compiler gives paths in lower case where the file system ignores case.
    const built = `${resolve(folder, 'dist').toLowerCase()}/`;
    /** @type {Declarations['nodesOf']} */
    const nodesOf = ({ declarations }) =>
      declarations.flatMap((one) => (one.path.toLowerCase().startsWith(built) && one.resolve()) || []);
    /** @type {Declarations['namedIn']} */
    const namedIn = (node) =>
      identifiersIn(node)
        .flatMap((identifier) => checker.getSymbolAtLocation(identifier) ?? [])
        .map(targetOf)
        .filter((symbol) => nodesOf(symbol).length > 0);
    return use({ checker, exported, nodesOf, namedIn });
  } finally {
    api.close();
  }
}

/**
 * The symbols, those that their declarations name, and so on.
 * @param {Symbol[]} symbols
 * @param {Declarations} api
 * @param {(symbol: Symbol) => boolean} isFollowed
 */
export function reachedFrom(symbols, { nodesOf, namedIn }, isFollowed = () => true) {
  const reached = new Set(symbols.filter(isFollowed));
  for (const symbol of reached)
    for (const next of nodesOf(symbol).flatMap(namedIn).filter(isFollowed)) reached.add(next);
  return [...reached];
}

/**
 * The file of declarations for each name that can be imported.
 * @param {string} folder
 */
export function entryPointsOf(folder) {
  /** @type {{ name: string, exports: Record<string, { types?: string }> }} */
  const { name, exports } = JSON.parse(readFileSync(resolve(folder, 'package.json'), 'utf8'));
  return new Map(
    Object.entries(exports).flatMap(([path, { types }]) =>
      types ? [/** @type {const} */ ([posix.join(name, path), resolve(folder, types)])] : [],
    ),
  );
}

/**
 * @param {Node} node
 * @returns {Node[]}
 */
function identifiersIn(node) {
  /** @type {Node[]} */
  const found = isIdentifier(node) ? [node] : [];
  node.forEachChild((child) => void found.push(...identifiersIn(child)));
  return found;
}
