import { setTimeout as delay } from 'node:timers/promises';
import pLimit from 'p-limit';
import type { KubeObject } from 'slipway/kube';
import { startSandbox, type Sandbox } from 'slipway/testing';
import { Readers } from './readers.ts';

/** The cluster's own bookkeeping. What it says of a workload shows in the pods. */
const BOOKKEEPING =
  /^(Event|Lease|Endpoints|EndpointSlice|IPAddress|ReplicaSet|ControllerRevision|PersistentVolume|ComponentStatus|Binding|.*Review)$/;
const STATE_NAMESPACE = 'slipway';
const CLEARING_MS = 20_000;

/** A sandbox that one chart after another is installed in. */
export class Site {
  readonly sandbox: Sandbox;
  readonly #readers: Readers;
  /** The UIDs of what was there before the chart. */
  #before = new Set<string | undefined>();

  private constructor(sandbox: Sandbox) {
    this.sandbox = sandbox;
    this.#readers = new Readers(sandbox.kube);
  }

  static async start(): Promise<Site> {
    const sandbox = await startSandbox({ timeout: '3m' });
    sandbox.loadBalancer('192.0.2.1');
    return new Site(sandbox);
  }

  /** The namespace is made here and stays, since deleting one is slow. */
  async open(namespace: string): Promise<void> {
    const { kube } = this.sandbox;
    await kube.apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } });
    for (const kind of ['serviceaccounts', 'configmaps'])
      await kube.watch(kind, { namespace }, ({ objects }) => objects[0]);
    this.#before = new Set((await this.#list(true)).map(({ metadata }) => metadata.uid));
  }

  /** Every object of any kind and in any namespace that has come since `open`, but for Slipway's record. */
  async objects(): Promise<KubeObject[]> {
    return (await this.#added(false)).filter(
      ({ metadata: { name, namespace = name, deletionTimestamp } }) =>
        namespace !== STATE_NAMESPACE && !deletionTimestamp,
    );
  }

  async kinds(): Promise<{ apiVersion: string; kind: string }[]> {
    const { kube } = this.sandbox;
    const core = await kube.request<{ resources: { name: string; kind: string }[] }>('/api/v1');
    return [
      ...core.resources.flatMap(({ name, kind }) => (name.includes('/') ? [] : { apiVersion: 'v1', kind })),
      ...(await kube.discoverAll()),
    ];
  }

  stalePods(objects: readonly KubeObject[]): string[] {
    return this.#readers.stale(objects);
  }

  /** Deletes all that has come since `open`, and resolves to whether it is gone. */
  async clear(): Promise<boolean> {
    for (const end = Date.now() + CLEARING_MS; Date.now() < end; await delay(200)) {
      const left = (await this.#added(true)).filter(
        ({ kind, metadata }) => kind !== 'Namespace' || metadata.name !== STATE_NAMESPACE,
      );
      const due = left.filter(
        ({ metadata }) => metadata.namespace !== STATE_NAMESPACE || isSlipways(metadata),
      );
      if (due.length === 0) return true;
      await pLimit(8).map(due, ({ apiVersion, kind, metadata: { name, namespace } }) =>
        // Its kind may have gone first.
        this.sandbox.kube.delete({ apiVersion, kind, name, namespace }).catch(() => {}),
      );
    }
    return false;
  }

  async #added(metadataOnly: boolean): Promise<KubeObject[]> {
    // The server registers an APIService for each group of CRDs.
    return (await this.#list(metadataOnly)).filter(
      ({ metadata: { uid, labels } }) =>
        !this.#before.has(uid) && !labels?.['kube-aggregator.kubernetes.io/automanaged'],
    );
  }

  async #list(metadataOnly: boolean): Promise<KubeObject[]> {
    const kube = this.sandbox.kube.quietly();
    const kinds = (await this.kinds()).filter(({ kind }) => !BOOKKEEPING.test(kind));
    const lists = await pLimit(8).map(kinds, async ({ apiVersion, kind }) => {
      const objects = await kube
        .list({ apiVersion, kind }, { allNamespaces: true, metadataOnly })
        .catch((error: { code?: string }) => {
          if (error.code !== 'NOT_FOUND') throw error;
          return [];
        });
      return objects.map((object) => ({ ...object, apiVersion, kind }));
    });
    return lists.flat();
  }
}

/** The cluster puts these two into every namespace. */
function isSlipways({ name }: KubeObject['metadata']): boolean {
  return name !== 'default' && name !== 'kube-root-ca.crt';
}
