// A plan with a public chart, a step that depends on the distro, and an address that is known only later.
// `slipway graph examples/shop.ts` shows its shape. Running it fetches charts and images.
import { group, plan, text } from 'slipway';
import { detectDistro, helmChart, kindCluster, kubectlApply, waitFor } from 'slipway/steps';

const platform = detectDistro('platform');

const certs = helmChart('cert-manager', {
  repo: 'https://charts.jetstack.io',
  chart: 'cert-manager',
  version: '1.19.4',
  namespace: 'cert-manager',
  values: { crds: { enabled: true } },
});

// cert-manager's webhook refuses this for a few seconds after its pod is Ready. The step rides that out.
const issuer = kubectlApply('issuer', {
  after: [certs],
  objects: [
    {
      apiVersion: 'cert-manager.io/v1',
      kind: 'ClusterIssuer',
      metadata: { name: 'self-signed' },
      spec: { selfSigned: {} },
    },
  ],
});

// k3s brings a metrics server of its own.
const metrics = helmChart('metrics-server', {
  repo: 'https://kubernetes-sigs.github.io/metrics-server',
  chart: 'metrics-server',
  namespace: 'kube-system',
  values: { args: ['--kubelet-insecure-tls'] },
  when: platform.map(({ distro }) => distro !== 'k3s' && distro !== 'k3d'),
});

const shop = group('shop', { namespace: 'shop', after: [issuer, metrics] }, () => {
  const database = kubectlApply('database', { from: './quickstart/database' });
  const address = waitFor('address', {
    resource: 'service/database',
    after: [database],
    until: (service) => service.spec?.clusterIP,
  });
  return helmChart('web', {
    chart: './quickstart/charts/shop',
    values: { databaseUrl: text`http://${address}:5432` },
  });
});

export default plan('shop', { cluster: kindCluster('dev'), steps: [shop] });
