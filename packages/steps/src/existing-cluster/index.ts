import * as v from 'valibot';
import { defineStep, option, SlipwayError, type StepContext } from 'slipway/define';
import { checkPaths, loadCluster, type Cluster, type KubeConfigLike } from 'slipway/kube';

/** The options of `existingCluster`: where to find the cluster and its credentials. */
export interface ExistingClusterOptions {
  /** Default: the caller's `--context`, then the kubeconfig's current one. */
  context?: string;
  /** A path. Default: the caller's `--kubeconfig`, then `KUBECONFIG`, then `~/.kube/config`. */
  kubeconfig?: string;
  /** A whole kubeconfig, such as one read from a Secret. */
  kubeconfigText?: string;
  /** A `KubeConfig` of `@kubernetes/client-node`, from any copy or version of that library. */
  kubeConfig?: KubeConfigLike;
  /** Reach the API server here instead, as when the kubeconfig names an address inside another cluster. */
  server?: string;
  /** The name to expect on the server's certificate. */
  tlsServerName?: string;
}

const SOURCES = ['kubeconfig', 'kubeconfigText', 'kubeConfig'] as const;
const CHOICES = ['context', ...SOURCES, 'server'] as const;

/** A cluster that is there already. The step is ready once its API answers. */
export const existingCluster = defineStep<ExistingClusterOptions, Cluster>({
  kind: 'existingCluster',
  options: {
    context: option.string,
    kubeconfig: option.string,
    kubeconfigText: option.string,
    // `loadCluster` checks it, since a schema's message would quote a text.
    kubeConfig: option.optional('a KubeConfig', v.unknown()),
    server: option.string,
    tlsServerName: option.string,
  },
  cluster: 'provides',
  passive: true,
  publicResult: true,

  callerSettings(given) {
    if (SOURCES.some((name) => given.has(name))) return [];
    return given.has('context') ? ['kubeconfig'] : ['context', 'kubeconfig'];
  },

  async validate(options, { given, cwd }) {
    const [one, other] = SOURCES.filter((name) => given.has(name));
    if (other) throw new SlipwayError('INVALID_OPTION', `it takes "${one}" or "${other}", but not both.`);
    const lost = CHOICES.find((name) => given.has(name) && name in options && options[name] === undefined);
    if (lost)
      throw new SlipwayError(
        'NO_CLUSTER',
        `option "${lost}" is undefined. No other cluster is used in its place.`,
      );

    await checkPaths(options.kubeconfig, cwd);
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
  const { context, kubeconfigText } = options;
  conceal(kubeconfigText);
  const isCallers = SOURCES.every((name) => options[name] === undefined);
  return loadCluster(
    { ...options, ...(isCallers && { ...caller, context: context ?? caller.context }) },
    cwd,
  );
}
