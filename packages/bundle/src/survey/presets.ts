import { presetsOf, withActions, withPreview, type BaseRunOptions, type Plan, type Preview } from '#core';
import type { Bundled, KubernetesOptions } from '#engine';
import { platformFor, type BUNDLE } from '#platform';

/** The key of the sets of inputs that the users of a plan give it, in place of `inputs`. */
export const EACH_INPUTS = Symbol('sets of inputs');

export interface SurveyOptions extends BaseRunOptions, KubernetesOptions {
  readonly [BUNDLE]?: Bundled | undefined;
  readonly [EACH_INPUTS]?: readonly BaseRunOptions['inputs'][];
}

/** A step's `read` may hash a large folder. */
const READ_LIMIT_MS = 120_000;

/** Lets `look` see every step, those of actions too, with no cluster, without a preset and then under each. One that is named is the only one. */
export async function underEachPreset(
  plan: Plan<unknown>,
  options: SurveyOptions,
  look: (preview: Preview, preset: string | undefined) => Promise<void>,
): Promise<void> {
  const presets = options.preset ? [options.preset] : [undefined, ...Object.keys(presetsOf(plan))];
  const offline = { ...options, mayLack: true, withoutClusters: true, readLimitMs: READ_LIMIT_MS };
  for (const inputs of options[EACH_INPUTS] ?? [options.inputs])
    for (const preset of presets) {
      const view = { ...offline, inputs, preset };
      await withPreview(withActions(plan), view, platformFor(options), (preview) => look(preview, preset));
    }
}
