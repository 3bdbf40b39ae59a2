import { asksToBeKept } from '../objects/data.ts';
import { groupKind, type KubeObject } from '../objects/object.ts';
import { isSecret } from '../objects/secret-data.ts';
import { locate, setField, type Location } from './field-path.ts';
import { ignoredLocations, type IgnoredField } from './ignore-fields.ts';
import { fieldsOf, isInside, type ManagedEntry } from './managed-fields.ts';
import { CLIENT_SIDE, PATCH_MANAGERS, roleOf } from './managers.ts';

/** What decides which fields are the plan's. */
export interface Planned {
  readonly desired: KubeObject;
  readonly manager: string;
  readonly ignoreFields?: readonly IgnoredField[] | undefined;
  /** Fields that the install's own tasks and Jobs have added. */
  readonly accepted?: readonly string[] | undefined;
}

/** No operator completes these, so what an unknown client adds to one is drift too. */
const WORKLOAD = /^((Deployment|StatefulSet|DaemonSet)\.apps|CronJob\.batch)$/;

/** Taking one of these back would restart the pods, or leave a webhook without its CA. */
const MARKS = /\.annotations\..*restarted-?at$|\.caBundle$/i;

/** The fields that someone has added to an object and that the plan does not set, which an apply alone would leave. */
export function findAdditions(live: KubeObject, planned: Planned): string[] {
  return unplanned(live, addedFields(live, planned.manager), planned);
}

/** The fields that only the managers of an object's last step have, and that the plan does not set any more. */
export function findInherited(
  live: KubeObject,
  isFormer: (manager: string) => boolean,
  planned: Pick<Planned, 'desired' | 'ignoreFields'>,
): string[] {
  const entries = live.metadata.managedFields ?? [];
  const former = entries.filter(({ manager = '', subresource }) => isFormer(manager) && !subresource);
  const others = entries.filter((entry) => !former.includes(entry));
  const fields = without([...new Set(former.flatMap(fieldsOf))].filter(Boolean), others.flatMap(fieldsOf));
  return unplanned(live, fields, planned);
}

function unplanned(
  live: KubeObject,
  fields: readonly string[],
  { desired, ignoreFields = [], accepted = [] }: Omit<Planned, 'manager'>,
): string[] {
  if (fields.length === 0) return [];
  const textOf = (location: Location) => `${location.join('\0')}\0`;
  const ignored = ignoredLocations(live, ignoreFields).map(textOf);
  const isIgnored = (field: string) =>
    locate(live, field).every((location) => ignored.some((one) => textOf(location).startsWith(one)));
  return without(fields, [...accepted, ...fields.filter(isIgnored)]).filter(
    (field) => locate(desired, field).length === 0,
  );
}

/**
 * The fields that people have set on an object, and on a workload also unknown clients. It needs only the metadata.
 * The object's own labels, annotations and finalizers do not count: they are how others note things about it.
 */
export function addedFields(live: KubeObject, ours: string): string[] {
  // A key of a Secret may exist nowhere else.
  if (isSecret(live) || (live.kind === 'ConfigMap' && asksToBeKept(live))) return [];
  const isWorkload = WORKLOAD.test(groupKind(live));
  const [added, staying] = [new Set<string>(), new Set<string>()];
  for (const entry of live.metadata.managedFields ?? []) {
    const { manager = '', subresource } = entry;
    if (manager === ours || subresource === 'status') continue;
    const fields = fieldsOf(entry).filter((one) => one && !/^(metadata|status)\b/.test(one));
    const isExempt = manager === PATCH_MANAGERS.undoing || isCreation(entry, live);
    const hasMadeIt = fields.some((field) => /^spec\.selector$|\.schedulerName$/.test(field));
    for (const field of fields) {
      const role = roleOf({ field, manager, subresource }, live);
      const isDrift =
        role === 'person' || (role === 'unknown' && isWorkload && !hasMadeIt && !/\.metadata\b/.test(field));
      (isDrift && !isExempt && !MARKS.test(field) ? added : staying).add(field);
    }
  }
  return without([...added], [...staying]);
}

/** A map or a list item stays too, where it has a field that does. */
function without(fields: readonly string[], staying: readonly string[]): string[] {
  return fields.filter((field) => !staying.some((one) => one === field || isInside(one, field)));
}

/** Whoever creates an object owns all its defaults. */
function isCreation({ manager = '', time }: ManagedEntry, { metadata }: KubeObject): boolean {
  return (
    /^(kubectl-(create|expose|run|autoscale)|before-first-apply)$/.test(manager) ||
    (manager === CLIENT_SIDE && time === metadata.creationTimestamp)
  );
}

/** The fields that are in none of the others, for a message. */
export function outermost(fields: readonly string[]): string[] {
  return fields.filter((field) => !fields.some((other) => isInside(field, other)));
}

/** A copy without these fields. */
export function withoutFields(object: KubeObject, fields: readonly string[]): KubeObject {
  if (fields.length === 0) return object;
  const copy = structuredClone(object);
  for (const field of outermost(fields))
    for (const location of locate(copy, field).toReversed()) setField(copy, location, undefined);
  return copy;
}
