import { isBuiltInGroup, kindRef, type BuiltInKind } from '../objects/built-in-kinds.ts';
import { groupKind, groupOf, refOf, type KubeObject, type ObjectRef } from '../objects/object.ts';
import type { Case } from './case/case.ts';
import { unreadyContainersOf } from './case/containers.ts';
import type { Pod } from './case/evidence.ts';
import { is } from './case/relations.ts';
import type { Collector } from './collector.ts';
import { CONTROLLER_GRACE_SECONDS, isReported } from './rules/operators.ts';
import { GATEWAY_GROUP } from './rules/routes.ts';
import { awaitedLabel } from './rules/selectors.ts';
import { LOGIN_REFUSED } from './rules/stored-state.ts';
import { isUnsynced, soughtIn } from './wiring/api-calls.ts';
import { addressesOf, targetOf } from './wiring/hosts.ts';
import { endedJobsBeside, tellingOf } from './wiring/runs.ts';
import { isNamedAfter, makerOf, OPERATOR_KINDS, operatorsOf } from './wiring/operators.ts';
import { RBAC_KINDS, refusalIn } from './wiring/rbac.ts';

/** Each costs a few requests, and the first ones mostly stand for the rest. */
const MOST = { services: 8, resources: 20, witnesses: 6 };
/** Most pods that wait for something have got it by then. */
const COMPLAINS_FOR_SECONDS = 8;

/** Gathers what the troubled pods and the custom resources are wired to. `look` gives all that is known by then. */
export async function lookAround(
  collector: Collector,
  pods: readonly Pod[],
  look: () => Case,
): Promise<void> {
  const known = look();
  const containers = pods.flatMap((pod) => unreadyContainersOf(pod).map((container) => ({ pod, container })));
  const said = containers.map((one) => ({ ...one, lines: tellingOf(one.pod, one.container, known) }));
  const resources = unattendedIn(known);
  const hasEmptyCache = said.some(({ lines }) => lines.some(({ text }) => isUnsynced(text)));
  const isForbidden = hasEmptyCache || said.some(({ lines }) => lines.some(({ text }) => refusalIn(text)));
  const sought = said.flatMap(({ lines, ...subject }) =>
    lines.slice(0, 2).flatMap(({ text: line }) => soughtIn({ ...subject, line })?.ref ?? []),
  );
  const surveyAll = (kinds: readonly BuiltInKind[], namespace?: string) =>
    Promise.all(kinds.map((kind) => collector.survey(kindRef(kind), namespace)));

  const homes = new Set(
    said
      .filter(
        ({ pod, container, lines }) => lines.length > 0 || addressesOf(pod, container, known).length > 0,
      )
      .map(({ pod }) => pod.metadata.namespace),
  );
  const complaining = said.flatMap(({ pod, lines }) =>
    lines.length > 0 && known.secondsSince(pod.metadata.creationTimestamp) > COMPLAINS_FOR_SECONDS ? pod : [],
  );
  const { unserved } = known.evidence.suspects;
  const lostServices = known.evidence.missing.filter((ref) => is(ref, 'Service'));
  await Promise.all([
    ...[...homes, ...lostServices.map(({ namespace }) => namespace)].map((namespace) =>
      surveyAll(['Service'], namespace),
    ),
    isForbidden || resources.length > 0 ? surveyAll([...RBAC_KINDS, ...OPERATOR_KINDS]) : undefined,
    hasEmptyCache && collector.surveyApiGroups(),
    ...sought.map((ref) => collector.noteAbsence(ref)),
    unserved && surveyAll(RBAC_KINDS),
    unserved && collector.noteCrdOf({ kind: unserved.kind, apiVersion: unserved.servedIn[0] }),
    ...containers.map(
      ({ pod, container }) =>
        awaitedLabel(pod, container, known) && surveyAll(['Pod'], pod.metadata.namespace),
    ),
    known.named('PersistentVolumeClaim').some(({ status }) => status?.phase !== 'Bound') &&
      surveyAll(['PersistentVolume']),
    ...known.evidence.missing.map(
      (ref) => /^(Secret|ConfigMap|PersistentVolumeClaim)$/.test(ref.kind) && collector.surveyNames(ref),
    ),
    ...said.map(
      ({ pod, lines }) =>
        lines.some(({ text }) => LOGIN_REFUSED.test(text)) &&
        surveyAll(['PersistentVolumeClaim', 'Pod'], pod.metadata.namespace),
    ),
    known.evidence.missing.length > 0 &&
      collector.follow(known.evidence.suspects.resources?.slice(0, MOST.resources) ?? []),
    ...complaining.map(({ metadata }) => surveyAll(['Job'], metadata.namespace)),
    ...resources.map((resource) => lookAroundResource(collector, resource)),
  ]);

  const targetsIn = (now: Case) =>
    containers.flatMap(({ pod, container }) =>
      addressesOf(pod, container, now).map(({ host }) => targetOf(host, pod.metadata.namespace, now)),
    );
  if (lostServices.length > 0 || targetsIn(look()).some((target) => !target?.service))
    await surveyAll(['Service']);
  const now = look();
  const targets = targetsIn(now);
  const services = [...new Set(targets.flatMap((target) => target?.service ?? []))].slice(0, MOST.services);
  const namespaces =
    targets.length > 0 ? new Set([...homes, ...services.map(({ metadata }) => metadata.namespace)]) : [];
  const operators = resources.flatMap((one) => operatorsOf(one, now));
  const jobs = complaining.flatMap((pod) => endedJobsBeside(pod, now));
  await Promise.all([
    collector.follow([...new Set([...services, ...operators, ...jobs])].map(refOf)),
    ...targets.map(async (target) => target && !target.service && lookForMaker(collector, target.ref, now)),
    ...[...namespaces].flatMap((name = '') => [
      surveyAll(['NetworkPolicy'], name),
      collector.note({ ...kindRef('Namespace'), name }),
    ]),
  ]);
}

