import { plan, text } from 'slipway';
import { detectDistro, helmChart, kindCluster, kubectlApply, waitFor } from 'slipway/steps';

const platform = detectDistro('platform');

const database = kubectlApply('database', { from: './database' });

// Nothing orders this after `database`: a wait outlasts what does not exist yet.
const address = waitFor('address', {
  resource: 'service/database',
  until: (service) => service.spec?.clusterIP,
});

// Using an output makes an edge. `after` is for order without data.
const shop = helmChart('shop', {
  chart: './charts/shop',
  values: {
    databaseUrl: text`http://${address}:5432`,
    greeting: text`Hello from ${platform.map((found) => found.distro)}`,
  },
  after: [database],
});

export default plan('quickstart', {
  cluster: kindCluster('slipway-quickstart'),
  namespace: 'shop',
  steps: [shop],
  outputs: { distro: platform.map((found) => found.distro), notes: shop.map((release) => release.notes) },
});
