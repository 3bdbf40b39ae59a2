import { kindRef } from '../../objects/built-in-kinds.ts';
import type { KubeObject } from '../../objects/object.ts';
import { findCondition } from '../../readiness/status/conditions.ts';
import { finding, quote, timeOf, type Case, type Finding, type Outlook } from '../case/case.ts';
import type { KnownCause } from '../case/causes.ts';
import { is } from '../case/relations.ts';
import type { Inquiry, Subjects } from '../case/rule.ts';
import { behindWebhook, callFaultOf, configurationIn } from './webhooks.ts';

/** How the API server refuses a pod. The sentence may use the pattern's groups. */
const REFUSALS: readonly (readonly [RegExp, KnownCause, Outlook, string])[] = [
  [
    /violates PodSecurity "([^"]*)": (.*)/s,
    'pod-security',
    'hopeless',
    'they violate the PodSecurity level "$1"',
  ],
  [/security context constraint/, 'pod-security', 'may-heal', 'no security context constraint admits them'],
  // After a restart of the API server, the controller that makes this one can lag by over a minute.
  [
    /serviceaccount "default" not found/,
    'missing-service-account',
    'slow',
    'the controller manager has not made the service account "default" yet',
  ],
  [
    /serviceaccount "([^"]*)" not found/,
    'missing-service-account',
    'may-heal',
    'the service account "$1" does not exist',
  ],
  [
    /no PriorityClass with name (\S+) was found/,
    'missing-class',
    'may-heal',
    'the PriorityClass "$1" does not exist',
  ],
  [/RuntimeClass "([^"]*)" not found/, 'missing-class', 'may-heal', 'the RuntimeClass "$1" does not exist'],
  [
    /exceeded quota: ([^,]*), requested: (\S*[^\s,])/,
    'quota',
    'may-heal',
    'with $2 they would exceed the quota "$1"',
  ],
  [/failed quota: ([^:]*): must specify (.*)/, 'quota', 'hopeless', 'the quota "$1" requires $2'],
  [
    /((?:maximum|minimum) \S+ usage per .*|\S+ max limit to request ratio.*)/,
    'limit-range',
    'hopeless',
    '$1',
  ],
  [
    /admission webhook "([^"]*)" denied the request:? ?(.*)/s,
    'admission-denied',
    'hopeless',
    'the webhook "$1" denies them: $2',
  ],
  [
    /ValidatingAdmissionPolicy '([^']*)'.* denied request: (.*)/s,
    'admission-denied',
    'hopeless',
    'the policy "$1" denies them: $2',
  ],
  [/failed calling webhook "([^"]*)"/, 'webhook-unavailable', 'may-heal', 'the webhook "$1" does not answer'],
  [/ is invalid: (.*)/s, 'invalid-pod', 'hopeless', '$1'],
  [/(?:^.*?is forbidden: |Error creating: |error: )(.*)/s, 'pod-refused', 'may-heal', '$1'],
];

/** What such a refusal comes to. `why` is the end of a sentence about the pods. */
export function readRefusal(message: string) {
  const [pattern, cause, outlook, sentence] = REFUSALS.find(([words]) => words.test(message)) ?? [];
  if (!pattern || !cause || !outlook || !sentence) return undefined;
  const groups = pattern.exec(message) ?? [];
  const why = sentence.replaceAll(/\$(\d)/g, (_, index: string) => quote(groups[Number(index)], 120));
  return { cause, outlook, why, groups };
}

/** What the server last said to a controller that could not create a pod, unless it has made one since. */
export function refusalOf(
  controller: KubeObject,
  known: Pick<Case, 'partsOf' | 'lastEvent'>,
): string | undefined {
  const condition = findCondition(controller, 'ReplicaFailure');
  const event = known.lastEvent(controller, /^FailedCreate:/);
  // The condition keeps the first refusal, while events have the latest.
  if (controller.kind === 'ReplicaSet')
    return condition?.status === 'True' ? (event ?? condition).message : undefined;
  const pods = known.partsOf(controller).filter(({ kind }) => kind === 'Pod');
  const wanted = Number(
    controller.status?.desiredNumberScheduled ??
      controller.spec?.parallelism ??
      controller.spec?.replicas ??
      1,
  );
  const hasMadeOneSince =
    event && pods.some(({ metadata }) => Date.parse(metadata.creationTimestamp ?? '') > timeOf(event));
  return hasMadeOneSince || pods.length >= wanted ? undefined : event?.message;
}

/** A refusal that names what to change. */
export function refusedPods(subject: Subjects['object'], known: Case): Finding | undefined {
  const found = judgeRefusal(subject, known);
  return found && !isVague(found) ? found : undefined;
}

/** A refusal that may have its cause elsewhere, as in a webhook's pods. */
export function vaguelyRefusedPods(subject: Subjects['object'], known: Case): Finding | undefined {
  const found = judgeRefusal(subject, known);
  return found && isVague(found) ? found : undefined;
}

/** What is wrong behind the webhook that refuses a controller its pods. */
export function brokenAdmitter({ object }: Subjects['object'], inquiry: Inquiry): Finding[] {
  return behindWebhook(refusalOf(object, inquiry), inquiry);
}

function isVague({ cause }: Finding): boolean {
  return cause === 'webhook-unavailable' || cause === 'pod-refused';
}

function judgeRefusal({ object: controller, owner }: Subjects['object'], known: Case): Finding | undefined {
  // The user wrote the Deployment, and not its ReplicaSet.
  const subject = owner && is(owner, 'Deployment.apps') ? owner : controller;
  const message = refusalOf(controller, known);
  const refusal = message && readRefusal(message);
  if (!message || !refusal) return undefined;

  const { cause, outlook, why, groups } = refusal;
  const call = cause === 'webhook-unavailable' ? callFaultOf(message, known, subject) : undefined;
  // The controller backs off for minutes, so its last refusal can outlast the cause.
  const isOvertaken = known.evidence.admitted.includes(controller.metadata.uid ?? '');
  const evidence = [
    message.replace(/^(\(combined from similar events\): )?Error creating: /, ''),
    isOvertaken && 'A dry run of such a pod passes now, so the next try probably will.',
  ];
  return finding(cause, isOvertaken ? 'slow' : outlook, subject, {
    says: `cannot create its pods: ${call ? `${why}: ${call.why}` : why.replace(/\.$/, '') + configurationIn(message, known)}`,
    hint: call?.hint,
    key: why,
    evidence,
    contested: cause === 'quota' && outlook === 'may-heal' ? `since ${why}` : undefined,
    missing:
      cause === 'missing-service-account'
        ? {
            ...kindRef('ServiceAccount'),
            name: groups[1] ?? 'default',
            namespace: subject.metadata.namespace,
          }
        : undefined,
  });
}
