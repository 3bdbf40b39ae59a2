import { known, listSome, ownerOf, type Change, type Node, type Preview } from '#core';
import { describeRef, keyOf, type Connection } from '#kube';
import {
  proposeRemovals,
  asChanges,
  handlerOf,
  refusalOf,
  staysQuietly,
  worthReporting,
  type Entries,
  type RecordedResource,
} from '#inventory';
import { wouldStop } from '../objects/verify.ts';
import { usedByOthers } from '../prerequisite/changes.ts';
import { findRecords, inRecordedStep } from '../session/recorded-step.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { peekAt } from '../session/peek.ts';
import { keepsRecord } from '../session/step-cluster.ts';
import type { FullContext } from '../step/full-context.ts';
import { dueInEveryStep, holdsOf } from '../teardown/holds.ts';
import { findDrops } from '../prune/find-drops.ts';
import { needsPrune, whyKept } from '../prune/leftovers.ts';
import type { RunningStep, Skip } from '../prune/plan-drops.ts';
import { judgeSkipped } from '../prune/skipped-steps.ts';
import { predictLeftovers, type Ahead } from './predict-leftovers.ts';
import { changedPrerequisites, type ChangedPrerequisite } from './prerequisite-changes.ts';
import { deletedBy, wantedBy, type Proposal } from './proposal.ts';
import type { StepDiff } from './step-diff.ts';

type Proposals = ReadonlyMap<Node, Proposal>;

/** What the end of a run would prune, or report. What is unknown never counts as dropped. */
export async function diffPruning(proposals: Proposals, preview: Preview): Promise<StepDiff[]> {
  const diffs: StepDiff[] = [];
  const skippedNodes = [...proposals].flatMap(([node, { state }]) =>
    state === 'skipped' && ownerOf(node.step) === undefined ? node : [],
  );
  const records = await recordsFor(proposals, skippedNodes, preview);
  const skipped = await judgeSkipped(skippedNodes, [...records.values()], preview);
  for (const [connection, entries] of records) {
    diffs.push(...(await diffRecord({ entries, connection, proposals }, skipped, preview)));
    for (const changed of await changedPrerequisites(proposals, connection, preview))
      diffs.push(...(await diffPrerequisite(changed, preview)));
  }
  return diffs.filter(({ changes, notes, refusal }) => refusal ?? changes.length + notes.length > 0);
}

async function diffPrerequisite(changed: ChangedPrerequisite, preview: Preview): Promise<StepDiff[]> {
  const { claim, change, installer, entries, proposals } = changed;
  if (change.action === 'refuse') {
    const { code, message } = usedByOthers(installer.name, change);
    return [
      {
        id: claim.step.id,
        kind: claim.step.definition.kind,
        changes: [],
        notes: [],
        refusal: { code, message },
      },
    ];
  }
  const skipped = [...proposals].flatMap(([node, { state }]) => (state === 'skipped' ? node : []));
  return diffRecord(changed, await judgeSkipped(skipped, [entries], preview), preview);
}

/** With `only`, a cluster on which none of those steps runs is left alone. */
async function recordsFor(
  proposals: Proposals,
  skipped: readonly Node[],
  preview: Preview,
): Promise<Map<Connection, Entries>> {
  if (!preview.session.settings.only) return findRecords(preview);
  const { store } = kubernetesOf(preview.session).record;
  const found = new Map<Connection, Entries>();
  const outputs = new Set(
    skipped.flatMap((node) => (keepsRecord({ ...node, conditions: [] }) ? [node.cluster] : [])),
  );
  const peeked = await Promise.all([...outputs].map((output) => peekAt(output, preview)));
  for (const { connection } of [...proposals.values(), ...peeked.flatMap((one) => one ?? [])])
    if (connection && !found.has(connection)) found.set(connection, await store.peek(connection));
  return found;
}

