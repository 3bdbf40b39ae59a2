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

const LIMITS = { pods: 200, lines: 2000, logBytes: 2 ** 20, allLogBytes: 100 * 2 ** 20 };

/** Reads the install's objects, the pods that they have made, their events and logs, and the nodes. `gap` is told what it cannot read. */
export async function gatherEvidence(
  entries: Entries,
  context: FullContext,
  gap: (text: string) => void,
): Promise<ClusterEvidence> {
  const [kube, limit] = [context.kube.quietly(), pLimit(PARALLEL_REQUESTS)];
  const orGap = <T>(what: string, reading: Promise<T>) =>
    reading.catch((error: unknown) => {
      context.signal.throwIfAborted();
      return void gap(`${what}: ${messageOf(error)}`);
    });
  const recorded = stepsOf({ entries }).flatMap(({ step }) =>
    entries
      .resourcesOf(step)
      .flatMap((one) => (isObject(one) && one.origin !== 'found' ? { step, ref: refTo(one) } : [])),
  );
  const stepOf = new Map(recorded.map(({ step, ref }) => [keyOf(ref), step]));
  const found = new Map<string, ClusterEvidence['objects'][number]>();
  const keep = (step: string, object: KubeObject | undefined) => {
    if (object && !found.has(keyOf(refOf(object)))) found.set(keyOf(refOf(object)), { step, object });
  };
  const read = readerOf(
    kube,
    recorded.map(({ ref }) => ref),
  );
  const lives = await limit.map(recorded, ({ ref }) => orGap(describeRef(ref), read(ref)));
  for (const [index, { step }] of recorded.entries()) keep(step, lives[index]);

  const namespaces = [...new Set(recorded.flatMap(({ ref }) => ref.namespace ?? []))];
  const listAll = async (kind: 'pods' | 'events') =>
    (
      await limit.map(namespaces, (namespace) =>
        orGap(`The ${kind} in ${namespace}`, kube.list(kind, { namespace })),
      )
    ).flatMap((some) => (some ?? []) as KubeObject[]);
  const chainOf = ownerChains(kube);
  const pods: { step: string; pod: BuiltIn<'Pod'> }[] = [];
  const isReady = (pod: KubeObject) => Number(context.readiness(pod).state === 'ready');
  for (const pod of (await listAll('pods')).toSorted((a, b) => isReady(a) - isReady(b))) {
    const chain = (await orGap(`The owners of ${pod.metadata.name}`, chainOf(pod))) ?? [];
    const step = chain.map(({ ref }) => stepOf.get(keyOf(ref))).find(Boolean);
    if (step === undefined || pods.push({ step, pod: pod as BuiltIn<'Pod'> }) > LIMITS.pods) continue;
    for (const { live } of chain) keep(step, live);
  }
  if (pods.length > LIMITS.pods)
    gap(`${pods.splice(LIMITS.pods).length} pods beyond the first ${LIMITS.pods}`);

  // A Secret that has been read is masked from then on. A log could show one that cannot be read.
  const hidden = new Set<string>();
  const beside = new Map(
    pods.flatMap(({ step, pod }) => referencesOf(pod).map((ref) => [keyOf(ref), { step, ref }])),
  );
  await limit.map(beside, async ([key, { step, ref }]) => {
    const live =
      found.get(key) ??
      (await orGap(
        describeRef(ref),
        kube.get(ref).then((object) => ({ object })),
      ));
    if (!live) hidden.add(key);
    else if (ref.kind !== 'Secret') keep(step, live.object);
  });
  const isSafe = ({ pod }: (typeof pods)[number]) =>
    !referencesOf(pod).some((ref) => ref.kind === 'Secret' && hidden.has(keyOf(ref))) ||
    Boolean(void gap(`The logs of ${pod.metadata.name}, which could show a Secret that may not be read`));

  let room = LIMITS.allLogBytes;
  const runs = pods
    .filter(isSafe)
    .flatMap(({ step, pod }) =>
      [false, true].flatMap((previous) => runsOf(pod, { previous }).map((run) => ({ step, run, previous }))),
    );
  const logs = await limit.map(runs, async ({ step, run, previous }) => {
    const { namespace, name: pod } = run.pod.metadata;
    const name = `${namespace}_${pod}_${run.container}${previous ? '.previous' : ''}`;
    const text =
      room > 0
        ? await orGap(`The log ${name}`, endOfLog(run, previous, context))
        : void gap(`The log ${name}: the report is full`);
    room -= text?.length ?? 0;
    return text === undefined ? [] : { step, name, text };
  });

  // An event outlasts its object, such as a pod that has been replaced.
  const owners = [...found.values()]
    .filter(({ object }) => object.spec?.template)
    .map(({ object }) => object.metadata);
  const isOurs = (event: KubeObject) => {
    const ref = event.involvedObject as ObjectRef;
    const isPart =
      /^(Pod|ReplicaSet)$/.test(ref.kind) &&
      owners.some(({ name, namespace }) => ref.namespace === namespace && ref.name.startsWith(`${name}-`));
    return isPart || (ref.apiVersion !== undefined && (found.has(keyOf(ref)) || stepOf.has(keyOf(ref))));
  };
  return {
    version: await orGap("The cluster's version", kube.version()),
    objects: [...found.values()],
    logs: logs.flat(),
    events: eventsAsText((await listAll('events')).filter(isOurs)),
    nodes: ((await orGap('The nodes', kube.list('nodes'))) ?? []) as KubeObject[],
  };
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
