import { isVendorTool, SlipwayError, toolName, toolsOf, type Node, type Plan, type Preview } from '#core';
import { isPrebuilt, listSources } from '#engine';
import { BUNDLE } from '#platform';
import { surveyImages, type ImageSurvey } from '../survey/images.ts';
import type { Pinned } from '../survey/pin.ts';
import { underEachPreset, type SurveyOptions } from '../survey/presets.ts';
import { settlePrebuilt, type Prebuilt } from './prebuilt.ts';

export interface PlanSurvey extends Prebuilt {
  readonly images: ImageSurvey;
  /** The programs that steps declare, apart from vendors'. */
  readonly declared: ReadonlySet<string>;
  /** The programs that reading and rendering them has called for. */
  readonly used: ReadonlySet<string>;
  readonly warnings: ReadonlyMap<string, string>;
  /** The steps' sources as they are afterwards, since rendering a chart may fetch its dependencies. */
  readonly uses: Pinned['uses'];
}

/** Renders the plan from its pinned sources, to learn what else a bundle of it needs. Without platforms, it packs no image. */
export async function surveyPlan(
  plan: Plan<unknown>,
  options: SurveyOptions,
  { lock, uses }: Pinned,
  imagePlatforms: readonly string[],
): Promise<PlanSurvey> {
  const images: ImageSurvey = { uses: [], gaps: new Map() };
  const prebuilt: Prebuilt = { results: new Map(), builds: new Map() };
  const later: Pinned['uses'][number][] = [];
  const [declared, used, warnings] = [new Set<string>(), new Set<string>(), new Map<string, string>()];
  await underEachPreset(plan, { ...options, [BUNDLE]: { lock } }, async (preview) => {
    for (const { step } of preview.nodes.filter((one) => isPrebuilt(one.step.definition))) {
      const names = step.uses.inputs.map(({ name }) => `"${name}"`).join(' and ');
      if (names) warnings.set(step.id, `it is done now, so the input ${names} will not change it`);
      for (const { id, source } of imagePlatforms.length > 0 ? [] : uses)
        if (id === step.id && source.type === 'image') warnings.set(id, checkUnpacked(id, source.reference));
    }
    await settlePrebuilt(preview, prebuilt, imagePlatforms);
    await surveyImages(preview, images);
    for (const node of preview.nodes.filter((one) => !isPrebuilt(one.step.definition)))
      for (const name of await declaredBy(node, preview)) declared.add(name);
    for (const name of preview.session.toolsUsed) used.add(name);
    for (const { node, sources } of await listSources(preview.nodes, preview))
      for (const source of sources) later.push({ id: node.step.id, source });
  });
  return { ...prebuilt, images, declared, used, warnings, uses: later };
}

async function declaredBy(node: Node, preview: Preview): Promise<string[]> {
  // Options may well make no sense while a step's `when` is false.
  const resolved = await preview.consider(node, { withCluster: false }).catch(() => undefined);
  const options = resolved?.options ?? { values: {}, sensitive: new Set(), secrets: [], unknown: true };
  return toolsOf(node.step, options, preview.session)
    .filter((tool) => tool !== undefined && !isVendorTool(tool))
    .map(toolName);
}

/** An image that is built here and is not packed must come from a registry. */
function checkUnpacked(id: string, reference: string): string {
  if (reference.includes('/'))
    return `the bundle neither builds nor pushes ${reference}, so see that it is in its registry`;
  throw new SlipwayError(
    'INVALID_OPTION',
    `"${id}" builds ${reference}, which is in no registry. Pass --images to pack it.`,
  );
}
