import { defineStep, installableTool, SlipwayError, type AppliedObject } from 'slipway/define';
import { checkManifests, checkPaths } from 'slipway/kube';
import { standingFor, withRestartValues } from '../shared/restart-on.ts';
import { KUBECTL_APPLY_SCHEMAS, SOURCE_OPTIONS, type KubectlApplyOptions } from './options.ts';

export type { KubectlApplyOptions };

/** What `kubectlApply` yields. */
export interface KubectlApplyResult {
  /** In the order of their sources. */
  readonly objects: readonly AppliedObject[];
}

/** Applies manifests server-side, in an order that works, and waits until they are ready. */
export const kubectlApply = defineStep<KubectlApplyOptions, KubectlApplyResult>({
  kind: 'kubectlApply',
  options: KUBECTL_APPLY_SCHEMAS,
  publicResult: true,
  tools: (_options, { given }) => (given.has('kustomize') ? [installableTool('kubectl')] : []),

  async validate(options, { given, cwd, sensitive }) {
    if (!SOURCE_OPTIONS.some((name) => given.has(name))) {
      throw new SlipwayError('INVALID_OPTION', `it needs one of the options ${SOURCE_OPTIONS.join(', ')}.`);
    }
    if (sensitive.has('kustomize'))
      throw new SlipwayError(
        'INVALID_OPTION',
        'option "kustomize" holds a secret, which would show in argv.',
      );
    // Without its variables a manifest may not even parse.
    if (given.has('variables') && !('variables' in options)) return checkPaths(options.from, cwd);
    await checkManifests(options, { cwd, hasTransform: given.has('transform') });
  },

  desire: (options) => ({ ...withRestartValues(options), objects: options }),

  result: ({ objects }) =>
    standingFor(
      objects.map(({ live }) => live),
      { objects: objects.map(({ live: _live, ...object }) => object) },
    ),
});
