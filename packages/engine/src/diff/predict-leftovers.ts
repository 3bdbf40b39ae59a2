import pLimit from 'p-limit';
import { hasPlaceholder, ownerOf, type Kept, type Node, type Preview } from '#core';
import { groupKind, keyOf, type Connection, type ObjectRef } from '#kube';
import { isObject, RELEASE_KIND, type Entries, type RecordedResource } from '#inventory';
import { isMisspelling } from '../objects/misspelt.ts';
import { findCluster, kubernetesOf } from '../session/kubernetes.ts';
import { hasCluster } from '../session/step-cluster.ts';
import { findDrops, installedBy, versionRulesFor, type DropsQuestion } from '../prune/find-drops.ts';
import { isLeftover, isPlainData } from '../prune/leftovers.ts';
import { planDrops, type RunningStep, type Skip } from '../prune/plan-drops.ts';
import { wantedBy, type Proposal } from './proposal.ts';
import { canDiff, proposeStep } from './propose-step.ts';

/** What a step is going to have in one cluster, as far as that is known before the run. */
interface Intent {
  readonly node: Node;
  /** `named`: `wanted` is all of it. `unseen`: it has not been compared, or cannot be. */
  readonly state: 'named' | 'unseen' | 'skipped' | 'elsewhere';
  readonly wanted: readonly ObjectRef[];
  /** Where it is sure to run, and in which namespace. */
  readonly namespace?: string | undefined;
  /** What it installs beside its objects, or `unknown`. */
  readonly whole?: ObjectRef | 'unknown' | undefined;
}

export interface Ahead {
  readonly entries: Entries;
  readonly connection: Connection;
  /** The instance, where the record is that of a prerequisite. */
  readonly owner?: string | undefined;
  /** The steps of the run, with what has been proposed for them so far. */
  readonly proposals: ReadonlyMap<Node, Proposal>;
  /** The proposals are all that there is to know, as in `diff`. */
  readonly isFinal?: boolean;
}

/**
 * What the run is sure to leave behind, for `diff` and for the refusal before the first write. Steps that have not
 * been compared yet are compared only once something looks dropped, so an unchanged run pays nothing for this.
 */
export async function predictLeftovers(ahead: Ahead, preview: Preview): Promise<readonly Kept[]> {
  const { entries, proposals } = ahead;
  if (kubernetesOf(preview.session).options.prune) return [];
  const nodes = [...proposals.keys()].filter(
    (node) => hasCluster(node) && ownerOf(node.step) === ahead.owner,
  );
  const limit = pLimit(preview.session.settings.concurrency);
  const recorded = nodes.filter(({ step }) => entries.get(step.id));
  const glance = await limit.map(recorded, (node) => intentOf(node, proposals.get(node), ahead, preview));
  if (!(await looksDropped(glance, ahead, preview))) return [];

  const mayApply = ({ step }: Node) =>
    canDiff(step.definition) || !step.definition.passive || entries.get(step.id);
  const intents = await limit.map(nodes.filter(mayApply), async (node) => {
    const given = proposals.get(node);
    const isOpen = !ahead.isFinal && given?.state === 'incomplete' && canDiff(node.step.definition);
    const proposal = isOpen ? await proposeStep(node, new Map(), preview).catch(() => undefined) : given;
    return intentOf(node, proposal, ahead, preview);
  });
  const question = questionFor(intents, entries, preview);
  const leftOut = preview.nodes.filter((node) => !proposals.has(node));
  const mayBeWanted = (one: RecordedResource, step: string) =>
    intents.some((intent) => mayWant(intent, one, entries.get(step)?.kind, entries));
  return (await findDrops(ahead, preview, { ...question, leftOut, mayBeWanted })).leftovers;
}

