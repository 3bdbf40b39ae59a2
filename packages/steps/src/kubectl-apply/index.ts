import { defineStep, installableTool, SlipwayError, type AppliedObject } from 'slipway/define';
import { checkManifests, checkPaths, refOf, sourcesOfManifests, type KubeObject } from 'slipway/kube';
import { standingFor, withRestartValues } from '../shared/restart-on.ts';
import { KUBECTL_APPLY_SCHEMAS, SOURCE_OPTIONS, type KubectlApplyOptions } from './options.ts';
import { MANIFEST_TRAITS } from './traits.ts';

export type { KubectlApplyOptions };

export interface KubectlApplyResult {
  /** In the order of their sources. */
  readonly objects: readonly AppliedObject[];
}

/** Applies manifests server-side, in an order that works, and waits until they are ready. */
export const kubectlApply = defineStep<KubectlApplyOptions, KubectlApplyResult>({
  kind: 'kubectlApply',
  ...MANIFEST_TRAITS,
  options: KUBECTL_APPLY_SCHEMAS,
  cluster: 'required',
  dryRun: true,
  publicResult: true,
  windDown: '40s',
  sources: (options, { cwd }) => sourcesOfManifests(options, cwd),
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

  async apply(options, { objects, progress }) {
    const applied = await objects.apply(options, withRestartValues(options));
    progress(tally(applied) || 'nothing to apply');
    return standingFor(
      applied.map(({ live }) => live),
      { objects: applied.map(({ live: _live, ...object }) => object) },
    );
  },

  async ready(_result, { objects }, { wait = true }) {
    if (wait) await objects.waitReady();
    return true;
  },

  async read(options, context) {
    const changes = await context.objects.diff(options, {
      ...withRestartValues(options),
      createNamespace: false,
    });
    if (changes.some(({ action }) => action === 'create')) return 'absent';
    const objects = changes.map(({ action, after }) => ({
      ...refOf(after as KubeObject),
      action: action === 'unchanged' ? ('unchanged' as const) : ('configured' as const),
    }));
    return {
      output: standingFor(
        changes.map(({ after }) => after as KubeObject),
        { objects },
      ),
    };
  },

  render: (options, { objects }) => objects.render(options, options),
  diff: (options, { objects }) => objects.diff(options, withRestartValues(options)),
});

/** Such as `2 created, 1 unchanged`. */
function tally(applied: readonly AppliedObject[]): string {
  const actions = applied.map(({ action }) => action);
  const counted = [...new Set(actions)].map(
    (action) => `${actions.filter((one) => one === action).length} ${action}`,
  );
  return counted.toSorted().join(', ');
}
