import { isAbsolute, join, relative, sep } from 'node:path';
import { optionsOf, type Host, type Plan } from '#core';
import { keyOfSource } from '#engine';
import { addImages, type ImageSurvey } from '../survey/images.ts';
import { pinSources, type Pinned } from '../survey/pin.ts';
import { withPrerequisites, type SurveyedPlan } from '../survey/plans.ts';
import type { SurveyOptions } from '../survey/presets.ts';
import type { NamedFile } from './files.ts';
import { surveyPlan, type PlanSurvey } from './survey-plan.ts';

/** A bundle's own plan, or one of its prerequisites. */
interface PinnedPlan extends SurveyedPlan {
  readonly pinned: Pinned;
  /** Where its relative paths start, from where those of the bundle's own plan do. */
  readonly folder: string;
}

/** Fetches the sources of a plan and of its prerequisites. `all` has them as if they were one plan's. */
export async function pinPlans(
  plan: Plan<unknown>,
  options: SurveyOptions & { cwd: string },
  platform: Host,
) {
  const plans: PinnedPlan[] = [];
  for (const one of await withPrerequisites(plan, options)) {
    const folder = relative(options.cwd, one.options.cwd ?? options.cwd).replaceAll(sep, '/');
    plans.push({ ...one, folder, pinned: await pinSources(one.plan, one.options, platform) });
  }
  const pins = plans.flatMap(({ pinned }) => pinned.lock.sources);
  const all: Pinned = {
    lock: {
      sources: [...new Map(pins.map((pin) => [`${keyOfSource(pin)} ${pin.sha256}`, pin])).values()],
      unpinned: Object.fromEntries(
        plans.flatMap(({ prefix, pinned }) => withPrefix(prefix, Object.entries(pinned.lock.unpinned ?? {}))),
      ),
    },
    contents: new Map(plans.flatMap(({ pinned }) => [...pinned.contents])),
    tools: plans.flatMap(({ pinned }) => pinned.tools),
    uses: plans.flatMap(({ prefix, pinned }) => pinned.uses.map((use) => ({ ...use, id: prefix + use.id }))),
  };
  const files = plans.flatMap((one) => filesOf(one, one.pinned));
  return { plans, all, files, folders: plans.map(({ folder }) => folder) };
}

/** Renders each plan. `parts` is what the manifest says of them. */
export async function surveyPlans(plans: readonly PinnedPlan[], imagePlatforms: readonly string[]) {
  const surveyed: (PinnedPlan & { survey: PlanSurvey })[] = [];
  for (const one of plans)
    surveyed.push({ ...one, survey: await surveyPlan(one.plan, one.options, one.pinned, imagePlatforms) });
  const images: ImageSurvey = { uses: [], gaps: new Map() };
  for (const { prefix, survey } of surveyed) addImages(images, survey.images, prefix);

  const [own, ...others] = surveyed.map(({ plan, folder, pinned, survey }) => {
    const part = { cwd: folder, lock: pinned.lock, results: Object.fromEntries(survey.results) };
    return [plan.name, part] as const;
  });
  const [, { lock, results }] = own as NonNullable<typeof own>;
  return {
    parts: { lock, results, prerequisites: others.length > 0 ? Object.fromEntries(others) : undefined },
    images,
    files: surveyed.flatMap((one) => filesOf(one, one.survey)),
    declared: new Set(surveyed.flatMap(({ survey }) => [...survey.declared])),
    used: new Set(surveyed.flatMap(({ survey }) => [...survey.used])),
    builds: new Map(surveyed.flatMap(({ survey }) => [...survey.builds])),
    warnings: surveyed.flatMap(({ prefix, survey }) => withPrefix(prefix, [...survey.warnings])),
  };
}

function filesOf({ plan, prefix, folder }: PinnedPlan, { uses }: Pick<Pinned, 'uses'>): NamedFile[] {
  const named = [
    ...((optionsOf(plan).files ?? []) as string[]).map((path) => ({ id: plan.name, path })),
    ...uses.flatMap(({ id, source }) => (source.type === 'file' ? [{ id, path: source.path }] : [])),
  ];
  return named.map(({ id, path }) => ({
    id: prefix + id,
    path: folder === '' || isAbsolute(path) ? path : join(folder, path),
  }));
}

function withPrefix(prefix: string, byId: readonly (readonly [string, string])[]) {
  return byId.map(([id, text]) => [prefix + id, text] as const);
}
