import { groupBy, isPlainObject, type Change } from '#core';
import { kindRef, type BuiltInKind } from '../objects/built-in-kinds.ts';
import type { BuiltIn } from '../objects/built-in-types.ts';
import {
  groupKind,
  keyOf,
  refOf,
  type KindRef,
  type KubeObject,
  type ObjectRef,
  type UnservedKind,
} from '../objects/object.ts';

interface IdleHook {
  readonly kind: string | undefined;
  readonly name: string | undefined;
  readonly events: readonly string[];
}

export interface PlannedChange extends Change {
  /** Its place in a release: a hook that runs first, one of the chart's objects, or a hook that runs last. */
  readonly phase?: 'pre' | 'main' | 'post' | undefined;
  /** Its kind is served, but not in its version. */
  readonly unserved?: UnservedKind | undefined;
  /** Of a release: its hooks that this run leaves out, since they are for other events. */
  readonly idleHooks?: readonly IdleHook[] | undefined;
  /** It counts for the others, and is not checked itself. */
  readonly isUnchecked?: boolean;
}

/** What one step would have in the cluster, changed or not. */
export interface PlannedStep {
  readonly id: string;
  readonly changes: readonly PlannedChange[];
  /** `checked`: its pods are asked about. `pending`: it has yet to end. `done`: its changes have been made. */
  readonly state: 'checked' | 'pending' | 'done';
  /** Whether it starts only once that step has ended. */
  follows(this: void, other: PlannedStep): boolean;
  /** Whether it ends only once its objects of that kind are ready. */
  waitsFor(this: void, kind: KindRef): boolean;
}

/** One object of the plan. For one that is to be deleted, it is the object as it is now. */
export interface Entry {
  readonly step: PlannedStep;
  readonly change: PlannedChange;
  readonly index: number;
  readonly object: KubeObject;
  /** This run is still to make or change it. */
  readonly isToChange: boolean;
}

/** When an object comes, as seen from another. `after-hook` and `after-step` wait for that other one to succeed. */
export type Timing = 'before' | 'beside' | 'after-hook' | 'after-step';

/** The objects of a plan's steps in one cluster. */
export class Planned {
  readonly entries: readonly Entry[];
  readonly deleted: readonly Entry[];
  readonly #byKey: ReadonlyMap<string, readonly Entry[]>;
  readonly #byKind: ReadonlyMap<string, readonly Entry[]>;

  constructor(steps: readonly PlannedStep[]) {
    const entriesOf = (contentOf: (change: Change) => object | undefined) =>
      steps.flatMap((step) =>
        step.changes.flatMap((change, index) => {
          const object = contentOf(change) as KubeObject | undefined;
          const isToChange = step.state !== 'done' && !/^(unchanged|keep)$/.test(change.action);
          return object?.apiVersion && object.metadata ? { step, change, index, object, isToChange } : [];
        }),
      );
    this.entries = entriesOf(({ after }) => after);
    this.deleted = entriesOf(({ action, before }) => (action === 'delete' ? before : undefined));
    this.#byKey = groupBy(this.entries, ({ object }) => keyOf(refOf(object)));
    this.#byKind = groupBy(this.entries, ({ object }) => groupKind(object));
  }

  find(ref: ObjectRef): readonly Entry[] {
    return this.#byKey.get(keyOf(ref)) ?? [];
  }

  ofKind(kind: BuiltInKind): readonly Entry[] {
    return this.#byKind.get(groupKind(kindRef(kind))) ?? [];
  }

  /** The cluster's objects of a kind, as they will be once `entries` of the plan have been applied. */
  static over<Kind extends BuiltInKind>(live: readonly BuiltIn<Kind>[], entries: readonly Entry[]) {
    const all = [...live, ...entries.map(({ object }) => withoutNulls(object) as unknown as BuiltIn<Kind>)];
    return [...new Map(all.map((one) => [one.metadata.name, one])).values()];
  }
}

export function timingOf(other: Entry, { step, change: { phase }, index }: Entry): Timing {
  if (other.step !== step)
    return other.step.follows(step) ? 'after-step' : step.follows(other.step) ? 'before' : 'beside';
  const its = other.change.phase;
  if (its === undefined) return 'before';
  if (phase !== 'pre' && phase !== 'post') return its === 'post' ? 'beside' : 'before';
  const isEarlier = its === phase ? other.index < index : phase === 'post';
  return isEarlier ? 'before' : 'after-hook';
}

export function comesInTime(other: Entry, entry: Entry): boolean {
  return !timingOf(other, entry).startsWith('after');
}

/** A template that leaves a field empty gives `null`, which the server reads as no field. */
export function withoutNulls<T>(value: T): T {
  if (Array.isArray(value)) return value.filter((item) => item !== null).map(withoutNulls) as T;
  if (!isPlainObject(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(fields.map(([key, field]) => [key, withoutNulls(field)])) as T;
}
