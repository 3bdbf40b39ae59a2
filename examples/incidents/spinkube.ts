// SpinKube on Civo. The marketplace installs cert-manager at the same moment. The script's `kubectl wait`
// failed on a namespace that did not exist yet, and Helm then hit a webhook that refused connections.
import { plan } from 'slipway';
import { detectDistro, helmChart, task, waitFor } from 'slipway/steps';

// Civo's k3s needs a containerd shim. Its Talos has one.
const needsShim = task('needs-shim', {
  with: detectDistro('platform'),
  run({ distro }) {
    if (distro === 'k3s' || distro === 'talos') return distro === 'k3s';
    throw new Error(`SpinKube needs k3s or Talos, but this cluster is ${distro}.`);
  },
});
const shim = helmChart('shim', { chart: './stand-ins/app', when: needsShim });

const certManager = waitFor('cert-manager', {
  resource: 'deployments',
  all: true,
  namespace: 'cert-manager',
});
const operator = helmChart('spin-operator', {
  chart: './stand-ins/spin-operator',
  after: [certManager, shim],
});

export default plan('spinkube', { namespace: 'spin-operator', steps: [operator] });
