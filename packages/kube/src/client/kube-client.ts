import type * as api from './kube.ts';
import { SlipwayError, type Awaitable } from '#core';
import { hasStatus, ignoreStatus } from '../connection/api-error.ts';
import type { Cluster } from '../connection/cluster.ts';
import type { ApiRequest } from '../connection/request.ts';
import type { Caller } from '../connection/transport.ts';
import { satisfies } from '../objects/content.ts';
import { refOf, type ApiResource, type KindRef, type KubeObject, type Manifest } from '../objects/object.ts';
import { splitSpec, type ObjectOf, type ResourceSpec } from '../objects/resource.ts';
import type { Connection } from './connection.ts';
import { explainApply } from './explain-apply.ts';
import { follow } from './follow.ts';
import { listAll, type Collection } from './list.ts';
import { resourcePath } from './paths.ts';
import { execInPod, type ExecRequest } from './pod-exec.ts';
import { readLog, type Reach } from './pods.ts';
import { toSelector } from './selectors.ts';
import { openTunnel } from './tunnel.ts';

const METADATA = 'application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1,application/json';
const PATCH_TYPES = {
  merge: 'application/merge-patch+json',
  json: 'application/json-patch+json',
  strategic: 'application/strategic-merge-patch+json',
};

/** Whom a client works for. */
export interface ClientBinding extends Caller {
  readonly connect: () => Awaitable<Connection>;
  readonly namespace: string;
  readonly manager: string;
  /** Sees each object that is read or written, so that a Secret's data can be masked. */
  readonly onObject?: (object: KubeObject, direction: 'read' | 'written') => void;
  /** Told what a watch is held up by. */
  readonly onProgress?: (message: string) => void;
}

export class KubeClient implements api.Kube {
  readonly #binding: ClientBinding;

  constructor(binding: ClientBinding) {
    this.#binding = binding;
  }

  async get<const Spec extends ResourceSpec>(spec: Spec, options: api.GetOptions = {}) {
    const path = await this.#pathOf(spec, options);
    const accept = options.metadataOnly ? METADATA : undefined;
    let object = await this.#send<KubeObject>({ path, accept }).catch(ignoreStatus(404));
    if (object && accept) {
      const { apiVersion, kind } = await this.discover(splitSpec(spec).kind);
      object = { ...object, apiVersion, kind };
    }
    if (object) this.#saw([object]);
    return object as ObjectOf<Spec> | undefined;
  }

  async list<const Spec extends ResourceSpec>(spec: Spec, options: api.ListOptions = {}) {
    const { transport } = await this.#binding.connect();
    const { objects } = await listAll(
      transport,
      await this.#collectionOf(spec, options),
      this.#binding,
      options,
    );
    this.#saw(objects);
    return objects as ObjectOf<Spec>[];
  }

