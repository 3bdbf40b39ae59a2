import { groupKind, groupOf, isBuiltInGroup, isCrd, podSpecsOf, type BuiltIn, type KubeObject } from '#kube';
import { RELEASE_KIND } from '#inventory';
import type { VerifiedChange } from './tentative-refusal.ts';

const RBAC = 'rbac.authorization.k8s.io';

/**
 * Whether these changes could make the cluster serve a kind in `apiVersion`: by its CRD, or through a program that
 * brings its own. Give it the unchanged objects too, since an operator that is in place may still be starting.
 */
export function mayAddVersion(apiVersion: string, changes: readonly VerifiedChange[]): boolean {
  const applied = changes.flatMap(({ action, after, tentative }) => {
    const object = after as KubeObject | undefined;
    // What the server objects to is not applied, and a release only stands for its objects.
    const isApplied = object?.metadata && !tentative && object.apiVersion !== RELEASE_KIND.apiVersion;
    return isApplied ? { object, isChanged: action !== 'unchanged' && action !== 'keep' } : [];
  });
  const has = (kind: string, name: unknown) =>
    applied.some(({ object }) => object.kind === kind && object.metadata.name === name);

  return applied.some(({ object, isChanged }) => {
    const kind = groupKind(object);
    if (kind === `ClusterRole.${RBAC}`) return mayWriteCrds(object as BuiltIn<'ClusterRole'>);
    // What the plan does not make may have any rights.
    if (kind === `ClusterRoleBinding.${RBAC}`)
      return !has('ClusterRole', (object as BuiltIn<'ClusterRoleBinding'>).roleRef?.name);
    if (!isChanged) return false;
    if (isCrd(object) || object.kind === 'APIService')
      return object.metadata.name.endsWith(`.${groupOf(apiVersion)}`);
    // A custom resource may have an operator install anything, as a Subscription does.
    if (!isBuiltInGroup(object.apiVersion) || kind === 'Job.batch' || kind === 'Pod') return true;
    return podSpecsOf(object).some(
      ({ serviceAccountName: account = 'default' }) =>
        account !== 'default' && !has('ServiceAccount', account),
    );
  });
}

function mayWriteCrds({ rules, aggregationRule }: BuiltIn<'ClusterRole'>): boolean {
  const allows = (given: readonly string[] = [], ...wanted: string[]) =>
    given.some((one) => one === '*' || wanted.includes(one));
  return (
    aggregationRule !== undefined ||
    (rules ?? []).some(
      ({ resources, verbs }) =>
        allows(resources, 'customresourcedefinitions') && allows(verbs, 'update', 'patch', 'create'),
    )
  );
}
