import { abandonOnAbort } from '#core';
import type { Kube } from '../client/kube.ts';
import { groupKind, keyOf, type KindRef, type KubeObject, type ObjectRef } from '../objects/object.ts';
import { hasDefaultStatus, mayHaveDefaultStatus, withoutStatus } from '../readiness/custom/default-status.ts';
import { crdVersionOf } from '../readiness/from-cluster.ts';
import type { Pod, StepToCome } from './case/evidence.ts';
import { PodReader } from './pod-reader.ts';
import { FRESH_MS, ReadCache } from './read-cache.ts';
import type { Waiter } from './waiter.ts';
import { withoutData } from './without-data.ts';

const READ_LIMIT_MS = 2500;
const MOST_DEPARTED = 50;

type Looker = Pick<Waiter, 'kube' | 'masking' | 'sandbox' | 'stepsToCome'>;

interface ReaderOptions {
  /** With it, the kinds that are listed are watched too. */
  readonly onChange?: () => void;
  readonly limitMs?: number;
}

/**
 * Reads for a diagnosis. A read that is refused, slow or broken answers with nothing, since thin evidence
 * is better than a second failure.
 */
export class Reader {
  readonly pods: PodReader;
  readonly #kube: Kube;
  readonly #signal: AbortSignal;
  readonly #waiter: Looker;
  readonly #onChange: (() => void) | undefined;
  readonly #cache: ReadCache;
  readonly #watched = new Map<string, { current: Promise<readonly KubeObject[] | undefined> }>();
  /** Jobs and their pods as they were before they were deleted, as a failed hook is at once. */
  readonly #remembered = new Map<string | undefined, KubeObject>();

  constructor(
    waiter: Looker,
    signal: AbortSignal,
    { onChange, limitMs = READ_LIMIT_MS }: ReaderOptions = {},
  ) {
    this.#kube = waiter.kube.quietly().withSignal(signal);
    this.#signal = signal;
    this.#waiter = waiter;
    this.#onChange = onChange;
    this.#cache = new ReadCache(this.#kube, signal, limitMs);
    this.pods = new PodReader(this.#cache, waiter);
  }

  /** How many reads have come too late to count. */
  get lateReads(): number {
    return this.#cache.lateReads;
  }

  /** Forgets what may be out of date, and from now on lists afresh. Logs of containers that have ended are kept. */
  refresh(): void {
    this.#cache.refresh();
  }

  async list(kind: KindRef, namespace: string | undefined): Promise<readonly KubeObject[] | undefined> {
    const key = `list ${keyOf({ ...kind, namespace, name: '' })}`;
    const options = { namespace, allNamespaces: namespace === undefined };
    if (!this.#onChange || this.#cache.isRefreshed) {
      return this.#cache.once(key, FRESH_MS, async (kube) => this.#remember(await kube.list(kind, options)));
    }
    let entry = this.#watched.get(key);
    if (!entry) this.#watched.set(key, (entry = this.#watch(kind, options)));
    return entry.current;
  }

  /** For what is only looked at beside the suspects. It is not watched, and may be some seconds old. */
  glance(
    kind: KindRef,
    namespace: string | undefined,
    { metadataOnly = false } = {},
  ): Promise<readonly KubeObject[] | undefined> {
    const options = { namespace, allNamespaces: namespace === undefined };
    return this.#cache.once(
      `glance ${metadataOnly} ${keyOf({ ...kind, namespace, name: '' })}`,
      2 * FRESH_MS,
      (kube) => kube.list(kind, { ...options, metadataOnly }),
      2 * this.#cache.limitMs,
    );
  }

  /** Without a status that is only its CRD's default, so that no rule takes that for a controller's answer. */
  async asWritten(object: KubeObject): Promise<KubeObject> {
    if (!mayHaveDefaultStatus(object)) return object;
    const key = `version ${object.apiVersion} ${object.kind}`;
    const version = await this.#cache.once(key, Infinity, (kube) => crdVersionOf(kube, object));
    return hasDefaultStatus(object, version) ? withoutStatus(object) : object;
  }

