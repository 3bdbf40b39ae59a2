import { listSome } from '#core';
import { isBuiltInGroup } from '../../objects/built-in-kinds.ts';
import { describeObject, type KubeObject } from '../../objects/object.ts';
import { ANSWER_PATIENCE_MS } from '../../readiness/custom/answer.ts';
import { finding, firstMatch, quote, type Case, type Finding } from '../case/case.ts';
import { isFault, type Inquiry, type Subjects } from '../case/rule.ts';
import { tellingLines } from '../logs/decisive.ts';
import { crdOf, OPERATOR_KINDS, operatorsOf, scopeOf, wishFor } from '../wiring/operators.ts';
import { accountOf, bindingsIn, binds, grants, refusalIn, type Wish } from '../wiring/rbac.ts';
import { forbiddenAccount, lackOfRights } from './rights.ts';

/** A controller that is there acts within this. */
export const CONTROLLER_GRACE_SECONDS = 4;

/** Why no controller acts on a custom resource, or what its controller says of it. Nothing, without evidence. */
export function unattendedResource({ resource }: Subjects['resource'], known: Inquiry): Finding | undefined {
  const wish = wishFor(resource, known);
  if (!wish || !bindingsIn(known) || !OPERATOR_KINDS.every((kind) => known.allOf(kind))) return undefined;
  const operators = operatorsOf(resource, known);
  if (operators.length === 0) return isReported(resource) ? undefined : absentOperator(resource, wish, known);
  const faults = operators.map((operator) => faultOf(operator, resource, wish, known));
  // One that works is enough.
  const [fault] = faults;
  if (!fault || faults.includes(undefined)) return undefined;
  const waiting = `${describeObject(resource)} ${isReported(resource) ? 'is not ready' : 'has no status'}`;
  return {
    ...fault,
    summary: `${waiting}, because of its controller: ${fault.summary}`,
    outlook: isReported(resource) ? fault.outlook : 'may-heal',
  };
}

function faultOf(
  operator: KubeObject,
  resource: KubeObject,
  wish: Wish,
  known: Inquiry,
): Finding | undefined {
  const idle = (says: string, hint: string, evidence: string) =>
    finding('idle-controller', 'slow', operator, { says, hint, evidence: [evidence] });
  if (operator.spec?.replicas === 0) return idle('has 0 replicas', 'Give it a replica.', 'spec.replicas: 0');
  const [broken] = known.examine(operator).filter(isFault);
  if (broken) return broken;

  const { namespace, name } = resource.metadata;
  const scope = scopeOf(operator);
  if (!isReported(resource) && namespace && scope && !scope.namespaces.includes(namespace)) {
    const says = `watches only the namespace "${scope.namespaces.join('", "')}", by its ${scope.setting}, and not "${namespace}"`;
    return idle(
      says,
      `Add "${namespace}" to ${scope.setting}, or move the resource.`,
      `${scope.setting}: ${scope.namespaces.join()}`,
    );
  }
  const lines = known
    .podsOf(operator)
    .flatMap((pod) =>
      (pod.spec?.containers ?? []).flatMap((one) => tellingLines(known.linesOf(pod, one.name, false))),
    );
  const trouble = lines.filter(({ isTrouble }) => isTrouble).map(({ text }) => text);
  // Without one of its lists a controller's cache never fills, and it does nothing at all.
  const isBlocking = (text: string) =>
    /^(list|watch)$/.test(refusalIn(text)?.verb ?? '') ||
    /leases|\/status/.test(refusalIn(text)?.resource ?? '');
  const isAboutIt = (text: string) => text.split(/[^\w.-]+/).includes(name);
  const forbidden =
    firstMatch(
      trouble.filter((text) => isAboutIt(text) || isBlocking(text)),
      (text) => forbiddenAccount(operator, text, known),
    ) ??
    (isReported(resource) ? undefined : lackOfRights(operator, accountOf(operator), wish, undefined, known));
  const complaint = trouble.find(
    (text) => isAboutIt(text) && !refusalIn(text) && !/has been modified/.test(text),
  );
  if (forbidden || !complaint) return forbidden;
  return finding('resource-failed', 'slow', operator, {
    says: `logs: ${quote(complaint, 260)}`,
    hint: 'Correct what that line names.',
    evidence: [`Its log: ${complaint}`],
  });
}

/** No workload may see it, so none will ever write its status. That matters only for a kind that is meant to have one. */
function absentOperator(resource: KubeObject, wish: Wish, known: Case): Finding | undefined {
  const version = crdOf(resource, known)?.spec.versions.find(({ name }) =>
    resource.apiVersion.endsWith(`/${name}`),
  );
  const fields = Object.keys(version?.schema?.openAPIV3Schema?.properties?.status?.properties ?? {});
  const granting = (bindingsIn(known) ?? []).filter((binding) => grants(binding, wish, known));
  const workloads = [...OPERATOR_KINDS, 'Pod'].flatMap((kind) => known.named(kind));
  const isWatched = workloads.some((one) => granting.some((binding) => binds(binding, accountOf(one))));
  const { toCome } = known.evidence;
  const mayCome = toCome?.some(
    ({ makes }) =>
      !makes || makes.some(({ kind }) => /^(Deployment|StatefulSet|DaemonSet|Subscription)$/.test(kind)),
  );
  if (
    isWatched ||
    mayCome !== false ||
    !fields.some((field) => /^(conditions|phase|state|ready|observedGeneration)$/.test(field))
  )
    return undefined;
  return finding('no-controller', 'may-heal', resource, {
    says: `has no status, probably because its controller is not installed: no workload in the cluster may list ${wish.resource}.${wish.group}`,
    key: wish.group,
    evidence: [`Its CRD has the status fields ${listSome(fields, 5)}, and nothing has written one.`],
  });
}

/** A resource that is still waited for after its controller has had its time. */
export function unansweredResource(resource: KubeObject, known: Case): Finding | undefined {
  const isLate = known.secondsSince(resource.metadata.creationTimestamp) * 1000 > ANSWER_PATIENCE_MS;
  if (isBuiltInGroup(resource.apiVersion) || isReported(resource) || !isLate) return undefined;
  return finding('resource-pending', 'slow', resource, {
    says: 'is not ready: no controller has written its status',
    evidence: ["It has no status, or only its CRD's default."],
  });
}

/** The evidence has no status that is only a CRD's default. */
export function isReported({ status }: KubeObject): boolean {
  return Object.keys(status ?? {}).length > 0;
}
