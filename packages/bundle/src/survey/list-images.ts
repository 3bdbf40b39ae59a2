import { groupBy, sortedBy, type Plan } from '#core';
import { qualifiedImage } from '#kube';
import { addImages, surveyImages, type ImageSurvey } from './images.ts';
import { withPrerequisites } from './plans.ts';
import { underEachPreset, type SurveyOptions } from './presets.ts';

/** Each image once, as it is first spelled, with the steps that use it. */
export async function listImages(plan: Plan<unknown>, options: SurveyOptions) {
  const survey: ImageSurvey = { uses: [], gaps: new Map() };
  for (const one of await withPrerequisites(plan, options)) {
    const own: ImageSurvey = { uses: [], gaps: new Map() };
    await underEachPreset(one.plan, one.options, (preview) => surveyImages(preview, own));
    addImages(survey, own, one.prefix);
  }
  const byImage = groupBy(survey.uses, ({ reference }) => qualifiedImage(reference));
  const images = [...byImage.values()].map((uses) => ({
    image: uses[0].reference,
    steps: [...new Set(uses.map(({ id }) => id))],
  }));
  return { images: sortedBy(images, ({ image }) => image), gaps: survey.gaps };
}
