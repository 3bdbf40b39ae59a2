import { withBackoff } from '#core';
import { isNotYet, NO_OPERATORS, PLAYED_KINDS, type Kube } from '#kube';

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

/** Says for which kinds a run is to wait as on a real cluster. Each controller has its own field manager. */
export async function declarePlayed(kube: Kube, kinds: readonly string[], manager: string): Promise<void> {
  const data = Object.fromEntries(kinds.map((kind) => [kind, 'played']));
  await kube.apply({ ...MARKER, metadata: PLAYED_KINDS, data }, { manager });
}
