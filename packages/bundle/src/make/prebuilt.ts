import { isDeepStrictEqual } from 'node:util';
import { describeStep, SlipwayError, withPrefix, type Preview } from '#core';
import { qualifiedImage } from '#kube';
import { isPrebuilt, traitsOf } from '#engine';

export interface Prebuilt {
  /** What each `prebuilt` step yields, by its id. */
  readonly results: Map<string, unknown>;
  /** What the container engine calls an image that was built for a platform, by `buildKey`. */
  readonly builds: Map<string, string>;
}

export function buildKey(reference: string, platform: string): string {
  return `${qualifiedImage(reference)} ${platform}`;
}

/** Notes what each `prebuilt` step yields. Those that need no cluster do their work first, for each of the `platforms`. */
export async function settlePrebuilt(
  preview: Preview,
  { results, builds }: Prebuilt,
  platforms: readonly string[],
): Promise<void> {
  for (const node of preview.nodes.filter(({ step }) => isPrebuilt(step.definition))) {
    const { step } = node;
    const refuse = (why: string) =>
      new SlipwayError('INVALID_PLAN', `${describeStep(step)} is done when the bundle is made, but ${why}.`);
    const reading = await preview.read(node);
    if (reading === 'absent' || 'problem' in reading)
      throw refuse((reading !== 'absent' && reading.problem) || 'its options are not known by then');
    if (reading.sensitive) throw refuse('its result is a secret');
    if (results.has(step.id) && !isDeepStrictEqual(results.get(step.id), reading.value))
      throw refuse('its result differs between the presets');

    const isToBuild = platforms.length > 0 && !results.has(step.id) && step.definition.cluster === 'none';
    const resolved = isToBuild && (await preview.consider(node, { withCluster: false }));
    const { forPlatform } = traitsOf(step.definition);
    for (const platform of forPlatform ? platforms : platforms.slice(0, 1)) {
      if (!resolved) break;
      const options = forPlatform?.(resolved.options.values, platform) ?? resolved.options.values;
      const { value } = await preview
        .withContext(step, resolved, async (context) => step.definition.apply(options, context))
        .catch((error: unknown) => {
          throw withPrefix(describeStep(step), error);
        });
      if (forPlatform) builds.set(buildKey(String(reading.value), platform), String(value));
    }
    results.set(step.id, reading.value);
  }
}
