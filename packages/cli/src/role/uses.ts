import * as v from 'valibot';
import { SlipwayError } from '#core';
import { splitSpec, type KindRef, type KubeObject, type Right } from '#kube';
import { RIGHTS } from '#engine';

/** What a step does with objects of one kind. */
export interface Use {
  /** As a manifest has it, or as kubectl spells it. */
  readonly kind: KindRef | string;
  /** `kind` is `plural.group`, so there is nothing to look up. */
  readonly isCrdName?: boolean;
  readonly verbs: readonly string[];
  /** Left out for every namespace. It is ignored for a kind that has none. */
  readonly namespace?: string | undefined;
  readonly name?: string | undefined;
  readonly subresource?: string | undefined;
  /** The object, where the step applies it. A recorded one has only its name. */
  readonly object?: KubeObject | undefined;
}

export const READ = ['get', 'list', 'watch'];
const MANAGE = [...READ, 'create', 'patch', 'delete'];

/** What a step or a handler has said that it needs. `speaker` names it, should that be malformed. */
export function usesOf(rights: readonly Right[], fallbackNamespace: string, speaker: string): Use[] {
  const [issue] = v.safeParse(RIGHTS.schema, rights).issues ?? [];
  if (issue) {
    const path = v.getDotPath(issue);
    throw new SlipwayError(
      'INVALID_PLAN',
      `${speaker} must return ${RIGHTS.expected}${path ? `, but "${path}" does not fit` : ''}.`,
    );
  }
  return rights.map(({ resource, verbs, subresource, namespace: given = fallbackNamespace }) => {
    const { kind, name, namespace = given } = splitSpec(resource);
    return { kind, name, verbs, subresource, namespace: namespace === '*' ? undefined : namespace };
  });
}

/** Applying an object, waiting for it, and removing it. */
export function managing(object: KubeObject, fallbackNamespace: string): Use {
  const { apiVersion, kind, metadata } = object;
  const { name, namespace = fallbackNamespace } = metadata;
  return { kind: { apiVersion, kind }, namespace, name, verbs: MANAGE, object };
}

/** An upgrade of a CRD, a purge of it and the removal of its operator all list its resources first. */
export function instancesOf(crd: string): Use {
  return { kind: crd, verbs: ['list'], isCrdName: true };
}
