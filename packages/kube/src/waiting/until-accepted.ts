import { DeadlineError, SlipwayError, type RetryOptions } from '#core';
import { explainAbsence } from '../client/absence.ts';
import { connectionOf } from '../client/kube-client.ts';
import { isNotYet, type ApiError } from '../connection/api-error.ts';
import type { Suspects } from '../diagnosis/case/evidence.ts';
import { diagnosing, type Watching } from '../diagnosis/monitor.ts';
import type { Waiter } from '../diagnosis/waiter.ts';
import { kindRef } from '../objects/built-in-kinds.ts';

/** Only the text names the namespace. */
const SERVER_SAYS = {
  missingNamespace: /namespaces "([^"]*)" not found/,
  terminatingNamespace: /namespace ([a-z\d-]+) because it is being terminated/,
};

interface Persistence extends Omit<RetryOptions, 'if'>, Pick<Watching, 'prompt'> {
  /** What to look at meanwhile, beside the refusal that last held the action up. */
  readonly suspects?: () => Suspects;
}

/** Repeats `action` for as long as the cluster is not ready for it. At the deadline it says what held it up. */
export async function untilAccepted<T>(
  context: Waiter,
  action: () => Promise<T>,
  { suspects = () => ({}), prompt, ...options }: Persistence = {},
): Promise<T> {
  let refusal: ApiError | undefined;
  const mayPass = (error: unknown) => {
    refusal = isNotYet(error) ? error : undefined;
    return refusal !== undefined;
  };
  try {
    const attempts = () => context.retry(action, { ...options, if: mayPass });
    return await diagnosing(
      context,
      {
        suspects: () => ({ ...suspects(), ...(refusal && behind(refusal)) }),
        prompt,
      },
      attempts,
    );
  } catch (error) {
    if (!(error instanceof DeadlineError)) throw error;
    const connection = await connectionOf(context.kube);
    if (!refusal || connection.transport.health.outageMs > 0) return connection.explain(error);
    const name = SERVER_SAYS.missingNamespace.exec(refusal.message)?.[1];
    const detail = name
      ? await explainAbsence(context.kube, { kind: 'namespace', namespace: name, name })
      : (refusal.obstacle?.atDeadline ?? refusal.message);
    throw new SlipwayError('NOT_READY', `${error.message}: ${detail}`);
  }
}

function behind({ message, obstacle }: ApiError): Suspects {
  const name = SERVER_SAYS.terminatingNamespace.exec(message)?.[1];
  const object = name ? { ...kindRef('Namespace'), name } : obstacle?.object;
  const { absent, unserved } = obstacle ?? {};
  return { obstacle: message, absent, unserved, ...(object && { objects: [object] }) };
}
