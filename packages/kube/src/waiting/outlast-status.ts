import { setTimeout as sleep } from 'node:timers/promises';
import { abandonOnAbort } from '#core';
import type { Waiter } from '../diagnosis/waiter.ts';
import { isBuiltInGroup } from '../objects/built-in-kinds.ts';
import type { KubeObject } from '../objects/object.ts';
import { writesOf } from '../readiness/custom/answer.ts';
import { serverTimeOf } from '../readiness/judge.ts';

/**
 * Before a change to a custom resource: lets the second pass in which its status was written. The server's times are
 * no finer, and they are all that tells this status from an answer to the change, in this run or in a later one.
 */
export async function outlastStatus(
  live: KubeObject,
  { kube, signal }: Pick<Waiter, 'kube' | 'signal'>,
): Promise<void> {
  const writes = isBuiltInGroup(live.apiVersion) ? undefined : writesOf(live);
  const leftMs = writes ? writes.status + 1000 - (await serverTimeOf(kube)) : 0;
  if (leftMs > 0) await abandonOnAbort(sleep(Math.min(leftMs, 1000)), signal);
}
