// Two lint rules that keep imports pointing one way: between packages, and between the folders of one.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix, relative, sep } from 'node:path';

/**
 * What each package may import of the others. `src` has the public entry points, and `#sdk` is its main one.
 * @type {Record<string, string[]>}
 */
const MAY_IMPORT = {
  core: [],
  kube: ['#core'],
  inventory: ['#core', '#kube'],
  helm: ['#core', '#kube'],
  engine: ['#core', '#kube', '#inventory', '#helm'],
  steps: ['slipway/define', 'slipway/kube', '#helm'],
  typegen: ['#core', '#kube', '#engine', '#helm'],
  sandbox: ['#core', '#kube', '#inventory', '#engine'],
  src: ['#core', '#kube', '#inventory', '#engine', '#helm', '#steps', '#sandbox'],
  bundle: ['#core', '#kube', '#engine', '#helm', '#steps', '#platform'],
  cli: [
    '#core',
    '#kube',
    '#inventory',
    '#engine',
    '#steps',
    '#sandbox',
    '#typegen',
    '#bundle',
    '#platform',
    '#sdk',
  ],
};

/** The steps import these entry points, so they cannot import the steps. */
const BELOW_STEPS = /^src\/(define|kube)\.ts$/;

/** These work with no plan, so they use nothing of the core's steps. */
const WITHOUT_STEPS = ['kube', 'inventory', 'helm'];
const OF_STEPS = /^(BaseContext|(Any)?Definition|Node|Plan|Preview|Run|Step|StepSpec)$/;

/** @typedef {{ source?: { value?: unknown } | null, specifiers?: { imported?: { name?: string } }[] }} Import */
/** @typedef {{ file: string, root: string, owner: string, specifier: string, names: string[] }} Use */

/** @param {Use} use */
function crossesLayers({ file, root, owner, specifier, names }) {
  if (specifier.startsWith('.'))
    return !targetOf(file, specifier).startsWith(root) && 'Use another package through its name alone.';
  if (!/^(#|slipway(\/|$))/.test(specifier)) return false;
  const allowed = MAY_IMPORT[BELOW_STEPS.test(file) ? 'sandbox' : owner] ?? [];
  if (!allowed.includes(specifier)) return `This may import only: ${allowed.join(', ') || 'libraries'}.`;
  const name = WITHOUT_STEPS.includes(owner) && names.find((one) => OF_STEPS.test(one));
  return name && `${owner} knows nothing of steps, so it cannot use ${name}.`;
}

/** @param {Use} use */
function closesCycle({ file, root, specifier }) {
  if (!specifier.startsWith('.')) return false;
  const [from, to] = [folderOf(file), folderOf(targetOf(file, specifier))];
  if (from === to) return false;
  const ways = new Map([[to, [from, to]]]);
  for (const [folder, way] of ways)
    for (const next of importsIn(root).get(folder) ?? []) if (!ways.has(next)) ways.set(next, [...way, next]);
  return ways.has(from) && `These import each other: ${ways.get(from)?.join(' > ')}.`;
}

/** @type {Map<string, Map<string, Set<string>>>} */
const graphs = new Map();

/**
 * For each folder of a package, the others that it imports.
 * @param {string} root
 */
function importsIn(root) {
  const known = graphs.get(root);
  if (known) return known;
  /** @type {Map<string, Set<string>>} */
  const graph = new Map();
  const names = existsSync(root) ? readdirSync(root, { recursive: true, encoding: 'utf8' }) : [];
  for (const file of names
    .filter((name) => name.endsWith('.ts'))
    .map((name) => root + name.replaceAll(sep, '/'))) {
    const folder = folderOf(file);
    for (const [, specifier = ''] of readFileSync(file, 'utf8').matchAll(/(?:from |import\()'(\.[^']*)'/g))
      graph.set(folder, (graph.get(folder) ?? new Set()).add(folderOf(targetOf(file, specifier))));
  }
  graphs.set(root, graph);
  return graph;
}

/** @type {(file: string, specifier: string) => string} */
const targetOf = (file, specifier) => posix.join(posix.dirname(file), specifier);

/**
 * A package's index stands above all its folders.
 * @type {(file: string) => string}
 */
const folderOf = (file) => (/(^|\/)src\/index\.ts$/.test(file) ? file : posix.dirname(file));

/** @param {(use: Use) => string | false | undefined} findFault */
function ruleFrom(findFault) {
  return {
    /** @param {{ filename: string, report(problem: { node: object, message: string }): void }} context */
    create(context) {
      const file = relative('.', context.filename).replaceAll(sep, '/');
      const [root = '', owner = 'src'] = /^(?:packages\/(\w+)\/)?src\//.exec(file) ?? [];
      /** @param {Import} node */
      const check = (node) => {
        const specifier = node.source?.value;
        const names = (node.specifiers ?? []).flatMap(({ imported }) => imported?.name ?? []);
        const message = typeof specifier === 'string' && findFault({ file, root, owner, specifier, names });
        if (message) context.report({ node, message });
      };
      return {
        ImportDeclaration: check,
        ImportExpression: check,
        ExportAllDeclaration: check,
        ExportNamedDeclaration: check,
      };
    },
  };
}

export default {
  meta: { name: 'slipway' },
  rules: { layers: ruleFrom(crossesLayers), 'no-folder-cycle': ruleFrom(closesCycle) },
};
