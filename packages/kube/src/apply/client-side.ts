import { isPlainObject } from '#core';
import type { Kube } from '../client/kube.ts';
import { refOf, type KubeObject } from '../objects/object.ts';

export const CLIENT_SIDE = 'kubectl-client-side-apply';

/**
 * Makes the fields of a plain `kubectl apply` ours. Otherwise one that the plan later drops would keep its
 * other owner, and stay for ever. It fails with a 409 if the object has changed since it was read.
 */
export async function takeOverClientSide(kube: Kube, live: KubeObject, manager: string): Promise<void> {
  const { managedFields = [], resourceVersion } = live.metadata;
  const theirs = managedFields.filter((entry) => entry.manager === CLIENT_SIDE && !entry.subresource);
  const ours = managedFields.filter((entry) => entry.manager === manager && entry.operation === 'Apply');
  const [first] = [...ours, ...theirs];
  if (!first || theirs.length === 0) return;

  const fieldsV1 = [...ours, ...theirs].map((entry) => entry.fieldsV1).reduce(union);
  const others = managedFields.filter((entry) => !ours.includes(entry) && !theirs.includes(entry));
  const merged = [...others, { ...first, manager, operation: 'Apply', fieldsV1 }];
  await kube.patch(refOf(live), { metadata: { resourceVersion, managedFields: merged } });
}

function union(a: object | undefined, b: object | undefined): object | undefined {
  if (!isPlainObject(a) || !isPlainObject(b)) return a ?? b;
  const keys = new Set([...Object.keys(a), ...Object.keys(b)]);
  return Object.fromEntries([...keys].map((key) => [key, union(a[key] as object, b[key] as object)]));
}
