import { describeValue, isPlainObject, SlipwayError } from '#core';
import type { KubeObject } from '../objects/object.ts';
import { variablesUsedIn, withStandIns, type Variables } from './variables.ts';
import { parseWithLines } from './yaml.ts';

/** An object, and where it was written. */
export interface SourcedObject {
  readonly object: KubeObject;
  readonly source: string;
  /** Its file, within the folder that was read. */
  readonly file?: string | undefined;
  /** Where it was read with variables: those that its text has used. */
  readonly usedVariables?: readonly string[];
}

/** Reads YAML or JSON as kubectl does. A `List` gives its items. `source` names the text in errors. */
export function parseManifests(text: string, source = 'manifest'): KubeObject[] {
  return parseSourced(text, source).map(({ object }) => object);
}

export function parseSourced(text: string, source: string, variables?: Variables): SourcedObject[] {
  const { text: marked, fill } = withStandIns(text, variables);
  const items = parseWithLines(marked, source, 'objects').flatMap(({ value, line }) =>
    toObjects(fill(value), `${source}, line ${line}`),
  );
  const usedVariables = variables && variablesUsedIn(text, variables);
  return usedVariables ? items.map((item) => ({ ...item, usedVariables })) : items;
}

/** Checks that `value` is an object that can be applied, or a `List` of them. */
export function toObjects(value: unknown, source: string): SourcedObject[] {
  const refuse = (fault: string) => new SlipwayError('INVALID_MANIFEST', `${source}: ${fault}`);
  if (!isPlainObject(value)) {
    const came = typeof value === 'string' ? 'plain text' : describeValue(value);
    throw refuse(`expected a Kubernetes object, but found ${came}.`);
  }

  const { apiVersion, kind, metadata, items } = value;
  if (!isName(kind)) throw refuse('the object has no "kind". Is this a manifest?');
  if (kind.endsWith('List') && (Array.isArray(items) || items === null)) {
    // The server leaves the kind out of the items of a typed list, such as a PodList.
    const defaults = kind === 'List' ? {} : { apiVersion, kind: kind.slice(0, -'List'.length) };
    return (items ?? []).flatMap((item: unknown) =>
      toObjects(isPlainObject(item) ? { ...defaults, ...item } : item, source),
    );
  }
  if (!isName(apiVersion)) throw refuse(`the ${kind} has no "apiVersion".`);
  if (kind === 'Kustomization' && apiVersion.startsWith('kustomize.config.k8s.io/')) {
    throw refuse('this is a kustomization, not a manifest. Give its folder as the option "kustomize".');
  }

  const { name, namespace, generateName } = isPlainObject(metadata)
    ? metadata
    : ({} as Record<string, unknown>);
  if (name === undefined && generateName !== undefined) {
    throw refuse(
      `the ${kind} has "generateName" but no name, so each run would make another. Give it a name.`,
    );
  }
  for (const [field, text] of Object.entries({ name, namespace: namespace ?? '' })) {
    if (typeof text === 'string' || text === undefined || text === null) continue;
    throw refuse(
      `the ${kind}'s metadata.${field} must be a string, but is ${describeValue(text)}. Put it in quotes.`,
    );
  }
  if (!isName(name)) throw refuse(`the ${kind} has no metadata.name.`);
  return [{ object: value as KubeObject, source }];
}

function isName(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}
