import { lastLines, SlipwayError } from '#core';
import {
  describeObject,
  findCondition,
  isExpiringJob,
  judgeMissing,
  outcomeOfExpired,
  runsOf,
  streamLog,
  untilAccepted,
  type BuiltIn,
  type KubeObject,
  type Suspects,
} from '#kube';
import type { HookEvent } from '#helm';
import type { FullContext } from '../step/full-context.ts';

const QUOTED_LINES = 20;

/** How a Job or a Pod has ended. */
type Ending = { readonly failure?: string };

/** Waits for a hook's Job or Pod to end, says meanwhile what holds it up, and throws if it has failed. */
export async function awaitHook(
  made: KubeObject,
  event: HookEvent,
  suspects: () => Suspects,
  context: FullContext,
): Promise<void> {
  const { apiVersion, kind, metadata } = made;
  const { name, namespace, uid } = metadata;
  const follow = async () => {
    const { failure } = await context.kube.watch(
      { apiVersion, kind },
      { namespace, names: [name] },
      async ({ objects, deleted }) => {
        const [live, last] = [objects, deleted].map((some) => some.find((one) => one.metadata.uid === uid));
        if (live) return endingOf(live);
        const ending = last && endingOf(last);
        if (ending) return ending;
        // As for Helm, a hook that has deleted itself is done. A time to live removes a failed Job too.
        const judge = isExpiringJob(made) && !last ? judgeMissing : outcomeOfExpired;
        const outcome = await judge(context.kube.quietly(), made);
        return outcome?.state === 'failed' ? { failure: outcome.message } : {};
      },
    );
    if (failure === undefined) return;
    if (event !== 'test')
      throw new SlipwayError(
        'COMMAND_FAILED',
        `the ${event} hook ${describeObject(made)} has failed: ${failure}`,
      );
    const log = await logOf(made, context).catch(() => '');
    const quoted = log ? `. Its log ends:\n${log.replaceAll(/^/gm, '  | ')}` : `: ${failure}`;
    throw new SlipwayError('TEST_FAILED', `the test ${describeObject(made)} has failed${quoted}`);
  };
  await untilAccepted(context, follow, { suspects });
}

function endingOf(object: KubeObject): Ending | undefined {
  if (object.kind === 'Pod') {
    const { phase, reason = 'its phase is Failed' } = (object as BuiltIn<'Pod'>).status ?? {};
    return phase === 'Succeeded' ? {} : phase === 'Failed' ? { failure: reason } : undefined;
  }
  const [complete, failed] = ['Complete', 'Failed'].map((type) => findCondition(object, type));
  if (failed?.status === 'True') return { failure: failed.reason ?? 'it has the condition Failed' };
  return complete?.status === 'True' ? {} : undefined;
}

async function logOf({ kind, metadata }: KubeObject, { kube: loud, signal }: FullContext): Promise<string> {
  const { name, namespace } = metadata;
  const which =
    kind === 'Pod' ? { fieldSelector: `metadata.name=${name}` } : { selector: { 'job-name': name } };
  const [kube, lines] = [loud.quietly(), [] as string[]];
  for (const pod of await kube.list('pods', { namespace, ...which }))
    for (const run of runsOf(pod))
      await streamLog(kube, run, { tail: QUOTED_LINES, signal }, (line) => lines.push(line));
  return lastLines(lines.join('\n'), QUOTED_LINES);
}
