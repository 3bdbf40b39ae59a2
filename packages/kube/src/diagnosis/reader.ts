import { abandonOnAbort, DeadlineError, withTimeLimit } from '#core';
import type { Kube } from '../client/kube.ts';
import { groupKind, keyOf, type KindRef, type KubeObject, type ObjectRef } from '../objects/object.ts';
import { ANSWER_LIMIT_MS, askPod, type PodRequest } from './ask-pod.ts';
import type { Answer, Pod, StepToCome } from './case/evidence.ts';
import type { Waiter } from './waiter.ts';
import { withoutData } from './without-data.ts';

const READ_LIMIT_MS = 2500;
/** A log comes through the node, and there is no later chance to read it. */
const LAST_LOG_LIMIT_MS = 8000;
/** Of what is not watched, an answer is good for this long. */
const FRESH_MS = 2500;
const MOST_DEPARTED = 50;

type Looker = Pick<Waiter, 'kube' | 'masking' | 'sandbox' | 'stepsToCome'>;

interface ReaderOptions {
  /** With it, the kinds that are listed are watched too. */
  readonly onChange?: () => void;
  readonly limitMs?: number;
}

interface Cached {
  readonly value: Promise<unknown>;
  readonly until: number;
}

/**
 * Reads for a diagnosis. A read that is refused, slow or broken answers with nothing, since thin evidence
 * is better than a second failure.
 */
export class Reader {
  /** How many reads have come too late to count. */
  lateReads = 0;
  readonly #kube: Kube;
  readonly #signal: AbortSignal;
  readonly #waiter: Looker;
  readonly #limitMs: number;
  readonly #onChange: (() => void) | undefined;
  readonly #cache = new Map<string, Cached>();
  readonly #watched = new Map<string, { current: Promise<readonly KubeObject[] | undefined> }>();
  /** Jobs and their pods as they were before they were deleted, as a failed hook is at once. */
  readonly #remembered = new Map<string | undefined, KubeObject>();
  #isRefreshed = false;

  constructor(
    waiter: Looker,
    signal: AbortSignal,
    { onChange, limitMs = READ_LIMIT_MS }: ReaderOptions = {},
  ) {
    this.#limitMs = limitMs;
    this.#kube = waiter.kube.quietly().withSignal(signal);
    this.#signal = signal;
    this.#waiter = waiter;
    this.#onChange = onChange;
  }

  /** Forgets what may be out of date, and from now on lists afresh. Logs of containers that have ended are kept. */
  refresh(): void {
    for (const [key, { until }] of this.#cache) if (until !== Infinity) this.#cache.delete(key);
    this.#isRefreshed = true;
  }

  async list(kind: KindRef, namespace: string | undefined): Promise<readonly KubeObject[] | undefined> {
    const key = `list ${keyOf({ ...kind, namespace, name: '' })}`;
    const options = { namespace, allNamespaces: namespace === undefined };
    if (!this.#onChange || this.#isRefreshed) {
      return this.#once(key, FRESH_MS, async (kube) => this.#remember(await kube.list(kind, options)));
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
    return this.#once(
      `glance ${metadataOnly} ${keyOf({ ...kind, namespace, name: '' })}`,
      2 * FRESH_MS,
      (kube) => kube.list(kind, { ...options, metadataOnly }),
      2 * this.#limitMs,
    );
  }

  /** What a pod answers to the request of its own probe. No container runs in a sandbox. */
  async ask(pod: Pod, request: PodRequest): Promise<Answer | undefined> {
    if (this.#waiter.sandbox) return undefined;
    const key = `ask ${pod.metadata.uid} ${JSON.stringify(request)}`;
    return this.#once(
      key,
      4 * FRESH_MS,
      (kube) => askPod(kube, pod, request, this.#signal),
      ANSWER_LIMIT_MS + FRESH_MS,
    );
  }

  pluralOf(kind: KindRef): Promise<string | undefined> {
    return this.#once(
      `plural ${groupKind(kind)}`,
      Infinity,
      async (kube) => (await kube.discover(kind)).plural,
    );
  }

  stepsToCome(): Promise<readonly StepToCome[] | undefined> {
    return this.#once(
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
    return this.#once(keyOf(ref), FRESH_MS, async (kube) => {
      const object = await kube.get(ref);
      // A Secret's values are only learnt, so that a log which prints them is scrubbed.
      if (object) this.#waiter.masking.notice(object);
      return object ? withoutData(object) : null;
    });
  }

  /** `run` names the container's run if that has ended, so that its log is read once, and kept. */
  log(
    { metadata }: Pod,
    container: string,
    options: { previous: boolean; run?: string; lines: number },
  ): Promise<string | undefined> {
    const { previous, run, lines } = options;
    const path = `/api/v1/namespaces/${metadata.namespace}/pods/${encodeURIComponent(metadata.name)}/log`;
    return this.#once(
      `log ${lines} ${run ?? `${metadata.uid} ${container} ${previous}`}`,
      run ? Infinity : FRESH_MS,
      async (kube) => {
        const log = await kube.request<string>(path, {
          container,
          previous,
          tailLines: lines,
          limitBytes: lines * 1024,
        });
        // The kubelet answers 200 with this where the container has been removed.
        if (log.startsWith('unable to retrieve container logs')) throw new Error(log);
        // The mark of a cut lets masking find a secret that it has split.
        return Buffer.byteLength(log) >= lines * 1024 ? `${log}…` : log;
      },
      Math.max(this.#limitMs, this.#isRefreshed ? LAST_LOG_LIMIT_MS : 0),
    );
  }

  /** Whether the server would accept a pod from this template now. It creates nothing. */
  async admits({ metadata }: KubeObject, template: Partial<Pod>): Promise<boolean | undefined> {
    const pod = {
      ...template,
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { ...template.metadata, name: 'slipway-dry-run', namespace: metadata.namespace },
    };
    return this.#once(`admits ${metadata.uid}`, 4 * FRESH_MS, async (kube) =>
      Boolean(await kube.apply(pod, { dryRun: true })),
    );
  }

  #once<T>(
    key: string,
    lifeMs: number,
    read: (kube: Kube) => Promise<T>,
    limitMs = this.#limitMs,
  ): Promise<T | undefined> {
    const cached = this.#cache.get(key);
    if (cached && cached.until > performance.now()) return cached.value as Promise<T | undefined>;
    const value = withTimeLimit(limitMs, (limit) => read(this.#kube.withSignal(limit)), this.#signal).catch(
      (error: unknown) => {
        if (error instanceof DeadlineError) this.lateReads += 1;
        if (lifeMs === Infinity)
          this.#cache.set(key, { value: Promise.resolve(undefined), until: performance.now() + FRESH_MS });
        return undefined;
      },
    );
    this.#cache.set(key, { value, until: performance.now() + Math.max(lifeMs, limitMs) });
    return value;
  }

  #watch(kind: KindRef, options: { namespace: string | undefined; allNamespaces: boolean }) {
    let settle: (objects: readonly KubeObject[] | undefined) => void;
    const entry = {
      current: new Promise<readonly KubeObject[] | undefined>((resolve) => (settle = resolve)),
    };
    let seen: readonly KubeObject[] | undefined;
    const timer = setTimeout(() => {
      this.lateReads += 1;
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
