import { stepsBehind, type Evaluated, type Failure, type Node, type Session, type StepSpec } from '#core';
import { isStep, readInstallEntry, writeInstallEntry, type Entries } from '#inventory';
import type { RunRecord } from './run-record.ts';

interface Progress {
  /** The steps that the run is to take. */
  readonly nodes: readonly Node[];
  readonly results: ReadonlyMap<StepSpec, Evaluated>;
}

/**
 * Keeps in the record which steps a run has left undone, where the cluster would not show that. They are noted at the
 * run's first change, so that the note stands if it is killed. A run that changes nothing and succeeds writes none.
 */
export class UnfinishedSteps {
  readonly #plan: readonly Node[];
  readonly #run: Progress;
  readonly #session: Session;
  readonly #record: RunRecord;
  #earlier: readonly string[] | undefined;

  constructor(plan: readonly Node[], run: Progress, session: Session, record: RunRecord) {
    [this.#plan, this.#run, this.#session, this.#record] = [plan, run, session, record];
    record.history.listeners.push(() => {
      // Nothing waits for this write. If it fails, the record's next one makes up for it.
      if (!this.#earlier)
        void this.#note(true)
          ?.flush()
          .catch(() => {});
    });
  }

  /** It is stored as the record is closed. */
  conclude(failure: Failure | undefined): void {
    const { results, nodes } = this.#run;
    const isReached = ({ step, needs }: Node) =>
      !results.has(step) && needs.every((need) => results.has(need.step));
    const hasFailedUnseen =
      failure !== undefined &&
      this.#session.refusals.size === 0 &&
      nodes.some((node) => isReached(node) && hasUnseenWork(node));
    if (failure?.code !== 'LOCK_LOST') this.#note(this.#record.history.hasChanges || hasFailedUnseen);
  }

  #note(hasActed: boolean): Entries | undefined {
    const { home, store, history } = this.#record;
    const entries = (home ?? store.locked[0])?.entries;
    if (!entries?.all.some(isStep)) return undefined;
    const earlier = new Set((this.#earlier ??= unfinishedIn(entries, this.#session)));
    const selected = new Set(this.#run.nodes);
    const behindChange = new Set<Node>();
    // Each node comes after all that it needs.
    for (const node of this.#plan)
      if (node.needs.some((need) => behindChange.has(need) || history.hasChangesBy(need.step.id)))
        behindChange.add(node);
    const isLeft = (node: Node) =>
      selected.has(node)
        ? !this.#run.results.has(node.step) && (hasActed || earlier.has(node.step.id))
        : behindChange.has(node) || earlier.has(node.step.id);
    const steps = this.#plan
      .filter((node) => mayHideItsState(node) && isLeft(node))
      .map(({ step }) => step.id);
    writeInstallEntry(entries, 'unfinished', steps.length > 0 ? { steps } : {}, this.#session);
    return entries;
  }
}

export function unfinishedIn(entries: Entries, session: Session): readonly string[] {
  return (readInstallEntry(entries, 'unfinished', session).steps as string[] | undefined) ?? [];
}

/** Only a run can tell whether a task or a `ready` function succeeds. */
function hasUnseenWork({ step: { definition, common } }: Node): boolean {
  return common.ready !== undefined || !(definition.read ?? definition.diff ?? definition.render);
}

/** What a step makes from another's output may not be known without a run. */
function mayHideItsState(node: Node): boolean {
  return hasUnseenWork(node) || stepsBehind([node.step.own, node.conditions, node.namespace]).length > 0;
}
