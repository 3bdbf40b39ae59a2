// Krateo's quickstart installs a vcluster, and then a chart inside it. Its script printed "0 out of 1
// expected pods are ready" for five minutes, and then a stack trace, while the pod's /readyz timed out.
import { group, plan } from 'slipway';
import { existingCluster, helmChart, sandboxCluster, waitFor } from 'slipway/steps';

export function krateo({ healthy }: { healthy: boolean }) {
  // A second cluster stands in for the one that a vcluster would run.
  const standIn = sandboxCluster('stand-in');
  const vcluster = helmChart('vcluster', {
    chart: './stand-ins/vcluster',
    values: { healthy, kubeconfig: standIn.map(({ kubeconfig }) => kubeconfig) },
    timeout: healthy ? '5m' : '30s',
  });

  const kubeconfigText = waitFor('kubeconfig', {
    resource: 'secret/vc-vcluster',
    after: [vcluster],
    until: ({ data }) => data?.config && atob(data.config),
  });
  const inner = existingCluster('inner', { kubeconfigText });
  const app = group('inner', { cluster: inner }, () => helmChart('krateo', { chart: './stand-ins/app' }));

  return plan('krateo', { namespace: 'krateo', steps: [app] });
}

export default krateo({ healthy: false });
