import { SlipwayError, stringOption } from '#core';
import {
  defineStep,
  loadAccess,
  makeCluster,
  parseAccess,
  statPath,
  type Cluster,
  type StepContext,
} from '#kube';

export interface ExistingClusterOptions {
  /** Default: the caller's `--context`, then the kubeconfig's current one. */
  context?: string;
  /** A path. Default: the caller's `--kubeconfig`, then `KUBECONFIG`, then `~/.kube/config`. */
  kubeconfig?: string;
  /** A whole kubeconfig, such as one read from a Secret. */
  kubeconfigText?: string;
  /** Reach the API server here instead, as when the kubeconfig names an address inside another cluster. */
  server?: string;
  /** The name to expect on the server's certificate. */
  tlsServerName?: string;
}

const CHOICES = ['context', 'kubeconfig', 'kubeconfigText', 'server'] as const;

/** A cluster that is there already. The step is ready once its API answers. */
export const existingCluster = defineStep<ExistingClusterOptions, Cluster>({
  kind: 'existingCluster',
  options: {
    context: stringOption,
    kubeconfig: stringOption,
    kubeconfigText: stringOption,
    server: stringOption,
    tlsServerName: stringOption,
  },
  cluster: 'provides',
  passive: true,
  publicResult: true,

  callerSettings(given) {
    if (given.has('kubeconfig') || given.has('kubeconfigText')) return [];
    return given.has('context') ? ['kubeconfig'] : ['context', 'kubeconfig'];
  },

  async validate(options, { given, cwd }) {
    if (given.has('kubeconfig') && given.has('kubeconfigText')) {
      throw new SlipwayError('INVALID_OPTION', 'it takes "kubeconfig" or "kubeconfigText", but not both.');
    }
    const lost = CHOICES.find((name) => given.has(name) && name in options && options[name] === undefined);
    if (lost)
      throw new SlipwayError(
        'NO_CLUSTER',
        `option "${lost}" is undefined. No other cluster is used in its place.`,
      );

    if (options.kubeconfig !== undefined) await statPath(options.kubeconfig, cwd);
  },

  apply: findCluster,

  async ready(cluster, context) {
    await context.connect(cluster).request('/api');
    return true;
  },

  read: async (options, context) => ({ output: await findCluster(options, context) }),
});

async function findCluster(
  options: ExistingClusterOptions,
  { caller, cwd, conceal }: StepContext,
): Promise<Cluster> {
  const { context, kubeconfig, kubeconfigText, server, tlsServerName } = options;
  conceal(kubeconfigText);
  const choice =
    kubeconfig === undefined ? { ...caller, context: context ?? caller.context } : { kubeconfig, context };
  const access =
    kubeconfigText === undefined ? await loadAccess(choice, cwd) : parseAccess(kubeconfigText, context, cwd);
  const overrides = { ...(server && { server }), ...(tlsServerName && { 'tls-server-name': tlsServerName }) };
  return makeCluster({ ...access, cluster: { ...access.cluster, ...overrides } });
}
