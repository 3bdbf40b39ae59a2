import { isDeepStrictEqual } from 'node:util';
import {
  dataOf,
  fieldsOf,
  isConfiguration,
  keysFromStringData,
  refOf,
  usesOf,
  type KubeObject,
  type ObjectRef,
} from '#kube';

/** A change to what pods can read of a ConfigMap or a Secret. */
export interface Edit {
  readonly object: ObjectRef;
  readonly keys: readonly string[];
  /** It is new or is deleted, so a pod that cannot start without it has read no other value. */
  readonly onlyIfOptional: boolean;
}

interface Circumstances {
  /** The install has had it before, so pods may run on what it held until someone deleted it. */
  readonly wasDeleted?: boolean;
  /** Keys that count as changed whatever their values. */
  readonly rewritten?: readonly string[] | undefined;
}

/** Nothing for another kind, or where no key changes. */
export function editOf(
  before: KubeObject | undefined,
  after: KubeObject | undefined,
  { wasDeleted = false, rewritten = [] }: Circumstances = {},
): Edit | undefined {
  const object = after ?? before;
  if (!object || !isConfiguration(object)) return undefined;
  const [old, next] = [before ? dataOf(before) : {}, after ? dataOf(after) : {}];
  const changed = Object.keys({ ...old, ...next }).filter((key) => !isDeepStrictEqual(old[key], next[key]));
  const keys = [...new Set([...changed, ...rewritten])];
  const onlyIfOptional = !after || (!before && !wasDeleted);
  return keys.length > 0 ? { object: refOf(object), keys, onlyIfOptional } : undefined;
}

/** The keys of `body` that someone else has written since `manager` did. Pods may have read them before that. */
export function rewrittenKeys(live: KubeObject, body: KubeObject, manager: string): string[] {
  if (!isConfiguration(live)) return [];
  const [ours, theirs] = [new Set(keysFromStringData(live, manager)), new Set<string>()];
  for (const entry of live.metadata.managedFields ?? [])
    for (const field of fieldsOf(entry).filter((one) => /^(data|binaryData)\./.test(one)))
      (entry.manager?.startsWith(manager) ? ours : theirs).add(field.slice(field.indexOf('.') + 1));
  const [old, next] = [dataOf(live), dataOf(body)];
  return Object.keys(next).filter((key) => theirs.has(key) && !ours.has(key) && old[key] === next[key]);
}

/** The edits that change what a pod has read. They are given by `KIND/NAME`. */
export function readingsOf(pod: KubeObject, edits: ReadonlyMap<string, Edit>): Edit[] {
  return usesOf(pod).flatMap(({ kind, name, keys, isOptional }) => {
    const edit = edits.get(`${kind}/${name}`);
    if (!edit || (edit.onlyIfOptional && !isOptional)) return [];
    return !keys || keys.some((key) => edit.keys.includes(key)) ? edit : [];
  });
}
