import { isSlipwayError } from '#core';
import { groupKind, type KubeObject, type ObjectRef } from '../objects/object.ts';
import type { Kube } from './kube.ts';

/** Reads an object in whichever version its kind has now. Where the kind is gone, so is the object. */
export async function readLive(kube: Kube, ref: ObjectRef): Promise<KubeObject | undefined> {
  const { apiVersion, kind, name, namespace } = ref;
  for (const spec of [{ apiVersion, kind, name }, `${groupKind(ref)}/${name}`]) {
    try {
      return await kube.get(spec, { namespace });
    } catch (error) {
      if (!isSlipwayError(error) || !['NOT_FOUND', 'REMOVED_API', 'INVALID_OBJECT'].includes(error.code))
        throw error;
    }
  }
  return undefined;
}

/** More would only queue in the transport, and would be harder to stop after an error. */
export const PARALLEL_REQUESTS = 32;
