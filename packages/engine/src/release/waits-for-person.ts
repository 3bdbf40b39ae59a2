import { adviceFor, listSome } from '#core';
import {
  describeObject,
  judgeNow,
  readerOf,
  refOf,
  specIfStatefulSet,
  type BuiltIn,
  type KubeObject,
  type Readiness,
} from '#kube';
import type { FullContext } from '../step/full-context.ts';

/** One of a release's objects, as it is when the step has failed. */
export interface Sighting {
  /** Missing where the object is. */
  readonly live: KubeObject | undefined;
  readonly state: Readiness['state'];
}

/** A container that has failed as soon as this after its start is in a crash loop, even while it runs. */
const CRASH_MS = 60_000;

/** The objects whose readiness a step is waiting for, by its run state. They stay there if the wait fails. */
const awaited = new WeakMap<object, readonly KubeObject[]>();

/** Runs the wait for a release's objects, and notes that a failure meanwhile is one of that wait. */
export async function whileAwaiting(
  objects: readonly KubeObject[],
  { record }: FullContext,
  wait: () => Promise<void>,
): Promise<void> {
  awaited.set(record.runState(), objects);
  await wait();
  awaited.delete(record.runState());
}

/**
 * The StatefulSets that may be waiting for a person, if nothing else is in the way. Helm does not wait for one with the
 * strategy `OnDelete`, so charts such as Vault's count on its pods running unready until someone has seen to them.
 */
export function planWaitForPerson(sightings: readonly Sighting[], pods: readonly KubeObject[]): KubeObject[] {
  const unready = sightings.filter(({ state }) => state !== 'ready');
  const sets = unready.flatMap(({ live, state }) => {
    if (!live || state !== 'pending' || !isOnDelete(live)) return [];
    const own = pods.filter(({ metadata }) =>
      metadata.ownerReferences?.some(({ uid }) => uid === live.metadata.uid),
    );
    return own.length > 0 && own.every(isRunning) ? [live] : [];
  });
  return sets.length === unready.length ? sets : [];
}

/** For a step that has failed: what to tell the user, if it was only waiting for such StatefulSets. */
export async function explainWaitForPerson(context: FullContext): Promise<string | undefined> {
  const objects = awaited.get(context.record.runState()) ?? [];
  const namespaces = new Set(objects.filter(isOnDelete).map(({ metadata }) => metadata.namespace));
  if (namespaces.size === 0) return undefined;
  const kube = context.kube.quietly();
  const refs = objects.filter((object) => context.hasReadiness(object)).map(refOf);
  const found = await Promise.all(refs.map(readerOf(kube, refs)));
  const verdicts = await judgeNow(
    context,
    found.filter((live) => live !== undefined),
  );
  // Old pods that are ready hold no run up, and a Job that has gone has had its time to live.
  const stateOf = (live: KubeObject | undefined, index: number) => {
    if (!live) return refs[index]?.kind === 'Job' ? 'ready' : 'pending';
    const isWorkload = /^(Deployment|StatefulSet|DaemonSet)$/.test(live.kind);
    return (isWorkload ? context.readiness(live) : verdicts.get(live))?.state ?? 'pending';
  };
  const sightings = found.map((live, index) => ({ live, state: stateOf(live, index) }));
  const pods = await Promise.all([...namespaces].map((namespace) => kube.list('pods', { namespace })));
  const sets = planWaitForPerson(sightings, pods.flat() as KubeObject[]);
  if (sets.length === 0) return undefined;

  const again = 'see to that and run "up" again.';
  const option = 'To install it without waiting for that, set "wait: false" on the step.';
  return (
    `The release stays, since the pods of ${listSome(sets.map(describeObject), 3)} run, and Helm does not wait for the strategy OnDelete. ` +
    `If they wait for a person, as Vault does until it is unsealed, ${adviceFor(`${again} ${option}`, { can: again, vendor: option })}`
  );
}

function isOnDelete(object: KubeObject): boolean {
  return specIfStatefulSet(object)?.updateStrategy?.type === 'OnDelete';
}

function isRunning(pod: KubeObject): boolean {
  const { phase, containerStatuses = [] } = (pod as BuiltIn<'Pod'>).status ?? {};
  return (
    phase === 'Running' &&
    containerStatuses.every(({ state, ready, lastState }) => {
      const { exitCode = 0, startedAt, finishedAt } = lastState?.terminated ?? {};
      const hasCrashed =
        exitCode !== 0 && !(Date.parse(String(finishedAt)) - Date.parse(String(startedAt)) >= CRASH_MS);
      return state?.running !== undefined && (ready || !hasCrashed);
    })
  );
}
