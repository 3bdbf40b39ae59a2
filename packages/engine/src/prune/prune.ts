import {
  abandonOnAbort,
  isSlipwayError,
  messageOf,
  ownerOf,
  Preview,
  SlipwayError,
  withTimeLimit,
  type Node,
  type Run,
} from '#core';
import { describeRef } from '#kube';
import {
  describeReason,
  LOST_CLUSTER,
  otherClustersIn,
  standsFor,
  unlistCluster,
  worthReporting,
  type Entries,
  type LockedRecord,
} from '#inventory';
import { settleFields } from '../objects/field-memory.ts';
import { clusterOutputsOf, kubernetesOf, PEEK_LIMIT_MS, type Kubernetes } from '../session/kubernetes.ts';
import { recordLate } from '../session/recorded-inputs.ts';
import type { RunRecord } from '../session/run-record.ts';
import { keepsRecord } from '../session/step-cluster.ts';
import type { Teardown } from '../teardown/scope.ts';
import { stepsOf, tearDown } from '../teardown/teardown.ts';
import { findDrops } from './find-drops.ts';
import { needsPrune, whyKept } from './leftovers.ts';
import { lastsWithParent, type Drops, type Skip, type StepDrops } from './plan-drops.ts';
import { forgetResults, judgeSkipped, recordAnswers } from './skipped-steps.ts';

/**
 * Removes what the plan no longer has. It runs when every step is ready, since only then is it known that an
 * object which one step has dropped has not moved to another.
 */
export async function prune(run: Run, kubernetes: Kubernetes): Promise<void> {
  const { nodes, session, results } = run;
  const { record, options } = kubernetes;
  const isPartial = session.settings.only !== undefined;
  const skippedIds = new Set(run.steps.flatMap(({ id, status }) => (status === 'skipped' ? id : [])));
  const skippedNodes = nodes.filter(({ step }) => skippedIds.has(step.id) && ownerOf(step) === undefined);
  const outputs = await openRecords(run, skippedNodes, kubernetes);
  // The input that turns a step off must outlast the step. This also throws if a recorded one has been overlooked.
  if (skippedNodes.length > 0 && !record.inputsRecord) await recordLate(run);
  const preview = new Preview(nodes, session, { results });
  const records = record.store.locked;
  recordAnswers(run);
  // An action only shares with the other steps, as it does a namespace or a pull secret.
  for (const locked of session.settings.action ? [] : records)
    handOverMoved(locked.entries, (step) => record.ranIn.get(step) === locked);
  const all = records.map(({ entries }) => entries);
  const skipped = await judgeSkipped(skippedNodes, all, preview, results);

  // Nothing goes from one cluster while another may still refuse the run.
  const found = new Map<LockedRecord, Drops>();
  for (const locked of records) found.set(locked, await dropsOf(locked, record, run, skipped));
  const teardowns: Teardown[] = [];
  for (const [locked, drops] of found) {
    settleSteps(locked, drops, record, run);
    if (!isPartial) await reportLostClusters(locked, run, kubernetes);
    if (hasWork(drops)) teardowns.push({ ...drops, locked, output: outputs.get(locked) });
  }
  if (teardowns.length > 0) await tearDown(run, teardowns, { aside: true });
  if (run.errors.length > 0) return;
  for (const [{ entries }, { leaving }] of found) {
    for (const { step, removed, undo } of stepsOf({ entries })) {
      if (skipped.has(step) && leaving.has(step) && removed && undo) entries.describe({ step, undone: true });
      if (options.prune && !isPartial) entries.describe({ step, formerNamespaces: undefined });
    }
    forgetResults(skipped, entries, run);
  }
  if (skipped.size > 0) record.closeGaps();
}

/** Does the same for the record of a prerequisite whose steps have run, while this run has its lock. */
export async function pruneShared(locked: LockedRecord, record: RunRecord, run: Run): Promise<void> {
  const { nodes, session, results } = run;
  const { instance } = locked.install;
  const preview = new Preview(nodes, session, { results });
  const hasRun = (step: string) => record.ranIn.get(step) === locked;
  handOverMoved(locked.entries, hasRun);
  const skippedNodes: Node[] = [];
  for (const node of nodes.filter(({ step }) => ownerOf(step) === instance && !hasRun(step.id)))
    if (!(await preview.holds(node))) skippedNodes.push(node);
  const skipped = await judgeSkipped(skippedNodes, [locked.entries], preview, results);
  const drops = await dropsOf(locked, record, run, skipped, instance);
  settleSteps(locked, drops, record, run);
  const errorsBefore = run.errors.length;
  if (hasWork(drops)) await tearDown(run, [{ ...drops, locked, output: undefined }], { aside: true });
  if (run.errors.length > errorsBefore) throw new SlipwayError('STEP_FAILED', 'what it has dropped is left.');
}

/** It throws where the run would leave an old copy running. */
async function dropsOf(
  locked: LockedRecord,
  record: RunRecord,
  run: Run,
  skipped: ReadonlyMap<string, Skip>,
  owner?: string,
): Promise<Drops> {
  const [{ entries, connection }, { nodes, session, results }] = [locked, run];
  const preview = new Preview(nodes, session, { results });
  const renewedBy = (step: string) =>
    entries.resourcesOf(step).filter((one) => entries.renewersOf(one).length > 0);
  const ran = stepsOf(locked).filter(({ step }) => record.ranIn.get(step) === locked);
  const running = ran.map(
    ({ step }) =>
      [step, { wanted: renewedBy(step), emptyFiles: record.runStateOf(step).emptyFiles }] as const,
  );
  const question = {
    running: new Map(running),
    skipped,
    wanted: stepsOf(locked).flatMap(({ step }) => renewedBy(step)),
    leftOut: nodes.filter(({ step }) => !run.hasRun(step)),
  };
  const drops = await findDrops({ entries, connection, owner }, preview, question);
  const [{ consent }, { server }] = [kubernetesOf(session), connection.cluster];
  if (drops.leftovers.length > 0 && !(await consent.covers(drops.leftovers, server)))
    throw needsPrune(drops.leftovers);
  if (!consent.isGivenIn(server)) return drops;
  return findDrops({ entries, connection, owner }, preview, { ...question, prune: true });
}

