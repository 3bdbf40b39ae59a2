// The Vineyard operator's pod mounts a Secret that a post-install hook leads to, and `helm --wait` holds
// that hook back until the pod is ready. A second cert-manager would also collide with the first.
import { plan } from 'slipway';
import { helmChart, task } from 'slipway/steps';

export function vineyard({ wait }: { wait: true | 'helm' }) {
  const lacksCertManager = task('find-cert-manager', {
    async run(_, { kube }) {
      const found = await kube.list('deployments', {
        allNamespaces: true,
        selector: 'stand-in=certificates',
      });
      return found.length === 0;
    },
  });
  const certManager = helmChart('cert-manager', {
    chart: './stand-ins/controller',
    namespace: 'cert-manager',
    when: lacksCertManager,
  });
  const operator = helmChart('vineyard', { chart: './stand-ins/vineyard', after: [certManager], wait });

  return plan('vineyard', { namespace: 'vineyard', steps: [operator] });
}

export default vineyard({ wait: true });
