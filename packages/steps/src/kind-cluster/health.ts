import { ApiError, type BuiltIn, type Kube } from 'slipway/kube';
import type { KindConfig } from './config.ts';
import { runsKubelet, type NodeContainer } from './nodes.ts';

/**
 * Says what the cluster still lacks, or nothing once a pod could start on it and resolve names.
 * After a restart every status still reads Ready, so only what was reported since the nodes started counts.
 */
export async function findLack(
  kube: Kube,
  config: KindConfig,
  containers: readonly NodeContainer[],
): Promise<string | undefined> {
  const startOf = (node: string | undefined) => containers.find(({ name }) => name === node)?.startedAt ?? 0;
  // The cluster's times are to the second.
  const isSince = (time: string | undefined, node: string | undefined) =>
    Date.parse(time ?? '') + 1000 > startOf(node);
  const isRunning = ({ spec, status }: BuiltIn<'Pod'>) =>
    status?.containerStatuses?.every(
      ({ ready, state }) => ready && isSince(state?.running?.startedAt, spec?.nodeName),
    );

  try {
    await kube.request('/readyz');
    if (!(await kube.get('serviceaccount/default', { namespace: 'default' })))
      return 'the default service account is not there yet';
    // Without a network, nodes get ready only once a later step installs one.
    if (config.networking?.disableDefaultCNI) return undefined;

    const nodes = await kube.list('nodes');
    for (const { name } of containers.filter(runsKubelet)) {
      const node = nodes.find(({ metadata }) => metadata.name === name);
      const ready = node?.status?.conditions?.find(({ type }) => type === 'Ready');
      if (!ready) return `node ${name} has not joined`;
      if (ready.status !== 'True') return `node ${name} is not ready: ${ready.message ?? ready.reason}`;
      if (!isSince(ready.lastHeartbeatTime, name)) return `node ${name} has not reported since it started`;
    }

    const system = { namespace: 'kube-system' };
    const pods = await kube.list('pods', { ...system, selector: 'k8s-app in (kube-dns, kube-proxy)' });
    const ofApp = (app: string) => pods.filter(({ metadata }) => metadata.labels?.['k8s-app'] === app);
    if (!ofApp('kube-proxy').every(isRunning)) return 'kube-proxy is not running yet';
    const hasDns = Boolean((await kube.get('deployment/coredns', system))?.spec?.replicas);
    return hasDns && !ofApp('kube-dns').some(isRunning) ? 'cluster DNS is not ready yet' : undefined;
  } catch (error) {
    // The API server refuses everyone for a moment, until it has read its own roles.
    if (error instanceof ApiError && [401, 403].includes(error.status)) return 'the API server is starting';
    throw error;
  }
}
