import { known, listSome, type Change, type Node, type Preview } from '#core';
import { describeRef, keyOf, type Connection } from '#kube';
import {
  describeReason,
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
import { findRecords, inRecordedStep } from '../session/recorded-step.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import type { FullContext } from '../step/full-context.ts';
import { dueInEveryStep, holdsOf } from '../teardown/holds.ts';
import { findDrops } from '../up/find-drops.ts';
import type { RunningStep } from '../up/plan-drops.ts';
import { deletedBy, wantedBy, type Proposal } from './proposal.ts';
import type { StepDiff } from './step-diff.ts';

type Proposals = ReadonlyMap<Node, Proposal>;

/** What the end of a run would prune, or report. What is unknown never counts as dropped. */
export async function diffPruning(proposals: Proposals, preview: Preview): Promise<StepDiff[]> {
  const diffs: StepDiff[] = [];
  for (const [connection, entries] of await recordsFor(proposals, preview))
    diffs.push(...(await diffRecord(entries, connection, proposals, preview)));
  return diffs.filter(({ changes, notes }) => changes.length + notes.length > 0);
}

/** With `only`, a cluster on which none of those steps runs is left alone. */
async function recordsFor(proposals: Proposals, preview: Preview): Promise<Map<Connection, Entries>> {
  if (!preview.session.settings.only) return findRecords(preview);
  const { store } = kubernetesOf(preview.session).record;
  const found = new Map<Connection, Entries>();
  for (const { connection } of proposals.values())
    if (connection && !found.has(connection)) found.set(connection, await store.peek(connection));
  return found;
}

async function diffRecord(entries: Entries, connection: Connection, proposals: Proposals, preview: Preview) {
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
  const drops = await findDrops({ entries, connection }, preview, {
    running,
    wanted: wantedBy(here),
    gone: told,
    leftOut: preview.nodes.filter((node) => !proposals.has(node)),
  });
  const { holds } = await holdsOf({ ...drops, entries, connection }, preview.session);
  const isDue = dueInEveryStep({ entries, isDue: (step, one) => !holds.has(step) && drops.isDue(step, one) });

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
    const removals = await inRecordedStep(preview, entry, known(connection.cluster), (context) =>
      diffRemovals(going, isDue, context, preview),
    );
    const unknown = [...undecided, ...(unnamed.get(id) ?? [])]
      .filter((one) => one.kind !== 'Namespace')
      .map(describeRef);
    diffs.push({
      id,
      kind,
      changes: [
        ...kept.map(([one, reason]) => ({
          action: 'keep',
          object: describeRef(one),
          note: describeReason(reason),
        })),
        ...removals,
      ],
      notes: [
        ...(drops.leaving.has(id) && !hold && undo ? ['It would be undone.'] : []),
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
