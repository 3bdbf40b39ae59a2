import {
  describeStep,
  hasPlaceholder,
  messageOf,
  optionsOf,
  Preview,
  renderStep,
  withPrefix,
  type Node,
} from '#core';
import { imagesIn, type ImageUse, type KubeObject } from '#kube';
import { listSources } from '#engine';

/** An image, and the step that uses it. For one that the plan declares, `id` is the plan's name. */
export interface StepImage extends ImageUse {
  readonly id: string;
  /** The plan's option `images` has it. */
  readonly isDeclared?: boolean;
}

export interface ImageSurvey {
  readonly uses: StepImage[];
  /** Why a step may use others, by its id. */
  readonly gaps: Map<string, string>;
}

/** Adds the survey of another plan, with `prefix` before its ids. */
export function addImages({ uses, gaps }: ImageSurvey, more: ImageSurvey, prefix: string): void {
  for (const use of more.uses) uses.push({ ...use, id: prefix + use.id });
  for (const [id, why] of more.gaps) gaps.set(prefix + id, why);
}

/** Adds what the steps render and declare. It throws only for a step that is sure to run, and cannot be rendered. */
export async function surveyImages(preview: Preview, { uses, gaps }: ImageSurvey): Promise<void> {
  const { nodes, session } = preview;
  const declare = (id: string, reference: string, isDeclared = false) =>
    uses.push({ id, reference, isSplit: false, isCertain: true, isDeclared });
  for (const reference of (optionsOf(session.plan).images ?? []) as string[])
    declare(session.plan.name, reference, true);
  for (const { node, sources } of await listSources(nodes, preview))
    for (const source of sources) if (source.type === 'image') declare(node.step.id, source.reference);

  const asGiven = new Preview(nodes, session, { withoutClusters: true });
  const render = async (node: Node) => {
    const { id } = node.step;
    try {
      const { objects, notes } = await renderStep(node, preview);
      if (objects.length === 0 && notes[0]) gaps.set(id, notes[0]);
      const unknown = JSON.stringify(objects)
        .match(/(?<="image":")[^"]*/g)
        ?.find(hasPlaceholder);
      if (unknown) gaps.set(id, `the image "${unknown}" is known only during the run`);
      return (objects as KubeObject[]).flatMap(imagesIn).map((use) => ({ ...use, id }));
    } catch (error) {
      if ((await asGiven.holds(node)) === true) throw withPrefix(describeStep(node.step), error);
      gaps.set(id, `it cannot be rendered: ${session.secrets.scrub(messageOf(error))}`);
      return [];
    }
  };
  const renderable = nodes.filter(({ step }) => step.definition.render !== undefined);
  for (const found of await Promise.all(renderable.map((node) => session.limit(render, node))))
    for (const use of found) uses.push(use);
}
