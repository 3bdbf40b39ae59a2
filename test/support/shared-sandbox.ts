import './environment.ts';
import { expectOperators, startSandbox } from '#sandbox';

export default async function setUp(project) {
  // Tests play webhooks on loopback.
  const dial = (host, port) => (host === '127.0.0.1' ? port : undefined);
  const { cluster, kube, stop } = await startSandbox({ webhooks: true, dial });
  // Tests write statuses by hand, as an operator would.
  await expectOperators(kube);
  project.provide('kubeconfig', cluster.kubeconfig);
  return stop;
}
