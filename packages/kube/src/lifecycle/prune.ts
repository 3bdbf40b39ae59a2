import { abandonOnAbort, isSlipwayError, Preview, renderStep, withTimeLimit, type Run } from '#core';
import { describeRef, keyOf, refOf, type KubeObject } from '../objects/object.ts';
import type { Holding } from '../record/entry.ts';
import type { Ledger } from '../record/ledger.ts';
import type { Book } from '../record/ledgers.ts';
import { keeperOf } from '../removal/keeper.ts';
import type { OpenKubernetes } from '../sdk/open-kubernetes.ts';
import { siteId } from '../sdk/records.ts';
import { clusterOutputsOf, PEEK_LIMIT_MS } from './sites.ts';
import { stepsOf, tearDown, type Clearance } from './teardown.ts';

/**
 * Removes what the plan no longer has. It runs when every step is ready, since only then is it known that an
 * object which one step has dropped has not moved to another.
 */
export async function prune(run: Run, kubernetes: OpenKubernetes): Promise<void> {
  const isPartial = run.session.settings.only !== undefined;
  const outputs = isPartial ? new Map<Book, unknown>() : await openAllRecords(run, kubernetes);
  const clearances: Clearance[] = [];
  for (const book of kubernetes.records.ledgers.books) {
    const { ledger } = book;
    const hasRun = (step: string) => kubernetes.records.ranIn.get(step) === book;
    handOverMoved(ledger, hasRun);
    const idle = isPartial ? [] : stepsOf(book).filter(({ step }) => !hasRun(step));
    const leaving = new Set(kubernetes.options.prune ? idle.map(({ step }) => step) : []);
    if (!kubernetes.options.prune) for (const { step } of idle) reportIdle(step, ledger, run);
    if (!isPartial) reportLostClusters(book, run, kubernetes);

    const isDropped = (step: string, holding: Holding) =>
      (hasRun(step) || leaving.has(step)) && ledger.renewersOf(holding).length === 0;
    const dropped = stepsOf(book).flatMap(({ step }) =>
      ledger.holdingsOf(step).filter((one) => isDropped(step, one)),
    );
    if (dropped.length === 0 && leaving.size === 0) continue;
    const mayHaveMoved = isPartial ? await findWhatOthersHold(run, kubernetes) : () => false;
    clearances.push({
      book,
      leaving,
      output: outputs.get(book),
      isDue: (step, one) => isDropped(step, one) && !mayHaveMoved(one),
    });
  }
  if (clearances.length > 0) await tearDown(run, clearances, { aside: true });
}

/** A cluster on which no step has written in this run may still hold what an earlier one did. */
async function openAllRecords(run: Run, { clusters, records: { ledgers }, options }: OpenKubernetes) {
  const outputs = new Map<Book, unknown>();
  for (const output of clusterOutputsOf(run.nodes, run.session)) {
    const target = output === undefined ? undefined : await run.evaluator.evaluate(output);
    // Tasks alone need no cluster, so the caller's is left alone unless it has been used.
    if (target ? target.value === undefined : !(clusters.hasUsedCaller || options.prune)) continue;
    const connection = await clusters.connect(target);
    const peek = (limit: AbortSignal) => abandonOnAbort(ledgers.peek(connection), limit);
    const limitMs = options.prune ? run.session.settings.timeoutMs : PEEK_LIMIT_MS;
    const ledger = await withTimeLimit(limitMs, peek, run.session.halted).catch((error: unknown) => {
      if (options.prune || (isSlipwayError(error) && error.code === 'RECORD_FORMAT')) throw error;
    });
    if (ledger && ledger.headings.length > 0) outputs.set(await ledgers.open(connection), output);
  }
  return outputs;
}

/** What another step now holds is that step's. So is what lasts as long as it, such as a StatefulSet's claims. */
function handOverMoved(ledger: Ledger, hasRun: (step: string) => boolean): void {
  const heirsOf = new Map<string, Set<string>>();
  for (const { step, fields } of ledger.headings) {
    for (const holding of ledger.holdingsOf(step)) {
      const renewers = ledger.renewersOf(holding);
      if (renewers.includes(step)) continue;
      const [heir] =
        renewers.length === 0 && lastsWithParent(holding) ? ledger.renewersOf(holding.parent) : renewers;
      if (heir === undefined) continue;
      ledger.hold(heir, holding);
      if (heir === step) continue;
      ledger.letGo(step, holding);
      if (holding.kind === 'Namespace') continue;
      if (ledger.headingOf(heir)?.fields === undefined) ledger.describe({ step: heir, fields });
      heirsOf.set(step, (heirsOf.get(step) ?? new Set<string>()).add(heir));
    }
  }
  // A step that has not run still names the old holder as what it came after.
  for (const { step, after } of ledger.headings.filter((heading) => !hasRun(heading.step))) {
    const heirs = after.flatMap((id) => [...(heirsOf.get(id) ?? [])]);
    if (heirs.length > 0) ledger.describe({ step, after: [...new Set([...after, ...heirs])].toSorted() });
  }
}

export function lastsWithParent(holding: Holding): holding is Holding & Required<Pick<Holding, 'parent'>> {
  return (holding.origin === 'hook' || holding.origin === 'claim') && holding.parent !== undefined;
}

export function whyIdle(isInPlan: boolean): string {
  return `its step ${isInPlan ? 'does not run here now' : 'is no longer in the plan'}. --prune removes it`;
}

function reportIdle(step: string, ledger: Ledger, { nodes, session }: Run): void {
  const heading = ledger.headingOf(step);
  if (heading?.removed) return;
  const own = ledger.holdingsOf(step).filter(({ origin }) => origin === 'made');
  const reason = whyIdle(nodes.some((node) => node.step.id === step));
  for (const object of [...own.map(describeRef), ...(heading?.undo ? [`what "${step}" did`] : [])])
    session.emit({ type: 'kept', id: step, object, reason });
}

function reportLostClusters({ ledger }: Book, { session }: Run, { records, options }: OpenKubernetes): void {
  const reached = new Set(records.ledgers.books.map(({ connection }) => siteId(connection.cluster.name)));
  for (const { step, server } of ledger.headings) {
    if (server === undefined || reached.has(step)) continue;
    session.emit({ type: 'kept', id: step, object: `what was installed at ${server}`, reason: LOST_CLUSTER });
    if (options.prune && options.purge) ledger.describe({ step, server: undefined });
  }
}

export const LOST_CLUSTER = 'the plan no longer leads to that cluster';

/** With `only`, an object may have moved to a step that has not run. Where that cannot be ruled out, it stays. */
async function findWhatOthersHold({ nodes, session, results }: Run, { keepers }: OpenKubernetes) {
  const preview = new Preview(nodes, session, { results });
  const keys = new Set<string>();
  for (const node of nodes.filter(({ step }) => !results.has(step) && step.definition.render)) {
    const rendered = await renderStep(node, preview).catch(() => undefined);
    if (!rendered || rendered.notes.some((note) => /placeholders/.test(note))) return () => true;
    for (const object of rendered.objects as KubeObject[]) keys.add(keyOf(refOf(object)));
  }
  // Rendering shows no release, and no namespace that a step creates for itself.
  return (holding: Holding) =>
    keys.has(keyOf(holding)) ||
    holding.origin !== 'made' ||
    holding.kind === 'Namespace' ||
    keeperOf(keepers, holding) !== undefined;
}
