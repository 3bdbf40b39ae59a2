import './environment.ts';
import { plan, run } from 'slipway';
import { kindCluster } from 'slipway/steps';
import { deleteCluster, ensureImage } from './kind.ts';
import { unique } from './objects.ts';

export default async function setUp(project) {
  const name = unique('slipway-test');
  const images = ['busybox:stable', 'node:slim'];
  await Promise.all(images.map(ensureImage));
  try {
    const { outputs } = await run(
      plan('set-up', { steps: [], outputs: { cluster: kindCluster(name, { images }) } }),
    );
    project.provide('kubeconfig', outputs.cluster.kubeconfig);
    project.provide('kindName', name);
  } catch (error) {
    await deleteCluster(name);
    throw error;
  }
  return async () => void (await deleteCluster(name));
}
