import { listSome, messageOf, type Duration } from '#core';
import type { Waiter } from '../diagnosis/waiter.ts';
import { describeObject, type KubeObject } from '../objects/object.ts';
import type { ResourceSpec } from '../objects/resource.ts';
import { isBuiltInGroup } from '../objects/built-in-kinds.ts';
import { doubtOldStatus } from '../readiness/custom/patience.ts';
import { Judge, serverTimeOf } from '../readiness/judge.ts';
import { describeCondition, findCondition, isStale, STALE } from '../readiness/status/conditions.ts';
import { soonest, type Judgement, type Readiness } from '../readiness/status/verdict.ts';
import { isAnswerDue, type Silent } from './await-controllers.ts';

/** A label selector: a string such as `'app=web'`, or the labels that an object must have. */
export type Selector = string | Readonly<Record<string, string>>;

export interface ConditionGoal {
  readonly condition: string;
  /** Default: `'True'`. */
  readonly status?: 'True' | 'False' | 'Unknown';
}

/** The state to wait for: that an object is ready, that it exists, or that it has a condition. */
export type Goal = 'ready' | 'exists' | ConditionGoal;

/** What to wait for: objects or a URL. The step `waitFor` describes each field. */
export interface WaitForOptions {
  resource?: ResourceSpec;
  selector?: Selector;
  all?: boolean;
  url?: string;
  until?: Goal | 'deleted' | ((subject: never) => unknown);
  stableFor?: Duration;
}

/** One look at what is waited for. */
export type Observation =
  | { readonly state: 'met'; readonly value: unknown }
  | {
      readonly state: 'pending' | 'failed';
      readonly message: string;
      readonly againInMs?: number | undefined;
    }
  | { readonly state: 'absent' };

const LOOK_FOR_CONTROLLER_EVERY_MS = 3000;

/** `isWaiting`: there is time to doubt a status of the same second as the spec. */
export async function observeGoal(
  goal: Goal,
  objects: readonly KubeObject[],
  value: unknown,
  context: Waiter & { readonly isWaiting?: boolean },
): Promise<Observation> {
  const cluster = new Judge(context);
  const [problems, silent]: [Judgement[], Silent[]] = [[], []];
  for (const live of objects) {
    const { silence, ...verdict } = await judge(goal, live, cluster, context);
    const message = `${describeObject(live)}: ${verdict.message}`;
    if (verdict.state === 'failed') return { state: 'failed', message };
    if (verdict.state !== 'ready') problems.push({ ...verdict, message });
    if (verdict.warning) context.warn(message);
    if (silence) silent.push({ live, silence });
  }
  if (problems.length > 0) {
    const lines = problems.map(({ message }) => message);
    return { state: 'pending', message: listSome(lines, 3, '; '), againInMs: soonest(problems) };
  }
  if (!(await isAnswerDue(context, silent))) return { state: 'met', value };
  const names = silent.map(({ live }) => describeObject(live));
  const message = `no controller has acted on ${listSome(names, 3)}`;
  return { state: 'pending', message, againInMs: LOOK_FOR_CONTROLLER_EVERY_MS };
}

export async function observeFunction(
  until: (subject: never) => unknown,
  subject: unknown,
  label: string,
): Promise<Observation> {
  try {
    // A copy, because other steps see the same object through the shared watch.
    const value = await until(structuredClone(subject) as never);
    if (value !== undefined && value !== null && value !== false) return { state: 'met', value };
    return { state: 'pending', message: `${label}: "until" has not returned a value` };
  } catch (error) {
    // Reading a field of a status that is not there yet is a TypeError. Any other error is meant.
    if (!(error instanceof TypeError || error instanceof SyntaxError)) throw error;
    return { state: 'pending', message: `${label}: "until" threw: ${messageOf(error)}` };
  }
}

async function judge(
  goal: Goal,
  object: KubeObject,
  cluster: Judge,
  { kube, readiness, isWaiting = false }: Waiter & { readonly isWaiting?: boolean },
): Promise<Judgement> {
  const [verdict, how] = [readiness(object), { orSameSecond: isWaiting }];
  if (goal === 'ready') return cluster.awaited(object, verdict, how);
  if (object.metadata.deletionTimestamp && verdict.state === 'pending') return verdict;
  if (goal === 'exists') return { state: 'ready', message: 'exists' };

  const wanted = judgeCondition(goal, object);
  if (wanted.state === 'ready' && (await cluster.hasDefaultStatus(object)))
    return { state: 'pending', message: "its status is only its CRD's default" };
  // A Job that has failed will never be Complete.
  if (wanted.state !== 'ready' && verdict.state === 'failed') return verdict;
  return isBuiltInGroup(object.apiVersion)
    ? wanted
    : doubtOldStatus(object, wanted, await serverTimeOf(kube), how);
}

function judgeCondition({ condition: type, status = 'True' }: ConditionGoal, object: KubeObject): Readiness {
  const condition = findCondition(object, type);
  if (!condition) return { state: 'pending', message: `it has no ${type} condition` };
  if (isStale(object) || isStale(object, condition)) return { state: 'pending', message: STALE };
  return { state: condition.status === status ? 'ready' : 'pending', message: describeCondition(condition) };
}
