import { isPlainObject } from '#core';
import { parseYaml } from '#kube';
import type { ChartTexts } from '../chart/chart-texts.ts';

/** Keys, nested as values are. */
export type KeyTree = Map<string, KeyTree>;

/** What a chart's files show of its values. A template may reach a value in any way, so most of this is by name alone. */
export interface KnownValues {
  /** The paths that values.yaml has, or that a template spells out. */
  readonly tree: KeyTree;
  /** The names that a template asks for. */
  readonly read: ReadonlySet<string>;
  /** Those, and the names of any other key: in an example that is commented out, or in the schema. */
  readonly mentioned: ReadonlySet<string>;
  /** The names of the maps that a template prints whole, or loops over. */
  readonly freeForm: ReadonlySet<string>;
}

const ACTION = /\{\{.*?\}\}/gs;
const NAME = /\.(\w+)|"([\w-]+)(?=[".])/g;
const WHOLE =
  /\b(?:to(?:Yaml|Json|PrettyJson|RawJson|Toml)|range(?:[^:}]*:=)?|"value")[\s(]+[\w$.]*\.(\w+)(?![\w.])|\.(\w+)\s*\|\s*to(?:Yaml|Json|PrettyJson|RawJson|Toml)|\bwith\s+[\w$.]*\.(\w+)\s*-?\}\}[^{]*\{\{[^}]*(?:\bto(?:Yaml|Json)\s+\.[\s)]|\s\.\s*\|\s*to(?:Yaml|Json))/g;

export function knownValuesOf(chart: ChartTexts): KnownValues {
  const [read, mentioned, freeForm] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const global: KeyTree = new Map();

  const treeOf = ({ files, subcharts }: ChartTexts): KeyTree => {
    const tree: KeyTree = new Map();
    addKeys(tree, documentOf(files, 'values.yaml'));
    for (const [name, text] of files) {
      for (const action of text.match(ACTION) ?? []) {
        for (const word of namesIn(action)) read.add(word);
        for (const [, path = ''] of action.matchAll(/\.Values\.([\w.]+)/g))
          path.split('.').reduce(branch, tree);
      }
      for (const match of text.matchAll(WHOLE)) freeForm.add(match[1] ?? match[2] ?? match[3] ?? '');
      if (name.startsWith('templates/')) continue;
      // Chart.yaml names values in its conditions and tags.
      const key = /^(Chart|requirements)\.yaml$/.test(name) ? /([\w-]+)/g : /(?<![\w-])([\w-]+)["']?:/g;
      for (const [, word = ''] of text.matchAll(key)) mentioned.add(word);
    }
    for (const subchart of subcharts) {
      const below = treeOf(subchart);
      for (const key of keysFor(subchart, files)) {
        merge(branch(tree, key), below);
        read.add(key);
      }
    }
    merge(global, branch(tree, 'global'));
    return tree;
  };

  const tree = treeOf(chart).set('global', global);
  return { tree, read: read.add('global'), mentioned: new Set([...mentioned, ...read]), freeForm };
}

/** The names that a piece of a template asks for, as `.name` or as `"name"`. */
export function namesIn(template: string): string[] {
  return [...template.matchAll(NAME)].map(([, field, quoted]) => field ?? quoted ?? '');
}

/** A subchart's values stand under each of its aliases, or else under its name. */
export function keysFor(subchart: ChartTexts, parent: ChartTexts['files']): string[] {
  const { name } = documentOf(subchart.files, 'Chart.yaml');
  const keys = ['Chart.yaml', 'requirements.yaml']
    .flatMap((file) => documentOf(parent, file).dependencies)
    .flatMap((one) => (isPlainObject(one) && one.name === name ? [one.alias ?? name] : []));
  return (keys.length > 0 ? keys : [name]).filter((key) => typeof key === 'string');
}

export function documentOf(files: ChartTexts['files'], name: string): Record<string, unknown> {
  const [first] = parseYaml(files.get(name) ?? '', name);
  return isPlainObject(first) ? first : {};
}

function branch(tree: KeyTree, key: string): KeyTree {
  const child: KeyTree = tree.get(key) ?? new Map();
  tree.set(key, child);
  return child;
}

function addKeys(tree: KeyTree, values: unknown): void {
  if (isPlainObject(values))
    for (const [key, value] of Object.entries(values)) addKeys(branch(tree, key), value);
}

function merge(tree: KeyTree, other: KeyTree): void {
  for (const [key, child] of other) merge(branch(tree, key), child);
}
