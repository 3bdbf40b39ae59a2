import { isDeepStrictEqual } from 'node:util';
import { buildGraph, SlipwayError, withActions, type Plan } from '#core';
import { neededPlans, needOf } from '#engine';
import { BUNDLE } from '#platform';
import { EACH_INPUTS, underEachPreset, type SurveyOptions } from './presets.ts';

/** One plan of those that a run may take. */
export interface SurveyedPlan {
  /** Goes before the ids of its steps, such as `db/`. */
  readonly prefix: string;
  readonly plan: Plan<unknown>;
  readonly options: SurveyOptions;
}

/** The plan, and then each that it has as a prerequisite, at any depth. Its install may have any of its presets. */
export async function withPrerequisites(
  plan: Plan<unknown>,
  options: SurveyOptions,
): Promise<SurveyedPlan[]> {
  const found = new Map([[plan.name, { prefix: '', plan, options }]]);
  for (const user of found.values()) {
    if (!buildGraph(withActions(user.plan)).some(({ step }) => needOf(step))) continue;
    await underEachPreset(user.plan, user.options, async (preview) => {
      for (const needed of await neededPlans(preview, { withCluster: false })) {
        const { inputs, preset: _preset, ...own } = needed.options;
        const known = found.get(needed.plan.name) ?? {
          prefix: `${user.prefix}${needed.id}/`,
          plan: needed.plan,
          options: { ...own, signal: options.signal, onEvent: options.onEvent, [BUNDLE]: needed.bundle },
        };
        if (known.plan !== needed.plan)
          throw new SlipwayError(
            'INVALID_PLAN',
            `Two different plans are named "${needed.plan.name}", and a lock file or a bundle knows a plan by its name.`,
          );
        const sets = known.options[EACH_INPUTS] ?? [];
        if (sets.some((one) => isDeepStrictEqual(one, inputs))) continue;
        known.options = { ...known.options, [EACH_INPUTS]: [...sets, inputs] };
        found.set(needed.plan.name, known);
      }
    });
  }
  return [...found.values()];
}
