import { listSome, messageOf, type Duration } from '#core';
import type { Waiter } from '../diagnosis/waiter.ts';
import { describeObject, type KubeObject } from '../objects/object.ts';
import type { ResourceSpec } from '../objects/resource.ts';
import { declaresStatus } from '../readiness/from-cluster.ts';
import { describeCondition, findCondition, isStale, STALE } from '../readiness/status/conditions.ts';
import type { Readiness } from '../readiness/status/verdict.ts';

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
  | { readonly state: 'pending' | 'failed'; readonly message: string }
  | { readonly state: 'absent' };

export async function observeGoal(
  goal: Goal,
  objects: readonly KubeObject[],
  value: unknown,
  context: Waiter,
): Promise<Observation> {
  const problems: string[] = [];
  for (const object of objects) {
    const { state, message, warning } = await judge(goal, object, context);
    const line = `${describeObject(object)}: ${message}`;
    if (state === 'failed') return { state, message: line };
    if (state !== 'ready') problems.push(line);
    if (warning) context.warn(line);
  }
  return problems.length > 0
    ? { state: 'pending', message: listSome(problems, 3, '; ') }
    : { state: 'met', value };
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

async function judge(goal: Goal, object: KubeObject, context: Waiter): Promise<Readiness> {
  const verdict = context.readiness(object);
  if (goal === 'ready') {
    const isSilentByDesign = verdict.state === 'unknown' && !(await declaresStatus(context.kube, object));
    return isSilentByDesign ? { state: 'ready', message: 'exists' } : verdict;
  }
  if (object.metadata.deletionTimestamp && verdict.state === 'pending') return verdict;
  if (goal === 'exists') return { state: 'ready', message: 'exists' };

  const wanted = judgeCondition(goal, object);
  // A Job that has failed will never be Complete.
  return wanted.state !== 'ready' && verdict.state === 'failed' ? verdict : wanted;
}

function judgeCondition({ condition: type, status = 'True' }: ConditionGoal, object: KubeObject): Readiness {
  const condition = findCondition(object, type);
  if (!condition) return { state: 'pending', message: `it has no ${type} condition` };
  if (isStale(object) || isStale(object, condition)) return { state: 'pending', message: STALE };
  return { state: condition.status === status ? 'ready' : 'pending', message: describeCondition(condition) };
}
