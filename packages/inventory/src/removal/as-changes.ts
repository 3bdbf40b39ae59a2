import type { Change } from '#core';
import { contentOf, describeObject, describeRef } from '#kube';
import { withOwner } from '../ownership/install.ts';
import type { RecordContext } from '../record/step-record.ts';
import { policyOf } from './lookout.ts';
import { candidateFor, decide, type Decided } from './plan-removal.ts';
import { describeReason } from './reasons.ts';

/** A decision as `diff` shows it, with what becomes of the object's data. */
export function asChanges({ resource, live, decision }: Decided, context: RecordContext): Change[] {
  const object = describeRef(resource);
  if (decision.verdict === 'gone') return [];
  if (decision.verdict !== 'delete')
    return [{ action: 'keep', object, note: describeReason(decision.reason) }];
  if (!live) return [{ action: 'delete', object }];

  const policy = policyOf(context);
  const detached = (decision.detaches ?? []).flatMap((dependent) => {
    const data = dependent.isOurs ? withOwner(policy.install, dependent.data) : dependent.data;
    const candidate = candidateFor({ ...dependent, data }, live);
    const own = dependent.isOurs
      ? candidate
      : { ...candidate, resource: { ...candidate.resource, origin: 'found' as const } };
    return asChanges({ ...own, decision: decide(own, policy) }, context);
  });
  const taken = (decision.takes ?? []).map((data) => ({ action: 'delete', object: describeObject(data) }));
  return [{ action: 'delete', object, before: contentOf(live) }, ...detached, ...taken];
}
