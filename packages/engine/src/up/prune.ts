import { abandonOnAbort, isSlipwayError, Preview, withTimeLimit, type Run } from '#core';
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
import { clusterOutputsOf, PEEK_LIMIT_MS, type Kubernetes } from '../session/kubernetes.ts';
import type { Teardown } from '../teardown/scope.ts';
import { stepsOf, tearDown } from '../teardown/teardown.ts';
import { findDrops } from './find-drops.ts';
import { lastsWithParent, type StepDrops } from './plan-drops.ts';

/**
 * Removes what the plan no longer has. It runs when every step is ready, since only then is it known that an
 * object which one step has dropped has not moved to another.
 */
export async function prune(run: Run, kubernetes: Kubernetes): Promise<void> {
  const isPartial = run.session.settings.only !== undefined;
  const outputs = isPartial ? new Map<LockedRecord, unknown>() : await openAllRecords(run, kubernetes);
  const { nodes, session, results } = run;
  const { record } = kubernetes;
  const preview = new Preview(nodes, session, { results });
  const teardowns: Teardown[] = [];
  for (const locked of record.store.locked) {
    const { entries } = locked;
    const hasRun = (step: string) => record.ranIn.get(step) === locked;
    handOverMoved(entries, hasRun);
    const renewedBy = (step: string) =>
      entries.resourcesOf(step).filter((one) => entries.renewersOf(one).length > 0);
    const ran = stepsOf(locked).filter(({ step }) => hasRun(step));
    const { steps, leaving, isDue } = await findDrops(locked, preview, {
      running: new Map(ran.map(({ step }) => [step, { wanted: renewedBy(step) }])),
      wanted: stepsOf(locked).flatMap(({ step }) => renewedBy(step)),
      leftOut: nodes.filter(({ step }) => !run.hasRun(step)),
    });
    for (const drops of steps) {
      const { step } = drops.entry;
      reportStaying(drops, run);
      // The step may come back to what it has left, and must then still know its fields.
      if (hasRun(step) && drops.staying.size === 0)
        settleFields(entries, step, record.runStateOf(step).fields);
    }
    if (!isPartial) await reportLostClusters(locked, run, kubernetes);
    if (leaving.size > 0 || steps.some(({ due }) => due.length > 0))
      teardowns.push({ locked, leaving, isDue, output: outputs.get(locked) });
  }
  if (teardowns.length > 0) await tearDown(run, teardowns, { aside: true });
  if (!kubernetes.options.prune || isPartial || run.errors.length > 0) return;
  for (const { entries } of kubernetes.record.store.locked)
    for (const { step } of stepsOf({ entries })) entries.describe({ step, formerNamespaces: undefined });
}

function reportStaying(
  { entry: { step: id, undo, removed }, staying, idle }: StepDrops,
  { session }: Run,
): void {
  if (idle && removed) return;
  const reported = worthReporting(staying);
  const emptied = reported.flatMap(([, reason]) =>
    reason.code === 'empty-file' ? describeReason(reason) : [],
  );
  for (const message of new Set(emptied)) session.emit({ type: 'warning', id, message });
  for (const [resource, reason] of reported)
    session.emit({ type: 'kept', id, object: describeRef(resource), reason: describeReason(reason) });
  if (idle && undo)
    session.emit({ type: 'kept', id, object: `what "${id}" did`, reason: describeReason(idle) });
}

/** A cluster on which no step has written in this run may still have what an earlier one did. */
async function openAllRecords(run: Run, { clusters, record: { store }, options }: Kubernetes) {
  const outputs = new Map<LockedRecord, unknown>();
  for (const output of clusterOutputsOf(run.nodes, run.session)) {
    const target = output === undefined ? undefined : await run.evaluator.evaluate(output);
    // Tasks alone need no cluster, so the caller's is left alone unless it has been used.
    if (target ? target.value === undefined : !(clusters.hasUsedCaller || options.prune)) continue;
    const connection = await clusters.connect(target);
    const peek = (limit: AbortSignal) => abandonOnAbort(store.peek(connection), limit);
    const limitMs = options.prune ? run.session.settings.timeoutMs : PEEK_LIMIT_MS;
    const entries = await withTimeLimit(limitMs, peek, run.session.halted).catch((error: unknown) => {
      if (options.prune || (isSlipwayError(error) && error.code === 'RECORD_FORMAT')) throw error;
    });
    if (entries && entries.all.length > 0) outputs.set(await store.open(connection), output);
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
