import pLimit from 'p-limit';
import { messageOf } from '#core';
import {
  describeRef,
  eventsAsText,
  keyOf,
  ownerChains,
  PARALLEL_REQUESTS,
  readerOf,
  refOf,
  runsOf,
  streamLog,
  usesOf,
  type BuiltIn,
  type ContainerRun,
  type Kube,
  type KubeObject,
  type ObjectRef,
} from '#kube';
import { isObject, refTo, type Entries } from '#inventory';
import type { FullContext } from '../step/full-context.ts';
import { stepsOf } from '../teardown/teardown.ts';

/** What one cluster shows of an install. Nothing in it is masked yet. */
export interface ClusterEvidence {
  readonly version: string | undefined;
  readonly objects: readonly { readonly step: string; readonly object: KubeObject }[];
  readonly logs: readonly { readonly step: string; readonly name: string; readonly text: string }[];
  readonly events: string;
  readonly nodes: readonly KubeObject[];
}

interface StepPod {
  readonly step: string;
  readonly pod: BuiltIn<'Pod'>;
}

const LIMITS = { pods: 200, lines: 2000, logBytes: 2 ** 20, allLogBytes: 100 * 2 ** 20 };

/** Reads an install's objects, the pods that they have made, their events and logs, and the nodes. */
export class EvidenceReader {
  readonly #context: FullContext;
  readonly #kube: Kube;
  /** What could not be read, and why. */
  readonly #gaps: string[];
  readonly #recorded: readonly { readonly step: string; readonly ref: ObjectRef }[];
  readonly #stepOf: ReadonlyMap<string, string>;
  readonly #found = new Map<string, ClusterEvidence['objects'][number]>();
  readonly #limit = pLimit(PARALLEL_REQUESTS);

  constructor(records: readonly Entries[], context: FullContext, gaps: string[]) {
    [this.#context, this.#kube, this.#gaps] = [context, context.kube.quietly(), gaps];
    this.#recorded = records.flatMap((entries) =>
      stepsOf({ entries }).flatMap(({ step }) =>
        entries
          .resourcesOf(step)
          .flatMap((one) => (isObject(one) && one.origin !== 'found' ? { step, ref: refTo(one) } : [])),
      ),
    );
    this.#stepOf = new Map(this.#recorded.map(({ step, ref }) => [keyOf(ref), step]));
  }

