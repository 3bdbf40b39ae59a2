import { abandonOnAbort, groupBy, isSlipwayError, Preview, renderStep, withTimeLimit, type Run } from '#core';
import { describeRef, keyOf, refOf, type KubeObject } from '#kube';
import {
  describeReason,
  handlerOf,
  LOST_CLUSTER,
  otherClustersIn,
  standsFor,
  unlistCluster,
  worthReporting,
  type Entries,
  type Entry,
  type LockedRecord,
  type RecordedResource,
} from '#inventory';
import { settleFields } from '../objects/field-memory.ts';
import { clusterOutputsOf, PEEK_LIMIT_MS, type Kubernetes } from '../session/sites.ts';
import type { Clearance } from '../teardown/clearance.ts';
import { stepsOf, tearDown } from '../teardown/teardown.ts';
import { findLeftBehind } from './left-behind.ts';

/**
 * Removes what the plan no longer has. It runs when every step is ready, since only then is it known that an
 * object which one step has dropped has not moved to another.
 */
export async function prune(run: Run, kubernetes: Kubernetes): Promise<void> {
  const isPartial = run.session.settings.only !== undefined;
  const outputs = isPartial ? new Map<LockedRecord, unknown>() : await openAllRecords(run, kubernetes);
  const clearances: Clearance[] = [];
  for (const locked of kubernetes.recorders.records.locked) {
    const { entries } = locked;
    const hasRun = (step: string) => kubernetes.recorders.ranIn.get(step) === locked;
    handOverMoved(entries, hasRun);
    const idle = isPartial ? [] : stepsOf(locked).filter(({ step }) => !hasRun(step));
    const leaving = new Set(kubernetes.options.prune ? idle.map(({ step }) => step) : []);
    if (!kubernetes.options.prune) for (const { step } of idle) reportIdle(step, entries, run);
    if (!isPartial) await reportLostClusters(locked, run, kubernetes);

    const staying = new Set<string>();
    for (const entry of stepsOf(locked).filter(({ step }) => hasRun(step)))
      for (const resource of await keepLeftBehind(entry, locked, run, kubernetes))
        staying.add(keyOf(resource));

    const isDropped = (step: string, resource: RecordedResource) =>
      (hasRun(step) || leaving.has(step)) &&
      entries.renewersOf(resource).length === 0 &&
      !staying.has(keyOf(resource));
    const dropped = stepsOf(locked).flatMap(({ step }) =>
      entries.resourcesOf(step).filter((one) => isDropped(step, one)),
    );
    if (dropped.length === 0 && leaving.size === 0) continue;
    const mayHaveMoved = isPartial ? await findWhatOthersWant(run, kubernetes) : () => false;
    clearances.push({
      locked,
      leaving,
      output: outputs.get(locked),
      isDue: (step, one) => isDropped(step, one) && !mayHaveMoved(one),
    });
  }
  if (clearances.length > 0) await tearDown(run, clearances, { aside: true });
  if (!kubernetes.options.prune || isPartial || run.errors.length > 0) return;
  for (const { entries } of kubernetes.recorders.records.locked)
    for (const { step } of stepsOf({ entries })) entries.describe({ step, formerNamespaces: undefined });
}

/** Reports what a step that has run leaves behind, and resolves to that. */
async function keepLeftBehind(entry: Entry, locked: LockedRecord, run: Run, { recorders }: Kubernetes) {
  const { step: id, formerNamespaces } = entry;
  const { entries, connection } = locked;
  const { emit } = run.session;
  const resources = groupBy(entries.resourcesOf(id), (resource) => entries.renewersOf(resource).length > 0);
  const change = { dropped: resources.get(false) ?? [], wanted: resources.get(true) ?? [], formerNamespaces };
  const staying = await findLeftBehind(entry, change, connection, new Preview([], run.session));
  // The step may come back to what it has left, and must then still know its fields.
  if (staying.size === 0) settleFields(entries, id, recorders.findingsOf(id).fields);

  const reported = worthReporting(staying);
  const emptied = reported.flatMap(([, reason]) =>
    reason.code === 'empty-file' ? describeReason(reason) : [],
  );
  for (const message of new Set(emptied)) emit({ type: 'warning', id, message });
  for (const [resource, reason] of reported)
    emit({ type: 'kept', id, object: describeRef(resource), reason: describeReason(reason) });
  return staying.keys();
}