function hasWork({ leaving, steps }: Drops): boolean {
  return leaving.size > 0 || steps.some(({ due }) => due.length > 0);
}

function settleSteps(locked: LockedRecord, { steps }: Drops, record: RunRecord, run: Run): void {
  for (const drops of steps) {
    const { step } = drops.entry;
    reportStaying(drops, run);
    // The step may come back to what it has left, and must then still know its fields.
    if (record.ranIn.get(step) !== locked || drops.staying.size > 0) continue;
    settleFields(locked.entries, step, record.runStateOf(step).fields);
    if (drops.undecided.length === 0) locked.entries.describe({ step, formerNamespaces: undefined });
  }
}

function reportStaying(
  { entry: { step: id, undo, removed }, staying, idle }: StepDrops,
  { session }: Run,
): void {
  if (idle && removed) return;
  for (const [resource, reason] of worthReporting(staying))
    session.emit({ type: 'kept', id, object: describeRef(resource), reason: whyKept(reason) });
  if (idle && undo)
    session.emit({ type: 'kept', id, object: `what "${id}" did`, reason: describeReason(idle) });
}

/** A cluster on which no step has written in this run may still have what an earlier one did. */
async function openRecords(run: Run, skipped: readonly Node[], kubernetes: Kubernetes) {
  const { clusters, record, options, startsEmpty } = kubernetes;
  const { nodes, session } = run;
  const outputs = new Map<LockedRecord, unknown>();
  const mayBeInstalled = skipped.filter((node) => keepsRecord({ ...node, conditions: [] }));
  const turnedOff = new Set(startsEmpty ? [] : mayBeInstalled.map(({ cluster }) => cluster));
  for (const output of session.settings.only ? turnedOff : clusterOutputsOf(nodes, session)) {
    const target = output === undefined ? undefined : await run.evaluator.evaluate(output);
    // Tasks alone need no cluster, so the caller's is left alone unless it has been used.
    const mustLook = clusters.hasUsedCaller || options.prune;
    const mayLook = turnedOff.has(output) || (nodes.length === 0 && !startsEmpty);
    if (target ? target.value === undefined : !mustLook && !mayLook) continue;
    const connection = await clusters.connect(target).catch((error: unknown) => {
      if (target || mustLook || !isSlipwayError(error) || error.code !== 'NO_CLUSTER') throw error;
    });
    if (!connection) continue;
    const peek = (limit: AbortSignal) => abandonOnAbort(record.store.peek(connection), limit);
    const limitMs = options.prune ? session.settings.timeoutMs : PEEK_LIMIT_MS;
    const entries = await withTimeLimit(limitMs, peek, session.halted).catch((error: unknown) => {
      if (options.prune || (isSlipwayError(error) && error.code === 'RECORD_FORMAT')) throw error;
      const message = `the record could not be read, so no skipped step is removed there: ${messageOf(error)}`;
      if (turnedOff.has(output)) session.emit({ type: 'warning', id: clusters.labelOf(connection), message });
    });
    if (entries && entries.all.length > 0) outputs.set(await record.store.open(connection), output);
  }
  return outputs;
}

/** What another step has recorded in this run is that step's. So is what lasts as long as it, such as a StatefulSet's claims. */
function handOverMoved(entries: Entries, hasRun: (step: string) => boolean): void {
  const heirsOf = new Map<string, Set<string>>();
  for (const { step, fields } of entries.all) {
    for (const resource of entries.resourcesOf(step)) {
      const renewers = entries.renewersOf(resource);
      if (renewers.includes(step)) continue;
      const [heir] =
        renewers.length === 0 && lastsWithParent(resource) ? entries.renewersOf(resource.parent) : renewers;
      if (heir === undefined) continue;
      entries.add(heir, resource);
      if (heir === step) continue;
      entries.forget(step, resource);
      if (resource.kind === 'Namespace') continue;
      if (entries.get(heir)?.fields === undefined) entries.describe({ step: heir, fields });
      heirsOf.set(step, (heirsOf.get(step) ?? new Set<string>()).add(heir));
    }
  }
  // A step that has not run still names the old step as what it came after.
  for (const { step, after } of entries.all.filter((entry) => !hasRun(entry.step))) {
    const heirs = after.flatMap((id) => [...(heirsOf.get(id) ?? [])]);
    if (heirs.length > 0) entries.describe({ step, after: [...new Set([...after, ...heirs])].toSorted() });
  }
}

async function reportLostClusters(
  { entries }: LockedRecord,
  { session }: Run,
  { record, clusters, options }: Kubernetes,
) {
  const listed = otherClustersIn(entries);
  if (listed.length === 0) return;
  const reached = await Promise.all(
    record.store.locked.map(({ connection }) => clusters.identityOf(connection)),
  );
  for (const entry of listed.filter((one) => !reached.some((identity) => standsFor(one, identity)))) {
    const object = `what was installed at ${entry.server}`;
    session.emit({ type: 'kept', id: entry.step, object, reason: LOST_CLUSTER });
    if (options.prune && options.purge) unlistCluster(entries, entry);
  }
}
