import { DeadlineError, messageOf, SlipwayError, type RetryOptions } from '#core';
import { explainAbsence } from '../client/absence.ts';
import { isNotYet } from '../client/api-error.ts';
import type { Suspects } from '../diagnosis/evidence.ts';
import { diagnosing, type Watching } from '../diagnosis/monitor.ts';
import { kindRef } from '../objects/built-in-kinds.ts';
import { recorderOf } from '../record/step-record.ts';
import type { StepContext } from '../sdk/context.ts';

interface Persistence extends Omit<RetryOptions, 'if'>, Pick<Watching, 'prompt'> {
  /** What to look at meanwhile, beside the refusal that last held the action up. */
  readonly suspects?: () => Suspects;
}

/** Repeats `action` for as long as the cluster is not ready for it. At the deadline it says what held it up. */
export async function untilAccepted<T>(
  context: StepContext,
  action: () => Promise<T>,
  { suspects = () => ({}), prompt, ...options }: Persistence = {},
): Promise<T> {
  let obstacle: string | undefined;
  const mayPass = (error: unknown) => {
    obstacle = isNotYet(error) ? messageOf(error) : undefined;
    return obstacle !== undefined;
  };
  try {
    const attempts = () => context.retry(action, { ...options, if: mayPass });
    return await diagnosing(
      context,
      {
        suspects: () => (obstacle === undefined ? suspects() : { ...suspects(), ...behind(obstacle) }),
        prompt,
      },
      attempts,
    );
  } catch (error) {
    if (!(error instanceof DeadlineError)) throw error;
    const connection = await recorderOf(context).connect();
    if (obstacle === undefined || connection.transport.health.outageMs > 0) return connection.explain(error);
    const name = /namespaces "([^"]*)" not found/.exec(obstacle)?.[1];
    const detail = name
      ? await explainAbsence(context.kube, { kind: 'namespace', namespace: name, name })
      : obstacle.replace(/the cluster has no (kind .*?)\.( |$)/, 'the $1 never appeared.$2');
    throw new SlipwayError('NOT_READY', `${error.message}: ${detail}`);
  }
}

function behind(obstacle: string): Suspects {
  const name = /namespace "?([a-z\d-]+)"? (?:is still terminating|because it is being terminated)/.exec(
    obstacle,
  )?.[1];
  return { obstacle, ...(name && { objects: [{ ...kindRef('Namespace'), name }] }) };
}