async function lookForMaker(collector: Collector, service: ObjectRef, { evidence }: Case): Promise<void> {
  const makers = evidence.suspects.resources?.filter(({ name }) => isNamedAfter(service.name, name)) ?? [];
  if (makers.length > 0) await Promise.all([collector.noteAbsence(service), collector.follow(makers)]);
}

async function lookAroundResource(collector: Collector, { apiVersion, kind }: KubeObject): Promise<void> {
  await collector.noteCrdOf({ apiVersion, kind });
  if (groupOf(apiVersion) !== GATEWAY_GROUP) return;
  const kinds = ['Gateway', 'GatewayClass'].map((one) => ({ apiVersion: `${GATEWAY_GROUP}/v1`, kind: one }));
  await Promise.all([...kinds, kindRef('Service')].map((one) => collector.survey(one, undefined)));
}

/** The custom resources among the suspects whose controller has had its time, and has made no pod. */
export function unattendedIn(known: Case): KubeObject[] {
  const { objects = [], silent = [] } = known.evidence.suspects;
  const resources = [...objects, ...silent].flatMap((ref) =>
    isBuiltInGroup(ref.apiVersion) ? [] : (known.find(ref) ?? []),
  );
  const makers = known.evidence.missing.flatMap((ref) => makerOf(ref, known) ?? []);
  const due = [...resources, ...makers].filter(
    (one) =>
      (known.evidence.everyOperator && isReported(one)) ||
      (known.secondsSince(one.metadata.creationTimestamp) > CONTROLLER_GRACE_SECONDS - 1 &&
        known.podsOf(one).length === 0),
  );
  return [...new Map(due.map((one) => [groupKind(one), one])).values()].slice(0, MOST.resources);
}

/** Pods that are well, and whose logs tell of others: one behind each Service, of each operator and of each Job that has ended. */
export function witnessesIn(known: Case): Pod[] {
  const services = known.evidence.objects.filter((object) => is(object, 'Service'));
  const operators = unattendedIn(known).flatMap((one) => operatorsOf(one, known));
  const pods = [...operators, ...services].flatMap(
    (one) => known.podsOf(one).find(({ status }) => status?.phase === 'Running') ?? [],
  );
  const ended = known.evidence.objects.filter(
    (one) => is(one, 'Pod') && one.status?.phase === 'Succeeded' && is(known.topOf(one), 'Job.batch'),
  ) as Pod[];
  return [...new Set([...pods, ...ended])].slice(0, MOST.witnesses);
}
