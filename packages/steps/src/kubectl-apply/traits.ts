import type { StepTraits } from 'slipway/define';
import type { KubectlApplyOptions } from './options.ts';

export const MANIFEST_TRAITS = {
  rights: () => [],
} satisfies StepTraits<KubectlApplyOptions, unknown>;
