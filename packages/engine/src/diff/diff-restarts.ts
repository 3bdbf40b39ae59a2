import { isDeepStrictEqual } from 'node:util';
import { known, type Change, type Node, type Preview } from '#core';
import { compareObjects, keyOf, readLive, type Connection, type KubeObject } from '#kube';
import type { Entries } from '#inventory';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';
import { editOf } from '../restart/edits.ts';
import { byWorkload, describeOutdated, findOutdated } from '../restart/outdated.ts';
import { isOwnWorkload } from '../restart/pods.ts';
import { findReaders } from '../restart/readers.ts';
import { asRestarted, needsRestart } from '../restart/roll.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { inRecordedStep } from '../session/recorded-step.ts';
import type { FullContext } from '../step/full-context.ts';
import { isChange, refIn, type Proposal } from './proposal.ts';
import type { StepDiff } from './step-diff.ts';

/** The steps' changes, with the rollouts that a new ConfigMap or Secret would start. */
export async function withRestarts(
  steps: readonly StepDiff[],
  proposals: ReadonlyMap<Node, Proposal>,
  preview: Preview,
): Promise<StepDiff[]> {
  const { record } = kubernetesOf(preview.session);
  const connections = new Map([...proposals].map(([{ step }, { connection }]) => [step.id, connection]));
  const restarts = new Map<Change, Change>();
  for (const connection of new Set<Connection | undefined>(connections.values())) {
    const entries = connection && (await record.store.peek(connection));
    const [entry] = entries?.all ?? [];
    if (!connection || !entries || !entry) continue;
    // A step that has left the plan has no proposal, and its deletions count too.
    const here = steps.filter(
      ({ id }) => (connections.get(id) ?? (entries.get(id) && connection)) === connection,
    );
    const mayRestart = here.filter(({ id }) => record.runStateOf(id).restarts !== false);
    const found = await inRecordedStep(preview, entry, known(connection.cluster), (context) =>
      findRestarts(changesOf(here), changesOf(mayRestart), entries, context),
    );
    for (const [change, restarted] of found) restarts.set(change, restarted);
  }
  return steps.map((step) => ({ ...step, changes: step.changes.map((one) => restarts.get(one) ?? one) }));
}

function changesOf(steps: readonly StepDiff[]): VerifiedChange[] {
  return steps.flatMap(({ changes }) => changes);
}

async function findRestarts(
  all: readonly VerifiedChange[],
  candidates: readonly VerifiedChange[],
  entries: Entries,
  context: FullContext,
): Promise<(readonly [Change, Change])[]> {
  const edits = all.flatMap((change) => {
    const [ref, { before, after, rewritten }] = [refIn(change.after ?? change.before), change];
    if (!ref || !(isChange(change) || rewritten)) return [];
    const wasDeleted = entries.find(ref)?.applied !== undefined;
    return editOf(before as KubeObject, after as KubeObject, { wasDeleted, rewritten }) ?? [];
  });
  const readings = [
    ...(await findReaders(edits, context)).map(({ pod, edit }) => ({ pod, object: edit.object })),
    ...(await findOutdated(context)).flatMap(({ pods, objects }) =>
      pods.flatMap((pod) => objects.map((object) => ({ pod, object }))),
    ),
  ];
  if (readings.length === 0) return [];
  const outdated = new Map(byWorkload(readings).map((one) => [keyOf(one.workload), one]));
  const restarts = candidates.map(async (change) => {
    const ref = refIn(change.after);
    const one = ref && isOwnWorkload(ref, entries) ? outdated.get(keyOf(ref)) : undefined;
    const live = one && (await readLive(context.kube, one.workload));
    if (!one || !live || !needsRestart(live, one)) return [];
    const shown = isChange(change) ? change : compareObjects(live, live);
    const [before, after] = [shown.before, shown.after] as (KubeObject | undefined)[];
    if (!before || !after || !isDeepStrictEqual(before.spec?.template, after.spec?.template)) return [];
    const action = isChange(change) ? change.action : 'update';
    const note = change.note ?? `it restarts, since ${describeOutdated(one)}`;
    return [[change, { ...change, action, before, after: asRestarted(after, '(now)'), note }] as const];
  });
  return (await Promise.all(restarts)).flat();
}
