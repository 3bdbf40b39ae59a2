import pLimit from 'p-limit';
import * as v from 'valibot';
import { option, type Right, type StepContext } from 'slipway/define';
import { ignoreStatus, isBuiltInGroup, type KubeObject } from 'slipway/kube';
import { detect, DETECTION_RIGHTS, type Distro } from '../detect-distro/index.ts';
import { listSome } from '../shared/phrases.ts';
import { nonEmptyString, oneOrMany } from '../shared/schemas.ts';
import { isInRange, rangeOption } from '../shared/versions.ts';
import { defineCheck } from './index.ts';

const names = (what: string) => option.optional(`${what}, or a list of them`, oneOrMany(nonEmptyString));

/** Checks the version of Kubernetes. */
export const checkVersion = defineCheck<{ range: string }>(
  'checkVersion',
  { range: rangeOption },
  async ({ range }, { kube }) => {
    const gitVersion = await kube.version();
    return (await isInRange(gitVersion, range))
      ? undefined
      : `Kubernetes ${range} is needed, but the cluster has ${gitVersion}.`;
  },
);

/** Checks that the distro is one of `oneOf`, and none of `not`. */
export const checkDistro = defineCheck<{
  oneOf?: Distro | readonly Distro[];
  not?: Distro | readonly Distro[];
}>(
  'checkDistro',
  { oneOf: names('a distro'), not: names('a distro') },
  async ({ oneOf, not }, context) => {
    const { distro } = await detect(context);
    if ([not].flat().includes(distro)) return `This does not run on ${distro}.`;
    if (oneOf === undefined || [oneOf].flat().includes(distro)) return undefined;
    return `This runs on ${[oneOf].flat().join(' or ')}, but the cluster's distro is ${distro}.`;
  },
  () => DETECTION_RIGHTS,
);

/** Checks that the cluster has a default storage class, or the one that is named. */
export const checkStorageClass = defineCheck<{ name?: string }>(
  'checkStorageClass',
  { name: option.string },
  async ({ name }, context) => {
    const classes = await context.kube.list('storageclasses').catch(ignoreStatus(403));
    if (!classes) {
      context.warn('this user may not list storage classes, so they are not checked');
      return undefined;
    }
    const isDefault = ({ metadata: { annotations = {} } }: Pick<KubeObject, 'metadata'>) =>
      Object.entries(annotations).some(
        ([key, value]) =>
          /^storageclass\.(beta\.)?kubernetes\.io\/is-default-class$/.test(key) && value === 'true',
      );
    if (classes.some((one) => (name === undefined ? isDefault(one) : one.metadata.name === name)))
      return undefined;
    const has =
      listSome(
        classes.map(({ metadata }) => metadata.name),
        5,
      ) || 'none';
    return `${name === undefined ? 'A default storage class' : `The storage class "${name}"`} is needed. The cluster has: ${has}.`;
  },
  () => [{ resource: 'storageclasses', verbs: ['list'] }],
);

/** Checks that the cluster serves an API group, such as `'cert-manager.io'`, or one version of it. */
export const checkApiGroup = defineCheck<{ group: string }>(
  'checkApiGroup',
  { group: option.required('a group, with or without its version', nonEmptyString) },
  async ({ group }, { kube }) => {
    const groups = await kube.apiGroups();
    const served = [
      'v1',
      ...groups.flatMap(({ name, versions }) => [name, ...versions.map((one) => one.groupVersion)]),
    ];
    if (served.includes(group)) return undefined;
    return `The API ${group} is needed, but the cluster does not serve it.${isBuiltInGroup(`${group}/`) ? '' : ' Is its operator installed?'}`;
  },
);

/** Verbs on resources, which `checkPermissions` requires of the caller. */
export interface Permission {
  readonly verbs: readonly string[];
  /** As kubectl spells them, such as `'deployments'`, `'pods/log'` or `'certificates.cert-manager.io'`. */
  readonly resources: readonly string[];
  /** Default: the step's. `'*'` means every one. */
  readonly namespace?: string;
}

const list = v.pipe(v.array(nonEmptyString), v.nonEmpty());

/** Checks that the user may do these things, and names all that it may not. */
export const checkPermissions = defineCheck<{ can: readonly Permission[] }>(
  'checkPermissions',
  {
    can: option.required(
      'a list of { verbs, resources, namespace }',
      v.array(v.strictObject({ verbs: list, resources: list, namespace: v.optional(nonEmptyString) })),
    ),
  },
  async ({ can }, context) => {
    const wishes = can.flatMap(({ verbs, resources, namespace = context.namespace }) =>
      resources.flatMap((resource) => verbs.map((verb) => ({ verb, resource, namespace }))),
    );
    const refused = (await pLimit(8).map(wishes, (wish) => findRefusal(wish, context))).filter(
      (one) => one !== undefined,
    );
    return refused.length > 0 ? `This user may not ${listSome(refused, 12)}.` : undefined;
  },
  // A list that is not known yet is a placeholder.
  ({ can }) => (Array.isArray(can) ? { can: can.flatMap(toRights), alsoFor: 'plan' } : undefined),
);

function toRights({ verbs, resources, namespace }: Permission): Right[] {
  return resources.map((spelling) => {
    const [resource = '', subresource] = spelling.split('/');
    return { resource, subresource, verbs, namespace };
  });
}

async function findRefusal(
  wish: { verb: string; resource: string; namespace: string },
  { kube }: StepContext,
) {
  const [spelling = '', subresource] = wish.resource.split('/');
  const [plural, ...groupParts] = spelling.split('.');
  // The rights to a kind can be asked for before its CRD is there.
  const known = await kube.discover(spelling).catch(() => undefined);
  const group = known ? known.apiVersion.replace(/\/?v\d\w*$/, '') : groupParts.join('.');
  const namespace = known?.namespaced === false || wish.namespace === '*' ? undefined : wish.namespace;
  const resourceAttributes = {
    verb: wish.verb,
    group,
    resource: known?.plural ?? plural,
    subresource,
    namespace,
  };
  const review = await kube.create({
    apiVersion: 'authorization.k8s.io/v1',
    kind: 'SelfSubjectAccessReview',
    metadata: { name: '' },
    spec: { resourceAttributes },
  });
  return review.status?.allowed
    ? undefined
    : `${wish.verb} ${wish.resource}${namespace ? ` in "${namespace}"` : ''}`;
}
