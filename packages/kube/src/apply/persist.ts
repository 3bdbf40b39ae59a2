import { DeadlineError, messageOf, SlipwayError, type RetryOptions } from '#core';
import { explainAbsence } from '../client/absence.ts';
import { isNotYet } from '../client/api-error.ts';
import type { StepContext } from '../sdk/context.ts';

/** Repeats `action` for as long as the cluster is not ready for it. At the deadline it says what held it up. */
export async function untilAccepted<T>(
  context: StepContext,
  action: () => Promise<T>,
  options: Omit<RetryOptions, 'if'> = {},
): Promise<T> {
  let obstacle: string | undefined;
  const mayPass = (error: unknown) => {
    obstacle = isNotYet(error) ? messageOf(error) : undefined;
    return obstacle !== undefined;
  };
  try {
    return await context.retry(action, { ...options, if: mayPass });
  } catch (error) {
    if (!(error instanceof DeadlineError) || obstacle === undefined) throw error;
    const name = /namespaces "([^"]*)" not found/.exec(obstacle)?.[1];
    const detail = name
      ? await explainAbsence(context.kube, { kind: 'namespace', namespace: name, name })
      : obstacle.replace(/the cluster has no (kind .*?)\.( |$)/, 'the $1 never appeared.$2');
    throw new SlipwayError('NOT_READY', `${error.message}: ${detail}`);
  }
}
