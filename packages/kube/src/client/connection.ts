import type { KubeConfig } from '@kubernetes/client-node';
import { exec, sharedController, type Workspace } from '#core';
import { accessOf, secretsOf, type Cluster } from '../connection/cluster.ts';
import { toClientNode } from '../connection/to-client-node.ts';
import { Transport } from '../connection/transport.ts';
import { Discovery } from './discovery.ts';
import type { Collection } from './list.ts';
import { resourcePath } from './paths.ts';
import { SharedWatch } from './shared-watch.ts';

/** What the steps on one cluster share: connections, credentials, discovery and watches. */
export class Connection {
  readonly cluster: Cluster;
  readonly transport: Transport;
  readonly discovery: Discovery;
  readonly #lifetime = sharedController();
  readonly #watches = new Map<string, SharedWatch>();

  constructor(
    cluster: Cluster,
    workspace: Workspace,
    conceal: (value: unknown) => void = () => {},
    prompt?: (line: string) => void,
  ) {
    const { signal } = this.#lifetime;
    conceal(secretsOf(cluster));
    this.cluster = cluster;
    this.transport = new Transport(accessOf(cluster), {
      conceal,
      prompt,
      exec: (program, args, options) => exec(program, args, { ...options, workspace, signal }),
    });
    this.discovery = new Discovery(this.transport, signal);
  }

  watch(collection: Collection): SharedWatch {
    const { resource, namespace, labelSelector, fieldSelector } = collection;
    const key = JSON.stringify([resourcePath(resource, namespace), labelSelector, fieldSelector]);
    const watch = this.#watches.get(key) ?? new SharedWatch(this.transport, collection);
    this.#watches.set(key, watch);
    return watch;
  }

  kubeConfig(namespace: string): Promise<KubeConfig> {
    return toClientNode(accessOf(this.cluster), this.transport, namespace);
  }

  /** For `.catch()`: names the outage, if a deadline has passed during one. */
  readonly explain = (error: unknown): never => {
    throw this.transport.health.explain(error);
  };

  async close(): Promise<void> {
    this.#lifetime.abort();
    await this.transport.close();
  }
}
