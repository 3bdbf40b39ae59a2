import { isDeepStrictEqual } from 'node:util';
import { defineHandler, restoreHidden, type StepContext } from 'slipway/define';
import {
  describeRef,
  groupKind,
  ignoreStatus,
  isConfiguration,
  PATCH_MANAGERS,
  refOf,
  type KubeObject,
} from 'slipway/kube';
import { hasPatch, patchOf, undoPatch, valueAt, type PatchedField } from './fields.ts';

export const PATCH_VERBS = ['get', 'list', 'watch', 'patch'];

/** Puts patched fields back as they were, unless someone has changed them since. */
export const fieldHandler = defineHandler<PatchedField>({
  apiVersion: 'patch.slipway/v1',
  kind: 'Field',
  // Some fields are valid only together, as a strategy's type and its settings.
  batchOf: ({ data: { object } }) => `${groupKind(object)} ${describeRef(object)}`,
  rights: ({ data: { object } }) => [{ resource: object, verbs: PATCH_VERBS }],
  forRecord: ({ after, byproducts, ...field }, hide) => ({
    ...field,
    after: hide(after),
    byproducts: byproducts?.map((one) => ({ ...one, after: hide(one.after) })),
  }),

  async observe({ data: field }, context) {
    const live = await readPatched(field, context);
    if (!live) return undefined;
    return (await isAsPatched(field, live, context))
      ? { state: 'ready', message: 'patched' }
      : { state: 'failed', message: 'it has been changed' };
  },

  async decide({ data: field }, context) {
    const live = await readPatched(field, context);
    if (!live || isDeepStrictEqual(field.before, valueAt(live, field.path))) return 'gone';
    return (await isAsPatched(field, live, context))
      ? 'delete'
      : { leave: 'someone has changed it since it was patched' };
  },

  async remove(batch, context) {
    const live = await readPatched(batch[0].data, context);
    if (!live) return;
    const patch = undoPatch(
      batch.map(({ data }) => data),
      live,
    ) as Partial<KubeObject>;
    const withUid = { ...patch, metadata: { ...patch.metadata, uid: live.metadata.uid } };
    await patchObject(live, withUid, { manager: PATCH_MANAGERS.undoing }, context).catch(
      ignoreStatus(404, 409),
    );
  },
});

/** The pods that have read a patched ConfigMap or Secret are restarted. */
export async function patchObject(
  live: KubeObject,
  patch: object,
  how: { readonly manager: string },
  { kube, objects }: StepContext,
): Promise<KubeObject> {
  const send = (dryRun = false) => kube.patch(refOf(live), patch, { ...how, dryRun });
  return isConfiguration(live) ? objects.change(live, await send(true), send) : send();
}

async function readPatched(
  { object, uid }: PatchedField,
  { objects }: StepContext,
): Promise<KubeObject | undefined> {
  const found = await objects.read(object);
  return found?.metadata.uid === uid ? found : undefined;
}

function isAsPatched(
  { path, after }: PatchedField,
  live: KubeObject,
  context: StepContext,
): Promise<boolean> {
  return hasPatch(live, patchOf([[path, restoreHidden(after, valueAt(live, path))]]), context);
}
