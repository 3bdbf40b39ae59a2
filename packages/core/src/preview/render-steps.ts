import { messageOf } from '../errors.ts';
import { knownAfter } from '../output/output.ts';
import type { Node } from '../plan/node.ts';
import type { BaseContext } from '../step/context.ts';
import type { Preview } from './preview.ts';

/** What one step would apply. */
export interface RenderedStep<Item = object> {
  readonly id: string;
  readonly kind: string;
  readonly objects: readonly Item[];
  /** What is uncertain, or why there are no objects. */
  readonly notes: readonly string[];
}

export async function renderStep(
  node: Node,
  preview: Preview,
): Promise<Pick<RenderedStep, 'objects' | 'notes'>> {
  const { step } = node;
  // Rendering is local, so its context has no cluster.
  const resolved = await preview.consider(node, { withCluster: false });
  if (!resolved) return { objects: [], notes: ['Skipped: its "when" is false.'] };
  const { holds, options } = resolved;
  const notes = holds === 'unknown' ? [`May be skipped: its "when" is ${knownAfter(node.conditions)}.`] : [];

  try {
    const render = async (context: BaseContext) =>
      (await step.definition.render?.(options.values, context)) ?? [];
    const { value: objects } = await preview.withContext(step, resolved, render);
    return { objects, notes: options.unknown ? [...notes, 'Some values are placeholders.'] : notes };
  } catch (error) {
    if (!options.unknown) throw error;
    const reason = preview.session.secrets.scrub(messageOf(error));
    const note = `Not rendered: its options are ${knownAfter(step.own)}. With placeholders: ${reason}`;
    return { objects: [], notes: [...notes, note] };
  }
}
