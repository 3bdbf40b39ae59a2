import {
  hasPlaceholder,
  knownAfter,
  messageOf,
  stepsBehind,
  type AnyDefinition,
  type BaseContext,
  type Node,
  type Preview,
  type ResolvedStep,
} from '#core';
import type { KubeObject } from '#kube';
import { isMisspelling } from '../objects/misspelt.ts';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { hasCluster } from '../session/step-cluster.ts';
import { fullContext } from '../step/full-context.ts';
import { markOthers } from './others-values.ts';
import { whateverPlaceholders } from './plan-refusals.ts';
import { ancestorsOf, mayChangeCluster, type Proposal } from './proposal.ts';
import { freshnessOf, isReadable, sourcesOf } from './stale-outputs.ts';
import type { StepDiff } from './step-diff.ts';

export type NotedProposal = Proposal & Pick<StepDiff, 'notes' | 'refusal'>;

/**
 * One step's part of a diff. A value that a task might change is compared as it is now, with a note. As a
 * placeholder, it would be a change in every diff of that plan.
 */
export async function proposeStep(
  node: Node,
  proposals: ReadonlyMap<Node, Promise<Proposal>>,
  preview: Preview,
): Promise<NotedProposal> {
  const sources = sourcesOf([node.step.own, node.conditions, node.namespace]);
  const unsure: string[] = [];
  for (const one of sources.size > 0 ? preview.nodes.filter(({ step }) => sources.has(step)) : [])
    if ((await freshnessOf(one, proposals, preview)) === 'unsure' && (await isReadable(one, preview)))
      unsure.push(one.step.id);
  if (unsure.length === 0) return compare(node, preview);

  const isGated = stepsBehind([node.conditions, node.namespace]).length > 0;
  const note = `It uses what ${unsure.join(', ')} reads now. An earlier step may change that.`;
  try {
    const { changes, notes, state, connection, namespace } = await compare(node, preview);
    return {
      state,
      connection,
      namespace,
      changes: changes.map(isGated ? withoutRefusal : whateverPlaceholders),
      notes: [...notes, note],
    };
  } catch (error) {
    return { state: 'incomplete', changes: [], notes: [note, `Not compared: ${messageOf(error)}`] };
  }
}

/** A step that provides a cluster is compared only if it can be read, so a diff does not need its tools. */
export function canDiff(definition: AnyDefinition): boolean {
  return definition.cluster !== 'provides' && (definition.diff ?? definition.render) !== undefined;
}

async function compare(node: Node, preview: Preview): Promise<NotedProposal> {
  const { step } = node;
  const definition =
    step.definition.cluster === 'provides' ? step.definition : preview.session.substitute(step.definition);
  const resolved = await preview.consider(node);
  if (!resolved) return { state: 'skipped', changes: [], notes: ['Skipped: its "when" is false.'] };
  const { holds, options, target, namespace } = resolved;
  const notes = holds === 'unknown' ? [`May be skipped: its "when" is ${knownAfter(node.conditions)}.`] : [];
  const noted = (...more: string[]): NotedProposal => ({
    state: 'incomplete',
    changes: [],
    notes: [...notes, ...more],
  });

  if (definition.cluster === 'provides') {
    return { ...noted(), changes: definition.passive ? [] : await changesOfCluster(node, resolved, preview) };
  }
  const isPlaced = !target?.unknown && !hasPlaceholder(namespace);
  const isKnown = isPlaced && !options.unknown;
  if (resolved.once && isKnown && hasCluster(node) && (await preview.recall(node, resolved)))
    return { ...noted('It has run once, and would not run again.'), state: 'done' };
  const message = definition.gate && (await preview.read(node)) === 'absent' && preview.whyAbsent(node);
  if (message) {
    const isCertain = step.common.retry === undefined && !ancestorsOf(node).some(mayChangeCluster);
    const failing = noted(`As things are now, it would stop the run: ${message}`);
    return isCertain ? { ...failing, refusal: { code: 'CHECK_FAILED', message } } : failing;
  }
  if (!canDiff(definition)) return definition.passive ? noted() : noted('It would run.');

  if (target?.unknown) notes.push(`Compared on this machine: its cluster is ${knownAfter(node.cluster)}.`);
  if (options.unknown) notes.push(`Some values are placeholders: they are ${knownAfter(step.own)}.`);
  try {
    const { value: changes } = await preview.withContext(step, resolved, async (context) =>
      markOthers(await changesOf(definition, resolved, context), fullContext(context)),
    );
    const connection =
      target?.unknown || definition.cluster === 'none'
        ? undefined
        : await kubernetesOf(preview.session).clusters.connect(target);
    // Such a refusal names none of what the step would have.
    if (isKnown && holds === true && !changes.some(isMisspelling))
      return { state: 'complete', connection, namespace, changes, notes };
    const standing = changes.map((change) =>
      holds === true && (isPlaced || isMisspelling(change))
        ? whateverPlaceholders(change)
        : withoutRefusal(change),
    );
    return { ...noted(), connection, changes: standing };
  } catch (error) {
    if (!options.unknown && !hasPlaceholder(namespace)) throw error;
    return noted(`Not compared. With placeholders: ${messageOf(error)}`);
  }
}

async function changesOfCluster(node: Node, resolved: ResolvedStep, preview: Preview) {
  const [reading, { diff }] = [await preview.read(node), preview.session.substitute(node.step.definition)];
  if (!diff || resolved.options.unknown || (reading !== 'absent' && 'problem' in reading))
    return reading === 'absent' ? [{ action: 'create', object: `Cluster/${node.step.name}` }] : [];
  const look = async (context: BaseContext) => diff(resolved.options.values, context);
  return (await preview.withContext(node.step, resolved, look)).value;
}

async function changesOf(definition: AnyDefinition, { options }: ResolvedStep, context: BaseContext) {
  if (definition.diff) return definition.diff(options.values, context);
  const objects = (await definition.render?.(options.values, context)) ?? [];
  return fullContext(context).objects.diff(objects as KubeObject[], { createNamespace: false });
}

function withoutRefusal({ tentative: _tentative, ...change }: VerifiedChange): VerifiedChange {
  return change;
}
