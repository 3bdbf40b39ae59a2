import { isDeepStrictEqual } from 'node:util';
import { isPlainObject } from '#core';
import {
  groupKind,
  ignoreStatus,
  PATCH_MANAGERS,
  readLive,
  refOf,
  type Holding,
  type Keeper,
  type KubeObject,
  type ObjectRef,
  type StepContext,
} from '#kube';

/** Stands for one patched field in the record. No server serves it. */
const FIELD_KIND = { apiVersion: 'patch.slipway/v1', kind: 'Field' };

interface PatchedField {
  readonly object: ObjectRef;
  readonly uid: string | undefined;
  readonly path: readonly string[];
  /** `null` where there was no such field, as a merge patch spells it. */
  readonly before: unknown;
  readonly after: unknown;
}

/** A holding for each field that a merge patch sets, with the value to put back. A list is one field. */
export async function holdingsFor(
  live: KubeObject,
  merge: object,
  { record }: StepContext,
): Promise<Holding[]> {
  const { name, namespace, uid } = live.metadata;
  const holdings: Holding[] = [];
  for (const [path, after] of leavesOf(merge, [])) {
    const ref = { ...FIELD_KIND, namespace, name: `${groupKind(live)}/${name}/${path.join('.')}` };
    const known = (await record.find(ref))?.data as PatchedField | undefined;
    const before = known && known.uid === uid ? known.before : valueAt(live, path);
    holdings.push({
      ...ref,
      origin: 'made',
      data: { object: refOf(live), uid, path, before, after } satisfies PatchedField,
    });
  }
  return holdings;
}

/** Whether the object has all that the patch sets. */
export function hasPatch(live: KubeObject, merge: object): boolean {
  return leavesOf(merge, []).every(([path, after]) => includes(valueAt(live, path), after));
}

/** Puts a patched field back as it was, unless someone has changed it since. */
export const FIELD_KEEPER: Keeper = {
  ...FIELD_KIND,
  tools: [],

  async judge(holding, context) {
    const { live, isAsPatched } = await inspect(holding, context);
    return (
      live &&
      (isAsPatched
        ? { state: 'ready', message: 'patched' }
        : { state: 'failed', message: 'it has been changed' })
    );
  },

  async fate(holding, context) {
    const { live, isAsPatched } = await inspect(holding, context);
    const { before, after } = holding.data as PatchedField;
    if (!live || isDeepStrictEqual(before, after)) return { verdict: 'gone' };
    return isAsPatched
      ? { verdict: 'delete' }
      : { verdict: 'leave', reason: 'someone has changed it since it was patched' };
  },

  async remove(holding, fate, context) {
    const { path, before } = holding.data as PatchedField;
    const { live } = await inspect(holding, context);
    const patch = path.reduceRight((value, key) => ({ [key]: value }), before) as Partial<KubeObject>;
    const withUid = { ...patch, metadata: { ...patch.metadata, uid: live?.metadata.uid } };
    if (live)
      await context.kube
        .patch(refOf(live), withUid, { manager: PATCH_MANAGERS.undoing })
        .catch(ignoreStatus(404, 409));
    return fate;
  },
};

async function inspect({ data }: Holding, { kube }: StepContext) {
  const { object, uid, path, after } = data as PatchedField;
  const found = await readLive(kube, object);
  const live = found?.metadata.uid === uid ? found : undefined;
  return { live, isAsPatched: includes(valueAt(live, path), after) };
}

/** The server fills in the defaults of a list's items. */
function includes(actual: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted))
    return (
      Array.isArray(actual) &&
      actual.length === wanted.length &&
      wanted.every((item, index) => includes(actual[index], item))
    );
  if (!isPlainObject(wanted) || !isPlainObject(actual)) return isDeepStrictEqual(actual, wanted);
  return Object.entries(wanted).every(([key, value]) => includes(actual[key] ?? null, value));
}

function leavesOf(value: unknown, path: readonly string[]): [readonly string[], unknown][] {
  if (!isPlainObject(value)) return [[path, value]];
  return Object.entries(value).flatMap(([key, child]) => leavesOf(child, [...path, key]));
}

function valueAt(object: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (isPlainObject(value) ? value[key] : undefined), object) ?? null;
}
