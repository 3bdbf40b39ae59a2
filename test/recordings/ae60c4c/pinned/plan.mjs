import { plan } from 'slipway';
import { helmChart, kubectlApply } from 'slipway/steps';

// The lock file names this port, also in the digest of the overlay.
const server = 'http://127.0.0.1:24817';

export default plan('pinned', {
  namespace: 'pinned',
  steps: [
    helmChart('app', { repo: server, chart: 'demo', version: '^1' }),
    kubectlApply('plain', { from: `${server}/plain.yaml` }),
    kubectlApply('query', { from: `${server}/query.yaml?ref=v1&lang=en` }),
    kubectlApply('overlay', { kustomize: './overlay' }),
  ],
});