  async read(): Promise<ClusterEvidence> {
    const read = readerOf(
      this.#kube,
      this.#recorded.map(({ ref }) => ref),
    );
    const lives = await this.#limit.map(this.#recorded, ({ ref }) =>
      this.#orGap(describeRef(ref), read(ref)),
    );
    for (const [index, { step }] of this.#recorded.entries()) this.#keep(step, lives[index]);
    const logs = await this.#logsOf(await this.#withKnownSecrets(await this.#pods()));
    return {
      version: await this.#orGap("The cluster's version", this.#kube.version()),
      objects: [...this.#found.values()],
      logs,
      events: await this.#events(),
      nodes: (await this.#orGap('The nodes', this.#kube.list('nodes'))) ?? [],
    };
  }

  /** Those that are not ready come first, in case there are too many. */
  async #pods(): Promise<StepPod[]> {
    const chainOf = ownerChains(this.#kube);
    const isReady = (pod: KubeObject) => Number(this.#context.readiness(pod).state === 'ready');
    const pods: StepPod[] = [];
    for (const pod of (await this.#listAll('pods')).toSorted((a, b) => isReady(a) - isReady(b))) {
      const chain = (await this.#orGap(`The owners of ${pod.metadata.name}`, chainOf(pod))) ?? [];
      const step = chain.map(({ ref }) => this.#stepOf.get(keyOf(ref))).find(Boolean);
      if (step === undefined || pods.push({ step, pod: pod as BuiltIn<'Pod'> }) > LIMITS.pods) continue;
      for (const { live } of chain) this.#keep(step, live);
    }
    if (pods.length > LIMITS.pods)
      this.#gaps.push(`${pods.length - LIMITS.pods} pods beyond the first ${LIMITS.pods}`);
    return pods.slice(0, LIMITS.pods);
  }

  /** Reads the pods' claims and Secrets. A Secret that has been read is masked from then on, and a log could show any other. */
  async #withKnownSecrets(pods: readonly StepPod[]): Promise<StepPod[]> {
    const hidden = new Set<string>();
    const used = new Map(
      pods.flatMap(({ step, pod }) => referencesOf(pod).map((ref) => [keyOf(ref), { step, ref }])),
    );
    await this.#limit.map(used, async ([key, { step, ref }]) => {
      if (this.#found.has(key)) return;
      const found = await this.#orGap(
        describeRef(ref),
        this.#kube.get(ref).then((object) => ({ object })),
      );
      if (ref.kind !== 'Secret') this.#keep(step, found?.object);
      else if (!found) hidden.add(key);
      else if (found.object) this.#context.masking.notice(found.object);
    });
    const unsafe = pods.filter(({ pod }) => referencesOf(pod).some((ref) => hidden.has(keyOf(ref))));
    for (const { pod } of unsafe)
      this.#gaps.push(`The logs of ${pod.metadata.name}: they could show a Secret that cannot be read`);
    return pods.filter((one) => !unsafe.includes(one));
  }

  async #logsOf(pods: readonly StepPod[]): Promise<ClusterEvidence['logs']> {
    const runs = pods.flatMap(({ step, pod }) =>
      [false, true].flatMap((previous) => runsOf(pod, { previous }).map((run) => ({ step, run, previous }))),
    );
    let room = LIMITS.allLogBytes;
    const logs = await this.#limit.map(runs, async ({ step, run, previous }) => {
      const { namespace, name: pod } = run.pod.metadata;
      const name = `${namespace}_${pod}_${run.container}${previous ? '.previous' : ''}`;
      const reading =
        room > 0 ? endOfLog(run, previous, this.#context) : Promise.reject(new Error('the report is full'));
      const text = await this.#orGap(`The log ${name}`, reading);
      room -= text?.length ?? 0;
      return text === undefined ? [] : { step, name, text };
    });
    return logs.flat();
  }

  /** An event outlasts its object, so one about a pod that has been replaced is known by its name. */
  async #events(): Promise<string> {
    const makers = [...this.#found.values()].flatMap(({ object }) =>
      object.spec?.template ? object.metadata : [],
    );
    const isOurs = ({ involvedObject }: KubeObject) => {
      const ref = { apiVersion: 'v1', ...(involvedObject as Omit<ObjectRef, 'apiVersion'>) };
      if (this.#found.has(keyOf(ref)) || this.#stepOf.has(keyOf(ref))) return true;
      const isPart = /^(Pod|ReplicaSet)$/.test(ref.kind);
      return (
        isPart &&
        makers.some(({ name, namespace }) => ref.namespace === namespace && ref.name.startsWith(`${name}-`))
      );
    };
    return eventsAsText((await this.#listAll('events')).filter(isOurs));
  }

  async #listAll(kind: 'pods' | 'events'): Promise<KubeObject[]> {
    const namespaces = new Set(this.#recorded.flatMap(({ ref }) => ref.namespace ?? []));
    const lists = await this.#limit.map(namespaces, (namespace) =>
      this.#orGap(`The ${kind} in ${namespace}`, this.#kube.list(kind, { namespace })),
    );
    return lists.flatMap((some) => (some ?? []) as KubeObject[]);
  }

  #keep(step: string, object: KubeObject | undefined): void {
    if (!object || this.#found.has(keyOf(refOf(object)))) return;
    // A quiet client does not do this. It masks a Secret's data, and the secrets that runs have put in any other object.
    this.#context.masking.notice(object);
    this.#found.set(keyOf(refOf(object)), { step, object });
  }

  #orGap<T>(what: string, reading: Promise<T>): Promise<T | undefined> {
    return orGap(what, reading, this.#gaps, this.#context.signal);
  }
}

/** Resolves to nothing where `reading` fails, and notes that among the gaps. */
export function orGap<T>(
  what: string,
  reading: Promise<T>,
  gaps: string[],
  signal: AbortSignal,
): Promise<T | undefined> {
  return reading.catch((error: unknown) => {
    signal.throwIfAborted();
    return void gaps.push(`${what}: ${messageOf(error)}`);
  });
}

function referencesOf(pod: BuiltIn<'Pod'>): ObjectRef[] {
  const beside = (kind: string, name: string) => ({
    apiVersion: 'v1',
    kind,
    name,
    namespace: pod.metadata.namespace,
  });
  return [
    ...usesOf(pod as KubeObject).flatMap(({ kind, name }) => (kind === 'Secret' ? beside(kind, name) : [])),
    ...(pod.spec?.volumes ?? []).flatMap(({ persistentVolumeClaim: claim }) =>
      claim ? beside('PersistentVolumeClaim', claim.claimName) : [],
    ),
  ];
}

/** Whole lines only, since a secret that is cut in two would not be recognised. */
async function endOfLog(
  run: ContainerRun,
  previous: boolean,
  { kube, signal }: FullContext,
): Promise<string> {
  const lines: string[] = [];
  let bytes = 0;
  await streamLog(kube, run, { previous, tail: LIMITS.lines, signal }, (line) => {
    bytes += line.length;
    lines.push(line);
    while (bytes > LIMITS.logBytes) bytes -= lines.shift()?.length ?? bytes;
  });
  return lines.map((line) => `${line}\n`).join('');
}
