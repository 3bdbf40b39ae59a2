import type { Awaitable } from '#core';
import type { Cluster } from '../connection/cluster.ts';
import type { ApiResource, KindRef, KubeObject, Manifest } from '../objects/object.ts';
import type { ObjectOf, ResourceSpec } from '../objects/resource.ts';

export interface ObjectOptions {
  /** Default: the step's. */
  namespace?: string;
  /** Such as `'status'` or `'scale'`. */
  subresource?: string;
}

export interface GetOptions extends ObjectOptions {
  /** Leave out all but the object's metadata. */
  metadataOnly?: boolean;
}

export interface ListOptions {
  /** Default: the step's. */
  namespace?: string;
  allNamespaces?: boolean;
  /** A label selector, as `'app=web'` or `{ app: 'web' }`. */
  selector?: string | Readonly<Record<string, string>>;
  fieldSelector?: string;
  /** For `list`: leave out all but each object's metadata, which is far less to send. */
  metadataOnly?: boolean;
}

export interface WriteOptions extends ObjectOptions {
  /** Have the server check it, and store nothing. */
  dryRun?: boolean;
  /** The field manager. Default: `slipway/` and the instance. */
  manager?: string;
}

export interface ApplyOptions extends WriteOptions {
  /** Take over fields that another manager owns. */
  force?: boolean;
}

export interface PatchOptions extends WriteOptions {
  /** Default: `'merge'`. */
  type?: 'merge' | 'json' | 'strategic';
}

export interface DeleteOptions {
  namespace?: string;
  /** Delete it only if it is still this object, and not another that has taken its name. */
  uid?: string;
  /** Delete it only if it has not changed since. */
  resourceVersion?: string;
  /** It stays until what it owns is gone. */
  foreground?: boolean;
  /** What it owns stays. */
  orphan?: boolean;
  gracePeriodSeconds?: number;
}

export interface WatchOptions extends ListOptions {
  /** Only these objects. Naming them lets a user who may not list the kind wait for them. */
  names?: readonly string[];
  /** Asked after each check, for when to check again even if nothing changes. */
  againInMs?: () => number | undefined;
}

export interface ContainerOptions {
  /** Default: the step's. */
  namespace?: string;
  /** Default: the one that kubectl would choose. */
  container?: string;
}

/** How `kube.exec` runs a command in a pod. */
export interface PodExecOptions<Encoding extends 'utf8' | 'buffer' = 'utf8'> extends ContainerOptions {
  /** For standard input: the way to pass a secret. */
  input?: string | Uint8Array;
  /** `false`: do not throw on an exit code other than 0. */
  reject?: boolean;
  /** `'buffer'`: standard output as bytes, for an archive or a dump. Default: `'utf8'`. */
  encoding?: Encoding;
}

/** What a command in a pod has printed, and its exit code. */
export interface PodExecResult<Stdout extends string | Uint8Array = string> {
  /** Reading binary output as text throws, since the text would be garbled. Ask for `encoding: 'buffer'`. */
  readonly stdout: Stdout;
  readonly stderr: string;
  readonly exitCode: number;
}

/** Which log `kube.logs` reads, and how much of it. */
export interface LogOptions extends ContainerOptions {
  /** The log of the container's run before this one. */
  previous?: boolean;
  /** Only so many of the last lines. */
  tail?: number;
}

/** The ports of a tunnel that `kube.portForward` opens. */
export interface TunnelOptions {
  /** Default: the step's. */
  namespace?: string;
  /** A number or a name. It may be left out where there is only one. */
  port?: number | string;
  /** Default: any free one. */
  localPort?: number;
  /** Told why a connection has failed. The program that made it only sees it close. */
  onFault?: (message: string) => void;
}

/** A port on this machine that leads into the cluster. */
export interface Tunnel {
  /** Always `127.0.0.1`. */
  readonly host: string;
  readonly port: number;
  /** `http://HOST:PORT`, or `https://` where the port is 443, or its name or `appProtocol` says so. */
  readonly url: string;
}

export interface ApiGroup {
  readonly name: string;
  readonly versions: readonly { readonly groupVersion: string }[];
}

/** The objects that `kube.watch` sees at one moment. */
export interface Snapshot<T> {
  readonly objects: readonly T[];
  /** Those deleted since the last snapshot, as they last were. */
  readonly deleted: readonly T[];
}

/**
 * The step's cluster, on plain JSON. Faults of the network and the server are retried until the step's
 * signal aborts. A resource is `'kind/name'` or `'kind'` as kubectl spells it, or a `resource<T>()`.
 */
export interface Kube {
  /** Resolves to `undefined` when there is no such object. */
  get<const Spec extends ResourceSpec>(
    resource: Spec,
    options?: GetOptions,
  ): Promise<ObjectOf<Spec> | undefined>;
  list<const Spec extends ResourceSpec>(kind: Spec, options?: ListOptions): Promise<ObjectOf<Spec>[]>;
  create(object: Manifest, options?: WriteOptions): Promise<KubeObject>;
  /** Server-side apply. */
  apply(object: Manifest, options?: ApplyOptions): Promise<KubeObject>;
  patch<const Spec extends ResourceSpec>(
    resource: Spec,
    patch: object,
    options?: PatchOptions,
  ): Promise<ObjectOf<Spec>>;
  /** Resolves to whether there was anything to delete, or may have been where a reply was lost. It does not wait for finalizers. */
  delete(resource: ResourceSpec, options?: DeleteOptions): Promise<boolean>;
  /**
   * Calls `check` with the objects as they are now, and again after each change, until it answers
   * something other than `undefined`. A kind that does not exist yet is waited for.
   */
  watch<const Spec extends ResourceSpec, Answer>(
    kind: Spec,
    options: WatchOptions,
    check: (snapshot: Snapshot<ObjectOf<Spec>>) => Awaitable<Answer | undefined>,
  ): Promise<Answer>;
  /** Runs a command, with no shell, in a pod of a Service or a workload. It waits for a pod that runs, and prefers a ready one. */
  exec(resource: ResourceSpec, argv: readonly string[], options?: PodExecOptions): Promise<PodExecResult>;
  /** The same, with standard output as bytes. */
  exec(
    resource: ResourceSpec,
    argv: readonly string[],
    options: PodExecOptions<'buffer'> & { encoding: 'buffer' },
  ): Promise<PodExecResult<Uint8Array>>;
  /** The log of a pod, or of the newest pod of a Service or a workload. */
  logs(resource: ResourceSpec, options?: LogOptions): Promise<string>;
  /** Opens a tunnel to the ready pods of a Service or a workload. It closes when the client's signal aborts. */
  portForward(resource: ResourceSpec, options?: TunnelOptions): Promise<Tunnel>;
  /** A GET of any path, such as `/version`. JSON is parsed, and anything else is text. */
  request<T = unknown>(path: string, query?: Readonly<Record<string, string | number | boolean>>): Promise<T>;
  /** How the server serves a kind. It throws when it does not. */
  discover(kind: string | KindRef): Promise<ApiResource>;
  /** The server's version, such as `v1.34.3+k3s1`. */
  version(): Promise<string>;
  /** The API groups that it serves, apart from the core group, which has no name. */
  apiGroups(): Promise<readonly ApiGroup[]>;
  cluster(): Promise<Cluster>;
  /** Every kind that the server serves, in its preferred version, apart from those of the core group. */
  discoverAll(): Promise<ApiResource[]>;
  /** The same client, reporting no progress or warning, and marking nothing that it reads as sensitive. */
  quietly(): Kube;
  /** The same client, with another signal. */
  withSignal(signal: AbortSignal): Kube;
}
