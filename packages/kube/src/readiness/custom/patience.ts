import type { KubeObject } from '../../objects/object.ts';
import { pending, ready, type Judgement, type Readiness } from '../status/verdict.ts';
import { ANSWER_PATIENCE_MS, unansweredSince, type Expectation } from './answer.ts';

/** A controller that is at work acts within this. */
const GRACE_MS = 4000;
/** The server rounds its times down to the second. */
const ROUNDING_MS = 1000;

/**
 * Doubts a good status that is older than the spec. An operator that has nothing new to say writes nothing, so the
 * status counts again once that has had its time. `orSameSecond`: someone else may have written the spec just after it.
 */
export function doubtOldStatus(
  object: KubeObject,
  verdict: Readiness,
  now: number,
  { orSameSecond = false } = {},
): Judgement {
  const changedAt = unansweredSince(object, { orSameSecond });
  if (changedAt === undefined || verdict.state !== 'ready' || verdict.warning) return verdict;
  const isOlder = unansweredSince(object) !== undefined;
  const againInMs = changedAt + ROUNDING_MS + (isOlder ? ANSWER_PATIENCE_MS : GRACE_MS) - now;
  if (againInMs > 0) return { ...pending('its status is from before the latest change'), againInMs };
  return isOlder ? { ...verdict, silence: 'old-status' } : verdict;
}

/** Gives a resource that shows no sign of readiness as long as its CRD gives reason to. */
export function judgeSilence(
  { metadata }: KubeObject,
  verdict: Readiness,
  expectation: Expectation,
  now: number,
): Judgement {
  if (expectation === 'never') return ready('exists');
  if (expectation === 'promised') return pending('its controller has not answered yet');
  const { creationTimestamp, managedFields = [] } = metadata;
  // An operator that keeps on writing must not keep the step waiting.
  const requests = managedFields.filter(({ fieldsV1 = {} }) => !('f:status' in fieldsV1));
  const times = [creationTimestamp, ...requests.map(({ time }) => time)];
  const changedAt = Math.max(...times.map((time) => Date.parse(time ?? '') || 0));
  const againInMs =
    changedAt + ROUNDING_MS + (expectation === 'likely' ? ANSWER_PATIENCE_MS : GRACE_MS) - now;
  if (againInMs > 0) return { ...pending(verdict.message), againInMs };
  return { ...ready('it gives no sign'), silence: expectation === 'unlikely' ? 'usual' : 'no-status' };
}
