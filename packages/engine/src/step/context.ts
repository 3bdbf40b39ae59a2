import type { KubeConfig } from '@kubernetes/client-node';
import type { BaseContext } from '#core';
import type {
  Cluster,
  KindRef,
  Kube,
  KubeconfigChoice,
  KubeObject,
  Readiness,
  RemoteSource,
  WaitForOptions,
} from '#kube';
import type { StepRecord } from '#inventory';
import type { StepObjects } from './step-objects.ts';

/** Changes to the environment. `undefined` removes a variable. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** What a step gets to work with. */
export interface StepContext extends BaseContext {
  /** The step's cluster. It is connected on first use. */
  readonly kube: Kube;
  /** Applies objects so that they take part in `diff`, pruning, `status` and `down`. */
  readonly objects: StepObjects;
  /** What this install has made in the step's cluster. */
  readonly record: StepRecord;
  /** False only in a preview of a cluster that does not exist yet. */
  readonly hasCluster: boolean;
  /** The step's cluster, as the step that provides it has yielded it. It is missing for the caller's own context. */
  readonly cluster: Cluster | undefined;
  /** The caller allows deleting what the plan may have dropped by mistake, such as a whole step. */
  readonly prune: boolean;
  /** The caller allows deleting what holds data: volumes, claims, CRDs, namespaces and generated secrets. */
  readonly purge: boolean;
  /** The caller asked to take over what exists already. `objects.apply` does so by itself. */
  readonly adopt: boolean;
  /** The caller allows going to a lower version than the one that is installed. */
  readonly allowDowngrade: boolean;
  /** The step's cluster is a sandbox, so no container runs there. */
  readonly sandbox: boolean;
  /** The caller asked to move what has no pinned version to the newest one. */
  readonly upgrade: boolean;
  /** The keys that the caller wants generated anew, for a step that `rotates`. */
  readonly rotate: 'all' | readonly string[];
  /** The caller's `--context` and `--kubeconfig`, for a step that provides a cluster. */
  readonly caller: KubeconfigChoice;
  /** The content of a URL, a chart or a kustomization: as the lock file pins it, and from the cache if that has it. */
  fetch(this: void, source: RemoteSource): Promise<Buffer>;
  /** Waits as the step `waitFor` does, diagnosis included, and resolves to what that yields. */
  waitFor(this: void, goal: WaitForOptions): Promise<unknown>;
  /** One look at such a goal, for `read` or `recheck`. Where it does not hold, the progress says why. */
  lookFor(this: void, goal: WaitForOptions): Promise<{ readonly output: unknown } | 'absent'>;
  /** Repeats `action` for as long as the cluster is not ready for it, and meanwhile says why that is. */
  untilAccepted<T>(this: void, action: () => Promise<T>): Promise<T>;
  /** Whether a string or a number from the options holds a secret. */
  isSecret(this: void, value: unknown): boolean;
  /** Declares a text to be no secret, although it stands in a Secret. */
  disclose(this: void, text: string): void;
  /** What pins a child to the step's cluster and namespace. `exec` applies it by itself. */
  childEnvironment(this: void): Promise<Environment>;
  /** A `KubeConfig` of `@kubernetes/client-node`, with the step's cluster, user and namespace. */
  kubeConfig(this: void): Promise<KubeConfig>;
  /** A client for another cluster, such as the one that this step provides. */
  connect(this: void, cluster: Cluster): Kube;
  /**
   * For a step that provides a cluster: the bytes of memory that the plan's pods will request there, as far as that is
   * known before it exists. Unless its nodes offer `least`, the run is certain to fail.
   */
  memoryRequests(this: void): Promise<{ readonly expected: number; readonly least: number }>;
  /** Judges an object, with the plan's own rules. */
  readiness(this: void, object: KindRef | KubeObject): Readiness;
}
