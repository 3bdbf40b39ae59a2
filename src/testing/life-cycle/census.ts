import pLimit from 'p-limit';
import { isSlipwayError } from '#core';
import { ignoreStatus, keyOf, refOf, servedKinds, type Kube, type KubeObject } from '#kube';

/** All objects of a cluster at one moment, by kind, namespace and name. */
export type Census = ReadonlyMap<string, KubeObject>;

/** Reads the cluster itself, since a record does not know what a task has made. */
export async function takeCensus(kube: Kube): Promise<Census> {
  const lists = await pLimit(8).map(await servedKinds(kube), ({ apiVersion, kind }) =>
    kube.list({ apiVersion, kind }, { allNamespaces: true }).catch((error: unknown) => {
      // Some kinds can only be created, and a CRD that was deleted is still discovered for a moment.
      if (!isSlipwayError(error) || error.code !== 'NOT_FOUND') ignoreStatus(404, 405)(error);
      return [];
    }),
  );
  return new Map(lists.flat().map((object) => [keyOf(refOf(object)), object]));
}
