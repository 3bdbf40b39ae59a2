import { isPlainObject } from '#core';
import type { Kube } from '../client/kube.ts';
import { LAST_APPLIED } from '../objects/content.ts';
import { groupKind, refOf, type KubeObject } from '../objects/object.ts';
import { childOf } from './field-path.ts';
import { fieldsOf, pickFields, type ManagedEntry } from './managed-fields.ts';
import { CLIENT_SIDE } from './managers.ts';

const STRATEGIES: Readonly<Record<string, string>> = {
  'Deployment.apps': 'strategy',
  'StatefulSet.apps': 'updateStrategy',
};
const ROLLING_UPDATE = { 'f:rollingUpdate': { 'f:maxSurge': {}, 'f:maxUnavailable': {}, 'f:partition': {} } };

interface TakeOver {
  readonly manager: string;
  readonly takesOver: boolean;
  readonly reverts?: readonly string[];
}

/**
 * An apply removes only fields that it has applied. So this hands it those that Helm 3 has patched, defaults that are
 * in the way of `desired`, keys that went in as `stringData`, the `reverts`, and with `takesOver` the fields of a plain
 * `kubectl apply`. It fails with a 409 if the object has changed since it was read.
 */
export async function takeOverFields(
  kube: Kube,
  live: KubeObject,
  desired: KubeObject,
  { manager, takesOver, reverts = [] }: TakeOver,
): Promise<void> {
  const { managedFields = [], resourceVersion } = live.metadata;
  const clientSide = managedFields.filter((entry) => entry.manager === CLIENT_SIDE && !entry.subresource);
  const theirs = [...(takesOver ? clientSide : []), ...patchedBy(live, manager)];
  const ours = managedFields.filter((entry) => entry.manager === manager && entry.operation === 'Apply');
  const strategy = blockedStrategy(live, desired);
  const [first] = [...ours, ...theirs];
  const keys = keysFromStringData(live, manager);
  if (theirs.length + reverts.length + keys.length === 0 && !(first && strategy)) return;

  const reverted = new Set(reverts);
  const others = managedFields.filter((entry) => !ours.includes(entry) && !theirs.includes(entry));
  const fieldsV1 = [
    ...[...ours, ...theirs].map((entry) => entry.fieldsV1),
    ...others.map((entry) => pickFields(entry.fieldsV1, (field) => reverted.has(field))),
    strategy ? { 'f:spec': { [`f:${strategy}`]: ROLLING_UPDATE } } : undefined,
    ...keys.map((key) => ({ 'f:data': { [`f:${key}`]: {} } })),
  ].reduce(union);
  const left = others.flatMap((entry) => {
    const rest = pickFields(entry.fieldsV1, (field) => !reverted.has(field));
    return rest ? { ...entry, fieldsV1: rest } : [];
  });
  const entry = { apiVersion: live.apiVersion, fieldsType: 'FieldsV1', ...first };
  const merged = [...left, { ...entry, manager, operation: 'Apply', fieldsV1 }];
  await kube.patch(refOf(live), { metadata: { resourceVersion, managedFields: merged } });
}

/** The server moves `stringData` into `data` after it has noted the owners, so such a key has none. */
export function keysFromStringData({ metadata }: KubeObject, manager: string): string[] {
  const hasSome = (entry: ManagedEntry) =>
    entry.manager === manager && 'f:stringData' in (entry.fieldsV1 ?? {});
  const fields = metadata.managedFields?.filter(hasSome).flatMap(fieldsOf) ?? [];
  return fields.flatMap((field) => /^stringData\.(.+)/.exec(field)?.[1] ?? []);
}

/** Of the manager `helm`: the entries of Helm 3, which patches from the client under the name of its program. */
export function patchedBy({ metadata: { managedFields = [] } }: KubeObject, manager: string) {
  return managedFields.filter(
    (entry) =>
      manager === 'helm' &&
      entry.manager?.startsWith(manager) &&
      entry.operation === 'Update' &&
      !entry.subresource,
  );
}

/** The server fills in `rollingUpdate`, and then refuses any other strategy while that is there. This names the field of `spec`. */
export function blockedStrategy(live: KubeObject, desired: KubeObject): string | undefined {
  const field = STRATEGIES[groupKind(desired)];
  if (!field) return undefined;
  const [was, wanted] = [live, desired].map(({ spec }) => childOf(childOf(spec, field), 'type'));
  return was === 'RollingUpdate' && (wanted === 'Recreate' || wanted === 'OnDelete') ? field : undefined;
}

/** The manifest of a plain `kubectl apply` whose fields have not been taken over yet. */
export function appliedClientSide({ metadata }: KubeObject): KubeObject | undefined {
  const copy = metadata.annotations?.[LAST_APPLIED];
  const isTheirs = metadata.managedFields?.some(({ manager }) => manager === CLIENT_SIDE);
  return copy && isTheirs ? (JSON.parse(copy) as KubeObject) : undefined;
}

function union(a: object | undefined, b: object | undefined): object | undefined {
  if (!isPlainObject(a) || !isPlainObject(b)) return a ?? b;
  const keys = new Set([...Object.keys(a), ...Object.keys(b)]);
  return Object.fromEntries([...keys].map((key) => [key, union(a[key] as object, b[key] as object)]));
}
