import type { KubeObject } from '../objects/object.ts';
import { conditionsOf, describeCondition, isStale, STALE } from './conditions.ts';
import { failed, pending, ready, type Readiness } from './verdict.ts';

const FINAL_FAILURE = ['Stalled', 'Failed'];
const IN_THE_WAY = ['Reconciling', 'Degraded'];
/** In order of precedence. */
const SUCCESS = ['Ready', 'Available', 'Succeeded', 'Complete', 'Established', 'Healthy'];

/** Judges a custom resource by what most controllers write. */
export function conventionalReadiness(object: KubeObject): Readiness {
  if (isStale(object)) return pending(STALE);
  const conditions = conditionsOf(object.status);
  const holding = (types: readonly string[]) =>
    conditions.find((one) => types.includes(one.type) && one.status === 'True' && !isStale(object, one));

  const failure = holding(FINAL_FAILURE);
  if (failure) return failed(describeCondition(failure));
  const obstacle = holding(IN_THE_WAY);
  if (obstacle) return pending(describeCondition(obstacle));

  const [success] = SUCCESS.flatMap(
    (type) => conditions.findLast((condition) => condition.type === type) ?? [],
  );
  if (success && isStale(object, success)) return pending(STALE);
  if (success) return (success.status === 'True' ? ready : pending)(describeCondition(success));
  if (conditions.some((condition) => isStale(object, condition))) return pending(STALE);
  return { state: 'unknown', message: 'its status gives no sign of readiness that Slipway knows' };
}
