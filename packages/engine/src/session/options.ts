import type { Awaitable, Duration, Kept, Output } from '#core';
import type { Cluster, KubeconfigChoice } from '#kube';

/** A context or a kubeconfig, a cluster step, or the cluster that an earlier run yielded. */
export type CallerCluster = KubeconfigChoice | Output<Cluster> | Cluster;

export interface KubernetesOptions {
  /** For steps whose plan names no cluster. Default: the current context, or the pod's service account. */
  cluster?: CallerCluster;
  /** Move charts that have no `version` to their newest one. */
  upgrade?: boolean;
  /** Take over what exists already, as if every step had `adopt: true`. */
  adopt?: boolean;
  /** Allow taking a chart to a lower version than the one that is installed. */
  allowDowngrade?: boolean;
  /** Remove the old copy that a dropped step, a renamed release, another namespace or an emptied file leaves. */
  prune?: boolean;
  /** Asked where the run would be refused for want of `prune`, with what would be left. `true` removes that. */
  confirmPrune?: (leftovers: readonly Kept[]) => Awaitable<boolean>;
  /** Allow deleting what holds data: volumes, claims, CRDs, namespaces and generated secrets. */
  purge?: boolean;
  /** Generate these secrets anew. Each is the id of a step, or that, a dot and a key. */
  rotate?: string | readonly string[];
  /** `false`: leave out the checks before the first write: the dry runs, misspelt values and variables, and whether the pods fit. */
  validate?: boolean;
  /** Default: `slipway.lock` in `cwd`. */
  lockFile?: string;
  /** Refuse a source that the lock file lacks. */
  frozen?: boolean;
  /** Take charts, URLs and kustomizations from the cache alone. */
  offline?: boolean;
  /** How long to wait for another run's lock. Default: `timeout`, and at least 20 seconds. */
  lockTimeout?: Duration;
}
