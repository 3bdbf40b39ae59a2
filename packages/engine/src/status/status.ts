import pLimit from 'p-limit';
import { listSome, messageOf, type Node, type Preview } from '#core';
import { canDiff } from '../diff/propose-step.ts';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';
import { findCluster, reachClusters } from '../session/kubernetes.ts';
import { findRecords } from '../session/recorded-step.ts';
import { hasCluster } from '../session/step-cluster.ts';
import { unfinishedIn } from '../session/unfinished.ts';
import { fullContext } from '../step/full-context.ts';
import { traitsOf } from '../step/traits.ts';
import { stepsOf } from '../teardown/teardown.ts';
import { compareWithPlan, type Comparison } from './against-plan.ts';
import { byRecord, type Recorded } from './by-record.ts';
import { describeChanges } from './differences.ts';
import type { Health, StepHealth } from './health.ts';
import { findOldPods } from './old-pods.ts';

export type { StepHealth };

const SKIPPED: Health = { state: 'skipped', message: 'its "when" is false' };
const NOT_INSTALLED: Health = { state: 'absent', message: 'it is not installed' };
const UNFINISHED: Health = { state: 'pending', message: 'a run has left it unfinished' };

/** Each step's health: whether it is ready, and as a successful `up` of this plan would leave it. It changes nothing. */
export async function statusOfSteps(plain: Preview): Promise<StepHealth[]> {
  const preview = plain.with({ recallResults: true, isSilent: true });
  const { nodes, session } = preview;
  await reachClusters(preview);
  const records = await findRecords(preview);
  const unclaimed = new Map(
    [...records].flatMap(([connection, entries]) =>
      stepsOf({ entries }).map((entry) => [entry, { entry, entries, connection }]),
    ),
  );
  const unfinished = new Set([...records.values()].flatMap((entries) => unfinishedIn(entries, session)));

  const limit = pLimit(session.settings.concurrency);
  const observed = await limit.map(nodes, async (node) => {
    const connection =
      hasCluster(node) && records.size > 0 ? await findCluster(node.cluster, preview) : 'unknown';
    const entry = typeof connection === 'string' ? undefined : records.get(connection)?.get(node.step.id);
    const recorded = entry && unclaimed.get(entry);
    if (entry) unclaimed.delete(entry);
    if (!(await preview.holds(node))) return { node, recorded, health: undefined };
    return {
      node,
      recorded,
      health: await (recorded ? byRecord(recorded, preview) : byReading(node, preview)),
    };
  });
  const absent = new Set(observed.flatMap(({ node, health }) => (health?.state === 'absent' ? node : [])));
  const { comparisons, removals } = await compareWithPlan(preview, absent);
  const oldPods = await findOldPods(records, preview);

  // The install's Secrets have been read by now, so they are masked in what a URL answers.
  const current = await limit.map(observed, async ({ node, recorded, health }) => {
    const { id, definition } = node.step;
    const facts = {
      recorded,
      removals: removals.get(id) ?? [],
      oldPods: oldPods.get(id),
      isUnfinished: unfinished.has(id),
    };
    const judged = health
      ? await judgeStep(node, health, { ...facts, ...(comparisons.get(node) as Comparison) }, preview)
      : ((recorded && stillRunning(recorded, facts.removals)) ?? SKIPPED);
    return { id, kind: definition.kind, ...judged };
  });
  const dropped = [...unclaimed.values()].flatMap((recorded) => {
    const { step: id, kind, removed } = recorded.entry;
    const running = stillRunning(recorded, removals.get(id) ?? []);
    const idle = { state: 'skipped', message: 'nothing of it runs', dropped: true };
    return removed && !running ? [] : { id, kind, ...(running ?? idle) };
  });
  return [...current, ...dropped];
}

interface Facts extends Comparison {
  readonly recorded: Recorded | undefined;
  readonly removals: readonly VerifiedChange[];
  readonly oldPods: string | undefined;
  readonly isUnfinished: boolean;
}

