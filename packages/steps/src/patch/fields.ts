import { isDeepStrictEqual } from 'node:util';
import { restoreHidden, type StepContext } from 'slipway/define';
import {
  groupKind,
  ignoreStatus,
  PATCH_MANAGERS,
  refOf,
  type KubeObject,
  type ObjectRef,
} from 'slipway/kube';
import { isPlainObject } from '../shared/schemas.ts';

export type Path = readonly string[];

export interface PatchedField {
  readonly object: ObjectRef;
  readonly uid: string | undefined;
  readonly path: Path;
  /** `null` where there was no such field, as a merge patch spells it. */
  readonly before: unknown;
  /** It is only compared with the live value, so the record has its secrets as digests. */
  readonly after: unknown;
  readonly byproducts?: readonly Byproduct[];
}

/** What came into being with a patched field, and must go with it: a map around it, or a default beside it. */
export interface Byproduct {
  readonly path: Path;
  readonly after: unknown;
  /** The patched fields that need it. */
  readonly of: readonly Path[];
}

export function fieldName(live: KubeObject, path: Path): { name: string; namespace: string | undefined } {
  const { name, namespace } = live.metadata;
  return { namespace, name: `${groupKind(live)}/${name}/${path.join('.')}` };
}

/** What to remember of one field. `tried` is the object as the patch leaves it, and `known` the last run's word. */
export function describeField(
  { live, tried, merge }: { live: KubeObject; tried: KubeObject; merge: object },
  path: Path,
  known: PatchedField | undefined,
): PatchedField {
  const { uid } = live.metadata;
  const earlier = known?.uid === uid ? known : undefined;
  const leaves = leavesOf(merge).map(([leaf]) => leaf);
  const places = earlier
    ? (earlier.byproducts ?? []).map((one) => one.path)
    : byproductsOf(path, live, tried, merge);
  const byproducts = places.map((place) => {
    const scope = startsWith(path, place) ? place : place.slice(0, -1);
    // Whatever someone has added to it since is not the patch's to take back.
    const isSettled = earlier && isDeepStrictEqual(valueAt(live, place), valueAt(tried, place));
    const recorded = earlier?.byproducts?.find((one) => isDeepStrictEqual(one.path, place));
    return isSettled && recorded
      ? recorded
      : { path: place, after: valueAt(tried, place), of: leaves.filter((leaf) => startsWith(leaf, scope)) };
  });
  return {
    object: refOf(live),
    uid,
    path,
    before: earlier ? earlier.before : valueAt(live, path),
    after: valueAt(merge, path),
    ...(byproducts.length > 0 && { byproducts }),
  };
}

function byproductsOf(path: Path, live: KubeObject, tried: KubeObject, merge: object): Path[] {
  const parents = path.slice(1).map((_, index) => path.slice(0, index + 1));
  const isNew = (place: Path) => valueAt(live, place) === null && valueAt(tried, place) !== null;
  const outermost = parents.find(isNew);
  if (outermost) return [outermost];
  const parent = parents.at(-1);
  if (!parent || parent[0] === 'metadata') return [];
  return Object.keys(valueAt(tried, parent) ?? {})
    .map((key) => [...parent, key])
    .filter((place) => isNew(place) && valueAt(merge, place) === null);
}

/** The one merge patch that puts these fields of an object back. */
export function undoPatch(fields: readonly PatchedField[], live: KubeObject): object {
  const isUndone = (leaf: Path) => fields.some(({ path }) => isDeepStrictEqual(path, leaf));
  const byproducts = fields
    .flatMap((field) => field.byproducts ?? [])
    .filter(
      ({ path, after, of }) =>
        of.every(isUndone) &&
        isDeepStrictEqual(valueAt(live, path), restoreHidden(after, valueAt(live, path))),
    );
  return patchOf([
    ...fields
      .filter(({ path }) => !byproducts.some((one) => startsWith(path, one.path)))
      .map(({ path, before }) => [path, before] as const),
    ...byproducts.map(({ path }) => [path, null] as const),
  ]);
}

/** Whether the object has all that the patch sets. The server may have written a value its own way, as `1Gi` for `1024Mi`. */
export async function hasPatch(live: KubeObject, merge: object, { kube }: StepContext): Promise<boolean> {
  const differing = leavesOf(merge).filter(([path, after]) => !includes(valueAt(live, path), after));
  if (differing.length === 0) return true;
  const tried = await kube
    .patch(refOf(live), merge, { manager: PATCH_MANAGERS.patching, dryRun: true })
    .catch(ignoreStatus(400, 403, 404, 422));
  return !!tried && differing.every(([path]) => isDeepStrictEqual(valueAt(tried, path), valueAt(live, path)));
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

/** The fields that a merge patch sets. A list is one field. */
export function leavesOf(value: unknown, path: Path = []): [Path, unknown][] {
  if (!isPlainObject(value)) return [[path, value]];
  return Object.entries(value).flatMap(([key, child]) => leavesOf(child, [...path, key]));
}

export function patchOf(leaves: readonly (readonly [Path, unknown])[]): object {
  const keys = new Set(leaves.map(([[key]]) => key ?? ''));
  return Object.fromEntries(
    [...keys].map((key) => {
      const below = leaves
        .filter(([[first]]) => first === key)
        .map(([path, value]) => [path.slice(1), value] as const);
      const whole = below.find(([path]) => path.length === 0);
      return [key, whole ? whole[1] : patchOf(below)];
    }),
  );
}

export function valueAt(object: unknown, path: Path): unknown {
  return path.reduce((value, key) => (isPlainObject(value) ? value[key] : undefined), object) ?? null;
}

function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((key, index) => path[index] === key);
}
