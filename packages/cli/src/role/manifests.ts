import { groupBy, sortedBy } from '#core';
import type { KubeObject } from '#kube';
import { RBAC, type Grant, type Rule } from './grants.ts';

export interface Subject {
  readonly kind: 'ServiceAccount' | 'User' | 'Group';
  readonly name: string;
  readonly namespace?: string;
}

const VERBS = ['get', 'list', 'watch', 'create', 'update', 'patch', 'delete'];

/** A ClusterRole, and a Role for each namespace. With subjects, each has its binding. */
export function roleManifests(
  grants: readonly Grant[],
  name: string,
  subjects: readonly Subject[],
): KubeObject[] {
  const scopes = sortedBy(
    groupBy(grants, ({ namespace }) => namespace ?? ''),
    ([scope]) => scope,
  );
  return scopes.flatMap(([namespace, own]) => {
    const [apiVersion, kind] = [`${RBAC}/v1`, namespace ? 'Role' : 'ClusterRole'];
    const metadata = { name, ...(namespace && { namespace }) };
    const role = { apiVersion, kind, metadata, rules: merged(own.map(({ rule }) => rule)) };
    return subjects.length > 0 ? [role, bindingOf(metadata, { kind, name }, subjects)] : [role];
  });
}

/** A RoleBinding, or with no namespace a ClusterRoleBinding. */
export function bindingOf(
  { name, namespace }: { name: string; namespace?: string | undefined },
  role: { kind: string; name: string },
  subjects: readonly Subject[],
): KubeObject {
  return {
    apiVersion: `${RBAC}/v1`,
    kind: namespace ? 'RoleBinding' : 'ClusterRoleBinding',
    metadata: { name, ...(namespace && { namespace }) },
    roleRef: { apiGroup: RBAC, ...role },
    subjects,
  };
}

/** The same rights in few rules, in an order that does not depend on the plan's. */
export function merged(rules: readonly Rule[]): Rule[] {
  const single = rules.flatMap(({ apiGroups, resources, resourceNames, nonResourceURLs, verbs }): Rule[] => [
    ...(nonResourceURLs ?? []).map((url) => ({ nonResourceURLs: [url], verbs })),
    ...(apiGroups ?? []).flatMap((group) =>
      (resources ?? []).flatMap((resource) => {
        const subject = { apiGroups: [group], resources: [resource] };
        return resourceNames?.length
          ? resourceNames.map((one) => ({ ...subject, resourceNames: [one], verbs }))
          : [{ ...subject, verbs }];
      }),
    ),
  ]);
  const fields = ['verbs', 'resourceNames', 'resources', 'nonResourceURLs'] as const;
  return fields.reduce(
    joinedBy,
    single.filter(({ verbs }) => verbs?.length),
  );
}

/** Makes one rule of those that differ only in this field. */
function joinedBy(rules: readonly Rule[], field: keyof Rule): Rule[] {
  const alike = groupBy(rules, (rule) => JSON.stringify({ ...rule, [field]: rule[field] && [] }));
  const rank = (value: string) =>
    `${field === 'verbs' && VERBS.includes(value) ? VERBS.indexOf(value) : 9}${value}`;
  return sortedBy(alike, ([key]) => key).map(([, some]) => {
    const values = [...new Set(some.flatMap((rule) => rule[field] ?? []))];
    return values.length > 0 ? { ...some[0], [field]: sortedBy(values, rank) } : some[0];
  });
}
