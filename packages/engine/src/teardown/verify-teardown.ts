import { describeStep, isVendorTool, known, Preview, readMemo, withPrefix, type Run } from '#core';
import { isPrecious, describeRef, isNotYet, type KubeObject } from '#kube';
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
import { kubernetesOf } from '../session/kubernetes.ts';
import type { FullContext } from '../step/full-context.ts';
import { assertNotNeeded } from './needed-by.ts';
import type { Teardown } from './scope.ts';
import { optionsForUndo, type UndoOptions } from './undo-options.ts';
import { dueInEveryStep, forAllSteps, holdsOf } from './holds.ts';

const RECENT_MS = 2000;

/** A teardown without the steps that must stay. */
export interface VerifiedTeardown extends Teardown {
  /** An object that is to be deleted, as it was read, for as long as that is recent. */
  readonly recall: (resource: RecordedResource) => KubeObject | undefined;
  /** For each step that leaves with an undo, by its id. */
  readonly undos: ReadonlyMap<string, UndoOptions>;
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
export async function verifyTeardown(teardown: Teardown, run: Run): Promise<VerifiedTeardown> {
  const { locked, isUninstall } = teardown;
  const { entries, connection, install } = locked;
  if (isUninstall) await assertNotNeeded(locked, run.session);
  const due = { ...teardown, entries, connection, owner: ownerOfRecord(locked, run) };
  const { holds, decided } = await holdsOf(due, run.session);
  for (const { resource, live } of isUninstall ? decided : []) {
    const isHeld = entries.stepsWith(resource).some((step) => holds.get(step)?.code === 'needed');
    const installs = live && isHeld ? installsNeeding(live, install) : [];
    if (installs.length > 0) throw refuse(resource, { code: 'needed', installs });
  }

  // A resource that is recorded anew meanwhile, as a hook's is, no longer matches.
  const doomed = new Map(
    decided.flatMap(({ resource, live, decision }) =>
      decision.verdict === 'delete' && !decision.detaches?.length && live && !isPrecious(live)
        ? [[resource, live]]
        : [],
    ),
  );
  const leaving = new Set([...teardown.leaving].filter((step) => !holds.has(step)));
  const staleAt = performance.now() + RECENT_MS;
  const verified: VerifiedTeardown = {
    recall: (resource) => (performance.now() < staleAt ? doomed.get(resource) : undefined),
    ...teardown,
    leaving,
    undos: await prepareUndos(leaving, locked, run),
    isDue: (step, resource) => !holds.has(step) && teardown.isDue(step, resource),
    async begin() {
      const isDue = dueInEveryStep({ entries, isDue: verified.isDue });
      const going = decided.filter(({ resource }) => isDue(resource));
      await forAllSteps(due, run.session, (context) => noteKeys(going, context, { isDue }));
      await teardown.begin?.();
    },
    reportHeld: (context) => reportHeld(teardown, holds, decided, context),
  };
  await checkHandled(verified, run);
  return verified;
}

async function prepareUndos(leaving: ReadonlySet<string>, { entries }: LockedRecord, run: Run) {
  const { platform, secrets } = run.session;
  const undos = new Map<string, UndoOptions>();
  for (const node of run.nodes.filter(({ step }) => leaving.has(step.id))) {
    const { id, definition } = node.step;
    const { kind, undo, memo } = entries.get(id) ?? {};
    if (!undo || memo === undefined || kind !== definition.kind || !definition.destroy) continue;
    try {
      const options = await optionsForUndo(node, readMemo(memo, secrets).options, run);
      for (const tool of options.tools.filter(isVendorTool)) await platform.fetchTool(tool, id);
      undos.set(id, options);
    } catch (error) {
      throw withPrefix(describeStep(node.step), error);
    }
  }
  return undos;
}

async function checkHandled({ locked, isDue }: Teardown, run: Run): Promise<void> {
  const { entries, connection } = locked;
  const { nodes, session } = run;
  const { handlers } = kubernetesOf(session);
  const check = async (due: readonly RecordedResource[], context: FullContext) => {
    for (const resource of due) {
      const handler = handlerOf(handlers, resource);
      const decision = await handler?.decide(resource, context);
      if (decision?.verdict === 'keep' && !staysQuietly(decision.reason))
        throw refuse(resource, decision.reason);
      if (decision?.verdict === 'delete') for (const tool of handler?.tools ?? []) context.tool(tool);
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
  { locked: { entries }, isDue, leaving }: Teardown,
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
