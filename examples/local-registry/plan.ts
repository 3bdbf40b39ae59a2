import { plan, text } from 'slipway';
import { image, kindCluster, kubectlApply, portForward, waitFor } from 'slipway/steps';

const dev = kindCluster('dev', { name: process.env.KIND_CLUSTER_NAME ?? 'slipway-dev', registry: true });

// It is built while kind starts, and pushed to the cluster's registry. After an edit, only the changed layer travels.
const built = image('hello', { context: './app' });
const web = kubectlApply('web', { from: './web.yaml', variables: { IMAGE: built } });

const tunnel = portForward('tunnel', { resource: 'service/web', after: [web] });
const page = waitFor('page', { url: tunnel.map(({ url }) => url) });

export default plan('hello', {
  cluster: dev,
  namespace: 'hello',
  outputs: {
    page: page.map(({ body }) => body),
    registry: dev.map(({ registry }) => registry?.host),
    serverForContainers: dev.map(({ internal }) => internal?.server),
  },
  notes: text`${built} is running. To open it, run: slipway connect plan.ts`,
});
