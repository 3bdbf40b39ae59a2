import { describeValue, forAuthor, isPlainObject, listSome } from '#core';
import { mapsIn } from './containers.ts';
import type { KubeObject } from './object.ts';
import { amountOf } from './quantity.ts';

/** The server's refusal lists the fields that may change, and not the one that did. */
export const FIXED_IN_STATEFUL_SET = /updates to statefulset spec for fields other than/;

interface FieldChange {
  readonly path: string;
  readonly from: unknown;
  readonly to: unknown;
}

/** Says which of a StatefulSet's immutable fields `desired` changes, if any. */
export function describeFixedChanges(live: KubeObject, desired: KubeObject): string | undefined {
  const [was, wanted] = [fixedFieldsOf(live), fixedFieldsOf(desired)];
  const changed = Object.keys(wanted)
    .filter((field) => wanted[field] !== undefined)
    .map((field) => ({ field, changes: changesIn(was[field], wanted[field], `spec.${field}`) }))
    .filter(({ changes }) => changes.length > 0);
  if (changed.length === 0) return undefined;

  const changes = changed.flatMap((one) => one.changes);
  const fields = changed.map(({ field }) => `"spec.${field}"`).join(' and ');
  const resize = changes.some(({ path }) => path.endsWith('.requests.storage'))
    ? ' To resize a volume, edit its claim.'
    : '';
  return `${listSome(changes.map(describe), 3)}, but that is immutable in a StatefulSet.${resize} ${forAuthor(`To leave it as it is, list ${fields} in "ignoreFields"`)}`;
}

/** With the server's defaults, and without what it adds to a claim. */
function fixedFieldsOf({ spec = {} }: KubeObject): Record<string, unknown> {
  const mapOf = (value: unknown) => (isPlainObject(value) ? value : {});
  return {
    selector: spec.selector,
    serviceName: spec.serviceName ?? '',
    podManagementPolicy: spec.podManagementPolicy ?? 'OrderedReady',
    volumeClaimTemplates: mapsIn(spec.volumeClaimTemplates).map((claim) => ({
      metadata: claim.metadata,
      spec: { ...mapOf(claim.spec), volumeMode: mapOf(claim.spec).volumeMode ?? 'Filesystem' },
    })),
  };
}

function changesIn(from: unknown, to: unknown, path: string): FieldChange[] {
  if (Array.isArray(from) && Array.isArray(to)) {
    return Array.from({ length: Math.max(from.length, to.length) }).flatMap((_, index) => {
      const change = { path: `${path}[${index}]`, from: from[index] as unknown, to: to[index] as unknown };
      return index in from && index in to ? changesIn(change.from, change.to, change.path) : [change];
    });
  }
  const [before, after] = [from ?? {}, to ?? {}];
  if (isPlainObject(before) && isPlainObject(after)) {
    const keys = new Set([...Object.keys(before), ...Object.keys(after)]);
    return [...keys].flatMap((key) => changesIn(before[key], after[key], `${path}.${key}`));
  }
  // The server stores 1024Mi as 1Gi.
  const isSame = from === to || (path.endsWith('.storage') && amountOf(from) === amountOf(to));
  return isSame ? [] : [{ path, from, to }];
}

function describe({ path, from, to }: FieldChange): string {
  if (from === undefined || from === null) return `${path} is added`;
  if (to === undefined || to === null) return `${path} is removed`;
  return `${path} changes from ${describeValue(from)} to ${describeValue(to)}`;
}
