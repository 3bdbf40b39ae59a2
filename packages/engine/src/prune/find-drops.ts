import { renderStep, type Kept, type Node, type Preview } from '#core';
import { describeRef, keyOf, refOf, type KubeObject, type ObjectRef } from '#kube';
import { describeReason, worthReporting, type Entries, type RecordedResource } from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import type { StepDefinition } from '../step/define.ts';
import { fullContext } from '../step/full-context.ts';
import type { Due } from '../teardown/holds.ts';
import { isLeftover, lookAtStaying } from './leftovers.ts';
import { planDrops, type Drops, type Wanted } from './plan-drops.ts';
import { restingSteps } from './resting.ts';

export interface DropsQuestion extends Pick<Wanted, 'running' | 'skipped' | 'wanted' | 'gone'> {
  /** The steps that do not run. */
  readonly leftOut: readonly Node[];
  /** Default: the run's option. */
  readonly prune?: boolean;
  /** Before the run: whether a step may turn out to want it after all. */
  readonly mayBeWanted?: (resource: RecordedResource, step: string) => boolean;
}

export interface FoundDrops extends Drops {
  /** What only `--prune` would delete. A run must not succeed while there is any. */
  readonly leftovers: readonly Kept[];
}

/** Gathers what `planDrops` must know, and only where something is dropped. */
export async function findDrops(
  record: Pick<Due, 'entries' | 'connection' | 'owner'>,
  preview: Preview,
  given: DropsQuestion,
): Promise<FoundDrops> {
  const [{ entries }, { nodes, session }] = [record, preview];
  const { options, record: own } = kubernetesOf(session);
  const running = [...given.running].map(
    ([id, step]) => [id, { emptyFiles: own.runStateOf(id).emptyFiles, ...step }] as const,
  );
  let want: Wanted = {
    ...given,
    running: new Map(running),
    planned: new Set(nodes.map(({ step }) => step.id)),
    ...(await versionRulesFor(record.owner, given.skipped, preview)),
    prune: given.prune ?? options.prune === true,
    purge: options.purge === true,
    others: record.owner === undefined && session.settings.only ? 'unknown' : undefined,
  };
  const mayDrop = ({ undecided, staying }: Drops['steps'][number]) => undecided.length + staying.size > 0;
  if (
    want.others &&
    planDrops(entries, want).steps.some((one) => mayDrop(one) || want.skipped?.has(one.entry.step))
  )
    want = { ...want, others: await keysOf(given.leftOut, entries, preview) };

  const first = planDrops(entries, want);
  if (!first.steps.some(({ staying }) => [...staying.values()].some(isLeftover)))
    return { ...first, leftovers: [] };
  const pruned = planDrops(entries, { ...want, prune: true });
  const isDue = (step: string, one: RecordedResource) =>
    pruned.isDue(step, one) && !given.mayBeWanted?.(one, step);
  const { gone, spared } = await lookAtStaying({ ...record, ...pruned, isDue }, first, want, preview);
  const drops = planDrops(entries, { ...want, gone: new Set([...(given.gone ?? []), ...gone]), spared });
  const leftovers = drops.steps.flatMap(({ entry, staying }) =>
    worthReporting(staying).flatMap(([one, reason]) =>
      isLeftover(reason) && !spared.has(keyOf(one))
        ? { id: entry.step, object: describeRef(one), reason: describeReason(reason) }
        : [],
    ),
  );
  return { ...drops, leftovers };
}

/** A prerequisite has neither a version nor actions. */
export async function versionRulesFor(
  owner: string | undefined,
  skipped: Wanted['skipped'],
  preview: Preview,
): Promise<Pick<Wanted, 'resting' | 'prunesSteps'>> {
  if (owner !== undefined) return {};
  const { prunesSteps } = kubernetesOf(preview.session).record.version.decision;
  return { prunesSteps, resting: await restingSteps((id) => skipped?.has(id) === true, preview) };
}

/** What a step installs beside its objects, such as a release. */
export async function installedBy(node: Node, preview: Preview): Promise<ObjectRef | undefined> {
  const { installs } = node.step.definition as StepDefinition<Record<string, unknown>, unknown>;
  const resolved = installs && (await preview.consider(node, { withCluster: false }));
  if (!resolved) return undefined;
  const ask = async (context: Parameters<typeof fullContext>[0]) =>
    installs(resolved.options.values, fullContext(context));
  return (await preview.withContext(node.step, resolved, ask)).value;
}

/** All that these steps may have. */
async function keysOf(
  nodes: readonly Node[],
  entries: Entries,
  preview: Preview,
): Promise<Set<string> | 'unknown'> {
  const keys = new Set<string>();
  for (const node of nodes.filter(({ step }) => step.definition.render)) {
    const rendered = await renderStep(node, preview).catch(() => undefined);
    const resolved = rendered && (await preview.consider(node, { withCluster: false }));
    if (!rendered || resolved?.options.unknown) return 'unknown';
    for (const object of rendered.objects as KubeObject[]) keys.add(keyOf(refOf(object)));
    const whole = await installedBy(node, preview);
    if (whole) keys.add(keyOf(whole));
  }
  // Rendering does not show what a handler looks after, so that may have moved to any new step of its kind.
  const kinds = new Set(nodes.flatMap(({ step }) => (entries.get(step.id) ? [] : step.definition.kind)));
  for (const { step } of entries.all.filter(({ kind }) => kinds.has(kind)))
    for (const one of entries.resourcesOf(step)) if (one.handled) keys.add(keyOf(one));
  return keys;
}
