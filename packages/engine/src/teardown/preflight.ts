import { known, Preview, type Run } from '#core';
import { describeRef, isNotYet } from '#kube';
import {
  describeReason,
  handlerOf,
  installsNeeding,
  isStep,
  noteKeys,
  refusalOf,
  staysQuietly,
  type Decided,
  type Holds,
  type LockedRecord,
  type Reason,
  type RecordedResource,
} from '#inventory';
import { inRecordedStep } from '../session/recorded-step.ts';
import { kubernetesOf } from '../session/sites.ts';
import type { FullContext } from '../step/full-context.ts';
import type { Clearance } from './clearance.ts';
import { dueInEveryStep, forAllSteps, holdsOf } from './holds.ts';

/** A clearance without the steps that must stay. */
export interface Cleared extends Clearance {
  /** Says what stays of such a step. */
  readonly reportHeld: (context: FullContext) => void;
}

export function ownerOfRecord(
  { install }: LockedRecord,
  { session }: Pick<Run, 'session'>,
): string | undefined {
  return install.instance === session.settings.instance ? undefined : install.instance;
}

/** What cannot go would leave the install half removed, so that is found out before anything goes. */
export async function preflight(clearance: Clearance, run: Run): Promise<Cleared> {
  const { locked, isUninstall } = clearance;
  const { entries, connection, install } = locked;
  const due = { ...clearance, entries, connection, owner: ownerOfRecord(locked, run) };
  const { holds, decided } = await holdsOf(due, run.session);
  for (const { resource, live } of isUninstall ? decided : []) {
    const isHeld = entries.stepsWith(resource).some((step) => holds.get(step)?.code === 'needed');
    const installs = live && isHeld ? installsNeeding(live, install) : [];
    if (installs.length > 0) throw refuse(resource, { code: 'needed', installs });
  }

  const cleared: Cleared = {
    ...clearance,
    leaving: new Set([...clearance.leaving].filter((step) => !holds.has(step))),
    isDue: (step, resource) => !holds.has(step) && clearance.isDue(step, resource),
    async begin() {
      const isDue = dueInEveryStep({ entries, isDue: cleared.isDue });
      const going = decided.filter(({ resource }) => isDue(resource));
      await forAllSteps(due, run.session, (context) => noteKeys(going, context, { isDue }));
      await clearance.begin?.();
    },
    reportHeld: (context) => reportHeld(clearance, holds, decided, context),
  };
  await checkHandled(cleared, run);
  return cleared;
}

async function checkHandled({ locked, isDue }: Clearance, run: Run): Promise<void> {
  const { entries, connection } = locked;
  const { nodes, session } = run;
  const { handlers } = kubernetesOf(session);
  const check = async (due: readonly RecordedResource[], context: FullContext) => {
    for (const resource of due) {
      const handler = handlerOf(handlers, resource);
      const decision = await handler?.decide(resource, context);
      if (decision?.verdict === 'keep' && !staysQuietly(decision.reason))
        throw refuse(resource, decision.reason);
      if (decision?.verdict === 'delete') for (const tool of handler?.tools ?? []) session.tool(tool);
    }
  };

  const preview = new Preview(nodes, session);
  for (const entry of entries.all.filter(isStep)) {
    const due = entries
      .resourcesOf(entry.step)
      .filter((one) => isDue(entry.step, one) && handlerOf(handlers, one));
    if (due.length === 0) continue;
    const work = (context: FullContext) => context.retry(() => check(due, context), { if: isNotYet });
    await inRecordedStep(preview, entry, known(connection.cluster), work, ownerOfRecord(locked, run));
  }
}

function reportHeld(
  { locked: { entries }, isDue, leaving }: Clearance,
  holds: Holds,
  decided: readonly Decided[],
  { id, kept }: FullContext,
): void {
  const reason = holds.get(id);
  if (!reason) return;
  const decisions = new Map(decided.map(({ resource, decision }) => [describeRef(resource), decision]));
  for (const resource of entries.resourcesOf(id).filter((one) => isDue(id, one))) {
    const decision = decisions.get(describeRef(resource));
    // A release stands for those of its parts that have no reason of their own.
    if (decision?.verdict === 'keep') kept(describeRef(resource), describeReason(decision.reason));
    else if (decision?.verdict !== 'gone' && (resource.origin === 'made' || !resource.parent))
      kept(describeRef(resource), describeReason(resource.origin === 'found' ? { code: 'found' } : reason));
  }
  if (leaving.has(id) && entries.get(id)?.undo) kept(`what "${id}" did`, describeReason(reason));
}

function refuse(resource: RecordedResource, reason: Reason) {
  return refusalOf(reason, `${describeRef(resource)} is not removed: `);
}
