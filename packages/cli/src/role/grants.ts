import { hasPlaceholder } from '#core';
import { isBuiltInGroup, isCrd, specIfStatefulSet, type BuiltIn, type KubeObject } from '#kube';
import type { Install } from '#inventory';
import type { Gap, StepGap } from './gaps.ts';
import { builtInKind, definedKind, guessedKind, kindOfCrd, spellingOf, type RbacKind } from './kinds.ts';
import { customHostVerbs } from './routes.ts';
import { instancesOf, READ, type Use } from './uses.ts';

export type Rule = NonNullable<BuiltIn<'ClusterRole'>['rules']>[number];

/** What one step, or the record, does in the cluster. */
export interface StepSurvey {
  readonly id: string;
  readonly kind: string;
  /** `state`: the record and the lock themselves. `recorded`: what is installed now, and may have to be removed. */
  readonly role: 'step' | 'state' | 'recorded';
  /** The prerequisite that the step installs. */
  readonly owner?: Install | undefined;
  /** The name of the prerequisite that the step asks for. */
  readonly prerequisite?: string | undefined;
  /** Its rights speak for all of the plan's own code. */
  readonly coversOwnCode?: boolean;
  /** The namespaces that it creates if they are missing. */
  readonly makes: readonly string[];
  readonly uses: readonly Use[];
  /** What the cluster says of the kinds that are not built in, by their spelling. */
  readonly served: Readonly<Record<string, RbacKind>>;
  readonly gaps: readonly Gap[];
}

/** A rule for one namespace, or for the whole cluster. */
export interface Grant {
  /** The step that needs it. */
  readonly id: string;
  readonly namespace: string | undefined;
  readonly rule: Rule;
}

export interface LeastRole {
  readonly grants: readonly Grant[];
  readonly gaps: readonly StepGap[];
}

export const RECORD_ID = '(record)';
export const RBAC = 'rbac.authorization.k8s.io';

/** The requests that have an object's name in their path, which is all that RBAC sees of it. */
const BY_NAME = new Set(['get', 'patch', 'update', 'delete']);

/** What waits and diagnosis read beside pods, and where Slipway looks for data and its users before it deletes. */
const AROUND_PODS = [
  'pods',
  'replicasets',
  'deployments',
  'statefulsets',
  'daemonsets',
  'jobs',
  'events',
  'services',
  'endpointslices',
  'persistentvolumeclaims',
];
const BESIDE_WORKLOADS = [
  'secrets',
  'configmaps',
  'cronjobs',
  'networkpolicies',
  'serviceaccounts',
  'storageclasses',
];
const MOST_PODS = 50;
const WORKLOAD = /^(Pod|ReplicaSet|ReplicationController|Deployment|StatefulSet|DaemonSet|Job|CronJob)$/;

/** The rules under which a plan can be installed, upgraded and removed. */
export function leastRole(surveys: readonly StepSurvey[]): LeastRole {
  const objects = surveys.flatMap(({ uses }) => uses.flatMap(({ object }) => object ?? []));
  const crds = objects.filter(isCrd);
  const served = new Map(surveys.flatMap((survey) => Object.entries(survey.served)));
  const grants: Grant[] = [];
  const gaps = surveys.flatMap(({ id, gaps: own }) => own.map((gap) => ({ id, gap })));

  const grant = (use: Use, id: string) => {
    const note = (gap: Gap) => void gaps.push({ id, gap });
    const spelling = spellingOf(use.kind);
    const known = use.isCrdName
      ? kindOfCrd(use.kind)
      : (builtInKind(use.kind) ?? definedKind(use.kind, crds) ?? served.get(spelling));
    const kind = known ?? guessedKind(use.kind);
    if (!kind) return note({ code: 'unknown-kind', kind: spelling });
    if (!known)
      note({
        code: 'guessed-kind',
        kind: spelling,
        plural: kind.plural,
        isApplied: id !== RECORD_ID && use.object !== undefined,
      });
    const namespace = kind.namespaced ? use.namespace : undefined;
    if (namespace !== undefined && hasPlaceholder(namespace)) return note({ code: 'unknown-namespace' });

    grants.push(...rulesFor(use, kind).map((rule) => ({ id, namespace, rule })));
    const verbs = customHostVerbs(use, kind);
    // OpenShift asks this of the namespace, with no name.
    const forHost = { apiGroups: [kind.group], resources: ['routes/custom-host'], verbs };
    if (verbs.length > 0) grants.push({ id, namespace, rule: forHost });
    if (!use.object) return;
    const placed = { ...use.object, metadata: { ...use.object.metadata, namespace } };
    grants.push(...forEscalation(placed).map((rule) => ({ id, namespace, rule })));
    for (const more of besideObject(placed)) grant(more, id);
  };
  for (const { id, uses } of surveys) for (const use of uses) grant(use, id);

  // A cluster is known by the uid of kube-system.
  const namespaces = new Set(['kube-system', ...grants.flatMap(({ namespace }) => namespace ?? [])]);
  for (const name of namespaces) grant({ kind: 'namespaces', name, verbs: ['get'] }, '');
  return { grants, gaps: [...new Map(gaps.map((one) => [JSON.stringify(one), one])).values()] };
}

