import { groupBy, isSlipwayError, known, listSome, SlipwayError, type Kept, type Preview } from '#core';
import { holdsData, isBuiltInGroup, isClaim, isContainer, isVolume, keyOf } from '#kube';
import {
  describeReason,
  handlerOf,
  staysQuietly,
  worthReporting,
  type Decided,
  type Reason,
  type RecordedResource,
} from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import { inRecordedStep } from '../session/recorded-step.ts';
import { holdsOf, withoutPurge, type Due } from '../teardown/holds.ts';
import type { Drops, StepDrops, Wanted } from './plan-drops.ts';

/** `running`: `--prune` would delete it. `spared`: it would stay even then. */
type Fate = 'running' | 'spared' | 'gone';

/** Whether what stays for this reason waits for `--prune`, as the result of a slip in the plan might. */
export function isLeftover({ code }: Reason): boolean {
  return ['idle', 'left-namespace', 'left-release', 'empty-file'].includes(code);
}

/** Whether it is data by its kind alone. */
export function isPlainData(resource: RecordedResource): boolean {
  return isContainer(resource) || isClaim(resource) || isVolume(resource);
}

/** For what stays without a refusal, which is mostly data. */
export function whyKept(reason: Reason): string {
  return `${describeReason(reason)}${isLeftover(reason) ? '. --prune removes it, with --purge if it is data' : ''}`;
}

/** One line for each step and reason. */
function describeLeftovers(leftovers: readonly Kept[]): string[] {
  return [...groupBy(leftovers, ({ id, reason }) => `${id} ${reason}`).values()].map((some) => {
    const objects = listSome(
      some.map(({ object }) => object),
      5,
    );
    return `${objects} of "${some[0].id}": ${some[0].reason}.`;
  });
}

export function needsPrune(leftovers: readonly Kept[]): SlipwayError {
  const lines = [
    'This would be left running:',
    ...describeLeftovers(leftovers).map((line) => `  ${line}`),
    'Pass --prune to remove it, but for its data. To install a second copy beside it, pass --instance with a new name.',
  ];
  return new SlipwayError('NEEDS_PRUNE', lines.join('\n'));
}

/** Of what stays, the keys of what is gone anyway, and of what a run with `--prune` (`due`) would not delete. */
export async function lookAtStaying(
  due: Due,
  { steps }: Drops,
  { running }: Wanted,
  preview: Preview,
): Promise<{ gone: Set<string>; spared: Set<string> }> {
  const { session } = preview;
  const open = steps.map((step) => ({
    step,
    resources: worthReporting(step.staying).flatMap(([one, reason]) =>
      isLeftover(reason) && !isPlainData(one) && due.isDue(step.entry.step, one) ? one : [],
    ),
  }));
  const fates = new Map<string, Fate>();
  const look = async () => {
    const { holds, decided } = await holdsOf({ ...due, sparesData: true }, session);
    const decisions = new Map(decided.map((one) => [keyOf(one.resource), one]));
    for (const { step, resources } of open.filter(({ step: { entry } }) => !holds.has(entry.step)))
      for (const one of resources) {
        const isLeftNow = isLeftByThisRun(step, running.get(step.entry.step)?.namespace);
        const fate = await fateIfHandled(one, step, due, preview);
        fates.set(keyOf(one), fate ?? fateOf(decisions.get(keyOf(one)), isLeftNow));
      }
  };
  if (open.some(({ resources }) => resources.length > 0))
    await look().catch((error: unknown) => {
      if (!isSlipwayError(error) || error.code !== 'FORBIDDEN') throw error;
      // Who may not look at it goes by the record.
      for (const { step, resources } of open)
        for (const one of step.entry.removed ? [] : resources) fates.set(keyOf(one), 'running');
    });

  const [gone, spared] = [new Set<string>(), new Set<string>()];
  for (const one of steps.flatMap(({ staying }) => [...staying.keys()])) {
    const ofParent = one.origin !== 'made' && one.parent ? fates.get(keyOf(one.parent)) : undefined;
    const fate = fates.get(keyOf(one)) ?? (ofParent === 'running' ? ofParent : 'spared');
    if (fate !== 'running') (fate === 'gone' ? gone : spared).add(keyOf(one));
  }
  return { gone, spared };
}

function isLeftByThisRun({ entry, idle }: StepDrops, namespace = entry.namespace): boolean {
  return !entry.removed && (idle !== undefined || namespace !== entry.namespace);
}

/** A custom resource with a finalizer is data, but it also runs. So it counts until a run has kept it. */
function fateOf(decided: Decided | undefined, isLeftNow: boolean): Fate {
  if (!decided) return 'spared';
  const { live, decision } = decided;
  if (!live || live.metadata.deletionTimestamp) return 'gone';
  const isOperated = decision.verdict === 'keep' && !isBuiltInGroup(live.apiVersion) && holdsData(live);
  return decision.verdict === 'delete' || (isOperated && isLeftNow) ? 'running' : 'spared';
}

async function fateIfHandled(
  resource: RecordedResource,
  { entry }: StepDrops,
  { connection, owner }: Due,
  preview: Preview,
): Promise<Fate | undefined> {
  const handler = handlerOf(kubernetesOf(preview.session).handlers, resource);
  if (!handler) return undefined;
  const decision = await inRecordedStep(
    preview,
    entry,
    known(connection.cluster),
    (context) => handler.decide(resource, withoutPurge(context)),
    owner,
  );
  if (decision.verdict === 'gone') return 'gone';
  const isStuck = decision.verdict === 'keep' && !staysQuietly(decision.reason);
  return decision.verdict === 'delete' || isStuck ? 'running' : 'spared';
}
