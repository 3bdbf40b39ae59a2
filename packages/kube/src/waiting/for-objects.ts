import { DeadlineError, listSome, SlipwayError, toMilliseconds } from '#core';
import { explainAbsence } from '../client/absence.ts';
import type { Snapshot } from '../client/kube.ts';
import { toSelector } from '../client/selectors.ts';
import { diagnosing } from '../diagnosis/monitor.ts';
import type { Waiter } from '../diagnosis/waiter.ts';
import { isExpiringJob, refOf, type KindRef, type KubeObject, type ObjectRef } from '../objects/object.ts';
import { splitSpec, type ResourceSpec } from '../objects/resource.ts';
import { Settling } from '../readiness/settling.ts';
import { describeRemaining } from './await-gone.ts';
import { observeFunction, observeGoal, type Observation, type WaitForOptions } from './goals.ts';
import { findMissingKind, isKindGone } from './missing-kind.ts';
import { Stability } from './stability.ts';

export type ObjectWait = WaitForOptions & { readonly resource: ResourceSpec };

export async function waitForObjects(options: ObjectWait, context: Waiter): Promise<unknown> {
  const { kind, name, namespace = context.namespace } = splitSpec(options.resource);
  const selector = toSelector(options.selector);
  if (await isGoneWithKind(options, context)) return undefined;

  const stability = new Stability(toMilliseconds(options.stableFor ?? 0), context);
  const settling = new Settling(context);
  const judging = {
    ...context,
    isWaiting: true,
    readiness: (one: KindRef) => settling.judge(one as KubeObject, context.readiness(one)),
  };
  let seen: 'never' | 'gone' | 'there' = 'never';
  let watched: ObjectRef[] = [];
  let doubtMs: number | undefined;
  const check = async (snapshot: Snapshot<unknown>) => {
    const observation = await observe(options, snapshot as Snapshot<KubeObject>, judging);
    const { objects, deleted } = snapshot as Snapshot<KubeObject>;
    doubtMs = observation.state === 'pending' ? observation.againInMs : undefined;
    watched =
      observation.state === 'met'
        ? []
        : [...objects, ...(observation.state === 'failed' ? deleted : [])].map(refOf);
    if (observation.state !== 'absent') seen = 'there';
    else if (seen === 'there') seen = 'gone';
    if (observation.state === 'absent')
      context.progress(`${labelOf(options)} does not exist${seen === 'gone' ? ' any more' : ' yet'}`);
    return stability.consider(observation);
  };

  try {
    const suspects = () => ({
      objects: watched,
      absent: seen === 'there' ? undefined : labelOf(options),
      wantsAddress: true,
      wantsGone: options.until === 'deleted',
    });
    const againInMs = () => doubtMs ?? settling.remainingMs ?? stability.remainingMs;
    const waiting = () => context.kube.watch(options.resource, { selector, againInMs }, check);
    return (await diagnosing(context, { suspects, onlooker: true }, waiting)).value;
  } catch (error) {
    if (!(error instanceof DeadlineError)) throw error;
    if (seen !== 'never') throw new SlipwayError('NOT_READY', `${error.message}: ${context.lastProgress()}`);
    const missingKind = await findMissingKind(
      context.kube.withSignal(AbortSignal.timeout(5000)),
      options.resource,
    ).catch(() => {
      throw error;
    });
    const absence = missingKind
      ? `${labelOf(options)} never appeared: ${missingKind}`
      : await explainAbsence(context.kube, { kind, namespace, name, selector });
    throw new SlipwayError('NOT_READY', `${error.message}: ${absence}`);
  }
}

export async function lookForObjects(
  options: ObjectWait,
  context: Waiter,
): Promise<{ output: unknown } | 'absent'> {
  const { resource, selector } = options;
  if (await isGoneWithKind(options, context)) return { output: undefined };
  const found =
    splitSpec(resource).name === undefined
      ? await context.kube.list(resource, { selector })
      : [await context.kube.get(resource)].filter((object) => object !== undefined);
  const observation = await observe(options, { objects: found as KubeObject[], deleted: [] }, context);
  if ('message' in observation) context.progress(observation.message);
  return observation.state === 'met' ? { output: observation.value } : 'absent';
}

async function observe(
  options: ObjectWait,
  snapshot: Snapshot<KubeObject>,
  context: Waiter,
): Promise<Observation> {
  const { until = 'ready' } = options;
  if (until === 'deleted') {
    if (snapshot.objects.length === 0) return { state: 'met', value: undefined };
    return { state: 'pending', message: listSome(snapshot.objects.map(describeRemaining), 3, '; ') };
  }

  const isNamed = splitSpec(options.resource).name !== undefined;
  // A Job that its time to live has just removed still counts, as it last was.
  const expired = snapshot.deleted.filter(isExpiringJob);
  const objects = isNamed
    ? [...snapshot.objects, ...expired].slice(0, 1)
    : snapshot.objects.filter((object) => !object.metadata.deletionTimestamp);
  if (objects.length === 0) return { state: 'absent' };

  const subject = isNamed ? objects[0] : objects;
  if (typeof until === 'function') return observeFunction(until, subject, labelOf(options));
  return observeGoal(until, objects, structuredClone(subject), context);
}

async function isGoneWithKind({ until, resource, selector }: ObjectWait, { kube }: Waiter): Promise<boolean> {
  return until === 'deleted' && isKindGone(kube, resource, selector);
}

function labelOf({ resource, selector }: ObjectWait): string {
  const label =
    typeof resource === 'string' ? resource : [resource.kind, resource.name].filter(Boolean).join('/');
  return selector ? `${label} matching "${toSelector(selector)}"` : label;
}
