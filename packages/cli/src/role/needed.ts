import { makePlan, type Plan, type Preview } from '#core';
import type { Install } from '#inventory';
import { kubernetesOf, neededPlans } from '#engine';
import { BUNDLE } from '#platform';
import type { StatusOptions } from '#sdk';
import type { StepSurvey } from './grants.ts';

type SurveyPlan = (plan: Plan, options: StatusOptions) => Promise<{ steps: readonly StepSurvey[] }>;

/**
 * What the plans that are prerequisites do, since any user may be the one to install, upgrade or remove them.
 * Of one that only the record still has, that record is all there is to go by.
 */
export async function surveyNeeded(
  preview: Preview,
  recorded: readonly Install[],
  surveyPlan: SurveyPlan,
): Promise<StepSurvey[]> {
  const planned = await neededPlans(preview);
  const dropped = recorded
    .filter(({ annotation }) => !planned.some(({ install }) => install.annotation === annotation))
    .map(async (install) => {
      const { instance, stateNamespace } = install;
      const nested = await kubernetesOf(preview.session).nest(makePlan(instance, { stateNamespace }), {});
      return { ...nested, id: instance, install };
    });
  const surveys: StepSurvey[] = [];
  for (const { id, install, plan, options, bundle } of [...planned, ...(await Promise.all(dropped))]) {
    const { steps } = await surveyPlan(plan as Plan, Object.assign({ [BUNDLE]: bundle }, options));
    for (const one of steps)
      surveys.push(
        one.role === 'step' ? { ...one, id: `${id}/${one.id}`, owner: one.owner ?? install } : one,
      );
  }
  return surveys;
}
