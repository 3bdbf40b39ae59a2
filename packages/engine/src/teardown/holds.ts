import { known, Preview, type Session } from '#core';
import { isNotYet, type Connection, type KubeObject, type ObjectRef } from '#kube';
import {
  findHolds,
  handlerOf,
  type Decided,
  type Entries,
  type Holds,
  type IsDue,
  type RecordedResource,
} from '#inventory';
import { inRecordedStep } from '../session/recorded-step.ts';
import { isPrerequisite } from '../session/shared-installs.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import type { FullContext } from '../step/full-context.ts';

/** What is due to go from one record. */
export interface Due {
  readonly entries: Entries;
  readonly connection: Connection;
  readonly leaving: ReadonlySet<string>;
  readonly isDue: IsDue;
  /** The instance, where the record is that of a prerequisite. */
  readonly owner?: string | undefined;
  readonly isGoingWithUser?: (resource: KubeObject) => boolean;
  /** Decide as if the run had no `purge`. */
  readonly sparesData?: boolean;
}

/** The steps that must stay whole. `up`, `diff` and `down` all ask here. */
export async function holdsOf(due: Due, session: Session): Promise<{ holds: Holds; decided: Decided[] }> {
  const { entries, leaving } = due;
  // The resources of the user that is leaving have gone by the time that a needed plan is removed.
  const isGoingWithUser = due.isGoingWithUser ?? (session.outer && (() => false));
  const prerequisites = entries.all
    .map(({ step }) => step)
    .filter((step) => entries.resourcesOf(step).some(isPrerequisite));
  const look = (given: FullContext) => {
    const context = due.sparesData ? withoutPurge(given) : given;
    const isShared = async (parent: ObjectRef) => {
      const whole = entries.find(parent);
      const decision =
        whole && (await handlerOf(kubernetesOf(session).handlers, whole)?.decide(whole, context));
      return decision?.verdict === 'disown' || decision?.verdict === 'leave';
    };
    return findHolds(
      { leaving, isDue: dueInEveryStep(due), prerequisites, isShared, isGoingWithUser },
      context,
    );
  };
  return (await forAllSteps(due, session, look)) ?? { holds: new Map(), decided: [] };
}

export function withoutPurge(context: FullContext): FullContext {
  return Object.create(context, { purge: { value: false } }) as FullContext;
}

/** Does what concerns the whole record, as the first step that has anything due. */
export async function forAllSteps<T>(
  due: Due,
  session: Session,
  work: (context: FullContext) => Promise<T>,
): Promise<T | undefined> {
  const { entries, connection, owner } = due;
  const entry = entries.all.find(({ step }) => entries.resourcesOf(step).some(dueInEveryStep(due)));
  const persistently = (context: FullContext) => context.retry(() => work(context), { if: isNotYet });
  return (
    entry && inRecordedStep(new Preview([], session), entry, known(connection.cluster), persistently, owner)
  );
}

/** An object goes with the last step that has it. */
export function dueInEveryStep({ entries, isDue }: Pick<Due, 'entries' | 'isDue'>) {
  return (resource: RecordedResource) => entries.stepsWith(resource).every((step) => isDue(step, resource));
}
