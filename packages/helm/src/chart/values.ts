import { resolve } from 'node:path';
import { describeValue, isPlainObject, mapLeaves, SlipwayError, toArray } from '#core';
import {
  asSopsFile,
  describeUrl,
  downloadText,
  isUrl,
  parseYaml,
  pathsIn,
  readText,
  variablesUsedIn,
  withStandIns,
  type Filled,
  type Variables,
} from '#kube';
import type { Host } from '../program/host.ts';
import type { HelmChartOptions } from './options.ts';
import { readSopsValues, type SopsValues } from './sops-values.ts';

/** For a rendering with dummies, `dummy` replaces the secrets of SOPS files, which the options do not hold. */
export type ValuesOptions = HelmChartOptions & { readonly dummy?: (leaf: unknown) => unknown };

/** The SOPS files that have been decrypted, by their text. Each time may cost a call to a key service. */
export type Decrypted = Map<string, SopsValues>;

/** What the variables have made of the files behind each result of `readValues`. */
const filledFiles = new WeakMap<readonly string[], Filled[]>();

/** The text of each values file, and then the values, in the order in which Helm merges them. */
export async function readValues(
  { valuesFiles, values = {}, variables, dummy = (leaf) => leaf }: ValuesOptions,
  host: Host,
  decrypted: Decrypted,
): Promise<string[]> {
  const filled: Filled[] = [];
  const fromFiles = toArray(valuesFiles).map(async (location) => {
    const [text, source] = isUrl(location)
      ? [await downloadText(location, host), describeUrl(location)]
      : [await readText(resolve(host.cwd, location), location), location];
    const file = asSopsFile(text, source);
    if (!file) {
      const texts = checked(text, source, variables);
      if (variables) {
        const content = texts.map((one) => parseYaml(one, source));
        filled.push({ content, source, usedVariables: variablesUsedIn(text, variables) });
      }
      return texts;
    }
    const opened = decrypted.get(text) ?? (await readSopsValues(file, host));
    decrypted.set(text, opened);
    return opened.documents.map((document) => toJson(mapLeaves(document, dummy) as object));
  });
  const all = [...(await Promise.all(fromFiles)).flat(), toJson(values)];
  filledFiles.set(all, filled);
  return all;
}

export function filledValuesFiles(values: readonly string[]): Filled[] {
  return filledFiles.get(values) ?? [];
}

/** Helm would report a fault under the name of our copy. A file without variables goes to it as it was written. */
function checked(text: string, source: string, variables: Variables | undefined): string[] {
  const { text: marked, fill } = withStandIns(text, variables);
  const documents = parseYaml(marked, source);
  const stray = documents.find((document) => !isPlainObject(document));
  if (stray === undefined)
    return marked === text ? [text] : documents.map((document) => toJson(fill(document) as object));
  const came = typeof stray === 'string' ? 'plain text' : describeValue(stray);
  throw new SlipwayError('INVALID_MANIFEST', `${source} must hold a map of values, but holds ${came}.`);
}

export function toJson(values: object): string {
  const refuseLossy = (key: string, value: unknown) => {
    const isLossy = typeof value === 'number' ? !Number.isFinite(value) : !isJsonLike(value);
    if (!isLossy) return value;
    throw new SlipwayError(
      'INVALID_OPTION',
      `option "values": "${key}" is ${describeValue(value)}, which JSON cannot hold.`,
    );
  };
  // Helm reads this as YAML, which forbids or folds these characters unless they are escaped.
  return JSON.stringify(values, refuseLossy).replaceAll(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

function isJsonLike(value: unknown): boolean {
  const isOpaque = value instanceof Map || value instanceof Set || value instanceof Promise;
  return !isOpaque && !['function', 'symbol', 'bigint'].includes(typeof value);
}

/** Reads the values files that need no network, so that a fault in one is found before the run. */
export async function checkValuesFiles(
  { valuesFiles, variables }: Partial<HelmChartOptions>,
  cwd: string,
): Promise<void> {
  for (const path of pathsIn(valuesFiles)) checked(await readText(resolve(cwd, path), path), path, variables);
}
