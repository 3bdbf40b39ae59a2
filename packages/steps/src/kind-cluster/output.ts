import { clusterFromKubeconfig, loadCluster, type Cluster } from 'slipway/kube';
import type { NodeContainer } from './nodes.ts';
import { addressesOf } from './registry-rules.ts';

/** The cluster with its addresses. Names outlast a restart of the engine, and IP addresses do not. */
export async function withAddresses(
  name: string,
  { kubeconfig, hint }: Cluster,
  nodes: readonly NodeContainer[],
  registryPort: number | undefined,
): Promise<Cluster> {
  const entry = nodes.find(({ role }) => role === 'external-load-balancer')?.name ?? `${name}-control-plane`;
  return clusterFromKubeconfig(kubeconfig, {
    ...(hint && { hint }),
    internal: await loadCluster({ kubeconfigText: kubeconfig, server: `https://${entry}:6443` }, '.'),
    ...(registryPort && { registry: addressesOf(name, registryPort) }),
  });
}