/** A cluster on which no step has written in this run may still have what an earlier one did. */
async function openAllRecords(run: Run, { clusters, recorders: { records }, options }: Kubernetes) {
  const outputs = new Map<LockedRecord, unknown>();
  for (const output of clusterOutputsOf(run.nodes, run.session)) {
    const target = output === undefined ? undefined : await run.evaluator.evaluate(output);
    // Tasks alone need no cluster, so the caller's is left alone unless it has been used.
    if (target ? target.value === undefined : !(clusters.hasUsedCaller || options.prune)) continue;
    const connection = await clusters.connect(target);
    const peek = (limit: AbortSignal) => abandonOnAbort(records.peek(connection), limit);
    const limitMs = options.prune ? run.session.settings.timeoutMs : PEEK_LIMIT_MS;
    const entries = await withTimeLimit(limitMs, peek, run.session.halted).catch((error: unknown) => {
      if (options.prune || (isSlipwayError(error) && error.code === 'RECORD_FORMAT')) throw error;
    });
    if (entries && entries.all.length > 0) outputs.set(await records.open(connection), output);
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

export function lastsWithParent(
  resource: RecordedResource,
): resource is RecordedResource & Required<Pick<RecordedResource, 'parent'>> {
  return (resource.origin === 'hook' || resource.origin === 'claim') && resource.parent !== undefined;
}

function reportIdle(step: string, entries: Entries, { nodes, session }: Run): void {
  const entry = entries.get(step);
  if (entry?.removed) return;
  const own = entries.resourcesOf(step).filter(({ origin }) => origin === 'made');
  const reason = describeReason({ code: 'idle', isInPlan: nodes.some((node) => node.step.id === step) });
  for (const object of [...own.map(describeRef), ...(entry?.undo ? [`what "${step}" did`] : [])])
    session.emit({ type: 'kept', id: step, object, reason });
}

async function reportLostClusters(
  { entries }: LockedRecord,
  { session }: Run,
  { recorders, clusters, options }: Kubernetes,
) {
  const listed = otherClustersIn(entries);
  if (listed.length === 0) return;
  const reached = await Promise.all(
    recorders.records.locked.map(({ connection }) => clusters.identityOf(connection)),
  );
  for (const entry of listed.filter((one) => !reached.some((identity) => standsFor(one, identity)))) {
    const object = `what was installed at ${entry.server}`;
    session.emit({ type: 'kept', id: entry.step, object, reason: LOST_CLUSTER });
    if (options.prune && options.purge) unlistCluster(entries, entry);
  }
}

/** With `only`, an object may have moved to a step that has not run. Where that cannot be ruled out, it stays. */
async function findWhatOthersWant(run: Run, { handlers }: Kubernetes) {
  const { nodes, session, results } = run;
  const preview = new Preview(nodes, session, { results });
  const keys = new Set<string>();
  for (const node of nodes.filter(({ step }) => !run.hasRun(step) && step.definition.render)) {
    const rendered = await renderStep(node, preview).catch(() => undefined);
    const prospect = rendered && (await preview.consider(node, { withCluster: false }));
    if (!rendered || prospect?.options.unknown) return () => true;
    for (const object of rendered.objects as KubeObject[]) keys.add(keyOf(refOf(object)));
  }
  // Rendering shows no release, and no namespace that a step creates for itself.
  return (resource: RecordedResource) =>
    keys.has(keyOf(resource)) ||
    resource.origin !== 'made' ||
    resource.kind === 'Namespace' ||
    handlerOf(handlers, resource) !== undefined;
}
