import { keyOf, type EmptyFile, type ObjectRef } from '#kube';
import {
  formerNamespacesOf,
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

/** A step whose `when` is false is `off`, and is removed, unless there is a reason for it to stay. */
export type Skip = 'off' | Reason;

/** What a run wants of one cluster. */
export interface Wanted {
  readonly running: ReadonlyMap<string, RunningStep>;
  readonly skipped?: ReadonlyMap<string, Skip>;
  /** What is wanted beside that, as by a step that has no entry in this record. */
  readonly wanted?: readonly ObjectRef[];
  /** The keys of what is gone by the end of the run anyway, and so is nothing to keep. */
  readonly gone?: ReadonlySet<string>;
  /** The keys of what `--prune` would not delete either, such as data. */
  readonly spared?: ReadonlySet<string>;
  /** The ids of all steps of the plan. */
  readonly planned: ReadonlySet<string>;
  /** The steps that run only now and then, and not this time. What they have stays. */
  readonly resting?: ReadonlySet<string>;
  readonly prune: boolean;
  /** The plan is another version of what is installed, so a step that it lacks goes without `prune`. */
  readonly prunesSteps?: boolean;
  readonly purge?: boolean;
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
  const { running, skipped, gone, spared, planned, resting, prune, prunesSteps, purge, others } = want;
  const keys = new Set(
    [...(want.wanted ?? []), ...[...running.values()].flatMap(({ wanted }) => wanted)].map(keyOf),
  );
  const hasWantedParent = ({ origin, parent }: RecordedResource) =>
    origin !== 'made' && parent !== undefined && keys.has(keyOf(parent));
  const isDropped = (one: RecordedResource) =>
    !keys.has(keyOf(one)) && !(lastsWithParent(one) && hasWantedParent(one));
  const all = entries.all.filter(
    (entry) =>
      isStep(entry) &&
      !resting?.has(entry.step) &&
      (!others || running.has(entry.step) || skipped?.has(entry.step)),
  );
  const goes = (step: string) =>
    !running.has(step) &&
    (skipped?.has(step)
      ? skipped.get(step) === 'off'
      : prune || (prunesSteps === true && !planned.has(step)));
  // A step that is turned off may come back. Its `once` then still holds, and it is not undone on every run.
  const isAtRest = ({ step, undo, undone }: Entry) =>
    skipped?.has(step) && (undo ? undone && !purge : entries.resourcesOf(step).length === 0);
  const going = new Set(all.flatMap(({ step }) => (goes(step) ? step : [])));
  const leaving = new Set(all.flatMap((entry) => (goes(entry.step) && !isAtRest(entry) ? entry.step : [])));

  const judged = all.map((entry) => {
    const dropped = entries.resourcesOf(entry.step).filter(isDropped);
    const present = dropped.filter((one) => !gone?.has(keyOf(one)));
    const step = running.get(entry.step);
    if (step ? prune : going.has(entry.step))
      return { entry, dropped, staying: new Map<RecordedResource, Reason>() };
    if (!step) {
      const skip = skipped?.get(entry.step);
      const idle: Reason =
        skip && skip !== 'off' ? skip : { code: 'idle', isInPlan: planned.has(entry.step) };
      // What a release has dropped is pruned, also where its step has been renamed.
      const left = present.filter((one) => !hasWantedParent(one));
      return { entry, dropped, idle, staying: new Map(left.map((one) => [one, idle])) };
    }
    const change = {
      ...step,
      formerNamespaces: formerNamespacesOf(entry, step.namespace ?? entry.namespace),
    };
    // Data that stays in an old namespace is no reason for anything else to stay.
    const isSpared = (one: RecordedResource) => spared?.has(keyOf(one)) === true;
    const staying = new Map([
      ...[...planPruning({ ...change, dropped: present })].filter(([one]) => isSpared(one)),
      ...planPruning({ ...change, dropped: present.filter((one) => !isSpared(one)) }),
    ]);
    return { entry, dropped, staying };
  });

  const leftBehind = new Set(
    judged.flatMap(({ idle, staying }) => (idle ? [] : [...staying.keys()].map(keyOf))),
  );
  const considered = new Set(all.map(({ step }) => step));
  const isFree = (step: string, one: RecordedResource) =>
    (running.has(step) || going.has(step) || (considered.has(step) && hasWantedParent(one))) &&
    isDropped(one) &&
    !leftBehind.has(keyOf(one));
  const isDue: IsDue = (step, one) => isFree(step, one) && (!others || isUnwantedBy(others, one));
  const steps = judged.map(({ dropped, ...step }) => ({
    ...step,
    due: dropped.filter((one) => isDue(step.entry.step, one)),
    undecided:
      others === 'unknown'
        ? dropped.filter((one) => isFree(step.entry.step, one) && one.origin === 'made' && !isNamespace(one))
        : [],
  }));
  return { steps, leaving, isDue };
}

export function lastsWithParent(
  resource: RecordedResource,
): resource is RecordedResource & Required<Pick<RecordedResource, 'parent'>> {
  return (resource.origin === 'hook' || resource.origin === 'claim') && resource.parent !== undefined;
}

function isUnwantedBy(others: ReadonlySet<string> | 'unknown', resource: RecordedResource): boolean {
  if (others === 'unknown' || isNamespace(resource) || others.has(keyOf(resource))) return false;
  return resource.origin === 'made' || !resource.parent || !others.has(keyOf(resource.parent));
}

/** Rendering does not show the namespace that a step creates for itself. */
function isNamespace({ kind }: RecordedResource): boolean {
  return kind === 'Namespace';
}
