import { isDeepStrictEqual } from 'node:util';
import { hmacOf, isPlainObject } from '#core';
import {
  childOf,
  counterpart,
  keyOf,
  locate,
  nameOf,
  refOf,
  resolveConflicts,
  type ConflictResolver,
  type KubeObject,
  type Location,
} from '#kube';
import { HELM_MANAGER } from '#helm';
import { digest, type Entries } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import type { ObjectRules } from './rules.ts';

// Once a controller takes a field, the cluster no longer shows what we had set it to. So each step keeps a
// short fingerprint of every field that it applied, to tell a field that we changed from one that we did not.

/** Whether we last applied a field with the value that it has in `object`. */
type WasApplied = (object: KubeObject, at: Location) => boolean;

const PRINT_BYTES = 4;
/** Deeper fields, as in a CRD's schema, are never owned one by one. */
const DEEPEST = 9;
/** Nobody contests these as a whole. */
const IDENTITY = /^(apiVersion|kind|metadata)$/;

/** A step may apply several times in one run, so its fingerprints add up until `settleFields`. */
export async function rememberFields(context: FullContext, objects: readonly KubeObject[]): Promise<void> {
  const { id: step, record } = context;
  const [{ entries }, { fields }] = [await record.open(), record.runState()];
  for (const object of objects)
    for (const print of printsOf(object, rootOf(object, context), entries.salt)) fields.add(print);
  const earlier = unpack(entries.get(step)?.fields);
  entries.describe({ step, fields: pack(new Set([...earlier, ...fields])) });
  // Nothing waits for this write, and the end of the run repeats one that fails.
  entries.flush().catch(() => {});
}

/** Forgets the fields that a step no longer applies, once it has run to its end. */
export function settleFields(entries: Entries, step: string, applied: ReadonlySet<string>): void {
  const recorded = unpack(entries.get(step)?.fields);
  if (applied.size > 0 && recorded.length !== applied.size) entries.describe({ step, fields: pack(applied) });
}

function pack(prints: ReadonlySet<string>): string {
  return Buffer.from([...prints].join(''), 'hex').toString('base64');
}

function unpack(fields = ''): string[] {
  return (
    Buffer.from(fields, 'base64')
      .toString('hex')
      .match(new RegExp(`.{${PRINT_BYTES * 2}}`, 'g')) ?? []
  );
}

/** Settles conflicts by whose a field is, and by whether the plan has changed it. */
export function conflictResolverFor(
  { live, reverts }: { readonly live: KubeObject; readonly reverts: readonly string[] },
  rules: ObjectRules,
  context: FullContext,
): ConflictResolver {
  return async (object, owners) => {
    // What Helm 3 has patched is the release's too.
    const others = owners.filter(
      ({ field, manager }) => !reverts.includes(field) && !(rules.partOf && manager.startsWith(HELM_MANAGER)),
    );
    if (others.length === 0) return object;
    const wasApplied = await recallApplied(context, rules);
    const conflicts = others.map((owner) => {
      const locations = locate(object, owner.field);
      return {
        ...owner,
        isChanged: locations.length === 0 || !locations.every((at) => wasApplied(object, at)),
      };
    });
    return resolveConflicts(object, live, conflicts, context.warn);
  };
}

const recalled = new WeakMap<ObjectRules, Promise<WasApplied>>();

/** What this install has applied before, or what a release has listed. */
export async function recallApplied(context: FullContext, rules: ObjectRules): Promise<WasApplied> {
  const recalling = recalled.get(rules) ?? recallFields(context);
  recalled.set(rules, recalling);
  const wasApplied = await recalling;
  const wasListed: WasApplied = (object, at) =>
    (rules.partOf?.listed.get(keyOf(refOf(object))) ?? []).some((old) =>
      isDeepStrictEqual(counterpart(object, at, old), at.reduce(childOf, object as unknown)),
    );
  return (object, at) => wasListed(object, at) || wasApplied(object, at);
}

async function recallFields(context: FullContext): Promise<WasApplied> {
  const { all, salt } = await context.record.peek();
  const prints = new Set(all.flatMap(({ fields }) => unpack(fields)));

  return (object, location) => {
    let [path, value]: [string, unknown] = [rootOf(object, context), object];
    for (const key of location) {
      value = childOf(value, key);
      path = extend(path, key, value);
    }
    return prints.has(printOf(path, value, salt));
  };
}

function rootOf(object: KubeObject, { namespace }: FullContext): string {
  return keyOf({ namespace, ...refOf(object) });
}

function printsOf(object: KubeObject, root: string, salt: string): string[] {
  const prints: string[] = [];
  const visit = (parent: unknown, path: string, depth: number) => {
    const children = Array.isArray(parent)
      ? [...parent.entries()]
      : isPlainObject(parent)
        ? Object.entries(parent)
        : [];
    for (const [key, value] of children) {
      const here = extend(path, key, value);
      if (depth > 1 || !IDENTITY.test(String(key))) prints.push(printOf(here, value, salt));
      if (depth < DEEPEST && key !== 'openAPIV3Schema') visit(value, here, depth + 1);
    }
  };
  visit(object, root, 1);
  return prints;
}

/** A list item goes by its name where it has one, so that reordering a list changes no field. */
function extend(path: string, key: string | number, value: unknown): string {
  return `${path}\0${typeof key === 'number' ? (nameOf(value) ?? key) : key}`;
}

function printOf(path: string, value: unknown, salt: string): string {
  return hmacOf(digest(`${path}\0${JSON.stringify(value)}`, PRINT_BYTES), salt);
}
