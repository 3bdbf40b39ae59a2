import { distance } from 'fastest-levenshtein';
import { isSlipwayError, messageOf, nearNames, SlipwayError } from '#core';
import type { Kube } from '../client/kube.ts';
import { ignoreStatus, isNotYet } from '../connection/api-error.ts';
import { BUILT_IN_KINDS, isBuiltInGroup } from '../objects/built-in-kinds.ts';
import { describeObject, groupOf, type ApiResource, type KindRef } from '../objects/object.ts';
import { splitSpec, type ResourceSpec } from '../objects/resource.ts';
import type { Selector } from './goals.ts';

/** Says so, if the cluster does not serve the kind. */
export async function findMissingKind(kube: Kube, resource: ResourceSpec): Promise<string | undefined> {
  try {
    await kube.discover(splitSpec(resource).kind);
    return undefined;
  } catch (error) {
    if (!isNotYet(error) || !isSlipwayError(error) || error.code !== 'NOT_FOUND') throw error;
    return messageOf(error);
  }
}

/**
 * Whether the kind is gone, and so every object of it. A removed CRD leaves no trace, so this rules out a slip
 * instead: it throws where the name is all but a built-in one, or where a kind of much that name has such an object.
 */
export async function isKindGone(kube: Kube, resource: ResourceSpec, selector?: Selector): Promise<boolean> {
  if ((await findMissingKind(kube, resource)) === undefined) return false;
  const { kind, name, namespace } = splitSpec(resource);
  const spelt = typeof kind === 'string' ? `"${kind}"` : `${kind.kind} in ${kind.apiVersion}`;
  const refuse = (advice: string) =>
    new SlipwayError(
      'INVALID_OPTION',
      `the cluster has no kind ${spelt}, so nothing shows that it is deleted. ${advice}`,
    );

  const builtIn = builtInMeantBy(kind);
  if (builtIn)
    throw refuse(`Did you mean "${builtIn}"? For a kind whose CRD is removed, give its API group too.`);
  for (const other of kindsLike(kind, await kube.discoverAll())) {
    const fieldSelector = name === undefined ? undefined : `metadata.name=${name}`;
    const [found] =
      (await kube
        .list(other, { namespace, selector, fieldSelector, metadataOnly: true })
        .catch(ignoreStatus(403, 404, 405))) ?? [];
    if (found)
      throw refuse(
        `Did you mean ${describeObject({ ...other, metadata: found.metadata })} in ${other.apiVersion}, which exists?`,
      );
  }
  return true;
}

/** The built-in kind that this is a slip for. With the API group of a CRD, it is none. */
export function builtInMeantBy(kind: string | KindRef): string | undefined {
  const { word, group } = partsOf(kind);
  // The group of a CRD has a dot in it.
  if (group.includes('.') && !isBuiltInGroup(`${group}/v1`)) return undefined;
  return Object.entries(BUILT_IN_KINDS)
    .find(([name, [, , plural]]) => isSlipFor(word, name) || isSlipFor(word, plural))?.[0]
    .toLowerCase();
}

/** The served kinds that may be meant: one with a slip in its name or its group, or the same in another version. */
export function kindsLike(kind: string | KindRef, served: readonly ApiResource[]): KindRef[] {
  const { word, group } = partsOf(kind);
  const isNearGroup = (other: string) => !group || other === group || nearNames(group, [other]).length > 0;
  return served
    .filter(
      (one) =>
        isNearGroup(groupOf(one.apiVersion)) && (isSlipFor(word, one.kind) || isSlipFor(word, one.plural)),
    )
    .map(({ apiVersion, kind: name }) => ({ apiVersion, kind: name }));
}

function partsOf(kind: string | KindRef): { word: string; group: string } {
  if (typeof kind !== 'string') return { word: kind.kind.toLowerCase(), group: groupOf(kind.apiVersion) };
  const [word = '', ...rest] = kind.toLowerCase().split('.');
  return { word, group: rest.join('.') };
}

/** Stricter than a suggestion: a ServiceMonitor is no slip for a Service, nor a Route for a Role. */
function isSlipFor(word: string, name: string): boolean {
  const wanted = name.toLowerCase();
  const isSwap =
    wanted.length === word.length && wanted.split('').toSorted().join() === word.split('').toSorted().join();
  const edits = distance(word, wanted);
  return edits <= (wanted.length > 7 || isSwap ? 2 : 1);
}
