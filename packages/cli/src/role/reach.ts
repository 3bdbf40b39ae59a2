import { RBAC, type Grant, type Rule } from './grants.ts';

/** A right that leads to the records, histories or locks of other installs. */
export interface Reach {
  /** The step that needs it. */
  readonly id: string;
  /** Left out for every namespace. */
  readonly namespace: string | undefined;
  readonly through: 'secrets' | 'leases' | 'pods' | 'roles';
}

/** `shared` are the namespaces in which other installs keep records. */
export function findReach(grants: readonly Grant[], shared: ReadonlySet<string>): Reach[] {
  const reach = grants.flatMap(({ id, namespace, rule }) => {
    const through = namespace === undefined || shared.has(namespace) ? wayThrough(rule) : undefined;
    return through ? [{ id, namespace, through }] : [];
  });
  return [...new Map(reach.map((one) => [JSON.stringify(one), one])).values()];
}

export function describeReach({ id, namespace, through }: Reach): string {
  const where = namespace ? `the namespace "${namespace}"` : 'every namespace';
  const what = {
    secrets: `rights to all Secrets in ${where}`,
    leases: `rights to all Leases in ${where}`,
    pods: `to run pods in ${where}, and a pod can mount any Secret there`,
    roles: `to grant roles that can read all Secrets in ${where}`,
  };
  return `${id}: it needs ${what[through]}.`;
}

function wayThrough({ apiGroups, resources, resourceNames = [], verbs }: Rule): Reach['through'] | undefined {
  const covers = (group: string, resource: string) => has(apiGroups, group) && has(resources, resource);
  if (resourceNames.length === 0) {
    if (covers('', 'secrets')) return 'secrets';
    if (covers('coordination.k8s.io', 'leases')) return 'leases';
    const makesPods = POD_MAKERS.some(([group, resource]) => covers(group, resource));
    if (makesPods && ['create', 'update', 'patch'].some((verb) => has(verbs, verb))) return 'pods';
  }
  const bindsWide =
    has(verbs, 'bind') &&
    (resourceNames.length === 0 || resourceNames.some((name) => /^(cluster-admin|admin|edit)$/.test(name)));
  return covers(RBAC, 'clusterroles') && (bindsWide || has(verbs, 'escalate')) ? 'roles' : undefined;
}

const POD_MAKERS = [
  ['', 'pods'],
  ['apps', 'deployments'],
  ['apps', 'statefulsets'],
  ['apps', 'daemonsets'],
  ['apps', 'replicasets'],
  ['batch', 'jobs'],
  ['batch', 'cronjobs'],
] as const;

function has(values: readonly string[] | undefined, wanted: string): boolean {
  return values?.some((value) => value === wanted || value === '*') ?? false;
}
