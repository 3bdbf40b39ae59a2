import { isSlipwayError, makePlan, resolveInputs, withActions, type Run, type Session } from '#core';
import { connectionOf, type ObjectRef } from '#kube';
import {
  isInstalled,
  isStep,
  type Decision,
  type Entries,
  type Handler,
  type RecordContext,
} from '#inventory';
import { uninstall } from '../down/down.ts';
import { neededInstall, needOf } from '../prerequisite/need.ts';
import { planLeave, type Leaving } from '../prerequisite/plan-leave.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { INSTALL_KIND, installAt, peekAtInstall } from '../session/needed-install.ts';
import { readUsage } from '../session/usage.ts';
import type { FullContext } from '../step/full-context.ts';
import { findUnready, lookInto } from './look.ts';
import { nestInStep, underLock } from './nested-run.ts';

/** Lets go of another plan's install, and removes it with its last user, unless someone has installed it on its own. */
export function installHandler(session: Session): Handler {
  const peek = async (ref: ObjectRef, { kube }: RecordContext) =>
    peekAtInstall(installAt(ref), await connectionOf(kube), session);
  const decide = (entries: Entries, { record, purge }: RecordContext): Leaving =>
    planLeave(readUsage(entries, session), record.install, { purge, isInstalled: isInstalled(entries.all) });

  /** A step that has left the plan no longer leads to the other plan. The record is enough, but for each `undo`. */
  const planOf = (ref: ObjectRef) => {
    const { instance, stateNamespace, annotation } = installAt(ref);
    const needs = kubernetesOf(session).shared.nodes.flatMap(({ step }) => needOf(step) ?? []);
    return (
      needs.find((need) => neededInstall(need).annotation === annotation)?.plan() ??
      makePlan(instance, { stateNamespace })
    );
  };

  async function leave(ref: ObjectRef, context: FullContext): Promise<Decision> {
    const { shared } = kubernetesOf(session);
    const { purges } = decide(await peek(ref, context), context);
    const nested = await nestInStep(withActions(planOf(ref)), { instance: ref.name, purge: purges }, context);
    let leaving: Leaving | undefined;
    let obstacle: string | undefined;
    // Where a purge is held back, each thing would be said to stay for want of one. The install's own line says why.
    const reporting =
      context.purge && !purges
        ? (Object.create(context, { kept: { value: () => {} } }) as FullContext)
        : context;
    await underLock(nested, reporting, async (locked) => {
      const now = decide(locked.entries, context);
      if (now.purges !== purges) return undefined;
      leaving = now;
      await shared.note(locked, now.usage);
      if (now.decision.verdict !== 'delete') return undefined;
      return async (run: Run) => {
        await resolveInputs(run.nodes, run.session, { mayLack: true });
        await uninstall(run).catch(async (error: unknown) => {
          // Such a refusal comes before anything has gone, and need not stop its user's removal.
          if (isSlipwayError(error) && /^(CONFLICT|NEEDS_PURGE)$/.test(error.code)) {
            await shared.note(locked, { ...shared.usage(locked.entries), state: now.stateBefore });
            obstacle = error.message.replace(/\.$/, '');
          }
          throw error;
        });
      };
    }).catch((error: unknown) => {
      if (obstacle === undefined) throw error;
    });
    if (obstacle !== undefined) return { verdict: 'keep', reason: { code: 'other', text: obstacle } };
    // Another user has come or gone meanwhile.
    if (!leaving) return leave(ref, context);
    const isGone = leaving.decision.verdict === 'delete' && !(await peek(ref, context)).all.some(isStep);
    return isGone ? leaving.decision : leaving.ifLeft;
  }

  return {
    ...INSTALL_KIND,
    tools: [],
    async observe(ref, context) {
      if (!isInstalled((await peek(ref, context)).all)) return undefined;
      const nested = await nestInStep(planOf(ref), { instance: ref.name }, context as FullContext);
      const unready = await lookInto(nested, findUnready);
      if (!unready) return { state: 'ready', message: 'it is installed' };
      return {
        state: unready.state === 'failed' ? 'failed' : 'pending',
        message: unready.diagnosis?.summary ?? unready.message,
      };
    },
    decide: async (ref, context) => decide(await peek(ref, context), context).decision,
    remove: ([ref], _decision, context) => (context as FullContext).wait((waiting) => leave(ref, waiting)),
  };
}