async function diffRecord(ahead: Ahead, skipped: ReadonlyMap<string, Skip>, preview: Preview) {
  const { entries, connection, owner, proposals } = ahead;
  const leftovers = await predictLeftovers({ ...ahead, isFinal: true }, preview);
  const here = [...proposals.values()].filter((one) => one.connection === connection);
  const running = new Map<string, RunningStep>();
  const unnamed = new Map<string, RecordedResource[]>();
  const named = new Set(wantedBy(here).map(keyOf));
  for (const [{ step }, proposal] of proposals) {
    const { state, namespace } = proposal;
    const recorded = entries.resourcesOf(step.id);
    if (state === 'incomplete' || state === 'done') running.set(step.id, { wanted: recorded });
    else if (proposal.connection === connection)
      running.set(step.id, { wanted: wantedBy([proposal]), namespace });
    if (state === 'incomplete' && proposal.connection === connection)
      unnamed.set(
        step.id,
        recorded.filter((one) => one.origin === 'made' && !named.has(keyOf(one))),
      );
  }
  const told = deletedBy(here);
  const drops = await findDrops({ entries, connection, owner }, preview, {
    running,
    skipped,
    wanted: wantedBy(here),
    gone: told,
    leftOut: preview.nodes.filter((node) => !proposals.has(node)),
  });
  const { holds } = await holdsOf({ ...drops, entries, connection, owner }, preview.session);
  const isDue = dueInEveryStep({ entries, isDue: (step, one) => !holds.has(step) && drops.isDue(step, one) });

  const mayBeOff = new Set<string>();
  for (const [node, { state }] of proposals)
    if (state === 'incomplete' && entries.get(node.step.id) && (await preview.holds(node)) === 'unknown')
      mayBeOff.add(node.step.id);

  const diffs: StepDiff[] = [];
  for (const { entry, due, staying, idle, undecided } of drops.steps) {
    const { step: id, kind, undo, removed } = entry;
    const hold = holds.get(id);
    const held = hold ? due.map((one) => [one, hold] as const) : [];
    // An object that several steps have is shown once.
    const isNew = (one: RecordedResource) => !told.has(keyOf(one)) && Boolean(told.add(keyOf(one)));
    const isQuiet = removed && (idle || drops.leaving.has(id));
    const kept = isQuiet ? [] : worthReporting(new Map([...staying, ...held])).filter(([one]) => isNew(one));
    const going = due.filter((one) => isDue(one) && isNew(one));
    const removals = await inRecordedStep(
      preview,
      entry,
      known(connection.cluster),
      (context) => diffRemovals(going, isDue, context, preview),
      owner,
    );
    const unknown = [...undecided, ...(unnamed.get(id) ?? [])]
      .filter((one) => one.kind !== 'Namespace')
      .map(describeRef);
    const left = leftovers.filter((one) => one.id === id);
    const error = left.length > 0 ? needsPrune(left) : undefined;
    diffs.push({
      id,
      kind,
      ...(error && { refusal: { code: error.code, message: error.message } }),
      changes: [
        ...kept.map(([one, reason]) => ({
          action: 'keep',
          object: describeRef(one),
          note: whyKept(reason),
        })),
        ...removals,
      ],
      notes: [
        ...(drops.leaving.has(id) && !hold && undo ? ['It would be undone.'] : []),
        ...(mayBeOff.has(id) && !removed && owner === undefined
          ? ['If it is skipped, it may be removed, but for its data.']
          : []),
        ...(unknown.length > 0 ? [`Not known yet: whether it prunes ${listSome(unknown, 5)}.`] : []),
      ],
    });
  }
  return diffs;
}

async function diffRemovals(
  due: readonly RecordedResource[],
  isDue: (resource: RecordedResource) => boolean,
  context: FullContext,
  { session }: Preview,
): Promise<Change[]> {
  const { handlers } = kubernetesOf(session);
  const changes: Change[] = [];
  const stayingWholes = new Set<string>();
  for (const resource of due) {
    const decision = await handlerOf(handlers, resource)?.decide(resource, context);
    if (!decision) continue;
    const shown = asChanges({ resource, live: undefined, decision }, context);
    // What a handler cannot remove ends the run, where an object is only left in place.
    const stop = decision.verdict === 'keep' &&
      !staysQuietly(decision.reason) && { note: wouldStop(refusalOf(decision.reason)) };
    changes.push(...shown.map((change) => ({ ...change, ...stop })));
    if (decision.verdict !== 'delete' && decision.verdict !== 'gone') stayingWholes.add(keyOf(resource));
  }
  const staysWithParent = ({ origin, parent }: RecordedResource) =>
    origin !== 'made' && parent && stayingWholes.has(keyOf(parent));
  const objects = due.filter((one) => !handlerOf(handlers, one) && !staysWithParent(one));
  const planned = await proposeRemovals(objects, context, { isDue, isAhead: true });
  const all = [...changes, ...planned.flatMap((one) => asChanges(one, context))];
  // A StatefulSet's claim may be recorded already, and be found again beside it.
  return [...new Map(all.map((change) => [change.object, change])).values()];
}
