import { isDeepStrictEqual } from 'node:util';
import {
  describeStep,
  hasPlaceholder,
  messageOf,
  preflightSteps,
  renderStep,
  withPrefix,
  withPreview,
  type BaseContext,
  type Node,
  type Preview,
  type RenderedStep,
} from '#core';
import { describeObject, isSecret, keyOf, maskSecretData, readLive, refOf, type KubeObject } from '#kube';
import { neededPlans } from '../prerequisite/need.ts';
import { PEEK_LIMIT_MS } from '../session/kubernetes.ts';
import { fullContext } from '../step/full-context.ts';
import { awaitsGeneration, isMasked, unappliable } from './guard.ts';
import { withLiveValues } from './made-up.ts';

type Rendered = RenderedStep<KubeObject>;
type Rendering = Pick<Rendered, 'objects' | 'notes'>;

/** Renders every step that can be rendered. An object with a placeholder is made so that no server accepts it. */
export async function renderSteps(preview: Preview, { reveal = false }): Promise<Rendered[]> {
  const { nodes, evaluator, session } = preview;
  await preflightSteps(nodes, evaluator, session, isRenderable);

  const steps: Rendered[] = [];
  for (const { id, plan, options, platform, isPlaced } of await neededPlans(preview)) {
    const view = { ...options, mayLack: true, withoutClusters: !isPlaced };
    const inner = await withPreview(plan, view, platform, (within) =>
      renderSteps(within.with({ ignoreConditions: false }), { reveal }),
    );
    steps.push(...inner.map((one) => ({ ...one, id: `${id}/${one.id}` })));
  }
  for (const node of nodes.filter(isRenderable)) {
    const { id, definition } = node.step;
    try {
      steps.push({ id, kind: definition.kind, ...(await renderGuarded(node, preview, reveal)) });
    } catch (error) {
      throw withPrefix(describeStep(node.step), error);
    }
  }
  return steps;
}

/** For a step whose other secrets have been scrubbed already. */
export function masked(step: Rendered): Rendered {
  const objects = step.objects.map(maskSecretData).map((one) => (isMasked(one) ? unappliable(one) : one));
  return { ...step, objects };
}

async function renderGuarded(node: Node, preview: Preview, reveal: boolean): Promise<Rendering> {
  const { objects, notes } = reveal ? await revealed(node, preview) : await rendered(node, preview);
  const resolved = objects.length > 0 ? await preview.consider(node, { withCluster: false }) : undefined;
  // A chart can encode a placeholder or branch on it, so there is no telling which of its objects are right.
  const isGuess = resolved && (resolved.options.unknown || hasPlaceholder(resolved.namespace));
  return {
    objects: objects.map((one) => (isGuess || awaitsGeneration(one) ? unappliable(one) : one)),
    notes,
  };
}

/** With the generated values that the cluster has. */
async function revealed(node: Node, preview: Preview): Promise<Rendering> {
  const local = await rendered(node, preview);
  if (!local.objects.some(awaitsGeneration)) return withMadeUpValues(local, node, preview);
  const stored = await inCluster(node, preview, async (context, options) =>
    node.step.definition.render?.(options, context),
  );
  const objects = (stored.value as KubeObject[] | undefined) ?? local.objects;
  const why = stored.problem ?? 'a run generates it';
  const notes = objects
    .filter(awaitsGeneration)
    .map((one) => `A value of ${describeObject(one)} is not known: ${why}`);
  return { objects, notes: [...local.notes, ...notes] };
}

/** A second rendering shows what a chart makes up anew each time. */
async function withMadeUpValues(first: Rendering, node: Node, preview: Preview): Promise<Rendering> {
  if (!first.objects.some(isSecret)) return first;
  const second = new Map((await rendered(node, preview)).objects.map((one) => [keyOf(refOf(one)), one]));
  const twinOf = (object: KubeObject) => second.get(keyOf(refOf(object))) ?? object;
  const varying = first.objects.filter((object) => !isDeepStrictEqual(object, twinOf(object)));
  if (varying.length === 0) return first;

  const { value: live, problem = 'it is made up anew in each rendering' } = await inCluster(
    node,
    preview,
    (context) => Promise.all(varying.map((object) => readLive(fullContext(context).kube, refOf(object)))),
  );
  const notes = [...first.notes];
  const objects = first.objects.map((one) => {
    if (!varying.includes(one)) return one;
    const { object, isWhole } = withLiveValues(one, twinOf(one), live?.[varying.indexOf(one)]);
    if (isWhole) return object;
    notes.push(`A value of ${describeObject(one)} is not known: ${problem}`);
    return unappliable(object);
  });
  return { objects, notes };
}

/** `render` can do without a cluster, so one that does not answer is only a `problem`. */
async function inCluster<T>(
  node: Node,
  preview: Preview,
  look: (context: BaseContext, options: Record<string, unknown>) => Promise<T>,
): Promise<{ value?: T; problem?: string }> {
  try {
    const resolved = await preview.consider(node);
    if (!resolved || resolved.target?.unknown || hasPlaceholder(resolved.namespace)) return {};
    const placement = { ...resolved, timeoutMs: PEEK_LIMIT_MS };
    return await preview.withContext(node.step, placement, (context) =>
      look(context, resolved.options.values),
    );
  } catch (error) {
    preview.session.halted.throwIfAborted();
    return { problem: messageOf(error) };
  }
}

function rendered(node: Node, preview: Preview): Promise<Rendering> {
  return renderStep(node, preview) as Promise<Rendering>;
}

function isRenderable(node: Node): boolean {
  return node.step.definition.render !== undefined;
}
