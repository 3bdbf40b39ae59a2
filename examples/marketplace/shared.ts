// What the apps have in common. Whichever is installed first brings these, and the last to go takes them along.
import { fileURLToPath } from 'node:url';
import type { StepContext } from 'slipway';
import { kubectlApply, prerequisite, secret } from 'slipway/steps';

/** The catalogue's own script runs the plans too, from any folder. */
export const inMarketplace = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Finds a server of ours by its label, in any namespace, once it is ready. */
async function findServer(name: string, { kube, readiness }: StepContext) {
  const [server] = await kube.list('deployments', {
    allNamespaces: true,
    selector: { 'market/provides': name },
  });
  return server && { namespace: server.metadata.namespace, isReady: readiness(server).state === 'ready' };
}

const whenReady = (name: string) => async (_found: unknown, context: StepContext) =>
  (await findServer(name, context))?.isReady;

const server = (name: string) => ({
  from: inMarketplace('manifests/server.yaml'),
  variables: { NAME: name },
});

export const gateway = prerequisite('gateway', {
  namespace: 'market-system',
  detect: async (context) => (await findServer('gateway', context))?.namespace,
  install: () => kubectlApply('server', server('gateway')),
  ready: whenReady('gateway'),
});

export const database = prerequisite('database', {
  namespace: 'market-system',
  async detect(context) {
    const { namespace } = (await findServer('database', context)) ?? {};
    const password = namespace && (await context.kube.get('secret/database', { namespace }))?.data?.password;
    return password ? { host: `database.${namespace}`, password: atob(password) } : undefined;
  },
  install() {
    const login = secret('login', { name: 'database', keys: { password: { generate: 32 } } });
    return kubectlApply('server', { ...server('database'), after: [login] });
  },
  ready: whenReady('database'),
});
