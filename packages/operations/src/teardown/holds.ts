import { known, Preview, type Session } from '#core';
import { groupKind, isNotYet, type Connection, type KubeObject, type ObjectRef } from '#kube';
import { findHolds, handlerOf, isStep, type Entries, type IsDue, type RecordedResource } from '#inventory';
import { inRecordedStep } from '../session/recorded-step.ts';
import { PREREQUISITE_KIND } from '../session/shared-installs.ts';
import { kubernetesOf } from '../session/sites.ts';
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
}

type Foreseen = Awaited<ReturnType<typeof findHolds>>;

/** The steps that must stay whole. `up`, `diff` and `down` all ask here, and `then` gets the context that has looked. */
export async function holdsOf(
  due: Due,
  session: Session,
  then?: (foreseen: Foreseen, context: FullContext) => Promise<void>,
): Promise<Foreseen> {
  const { entries, connection, leaving, owner, isGoingWithUser } = due;
  const steps = entries.all.filter(isStep);
  const isDue = dueInEveryStep(due);
  const entry = steps.find(({ step }) => entries.resourcesOf(step).some(isDue));
  if (!entry) return { holds: new Map(), decided: [] };

  const isPrerequisite = (one: ObjectRef) => groupKind(one) === groupKind(PREREQUISITE_KIND);
  const prerequisites = steps.map(({ step }) => step).filter((step) => entries.resourcesOf(step).some(isPrerequisite));
  const look = async (context: FullContext) => {
    const isShared = async (parent: ObjectRef) => {
      const whole = entries.find(parent);
      const decision = whole && (await handlerOf(kubernetesOf(session).handlers, whole)?.decide(whole, context));
      return decision?.verdict === 'disown' || decision?.verdict === 'leave';
    };
    const foreseen = await findHolds({ leaving, isDue, prerequisites, isShared, isGoingWithUser }, context);
    await then?.(foreseen, context);
    return foreseen;
  };
  const work = (context: FullContext) => context.retry(() => look(context), { if: isNotYet });
  return inRecordedStep(new Preview([], session), entry, known(connection.cluster), work, owner);
}

/** An object goes with the last step that has it. */
export function dueInEveryStep({ entries, isDue }: Pick<Due, 'entries' | 'isDue'>) {
  return (resource: RecordedResource) => entries.stepsWith(resource).every((step) => isDue(step, resource));
}
