import { execa } from 'execa';
import type { KubeObject } from 'slipway/kube';
import { isMap, mismatches } from './differences.ts';
import { idOf, objectsOf } from './documents.ts';
import type { Scenario } from './scenario.ts';

/** What a chart draws at random, as two renderings show it. */
export interface Randomness {
  /** The paths of such fields, by object. */
  readonly fields: ReadonlyMap<string, readonly (readonly string[])[]>;
  /** Replaces the random ends of objects' names in a text. */
  readonly maskNames: (text: string) => string;
}

/** The objects of the first stage, with hooks and `crds/`. It throws if Helm cannot render the chart. */
export async function render(
  { name, helm, stages: [{ chart, values = {} }] }: Scenario,
  kubeVersion: string,
) {
  const flags = [`--namespace=${name}`, `--kube-version=${kubeVersion}`, '--include-crds', '--values=-'];
  const { stdout } = await execa(helm, ['template', name, chart, ...flags], {
    input: JSON.stringify(values),
  });
  return stdout;
}

export function randomnessOf(first: string, second: string): Randomness {
  const [ones = [], others = []] =
    first === second ? [] : [first, second].map((text) => objectsOf(text).map(asStored));
  const patterns = ones.flatMap((one) => {
    const { name } = one.metadata;
    if (others.some((other) => idOf(other) === idOf(one))) return [];
    const stem = name.slice(0, name.lastIndexOf('-') + 1);
    return [new RegExp(`(?<=${stem.replaceAll('.', '\\.')})\\w{${name.length - stem.length}}\\b`, 'g')];
  });
  const maskNames = (text: string) => patterns.reduce((all, pattern) => all.replace(pattern, 'random'), text);
  const twins = new Map(others.map((other) => [maskNames(idOf(other)), other]));
  const fields = new Map<string, (readonly string[])[]>();
  for (const one of ones) {
    const id = maskNames(idOf(one));
    const paths = mismatches(one, twins.get(id)).map(({ path }) => path);
    if (paths.length > 0) fields.set(id, paths);
  }
  return { fields, maskNames };
}

/** Gives each value that a place has had a number. So a value that stays differs from one that is drawn anew. */
export class Numbering {
  readonly #seen = new Map<string, unknown[]>();

  of(place: string, value: unknown): number {
    const values = this.#seen.get(place) ?? [];
    this.#seen.set(place, values);
    return values.indexOf(value) + 1 || values.push(value);
  }
}

/** Replaces the random fields of an object, in place, by `<random N>`. */
export function maskRandom(
  object: KubeObject,
  { fields, maskNames }: Randomness,
  numbering: Numbering,
): void {
  const id = maskNames(idOf(object));
  for (const path of fields.get(id) ?? []) {
    const key = path.at(-1) ?? '';
    const parent = path.slice(0, -1).reduce<unknown>(childOf, object);
    const value = childOf(parent, key);
    if (value === undefined) continue;
    const number = numbering.of(`${id} ${path.join(' ')}`, JSON.stringify(value));
    Object.assign(parent as object, { [key]: `<random ${number}>` });
  }
}

/** The object with its `stringData` in `data`, as the server stores it. */
export function asStored(object: KubeObject): KubeObject {
  const { stringData, ...rest } = object;
  if (object.kind !== 'Secret' || !isMap(stringData)) return object;
  const encoded = Object.entries(stringData).map(([key, text]) => [
    key,
    Buffer.from(String(text)).toString('base64'),
  ]);
  return { ...rest, data: { ...(object.data as object), ...Object.fromEntries(encoded) } };
}

function childOf(value: unknown, key: string): unknown {
  return isMap(value) || Array.isArray(value) ? (value as Record<string, unknown>)[key] : undefined;
}
