import pLimit from 'p-limit';
import { PARALLEL_REQUESTS } from '../client/read-live.ts';
import type { Waiter } from '../diagnosis/waiter.ts';
import type { KubeObject } from '../objects/object.ts';
import { Judge } from '../readiness/judge.ts';
import { pending, ready, type Readiness } from '../readiness/status/verdict.ts';
import { isUnservedInSandbox } from '../readiness/webhook-backends.ts';
import { isAnswerDue } from './await-controllers.ts';

/** What `awaitObjects` would say of each of these at this moment. It waits for nothing. */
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
      silence && isDue ? pending('no controller has acted on it') : verdict,
    ]),
  );
}
