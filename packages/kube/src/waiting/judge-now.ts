import pLimit from 'p-limit';
import { count } from '#core';
import { PARALLEL_REQUESTS } from '../client/read-live.ts';
import type { Waiter } from '../diagnosis/waiter.ts';
import type { KubeObject } from '../objects/object.ts';
import { Judge } from '../readiness/judge.ts';
import { pending, ready, type Readiness } from '../readiness/status/verdict.ts';
import { isUnservedInSandbox } from '../readiness/webhook-backends.ts';
import { countOldPods } from '../readiness/workloads.ts';
import { isAnswerDue } from './await-controllers.ts';

/**
 * What `awaitObjects` would say of each of these at this moment, with one exception. A run cannot wait for old pods
 * that only a person replaces, but for as long as they last the cluster runs an older plan.
 */
export async function judgeNow(
  context: Waiter,
  objects: readonly KubeObject[],
): Promise<Map<KubeObject, Readiness>> {
  const judge = new Judge(context);
  const judged = await pLimit(PARALLEL_REQUESTS).map(objects, async (live) => ({
    live,
    ...(await judge.applied(
      live,
      isUnservedInSandbox(live, context.sandbox) ? ready('exists') : context.readiness(live),
    )),
  }));
  const silent = judged.flatMap(({ live, silence }) => (silence ? { live, silence } : []));
  const isDue = await isAnswerDue(context, silent);
  return new Map(
    judged.map(({ live, silence, ...verdict }) => [
      live,
      silence && isDue ? pending('no controller has acted on it') : (oldPodsOf(live, verdict) ?? verdict),
    ]),
  );
}

function oldPodsOf(live: KubeObject, { state, message, warning }: Readiness): Readiness | undefined {
  const old = state === 'ready' ? countOldPods(live) : 0;
  if (old <= 0) return undefined;
  return pending(warning ? message : `it has ${count(old, 'pod')} of an older version`);
}
