import { isDeepStrictEqual } from 'node:util';
import { describeStep, SlipwayError, withPrefix, type Preview } from '#core';
import { isPrebuilt } from '#engine';

/** Adds what each `prebuilt` step yields to `results`. With `builds`, those that need no cluster do their work first. */
export async function settlePrebuilt(
  preview: Preview,
  results: Map<string, unknown>,
  { builds }: { builds: boolean },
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

    const isToBuild = builds && !results.has(step.id) && step.definition.cluster === 'none';
    const resolved = isToBuild && (await preview.consider(node, { withCluster: false }));
    if (resolved)
      await preview
        .withContext(step, resolved, async (context) =>
          step.definition.apply(resolved.options.values, context),
        )
        .catch((error: unknown) => {
          throw withPrefix(describeStep(step), error);
        });
    results.set(step.id, reading.value);
  }
}
