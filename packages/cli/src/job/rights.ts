import { groupBy } from '#core';
import type { KubeObject } from '#kube';
import { digest, GRANT_ANNOTATION, jobNamesOf, type Install } from '#inventory';
import { RBAC, type Grant } from '../role/grants.ts';
import { bindingOf, roleManifests, type Subject } from '../role/manifests.ts';

/** What a Job's account may do. */
export type Rights =
  | { readonly clusterRole: string; readonly namespaced: boolean }
  | { readonly least: readonly Grant[]; readonly pruning: readonly Grant[] };

export interface JobAccess {
  readonly account: Subject;
  /** Tells these rights from those of the install's other Jobs. */
  readonly grant: string;
  readonly objects: readonly KubeObject[];
}

/**
 * The roles and bindings of a Job, and the revoker with which it gives them up. `earlier` are the names of the
 * bindings that other Jobs of the install have left, where those could be listed.
 */
export function jobAccess(
  install: Install,
  namespace: string,
  rights: Rights,
  earlier: readonly string[] | undefined,
): JobAccess {
  const names = jobNamesOf(install);
  const isGiven = 'clusterRole' in rights;
  // The least role has an account of its own, since the other may still be bound to cluster-admin.
  const name = names.account(namespace, isGiven ? 'installer' : 'limited');
  const account = { kind: 'ServiceAccount', name, namespace } as const;
  const scope = isGiven && rights.namespaced ? namespace : undefined;

  const given = isGiven ? names.given(rights.clusterRole) : undefined;
  const lasting = isGiven
    ? [
        bindingOf(
          { name: names.given(rights.clusterRole), namespace: scope },
          { kind: 'ClusterRole', name: rights.clusterRole },
          [account],
        ),
      ]
    : roleManifests(rights.least, names.least, [account]);
  const passing = isGiven ? [] : roleManifests(rights.pruning, names.pruning, [account]);

  const guesses = [names.given('cluster-admin'), ...names.unmarked(namespace)];
  const resourceNames = [
    names.revoker,
    names.least,
    names.pruning,
    ...(given ? [given] : []),
    ...(earlier ?? guesses),
  ];
  const resources = ['roles', 'rolebindings', ...(scope ? [] : ['clusterroles', 'clusterrolebindings'])];
  // Kubernetes lets nobody patch a role or a binding into more than they have.
  const rule = { apiGroups: [RBAC], resources, resourceNames, verbs: ['get', 'list', 'patch', 'delete'] };
  const revoker = roleManifests([{ id: '', namespace: scope, rule }], names.revoker, [account]);

  const grant = digest(JSON.stringify(lasting), 8);
  const mark = (object: KubeObject) => ({
    ...object,
    metadata: { ...object.metadata, annotations: { [GRANT_ANNOTATION]: grant } },
  });
  // The revoker comes first: a Job that is still running sees by it that the rest is no longer its to remove.
  return { account, grant, objects: [...[...revoker, ...lasting].map(mark), ...passing] };
}

/** The grants that `others` do not give already. */
export function beyond(grants: readonly Grant[], others: readonly Grant[]): Grant[] {
  const keyOf = ({ namespace, rule }: Grant) => JSON.stringify([namespace, rule]);
  const known = groupBy(others, keyOf);
  return grants.filter((one) => !known.has(keyOf(one)));
}
