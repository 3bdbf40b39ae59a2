import { keyOf, type EmptyFile, type ObjectRef } from '#kube';
import {
  formerNamespacesOf,
  isObject,
  isStep,
  planPruning,
  type Entries,
  type Entry,
  type IsDue,
  type Reason,
  type RecordedResource,
} from '#inventory';

/** A step of this run, in the record's cluster. */
export interface RunningStep {
  readonly wanted: readonly ObjectRef[];
  /** Default: the one in its entry. */
  readonly namespace?: string | undefined;
  readonly emptyFiles?: readonly EmptyFile[];
}

/** What a run wants of one cluster. */
export interface Wanted {
  readonly running: ReadonlyMap<string, RunningStep>;
  /** What is wanted beside that, as by a step that has no entry in this record. */
  readonly wanted?: readonly ObjectRef[];
  /** The keys of what is gone by the end of the run anyway, and so is nothing to keep. */
  readonly gone?: ReadonlySet<string>;
  /** The ids of all steps of the plan. */
  readonly planned: ReadonlySet<string>;
  readonly prune: boolean;
  /** With `only`: the keys of what the other steps would apply, unless that cannot be told. */
  readonly others?: ReadonlySet<string> | 'unknown' | undefined;
}

/** What becomes of the resources of one entry that no step wants. */
export interface StepDrops {
  readonly entry: Entry;
  readonly due: readonly RecordedResource[];
  /** They stay until `--prune`. */
  readonly staying: ReadonlyMap<RecordedResource, Reason>;
  /** They stay, since they may have moved to a step that `only` leaves out. */
  readonly undecided: readonly RecordedResource[];
  /** Why the whole step stays. */
  readonly idle?: Reason | undefined;
}

export interface Drops {
  readonly steps: readonly StepDrops[];
  /** The steps that go as a whole. */
  readonly leaving: ReadonlySet<string>;
  /** It also answers for what is recorded later, such as a claim that a removal finds. */
  readonly isDue: IsDue;
}

/** What a run drops from one record. `up` removes that, and `diff` shows it. */
export function planDrops(entries: Pick<Entries, 'all' | 'resourcesOf'>, want: Wanted): Drops {
  const { running, gone, planned, prune, others } = want;
  const keys = new Set(
    [...(want.wanted ?? []), ...[...running.values()].flatMap(({ wanted }) => wanted)].map(keyOf),
  );
  const isDropped = (one: RecordedResource) =>
    !keys.has(keyOf(one)) && !(lastsWithParent(one) && keys.has(keyOf(one.parent)));
  const all = entries.all.filter((entry) => isStep(entry) && (!others || running.has(entry.step)));
  const leaving = new Set(all.flatMap(({ step }) => (prune && !running.has(step) ? step : [])));

  const judged = all.map((entry) => {
    const dropped = entries.resourcesOf(entry.step).filter(isDropped);
    const step = running.get(entry.step);
    if (prune) return { entry, dropped, staying: new Map<RecordedResource, Reason>() };
    if (!step) {
      const idle: Reason = { code: 'idle', isInPlan: planned.has(entry.step) };
      return { entry, dropped, idle, staying: new Map(dropped.map((one) => [one, idle])) };
    }
    const staying = planPruning({
      ...step,
      dropped: dropped.filter((one) => !gone?.has(keyOf(one))),
      formerNamespaces: formerNamespacesOf(entry, step.namespace ?? entry.namespace),
    });
    return { entry, dropped, staying };
  });

  const leftBehind = new Set(
    judged.flatMap(({ idle, staying }) => (idle ? [] : [...staying.keys()].map(keyOf))),
  );
  const isFree = (step: string, one: RecordedResource) =>
    (running.has(step) || leaving.has(step)) && isDropped(one) && !leftBehind.has(keyOf(one));
  const isDue: IsDue = (step, one) =>
    isFree(step, one) && (!others || (others !== 'unknown' && isRendered(one) && !others.has(keyOf(one))));
  const steps = judged.map(({ dropped, ...step }) => ({
    ...step,
    due: dropped.filter((one) => isDue(step.entry.step, one)),
    undecided:
      others === 'unknown' ? dropped.filter((one) => isFree(step.entry.step, one) && isRendered(one)) : [],
  }));
  return { steps, leaving, isDue };
}

export function lastsWithParent(
  resource: RecordedResource,
): resource is RecordedResource & Required<Pick<RecordedResource, 'parent'>> {
  return (resource.origin === 'hook' || resource.origin === 'claim') && resource.parent !== undefined;
}

/** Rendering shows no release, and no namespace that a step creates for itself. */
function isRendered(resource: RecordedResource): boolean {
  return resource.origin === 'made' && resource.kind !== 'Namespace' && isObject(resource);
}
