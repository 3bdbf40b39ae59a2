import { isBuiltInGroup } from '../../objects/built-in-kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import { TROUBLE, wordsOf } from '../../readiness/custom/vocabulary.ts';
import { conditionsOf, describeCondition, isStale } from '../../readiness/status/conditions.ts';
import { standingRefusal } from '../../readiness/load-balancer.ts';
import { describeEvent, finding, quote, timeOf, type Case, type Finding } from '../case/case.ts';
import { is } from '../case/relations.ts';
import type { Inquiry } from '../case/rule.ts';
import { ABOUT_DEPENDENCY, NEW_ON_NODE } from './before-start.ts';

// What can be said of an object of any kind, where nothing that it owns explains it.

/** Events are kept for an hour, and one that has not been repeated for this long says little. */
const WARNING_LIFE_SECONDS = 600;

export function heldByFinalizer(object: KubeObject, known: Case): Finding | undefined {
  const { deletionTimestamp } = object.metadata;
  // That one only waits for the object's parts, which are examined themselves.
  const finalizers = (object.metadata.finalizers ?? []).filter((name) => name !== 'foregroundDeletion');
  if (!(known.secondsSince(deletionTimestamp) > 3)) return undefined;
  const remaining = conditionsOf(object.status).filter(
    ({ type, status }) => status === 'True' && type.startsWith('Namespace'),
  );
  if (finalizers.length === 0 && remaining.length === 0) return undefined;
  const says = `cannot finish terminating: ${finalizers.length > 0 ? `the finalizer ${finalizers.join(', ')} holds it` : quote(remaining.at(-1)?.message)}`;
  return finding('finalizer', 'slow', object, {
    says,
    evidence: [`Deleted at ${deletionTimestamp}`, ...remaining.map(describeCondition)],
  });
}

export function addresslessService(service: KubeObject, known: Inquiry): Finding | undefined {
  const events = known.eventsOf(service);
  const refusal = standingRefusal(events.map((event) => ({ ...event, time: timeOf(event) })));
  if (refusal)
    return finding('no-load-balancer', 'may-heal', service, {
      says: `was refused by its load balancer controller: ${quote(refusal.message)}`,
      hint: 'Correct what that message names, in the Service or in the cloud account.',
      evidence: [describeEvent(refusal)],
    });
  if (!known.judge(service).warning) return undefined;
  const last = events.at(-1);
  if (!last && !(known.secondsSince(service.metadata.creationTimestamp) > 3)) return undefined;
  const says = last
    ? `has no address yet: ${quote(last.message)}`
    : 'has no address, probably because the cluster has no load balancer controller';
  return finding('no-load-balancer', 'slow', service, {
    says,
    evidence: [describeEvent(last) ?? 'No controller has written a status or an event for it.'],
  });
}

/** The object's own account of itself. */
export function ownWords(object: KubeObject, known: Inquiry): Finding | undefined {
  const { state, message } = known.judge(object);
  const isCustom = !isBuiltInGroup(object.apiVersion);
  if (
    state !== 'failed' &&
    !(isCustom && state === 'pending') &&
    !is(object, 'APIService.apiregistration.k8s.io')
  )
    return undefined;
  const conditions = conditionsOf(object.status).filter((one) => !isStale(object, one));
  const evidence = [...conditions.map(describeCondition), describeEvent(warningOf(object, known))].filter(
    Boolean,
  );
  // The type and the reason are the controller's verdict. Its message may only mention an error.
  const isTrouble = TROUBLE.test(wordsOf(message.replace(/: .*/s, '')));
  const about = {
    says: `${state === 'failed' ? 'has failed' : 'is not ready'}: ${quote(message, 200)}`,
    evidence: evidence.length > 0 ? evidence : [message],
  };
  // A Deployment that is past its progress deadline still goes on trying.
  const isFinal = state === 'failed' && !is(object, 'Deployment.apps');
  return state === 'failed' || isTrouble
    ? finding('resource-failed', isFinal ? 'hopeless' : 'may-heal', object, about)
    : finding('resource-pending', 'slow', object, about);
}

export function standingWarning(object: KubeObject, known: Case): Finding | undefined {
  const warning = warningOf(object, known);
  const says = `is not ready: ${quote(warning?.message, 200)}`;
  return warning && finding('warning', 'slow', object, { says, evidence: [describeEvent(warning)] });
}

/** Its newest event, if that is a warning and still holds. */
function warningOf(object: KubeObject, known: Case) {
  const last = known.eventsOf(object).at(-1);
  const holds = last?.type === 'Warning' && known.secondsSince(timeOf(last)) < WARNING_LIFE_SECONDS;
  return holds && !isOvertaken(object, last.reason, last.message) ? last : undefined;
}

/** Where these still hold, a rule of their own has matched, or will. */
function isOvertaken(object: KubeObject, reason = '', message = ''): boolean {
  return (
    is(object, 'Pod') &&
    (ABOUT_DEPENDENCY.test(message) ||
      NEW_ON_NODE.test(message) ||
      /^(FailedScheduling|Unhealthy|BackOff)$/.test(reason))
  );
}
