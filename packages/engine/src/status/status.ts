import pLimit from 'p-limit';
import { type Node, type Preview } from '#core';
import { canDiff } from '../diff/propose-step.ts';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';
import { restingSteps, waitsForVersion } from '../prune/resting.ts';
import { findCluster, reachClusters } from '../session/kubernetes.ts';
import { findRecords } from '../session/recorded-step.ts';
import { hasCluster } from '../session/step-cluster.ts';
import { unfinishedIn } from '../session/unfinished.ts';
import { stepsOf } from '../teardown/teardown.ts';
import { compareWithPlan, type Comparison } from './against-plan.ts';
import { byRecord, type Recorded } from './by-record.ts';
import { byLastResult, byReading, byRecheck } from './by-step.ts';
import { describeChanges } from './differences.ts';
import { judgeDropped } from './dropped.ts';
import { NOT_INSTALLED, type Health, type StepHealth } from './health.ts';
import { findOldPods } from './old-pods.ts';
import { healthOfVersion } from './version.ts';

export type { StepHealth };

const SKIPPED: Health = { state: 'skipped', message: 'its "when" is false' };
const LEFT: Health = { state: 'skipped', message: 'nothing of it is left to prune', dropped: true };
const UNFINISHED: Health = { state: 'pending', message: 'a run has left it unfinished' };

/** Each step's health: whether it is ready, and as a successful `up` of this plan would leave it. It changes nothing. */
export async function statusOfSteps(plain: Preview): Promise<StepHealth[]> {
  const preview = plain.with({ recallResults: true, isSilent: true });
  const { nodes, session } = preview;
  await reachClusters(preview);
  const records = await findRecords(preview);
  const ofVersion = await healthOfVersion(preview);
  const ofActions = await restingSteps(() => false, preview);
  const unclaimed = new Map(
    [...records].flatMap(([connection, entries]) =>
      stepsOf({ entries })
        .filter(({ step }) => !ofActions.has(step))
        .map((entry) => [entry, { entry, entries, connection }]),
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
  const { comparisons, removalsOf } = await compareWithPlan(preview, absent);
  const oldPods = await findOldPods(records, preview);

  // The install's Secrets have been read by now, so they are masked in what a URL answers.
  const current = await limit.map(observed, async ({ node, recorded, health }) => {
    const { id, definition } = node.step;
    const facts = {
      recorded,
      removals: removalsOf(id) ?? [],
      oldPods: oldPods.get(id),
      isUnfinished: unfinished.has(id),
    };
    const isOff = recorded && !health && !(await waitsForVersion(node, preview));
    const judged = health
      ? await judgeStep(node, health, { ...facts, ...(comparisons.get(node) as Comparison) }, preview)
      : (isOff && (await judgeDropped(recorded, removalsOf(id), preview))) || SKIPPED;
    return { id, kind: definition.kind, ...judged };
  });
  const dropped = await limit.map(unclaimed.values(), async (recorded) => {
    const { step: id, kind, removed } = recorded.entry;
    const health = await judgeDropped(recorded, removalsOf(id), preview);
    return removed && !health ? [] : [{ id, kind, ...(health ?? LEFT) }];
  });
  return [...ofVersion, ...current, ...dropped.flat()];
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
  if (difference && !recorded && own.state === 'unknown') return NOT_INSTALLED;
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
