import { withBackoff } from '#core';
import { isNotYet, NO_OPERATORS, type Kube } from '#kube';

const MARKER = { apiVersion: 'v1', kind: 'ConfigMap' };

/** It stands in the cluster, so that a run which has only the kubeconfig waits for no operator either. */
export async function declareNoOperators(kube: Kube, signal: AbortSignal): Promise<void> {
  // The API server makes kube-system just after it starts.
  await withBackoff(() => kube.apply({ ...MARKER, metadata: NO_OPERATORS }), { signal, retryIf: isNotYet });
}

/** From now on, a custom resource gets time for its status. */
export async function expectOperators(kube: Kube): Promise<void> {
  await kube.delete({ ...MARKER, ...NO_OPERATORS });
}