async function intentOf(
  node: Node,
  proposal: Proposal | undefined,
  { connection }: Ahead,
  preview: Preview,
): Promise<Intent> {
  const wanted = wantedBy(proposal ? [proposal] : []);
  const find = async (): Promise<Intent> => {
    const holds = await preview.holds(node);
    if (!holds) return { node, state: 'skipped', wanted: [] };
    const where = await findCluster(node.cluster, preview);
    const isElsewhere = typeof where !== 'string' && where.cluster.server !== connection.cluster.server;
    if (isElsewhere) return { node, state: holds === true ? 'elsewhere' : 'skipped', wanted: [] };
    if (proposal?.state === 'complete' && proposal.namespace && !hasPlaceholder(proposal.namespace))
      return { node, state: 'named', wanted, namespace: proposal.namespace };

    const resolved = await preview.consider(node);
    const isPlaced =
      holds === true && typeof where !== 'string' && !!resolved && !hasPlaceholder(resolved.namespace);
    // A proposal has these once its step has been compared, if only with placeholders for values.
    const isCompared =
      (proposal?.connection ?? proposal?.namespace) && !proposal?.changes.some(isMisspelling);
    const state = isCompared && isPlaced ? 'named' : 'unseen';
    const whole = state === 'named' ? undefined : await installedBy(node, preview);
    return { node, state, wanted, whole, namespace: isPlaced ? resolved.namespace : undefined };
  };
  return find().catch(() => ({ node, state: 'unseen', wanted, whole: 'unknown' }));
}

/** A step that is unseen is taken to keep what it has, but for a release that it is sure to have left. */
function questionFor(
  intents: readonly Intent[],
  entries: Entries,
  { session }: Preview,
): Pick<DropsQuestion, 'running' | 'skipped'> {
  const [running, skipped] = [new Map<string, RunningStep>(), new Map<string, Skip>()];
  for (const { node, state, wanted, namespace, whole } of intents) {
    const { id } = node.step;
    const { emptyFiles } = kubernetesOf(session).record.runStateOf(id);
    if (state === 'skipped') skipped.set(id, 'off');
    if (state === 'named') running.set(id, { wanted, namespace, emptyFiles });
    if (state !== 'unseen') continue;
    const next = typeof whole === 'object' ? whole : undefined;
    const isReplaced = (one: ObjectRef | undefined) =>
      one &&
      next &&
      namespace !== undefined &&
      groupKind(one) === groupKind(next) &&
      keyOf(one) !== keyOf(next);
    const kept = entries.resourcesOf(id).filter((one) => !isReplaced(one) && !isReplaced(one.parent));
    running.set(id, { wanted: [...wanted, ...kept, ...(next ? [next] : [])], namespace, emptyFiles });
  }
  return { running, skipped };
}

async function looksDropped(intents: readonly Intent[], { entries, owner }: Ahead, preview: Preview) {
  const { nodes, session } = preview;
  const question = questionFor(intents, entries, preview);
  const planned = new Set(nodes.map(({ step }) => step.id));
  const others = owner === undefined ? session.settings.only && new Set<string>() : undefined;
  const rules = await versionRulesFor(owner, question.skipped, preview);
  const { steps } = planDrops(entries, { ...question, ...rules, planned, prune: false, others });
  return steps.some(({ entry, staying }) => {
    const { namespace = entry.namespace, emptyFiles = [] } = question.running.get(entry.step) ?? {};
    const isUnseen = intents.some(({ node, state }) => state === 'unseen' && node.step.id === entry.step);
    const mayHaveLeft = namespace !== entry.namespace || entry.formerNamespaces || emptyFiles.length > 0;
    return (
      (isUnseen && mayHaveLeft) ||
      [...staying].some(([one, reason]) => isLeftover(reason) && !isPlainData(one))
    );
  });
}

/** Whether a step may take over what a step of `kind` has had, although it is not seen to. */
function mayWant(
  { node: { step }, state, wanted, whole }: Intent,
  resource: RecordedResource,
  kind: string | undefined,
  entries: Entries,
): boolean {
  const named = typeof whole === 'object' ? [...wanted, whole] : wanted;
  if (named.some((ref) => mayStandFor(ref, resource))) return true;
  if (state !== 'unseen') return false;
  if (groupKind(resource) === groupKind(RELEASE_KIND))
    return whole === 'unknown' && 'installs' in step.definition;
  const isAlike = step.definition.kind === kind;
  if (!isObject(resource)) return isAlike;
  // Any task could apply anything. Only one that is known to apply objects is taken to.
  return step.definition.render !== undefined || isAlike || entries.resourcesOf(step.id).some(isObject);
}

function mayStandFor(ref: ObjectRef, resource: ObjectRef): boolean {
  const fits = (own = '', other = '') => own === other || hasPlaceholder(own);
  return (
    groupKind(ref) === groupKind(resource) &&
    fits(ref.name, resource.name) &&
    fits(ref.namespace, resource.namespace)
  );
}
