import { groupBy, SlipwayError } from '#core';
import {
  applyObjects,
  awaitObjects,
  defineStep,
  ensureNamespace,
  groupKind,
  inStages,
  refOf,
  rememberFields,
  secretValuesOf,
  untilAccepted,
  type Action,
  type KubeObject,
  type ObjectRef,
  type SourcedObject,
  type StepContext,
} from '#kube';
import { transformObject } from '../shared/object-options.ts';
import { placeOffline } from '../shared/placement.ts';
import { KUBECTL } from '../shared/tools.ts';
import { withoutDuplicates } from './duplicates.ts';
import { KUBECTL_APPLY_SCHEMAS, SOURCE_OPTIONS, type KubectlApplyOptions } from './options.ts';
import { readLocalSources, readSources } from './sources.ts';

export type { KubectlApplyOptions };

export interface AppliedObject extends ObjectRef {
  readonly action: Action;
}

export interface KubectlApplyResult {
  /** In the order of their sources. */
  readonly objects: readonly AppliedObject[];
}

/** What `ready` needs from `apply`, and users do not. */
const manifestsOf = new WeakMap<KubectlApplyResult, readonly KubeObject[]>();

/** Applies manifests server-side, in an order that works, and waits until they are ready. */
export const kubectlApply = defineStep<KubectlApplyOptions, KubectlApplyResult>({
  kind: 'kubectlApply',
  options: KUBECTL_APPLY_SCHEMAS,
  cluster: 'required',
  publicResult: true,
  windDown: '40s',
  tools: (_options, { given }) => (given.has('kustomize') ? [KUBECTL] : []),

  async validate(options, { given, cwd }) {
    if (!SOURCE_OPTIONS.some((name) => given.has(name))) {
      throw new SlipwayError('INVALID_OPTION', `it needs one of the options ${SOURCE_OPTIONS.join(', ')}.`);
    }
    const objects = await readLocalSources(options, cwd);
    if (!given.has('transform')) withoutDuplicates(objects, '');
  },

  async apply(options, context) {
    const objects = await loadObjects(options, context);
    const bringsNamespace = objects.some(
      ({ object }) => groupKind(object) === 'Namespace' && object.metadata.name === context.namespace,
    );
    if (!bringsNamespace)
      await untilAccepted(context, () => ensureNamespace(context.kube, context.namespace));

    const applied = await applyObjects(context, objects, options);
    const manifests = applied.map(({ desired }) => desired);
    await rememberFields(context, manifests);
    const tally = [...groupBy(applied, ({ action }) => action)].map(
      ([action, some]) => `${some.length} ${action}`,
    );
    context.progress(tally.toSorted().join(', ') || 'nothing to apply');

    const result = { objects: applied.map(({ desired, action }) => ({ ...refOf(desired), action })) };
    manifestsOf.set(result, manifests);
    return result;
  },

  async ready(result, context, { wait = true }) {
    if (wait) await awaitObjects(context, manifestsOf.get(result) ?? []);
    return true;
  },

  async render(options, context) {
    const objects = (await loadObjects(options, context)).map((item) => item.object);
    return inStages(placeOffline(objects, context.namespace), (object) => object).flat();
  },
});

async function loadObjects(options: KubectlApplyOptions, context: StepContext): Promise<SourcedObject[]> {
  const objects: SourcedObject[] = [];
  for (const item of await readSources(options, context)) {
    context.conceal(secretValuesOf(item.object));
    objects.push(...(await transformObject(item, options.transform)));
  }
  return withoutDuplicates(objects, context.namespace);
}