  pluralOf(kind: KindRef): Promise<string | undefined> {
    return this.#cache.once(
      `plural ${groupKind(kind)}`,
      Infinity,
      async (kube) => (await kube.discover(kind)).plural,
    );
  }

  apiGroups(): Promise<readonly string[] | undefined> {
    return this.#cache.once('groups', 2 * FRESH_MS, async (kube) =>
      (await kube.apiGroups()).map(({ name }) => name),
    );
  }

  stepsToCome(): Promise<readonly StepToCome[] | undefined> {
    return this.#cache.once(
      'steps to come',
      FRESH_MS,
      () => abandonOnAbort(this.#waiter.stepsToCome(), this.#signal),
      4 * FRESH_MS,
    );
  }

  /** A line is shortened for a sentence, which must not cut a secret in two. */
  scrub(text: string): string {
    return this.#waiter.masking.scrub(text);
  }

  remembered(): KubeObject[] {
    return [...this.#remembered.values()];
  }

  /** `null` where there is no such object. */
  get(ref: ObjectRef): Promise<KubeObject | null | undefined> {
    return this.#cache.once(keyOf(ref), FRESH_MS, async (kube) => {
      const object = await kube.get(ref);
      // A Secret's values are only learnt, so that a log which prints them is scrubbed.
      if (object) this.#waiter.masking.notice(object);
      return object ? withoutData(object) : null;
    });
  }

  /** Whether the server would accept a pod from this template now. It creates nothing. */
  async admits({ metadata }: KubeObject, template: Partial<Pod>): Promise<boolean | undefined> {
    const pod = {
      ...template,
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { ...template.metadata, name: 'slipway-dry-run', namespace: metadata.namespace },
    };
    return this.#cache.once(`admits ${metadata.uid}`, 4 * FRESH_MS, async (kube) =>
      Boolean(await kube.apply(pod, { dryRun: true })),
    );
  }

  #watch(kind: KindRef, options: { namespace: string | undefined; allNamespaces: boolean }) {
    let settle: (objects: readonly KubeObject[] | undefined) => void;
    const entry = {
      current: new Promise<readonly KubeObject[] | undefined>((resolve) => (settle = resolve)),
    };
    let seen: readonly KubeObject[] | undefined;
    const timer = setTimeout(() => {
      this.#cache.lateReads += 1;
      settle(undefined);
    }, READ_LIMIT_MS);
    const publish = (objects: readonly KubeObject[] | undefined) => {
      clearTimeout(timer);
      settle(objects);
      entry.current = Promise.resolve(objects);
    };
    this.#kube
      .watch(kind, options, ({ objects }) => {
        // An event changes one object of many, and a fresh list of the same objects changes none.
        const changed = objects.filter(
          ({ metadata }, index) => metadata.resourceVersion !== seen?.[index]?.metadata.resourceVersion,
        );
        this.#remember(changed);
        publish(objects);
        if (changed.length > 0 || objects.length !== seen?.length) this.#onChange?.();
        seen = objects;
        return undefined;
      })
      .catch(() => publish(undefined));
    return entry;
  }

  #remember(objects: readonly KubeObject[]): readonly KubeObject[] {
    for (const object of objects) {
      const { uid, deletionTimestamp, annotations, ownerReferences } = object.metadata;
      const isTransient =
        object.kind === 'Job' || annotations?.['helm.sh/hook'] || ownerReferences?.[0]?.kind === 'Job';
      if (!isTransient || deletionTimestamp || object.status?.phase === 'Succeeded') continue;
      this.#remembered.delete(uid);
      this.#remembered.set(uid, object);
    }
    for (const uid of [...this.#remembered.keys()].slice(0, -MOST_DEPARTED)) this.#remembered.delete(uid);
    return objects;
  }
}
