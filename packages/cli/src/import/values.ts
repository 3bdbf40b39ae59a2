import { resolve } from 'node:path';
import pLimit from 'p-limit';
import { isSlipwayError, leavesOf, wordsIn, type Secrets } from '#core';
import { mergeValues, parseYaml, readText } from '#kube';
import { isCredential } from './credentials.ts';
import type { Draft } from './draft.ts';
import type { Helmfile } from './helmfile.ts';
import { inlineValuesOf, layersOf, type Layer } from './layers.ts';
import { hasPlaceholder } from './placeholders.ts';
import { withSetValues, type Path } from './set-values.ts';
import { planPath, type State } from './state.ts';

export interface ValuesContext {
  readonly helmfile: Helmfile;
  readonly secrets: Secrets;
  /** The text of every helmfile, base and file of environment values. */
  readonly sources: string;
  readonly warn: (message: string) => void;
}

/** Template functions that may bring in a secret from anywhere. */
const FETCHES = /\{\{[^}]*\b(fetchSecretValue|expandSecretRefs|exec|envExec)\b/;

/** Each template costs a run of helmfile. */
const rendering = pLimit(4);

/** Gives a release its `valuesFiles`, its `values` and its description. */
export async function carryValues(draft: Draft, context: ValuesContext): Promise<void> {
  const layers: Layer[] = [];
  for (const layer of await layersOf(draft)) layers.push(await rendered(layer, draft, context));
  draft.knownWords = knownWordsOf(draft, layers, context);

  const files = layers.filter(({ file }) => file);
  const isSecret = (path: Path, value: unknown) =>
    leavesOf(value).some((leaf) => isSecretOf(draft, path, leaf, context.secrets));
  const values = withSetValues(
    inlineValuesOf(layers),
    mergeValues(files.map((one) => one.values)),
    draft,
    isSecret,
  );
  const { description } = draft.release;
  // A template may have put anything into it, and a flag is no place for a secret.
  if (description && (hasPlaceholder(description) || isSecret([], description)))
    draft.todos.push('"description" is not carried over, since it may hold a secret.');
  else if (description) draft.args.push(`--description=${description}`);
  if (files.length > 0) draft.options.valuesFiles = files.map(({ file }) => file);
  if (Object.keys(values).length > 0) draft.options.values = values;
}

export function isSecretOf({ knownWords }: Draft, path: Path, value: unknown, secrets: Secrets): boolean {
  const words = typeof value === 'string' || typeof value === 'number' ? wordsIn(String(value)) : [];
  return isCredential(path, value, secrets) || words.some((word) => knownWords?.has(word) === false);
}

/** The text of the files that make up some helmfiles, as far as they are here. */
export async function sourcesOf(
  states: readonly State[],
  environment: string,
  more: readonly string[],
): Promise<string> {
  const paths = states.flatMap(({ file, folder, bases = [], environments }) =>
    [file, ...bases, ...(environments?.[environment]?.values ?? [])].flatMap((one) =>
      typeof one === 'string' ? resolve(folder, one) : [],
    ),
  );
  const texts = [...new Set([...more, ...paths])].map((path) => readText(path, path).catch(() => ''));
  return (await Promise.all(texts)).join('\n');
}

async function rendered(layer: Layer, draft: Draft, { helmfile, warn }: ValuesContext): Promise<Layer> {
  const { template, text } = layer;
  if (template === undefined) return layer;
  // A URL may have a login in it.
  const label = text === undefined ? 'a URL or a pattern' : planPath(template, '.');
  try {
    const result = await rendering(() =>
      helmfile.render(draft.state, draft.release, template, text !== undefined),
    );
    const values = mergeValues(parseYaml(result, label));
    draft.remarks.push(`The values include what helmfile made of ${label}.`);
    return { ...layer, values };
  } catch (error) {
    if (!isSlipwayError(error) || error.code !== 'INVALID_MANIFEST') throw error;
    warn(`Release "${draft.release.name}": ${error.message}`);
    draft.blockers.push(`helmfile could not render ${label}.`);
    return layer;
  }
}

/** Where a template may have fetched a secret, nothing marks it. It has words that no file has. */
function knownWordsOf({ release }: Draft, layers: readonly Layer[], { sources, helmfile }: ValuesContext) {
  const texts = layers.filter(({ template }) => template).map(({ text }) => text);
  const all = [sources, ...texts].join('\n');
  if (!FETCHES.test(all) && !texts.includes(undefined)) return undefined;
  const own = [release.name, release.namespace, helmfile.environment];
  return new Set(wordsIn([all.replaceAll(/ref\+\S+/g, ''), ...own].join('\n')));
}
