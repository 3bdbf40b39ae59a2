import { runsOnNoCluster, stepsBehind, type Node, type Preview, type StepSpec } from '#core';
import { RELEASE_KIND } from '#inventory';
import { prerequisiteOf } from '../prerequisite/prerequisite.ts';
import { isPrebuilt } from '../sources/bundled.ts';
import { ancestorsOf, isChange, mayChangeCluster, refIn, type Proposal } from './proposal.ts';

/** `stale`: an earlier step has a change to make. `unsure`: one may have, as a task may. */
export type Freshness = 'fresh' | 'unsure' | 'stale';

/**
 * Whether what a step reads from the cluster now is what it will read in its turn.
 * `proposals` has the steps that are still to run.
 */
export async function freshnessOf(
  node: Node,
  proposals: ReadonlyMap<Node, Promise<Proposal>>,
  preview: Pick<Preview, 'nodes' | 'read'>,
): Promise<Freshness> {
  // A release is read as it is deployed, and not as it is going to be.
  const own = node.step.definition.dryRun ? await proposals.get(node) : undefined;
  if (
    own?.changes.some(
      (change) => isChange(change) && refIn(change.after)?.apiVersion === RELEASE_KIND.apiVersion,
    )
  )
    return 'stale';
  if (!readsOthersWork(node.step)) return 'fresh';
  // Without its cluster, nothing could be said of any step there.
  if (sourcesOf(preview.nodes.map(({ cluster }) => cluster)).has(node.step)) return 'fresh';
  let freshness: Freshness = 'fresh';
  for (const earlier of ancestorsOf(node).filter(mayChangeCluster)) {
    const proposal = await proposals.get(earlier);
    if (proposal?.changes.some(isChange)) return 'stale';
    if (proposal?.state !== 'incomplete') continue;
    const isOver = earlier.step.definition.passive && (await isReadable(earlier, preview));
    if (!isOver) freshness = 'unsure';
  }
  return freshness;
}

export async function isReadable(node: Node, preview: Pick<Preview, 'read'>): Promise<boolean> {
  const found = await preview.read(node);
  return found !== 'absent' && !('problem' in found);
}

/** The steps whose outputs go into `value`, directly or through the options of others. */
export function sourcesOf(value: unknown): Set<StepSpec> {
  const steps = new Set(stepsBehind(value));
  for (const step of steps) for (const source of stepsBehind(step.own)) steps.add(source);
  return steps;
}

/** A declarative step and an image read what they make themselves. So does the step that installs a prerequisite. */
function readsOthersWork({ definition, own }: StepSpec): boolean {
  if (!definition.read || definition.dryRun || runsOnNoCluster(definition)) return false;
  return (
    !isPrebuilt(definition) && (definition.passive === true || prerequisiteOf(definition, own) === undefined)
  );
}
