import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { abandonOnAbort, listSome } from '#core';
import { PARALLEL_REQUESTS, readLive } from '../client/read-live.ts';
import { Case } from '../diagnosis/case/case.ts';
import { collect, depthFor } from '../diagnosis/collect.ts';
import { diagnose } from '../diagnosis/diagnose.ts';
import { diagnosing } from '../diagnosis/monitor.ts';
import { Reader } from '../diagnosis/reader.ts';
import type { Waiter } from '../diagnosis/waiter.ts';
import { operatorsOf } from '../diagnosis/wiring/operators.ts';
import { describeObject, refOf, type KubeObject } from '../objects/object.ts';
import { ANSWER_PATIENCE_MS } from '../readiness/custom/answer.ts';
import { Judge } from '../readiness/judge.ts';
import { findCondition } from '../readiness/status/conditions.ts';
import type { Judgement } from '../readiness/status/verdict.ts';

const LOOK_EVERY_MS = 3000;
/** The step passes for want of evidence, so a slow server gets its time. */
const READ_LIMIT_MS = 15_000;

/** A custom resource that passes only because its controller has said nothing. */
export interface Silent {
  readonly live: KubeObject;
  readonly silence: NonNullable<Judgement['silence']>;
}

/**
 * Waits on silent resources for as long as something shows that their controller may be yet to answer. Resolves to
 * those that have got a verdict meanwhile. The rest pass, since some kinds never get one.
 */
export async function awaitControllers(waiter: Waiter, resources: readonly Silent[]): Promise<KubeObject[]> {
  const { kube, signal, readiness } = waiter;
  const judge = new Judge(waiter);
  const reported: KubeObject[] = [];
  let silent = resources;
  const suspects = () => ({ silent: silent.map(({ live }) => refOf(live)) });
  const namesOf = (some: readonly Silent[]) =>
    listSome(some.map(({ live }) => describeObject(live)).toSorted(), 3);
  const lookAgain = async (before: Silent): Promise<Silent[]> => {
    const live = await readLive(kube, refOf(before.live));
    const silence = live && (await judge.applied(live, readiness(live))).silence;
    if (!silence) reported.push(live ?? before.live);
    return live && silence ? [{ live, silence }] : [];
  };
  const keepLooking = async () => {
    do {
      waiter.progress(`no controller has acted on ${namesOf(silent)}`);
      await abandonOnAbort(sleep(LOOK_EVERY_MS), signal);
      silent = (await pLimit(PARALLEL_REQUESTS).map(silent, lookAgain)).flat();
    } while (await isAnswerDue(waiter, silent));
  };
  if (await isAnswerDue(waiter, silent)) await diagnosing(waiter, { suspects, prompt: true }, keepLooking);
  const signless = silent.filter(({ silence }) => silence !== 'old-status');
  if (signless.length > 0) {
    const [its, it] = signless.length === 1 ? ['its', 'it is'] : ['their', 'they are'];
    waiter.warn(
      `${namesOf(signless)}: ${its} status gives no sign of readiness that Slipway knows, so ${it} taken as ready`,
    );
  }
  return reported;
}

/** Whether the silence of any of these is its controller's: that cannot act, or has not had its time. */
export async function isAnswerDue(waiter: Waiter, silent: readonly Silent[]): Promise<boolean> {
  // No operator's pod runs in a sandbox, so its state says nothing.
  if (silent.length === 0 || waiter.sandbox) return false;
  const { signal } = waiter;
  const reader = new Reader(waiter, signal, { limitMs: READ_LIMIT_MS });
  const evidence = await collect(reader, { silent: silent.map(({ live }) => refOf(live)) }, depthFor(waiter));
  signal.throwIfAborted();
  if (diagnose(evidence, waiter).findings.length > 0) return true;
  const known = new Case(evidence);
  return silent.some((one) => one.silence !== 'usual' && hasNotHadItsTime(one, known));
}

/** An operator's time runs from the change, or from its own start if that was later. */
function hasNotHadItsTime({ live }: Silent, known: Case): boolean {
  const operators = operatorsOf(live, known);
  if (operators.length === 0) return false;
  const isRecent = (time: string | undefined) => known.secondsSince(time) * 1000 < ANSWER_PATIENCE_MS;
  const isNew = (pod: KubeObject) => {
    const condition = findCondition(pod, 'Ready');
    return condition?.status !== 'True' || isRecent(condition.lastTransitionTime);
  };
  const pods = operators.flatMap((operator) => known.podsOf(operator)) as KubeObject[];
  const requests = (live.metadata.managedFields ?? []).filter(
    ({ fieldsV1 = {} }) => !('f:status' in fieldsV1),
  );
  // The pods of some operators are not looked at, as where the resource has pods of its own.
  const isStarting =
    pods.length > 0 ? pods.every(isNew) : operators.every(({ spec }) => spec?.replicas === 0);
  return isStarting || requests.some(({ time }) => isRecent(time));
}
