import './environment.ts';
import { startSandbox } from '#sandbox';

export default async function setUp(project) {
  // Tests play webhooks on loopback.
  const dial = (host, port) => (host === '127.0.0.1' ? port : undefined);
  const { cluster, stop } = await startSandbox({ webhooks: true, dial });
  project.provide('kubeconfig', cluster.kubeconfig);
  return stop;
}
