import { asksToBeKept } from '../objects/data.ts';
import { groupKind, type KubeObject } from '../objects/object.ts';
import { isSecret } from '../objects/secret-data.ts';
import { locate, setField } from './field-path.ts';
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

/**
 * The fields that someone has added to an object and that the plan does not set, which an apply alone would leave.
 * The object's own labels, annotations and finalizers do not count: they are how others note things about it.
 */
export function findAdditions(live: KubeObject, planned: Planned): string[] {
  const { desired, manager: ours, ignoreFields = [], accepted = [] } = planned;
  const others = (live.metadata.managedFields ?? []).filter(
    (entry) => entry.manager !== ours && entry.subresource !== 'status',
  );
  // A key of a Secret may exist nowhere else.
  if (others.length === 0 || isSecret(live) || (live.kind === 'ConfigMap' && asksToBeKept(live))) return [];

  const isWorkload = WORKLOAD.test(groupKind(live));
  const [added, staying] = [new Set<string>(), new Set(accepted)];
  for (const entry of others) {
    const [{ manager = '', subresource }, fields] = [entry, fieldsOf(entry)];
    const isExempt = manager === PATCH_MANAGERS.undoing || isCreation(entry, live);
    const hasMadeIt = fields.some((field) => /^spec\.selector$|\.schedulerName$/.test(field));
    for (const field of fields.filter((one) => one && !/^(metadata|status)\b/.test(one))) {
      const role = roleOf({ field, manager, subresource }, live);
      const isDrift =
        role === 'person' || (role === 'unknown' && isWorkload && !hasMadeIt && !/\.metadata\b/.test(field));
      (isDrift && !isExempt && !MARKS.test(field) ? added : staying).add(field);
    }
  }

  const ignored = ignoredLocations(live, ignoreFields).map((location) => `${location.join('\0')}\0`);
  for (const field of added) {
    const places = locate(live, field).map((location) => `${location.join('\0')}\0`);
    if (places.length === 0 || places.some((place) => ignored.some((one) => place.startsWith(one))))
      staying.add(field);
  }
  const lasting = [...staying];
  return [...added].filter(
    (field) =>
      !staying.has(field) &&
      locate(desired, field).length === 0 &&
      !lasting.some((inner) => isInside(inner, field)),
  );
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