/** What is not ready comes first, since it has a diagnosis. */
async function judgeStep(node: Node, own: Health, facts: Facts, preview: Preview): Promise<Health> {
  const { difference, obstacle, removals, oldPods, proposal, recorded, isUnfinished } = facts;
  const { definition, common } = node.step;
  const warned = obstacle !== undefined && {
    warnings: [`it was not compared with the plan in full: ${obstacle}`],
  };
  if (own.state !== 'ready' && own.state !== 'unknown') return { ...own, ...warned };
  if (difference) return { ...difference, ...warned };
  if (removals.length > 0) return { state: 'pending', message: describeChanges(removals) };
  if (oldPods) return { state: 'pending', message: oldPods };

  const run = await byLastResult(node, recorded, preview);
  const health = run ?? (recorded ? undefined : await byRecheck(node, preview)) ?? own;
  if (health.state !== 'ready' && health.state !== 'unknown') return health;
  const isSeen = canDiff(definition)
    ? proposal.state !== 'incomplete'
    : !recorded && health.state === 'ready';
  const isSure = (isSeen || run !== undefined) && common.ready === undefined;
  return { ...(isUnfinished && !isSure ? UNFINISHED : health), ...warned };
}

/** Of a step that the plan no longer runs. What holds data stays after any run, and does not count. */
function stillRunning({ entry }: Recorded, removals: readonly VerifiedChange[]): Health | undefined {
  const mustBeUndone = entry.undo === true && !entry.removed;
  if (removals.length === 0 && !mustBeUndone) return undefined;
  const message =
    removals.length > 0
      ? `it still has ${listSome(
          removals.map(({ object }) => object),
          3,
        )}`
      : 'it has not been undone';
  return { state: 'pending', message, dropped: true };
}

async function byReading(node: Node, preview: Preview): Promise<Health> {
  const { passive, render } = node.step.definition;
  const reading = await preview.read(node);
  if (reading === 'absent') {
    const reason = preview.whyAbsent(node) || 'what it looks for is not there';
    return passive ? { state: 'absent', message: reason } : NOT_INSTALLED;
  }
  const missing = preview.whyAbsent(node);
  if (missing !== undefined) return { state: 'absent', message: missing };
  if (!('problem' in reading))
    return { state: 'ready', message: passive ? 'what it looks for is there' : 'it is there' };
  if (render && reading.problem === undefined) return NOT_INSTALLED;
  return { state: 'unknown', message: reading.problem ?? 'nothing is recorded of it' };
}

/** A step that runs `once` or can be undone has its result recorded, with a digest of its options. */
async function byLastResult(
  node: Node,
  recorded: Recorded | undefined,
  preview: Preview,
): Promise<Health | undefined> {
  const isOnce = node.step.common.once === true;
  if ((!isOnce && recorded?.entry.memo === undefined) || !hasCluster(node)) return undefined;
  const resolved = await preview.consider(node).catch(() => undefined);
  if (resolved?.holds !== true || resolved.options.unknown || resolved.target?.unknown) return undefined;
  if (await preview.recall(node, resolved))
    return isOnce && !canDiff(node.step.definition) ? { state: 'ready', message: 'it has run' } : undefined;
  return recorded ? { state: 'pending', message: 'it has not run with these options' } : NOT_INSTALLED;
}

/** Repeats a step's test of the install, as for a URL. */
async function byRecheck(node: Node, preview: Preview): Promise<Health | undefined> {
  const { step } = node;
  const { recheck } = traitsOf(preview.session.substitute(step.definition));
  if (!recheck) return undefined;
  try {
    const resolved = await preview.consider(node);
    if (resolved?.holds !== true || resolved.options.unknown)
      return (await preview.restsOnAbsence(step.own)) ? NOT_INSTALLED : undefined;
    const { value } = await preview.withContext(step, resolved, async (base): Promise<Health> => {
      const context = fullContext(base);
      return (await recheck(resolved.options.values, context))
        ? { state: 'ready', message: 'what it looks for is there' }
        : { state: 'failed', message: context.lastProgress() ?? 'what it looks for is not there' };
    });
    return value;
  } catch (error) {
    preview.session.halted.throwIfAborted();
    return { state: 'failed', message: messageOf(error) };
  }
}
