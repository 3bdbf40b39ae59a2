import {
  asSent,
  awaitObjects,
  isExpiringJob,
  keyOf,
  readLive,
  refOf,
  untilAccepted,
  withMetadata,
  type KubeObject,
  type Manifest,
  type ObjectRef,
} from '#kube';
import { writing } from '../restart/readers.ts';
import type { FullContext } from '../step/full-context.ts';
import type { ApplyObjectsOptions, Manifests, StepObjects } from '../step/step-objects.ts';
import { proofOfRun } from './decide.ts';
import { loadManifests } from './load.ts';
import { commitManifests, proposeManifests, renderManifests, verifyManifests } from './manifests.ts';

/** A step's `context.objects`. */
export function objectsFor(context: FullContext): StepObjects {
  const propose = async (manifests: Manifests, options: ApplyObjectsOptions = {}) =>
    proposeManifests(await loadManifests(manifests, context), options, context);
  return {
    async apply(manifests, options) {
      await context.record.open();
      const applied = await commitManifests(await propose(manifests, options), context);
      return applied.map(({ desired, action, live }) => ({ ...refOf(desired), action, live }));
    },
    waitReady: (objects) => waitReady(objects, context),
    diff: async (manifests, options) => verifyManifests(await propose(manifests, options), 'all', context),
    render: async (manifests, options = {}) =>
      renderManifests(await loadManifests(manifests, context), options, context),
    change: (before, after, write) => writing(before, after, write, context),
    read: (ref) => readLive(context.kube, ref),
  };
}

async function waitReady(
  given: readonly (Manifest | ObjectRef)[] | undefined,
  context: FullContext,
): Promise<void> {
  const { kube, record, namespace } = context;
  const { applied } = record.runState();
  const toManifest = async (one: Manifest | ObjectRef) => {
    const { apiVersion, kind } = one;
    const object =
      'metadata' in one
        ? (one as KubeObject)
        : { apiVersion, kind, metadata: { name: one.name, namespace: one.namespace } };
    const placed = asSent(object, (await kube.discover(object)).namespaced, namespace);
    return applied.has(keyOf(refOf(placed))) ? applied.get(keyOf(refOf(placed))) : placed;
  };
  const all = given
    ? await untilAccepted(context, () => Promise.all(given.map(toManifest)))
    : [...applied.values()];
  const manifests = all.filter((one) => one !== undefined);
  // An earlier Job of that name may have left events too.
  const identify = async (one: KubeObject) =>
    isExpiringJob(one) ? withMetadata(one, { uid: (await record.find(refOf(one)))?.uid }) : one;
  const identified = await Promise.all(manifests.map(identify));
  await context.wait((waiting) => awaitObjects(waiting, identified));
  for (const job of manifests.filter(isExpiringJob)) {
    const resource = applied.has(keyOf(refOf(job))) && (await record.find(refOf(job)));
    if (resource) await record.add([{ ...resource, data: proofOfRun(job, (await record.peek()).salt) }]);
  }
}