/** In its namespace, a chart may make up names as it goes. All else is read or changed only by name. */
function rulesFor(
  { verbs, name, subresource, object }: Use,
  { group, plural, namespaced }: RbacKind,
): Rule[] {
  const subject = { apiGroups: [group], resources: [subresource ? `${plural}/${subresource}` : plural] };
  if ((object && namespaced) || !name || hasPlaceholder(name)) return [{ ...subject, verbs: [...verbs] }];
  if (!object) return [{ ...subject, verbs: [...verbs], resourceNames: [name] }];
  return [
    { ...subject, verbs: verbs.filter((verb) => !BY_NAME.has(verb)) },
    { ...subject, verbs: verbs.filter((verb) => BY_NAME.has(verb)), resourceNames: [name] },
  ];
}

function besideObject(object: KubeObject): Use[] {
  const { apiVersion, kind, metadata } = object;
  const { namespace } = metadata;
  const each = (kinds: readonly string[], verbs: readonly string[]) =>
    kinds.map((one) => ({ kind: one, namespace, verbs }));
  if (isCrd(object)) {
    // An upgrade that drops a stored version takes it off the status.
    const status = { kind: 'crds', name: metadata.name, subresource: 'status', verbs: ['patch'] };
    return hasPlaceholder(metadata.name) ? [] : [instancesOf(metadata.name), status];
  }

  const isCustom = !isBuiltInGroup(apiVersion);
  const definitions = isCustom ? [{ kind: 'crds', verbs: ['get'] }] : [];
  if (namespace === undefined)
    return isCustom ? [...definitions, ...each(['pvc', 'pv', 'namespaces', 'crds'], ['list'])] : [];
  // Charts put Services and roles into kube-system, which is no reason to read its Secrets.
  if (kind === 'Service') return each(AROUND_PODS, READ);
  // The Secrets that belong with a kept claim are kept too, whoever made them, and a purge deletes them.
  const keepingData = [
    ...each(['secrets'], ['get', 'list']),
    ...each(['pvc', 'secrets'], ['patch', 'delete']),
  ];
  if (kind === 'PersistentVolumeClaim')
    return [
      ...each(AROUND_PODS, READ),
      ...each(['cronjobs', 'storageclasses'], ['get', 'list']),
      ...keepingData,
    ];
  if (/^(Secret|ConfigMap)$/.test(kind)) return each([...AROUND_PODS, 'cronjobs', 'configmaps'], ['list']);
  if (!isCustom && !WORKLOAD.test(kind)) return each(['pvc'], ['list']);
  return [
    ...definitions,
    ...each(AROUND_PODS, READ),
    ...each(BESIDE_WORKLOADS, ['get', 'list']),
    { kind: 'pods', subresource: 'log', namespace, verbs: ['get'] },
    { kind: 'nodes', verbs: ['get'] },
    ...podsToReplace(object),
    // These make claims, which `down` cuts loose and a purge deletes.
    ...(isCustom || kind === 'StatefulSet' ? keepingData : []),
  ];
}

/** A StatefulSet's pod that keeps a corrected template from rolling out is deleted. */
function podsToReplace(object: KubeObject): Use[] {
  const spec = specIfStatefulSet(object);
  const { name, namespace } = object.metadata;
  if (!spec || hasPlaceholder(name)) return [];
  const length = Math.min(Number(spec.replicas ?? 1) || 1, MOST_PODS);
  const nameOf = (index: number) => `${name}-${Number(spec.ordinals?.start ?? 0) + index}`;
  return Array.from({ length }, (_, index) => ({
    kind: 'pods',
    name: nameOf(index),
    namespace,
    verbs: ['delete'],
  }));
}

/** Kubernetes lets a user make a role only with rules that the user has, and bind one only with leave to do so. */
function forEscalation(object: KubeObject): Rule[] {
  if (!object.apiVersion.startsWith(`${RBAC}/`)) return [];
  const { rules, aggregationRule, roleRef } = object as Partial<
    BuiltIn<'ClusterRole'> & Pick<BuiltIn<'RoleBinding'>, 'roleRef'>
  >;
  const needed = [...(rules ?? [])];
  if (roleRef) {
    const resources = [roleRef.kind === 'Role' ? 'roles' : 'clusterroles'];
    needed.push({ apiGroups: [RBAC], resources, resourceNames: [roleRef.name], verbs: ['bind'] });
  }
  // The request that creates it has no name to limit this to.
  if (aggregationRule) needed.push({ apiGroups: [RBAC], resources: ['clusterroles'], verbs: ['escalate'] });
  return needed;
}