  async create(object: Manifest, options: api.WriteOptions = {}): Promise<KubeObject> {
    const { namespace, subresource } = options;
    this.#binding.onObject?.(object, 'written');
    const ref = refOf(object);
    const resource = await this.discover(ref);
    const home = ref.namespace ?? namespace ?? this.#binding.namespace;
    const path = resourcePath(resource, home, subresource && ref.name, subresource);
    const query = this.#writeQuery(options);
    try {
      return await this.#send({ method: 'POST', path, body: object, query });
    } catch (error) {
      if (!hasStatus(error, 409) || !error.wasRepeated || subresource || options.dryRun) throw error;
      // What is in the way may be what an attempt made whose reply was lost.
      const live = await this.#send<KubeObject>({ path: resourcePath(resource, home, ref.name) }).catch(
        ignoreStatus(403, 404),
      );
      // An object with no fields has no managers.
      const managers = live?.metadata.managedFields?.map(({ manager }) => manager);
      const isOurs = managers?.includes(query.fieldManager) ?? true;
      if (!live || !isOurs) throw error;
      // The server writes some values in its own way, as a Secret's stringData.
      const trial = { namespace, manager: query.fieldManager, dryRun: true, force: true };
      const written = await this.apply(object, trial).catch(ignoreStatus(403, 409, 422));
      if (satisfies(live, written ?? object)) return live;
      throw error;
    }
  }

  async apply(object: Manifest, options: api.ApplyOptions = {}): Promise<KubeObject> {
    this.#binding.onObject?.(object, 'written');
    const path = await this.#pathOf(refOf(object), options);
    return this.#send<KubeObject>({
      method: 'PATCH',
      path,
      query: { ...this.#writeQuery(options), force: options.force || undefined },
      body: object,
      contentType: 'application/apply-patch+yaml',
    }).catch((error: unknown) => explainApply(error, object, () => this.#send({ path })));
  }

  async patch<const Spec extends ResourceSpec>(spec: Spec, patch: object, options: api.PatchOptions = {}) {
    const object = await this.#send<KubeObject>({
      method: 'PATCH',
      path: await this.#pathOf(spec, options),
      query: this.#writeQuery(options),
      body: patch,
      contentType: PATCH_TYPES[options.type ?? 'merge'],
    });
    this.#saw([object]);
    return object as ObjectOf<Spec>;
  }

  async delete(
    spec: ResourceSpec,
    { namespace, uid, resourceVersion, foreground, orphan, gracePeriodSeconds }: api.DeleteOptions = {},
  ): Promise<boolean> {
    const path = await this.#pathOf(spec, { namespace });
    const body = {
      propagationPolicy: orphan ? 'Orphan' : foreground ? 'Foreground' : 'Background',
      gracePeriodSeconds,
      preconditions: { uid, resourceVersion },
    };
    try {
      await this.#send({ method: 'DELETE', path, body });
      return true;
    } catch (error) {
      if (hasStatus(error, 404)) return error.wasRepeated;
      if (hasStatus(error, 409) && (uid ?? resourceVersion)) return false;
      throw error;
    }
  }

  async watch<const Spec extends ResourceSpec, Answer>(
    spec: Spec,
    options: api.WatchOptions,
    check: (snapshot: api.Snapshot<ObjectOf<Spec>>) => Awaitable<Answer | undefined>,
  ): Promise<Answer> {
    const { name } = splitSpec(spec);
    return follow(await this.#binding.connect(), {
      signal: this.#binding.signal,
      onProgress: this.#binding.onProgress,
      names: name === undefined ? options.names : [name],
      againInMs: options.againInMs,
      findCollection: () => this.#collectionOf(spec, options),
      check: (snapshot) => {
        this.#saw(snapshot.objects);
        return check(snapshot as api.Snapshot<ObjectOf<Spec>>);
      },
    });
  }

  exec(spec: ResourceSpec, argv: readonly string[], options: ExecRequest = {}) {
    // The overloads of `Kube` say which sort of output each encoding gives.
    return execInPod(this.#reach(), spec, argv, options) as Promise<api.PodExecResult<never>>;
  }

  logs(spec: ResourceSpec, options: api.LogOptions = {}): Promise<string> {
    return readLog(this, spec, options);
  }

  portForward(spec: ResourceSpec, options: api.TunnelOptions = {}): Promise<api.Tunnel> {
    return openTunnel(this.#reach(), spec, options);
  }

  request<T>(path: string, query?: ApiRequest['query']): Promise<T> {
    if (path.startsWith('/')) return this.#send({ path, query });
    return Promise.reject(new SlipwayError('INVALID_OPTION', `The path "${path}" must start with "/".`));
  }

  async discover(kind: string | KindRef): Promise<ApiResource> {
    return (await this.#binding.connect()).discovery.resolve(kind, this.#binding);
  }

  async version(): Promise<string> {
    return (await this.request<{ gitVersion: string }>('/version')).gitVersion;
  }

  async apiGroups(): Promise<readonly api.ApiGroup[]> {
    return (await this.request<{ groups: api.ApiGroup[] }>('/apis')).groups;
  }

  async connection(): Promise<Connection> {
    return this.#binding.connect();
  }

  async cluster(): Promise<Cluster> {
    return (await this.#binding.connect()).cluster;
  }

  async discoverAll(): Promise<ApiResource[]> {
    return (await this.#binding.connect()).discovery.all(this.#binding);
  }

  quietly(): api.Kube {
    const { connect, namespace, manager, signal, beforeWrite } = this.#binding;
    return new KubeClient({ connect, namespace, manager, signal, beforeWrite });
  }

  withSignal(signal: AbortSignal): api.Kube {
    return new KubeClient({ ...this.#binding, signal });
  }

  #reach(): Reach {
    return { ...this.#binding, kube: this };
  }

  async #send<T>(request: ApiRequest): Promise<T> {
    return (await this.#binding.connect()).transport.send<T>(request, this.#binding);
  }

  async #pathOf(spec: ResourceSpec, options: api.ObjectOptions): Promise<string> {
    const { kind, name, namespace = options.namespace ?? this.#binding.namespace } = splitSpec(spec);
    if (name === undefined) {
      throw new SlipwayError(
        'INVALID_OPTION',
        `${JSON.stringify(spec)} names a kind, but no object. Write "kind/name".`,
      );
    }
    return resourcePath(await this.discover(kind), namespace, name, options.subresource);
  }

  async #collectionOf(spec: ResourceSpec, options: api.ListOptions): Promise<Collection> {
    const { kind, namespace = options.namespace ?? this.#binding.namespace } = splitSpec(spec);
    const resource = await this.discover(kind);
    return {
      resource,
      namespace: resource.namespaced && !options.allNamespaces ? namespace : undefined,
      labelSelector: toSelector(options.selector),
      fieldSelector: options.fieldSelector,
    };
  }

  #writeQuery({ dryRun, manager: fieldManager = this.#binding.manager }: api.WriteOptions) {
    return { fieldManager, fieldValidation: 'Strict', dryRun: dryRun ? 'All' : undefined };
  }

  #saw(objects: readonly KubeObject[]): void {
    // A subresource such as a pod's log answers with text.
    for (const object of objects) if (typeof object === 'object') this.#binding.onObject?.(object, 'read');
  }
}

/** It is no part of the public client. */
export function connectionOf(kube: api.Kube): Promise<Connection> {
  return (kube as KubeClient).connection();
}
