import type { StepContext } from 'slipway';
import { kubectlApply, prerequisite } from 'slipway/steps';

async function findGateway({ kube }: StepContext) {
  const selector = { 'market/provides': 'gateway' };
  return (await kube.list('deployments', { allNamespaces: true, selector }))[0];
}

/** Many clusters come with one, which no plan has installed. So it is found by its label, in any namespace. */
export const gateway = prerequisite('gateway', {
  namespace: 'gateway',
  detect: async (context) => (await findGateway(context))?.metadata.namespace,
  install: () => kubectlApply('server', { from: '../../gateway.yaml' }),
  async ready(_namespace, context) {
    const found = await findGateway(context);
    return found && context.readiness(found).state === 'ready';
  },
  rights: [{ resource: 'deployments', namespace: '*', verbs: ['list'] }],
});
