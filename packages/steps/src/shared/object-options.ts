import * as v from 'valibot';
import { booleanOption, functionOption, nonEmptyString, optional, withPrefix, type Awaitable } from '#core';
import {
  describeObject,
  toObjects,
  type ApplyPolicy,
  type KubeObject,
  type Manifest,
  type SourcedObject,
  type Variables,
} from '#kube';

/** Return a changed object, or `null` to drop it. Returning nothing keeps the object, with any changes made to it. */
export type Transform = (object: KubeObject) => Awaitable<Manifest | null | false | undefined | void>;

/** What `kubectlApply` and `helmChart` share. */
export interface ObjectPolicyOptions extends ApplyPolicy {
  /** Values for `$NAME` and `${NAME}` in manifests, or in a chart's values files. Any other `$` stays as it is. */
  variables?: Variables;
  /** Changes or drops each object before it is applied. */
  transform?: Transform;
}

const ignoredField = v.lazy((value) =>
  typeof value === 'string'
    ? nonEmptyString
    : v.strictObject({
        path: nonEmptyString,
        kind: v.optional(nonEmptyString),
        name: v.optional(nonEmptyString),
      }),
);

export const OBJECT_POLICY_SCHEMAS = {
  force: booleanOption,
  adopt: booleanOption,
  recreate: booleanOption,
  ignoreFields: optional(
    'a list of paths such as "spec.replicas", or of { path, kind, name }',
    v.array(ignoredField),
  ),
  transform: functionOption,
  variables: optional(
    'an object of strings, numbers and booleans, by names of letters, digits and "_"',
    v.record(
      v.pipe(v.string(), v.regex(/^[A-Za-z_]\w*$/)),
      v.union([v.string(), v.pipe(v.number(), v.finite()), v.boolean()]),
    ),
  ),
};

export async function transformObject(
  item: SourcedObject,
  transform: Transform | undefined,
): Promise<SourcedObject[]> {
  if (!transform) return [item];
  const copy = structuredClone(item.object);
  try {
    const returned = await transform(copy);
    if (returned === null || returned === false) return [];
    return toObjects(JSON.parse(JSON.stringify(returned ?? copy)), item.source);
  } catch (error) {
    throw withPrefix(`"transform" failed on ${describeObject(item.object)}`, error);
  }
}
