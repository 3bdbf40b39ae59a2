import './environment.ts';
import { plan, run } from 'slipway';
import { kindCluster, task } from 'slipway/steps';
import { deleteCluster, ensureImage } from './kind.ts';
import { unique } from './objects.ts';

// The testbed's kube-proxy lacks the iptables module that spreads traffic. While any Service has two
// endpoints, it programs no Service at all.
const oneDnsPod = task('one-dns-pod', {
  namespace: 'kube-system',
  run: (_, { kube }) => kube.patch('deployment/coredns', { spec: { replicas: 1 } }),
  ready: async (_, { kube }) => (await kube.get('deployment/coredns')).status.replicas === 1,
});

export default async function setUp(project) {
  const name = unique('slipway-test');
  const images = ['busybox:stable', 'node:slim'];
  await Promise.all(images.map(ensureImage));
  try {
    const cluster = kindCluster(name, { images });
    const { outputs } = await run(plan('set-up', { cluster, steps: [oneDnsPod], outputs: { cluster } }));
    project.provide('kubeconfig', outputs.cluster.kubeconfig);
    project.provide('kindName', name);
  } catch (error) {
    await deleteCluster(name);
    throw error;
  }
  return () => deleteCluster(name);
}
