import type { BuiltIn } from '#kube';
import { digest, installOf, type Install } from '../ownership/install.ts';

export type Binding = BuiltIn<'RoleBinding'> | BuiltIn<'ClusterRoleBinding'>;
type Subject = NonNullable<Binding['subjects']>[number];

/** Not the record's own namespace, which a purge deletes. */
export const JOB_NAMESPACE = 'slipway-jobs';
/** Set in a Job's pod to `NAMESPACE/GRANT`. */
export const JOB_VARIABLE = 'SLIPWAY_JOB';
/** On a binding that outlasts a Job's `up`: a digest of the rights that were printed with it. */
export const GRANT_ANNOTATION = 'slipway/grant';

/** The names of what `slipway job` prints for an install. A role and its binding share a name. */
export function jobNamesOf(install: Install) {
  const { name, stateNamespace } = install;
  const stem = name.replace('.', '-');
  const revoker = `slipway:job:${stateNamespace}:${name}`;
  return {
    stem,
    /** Lets the account give up its rights, and nothing else. */
    revoker,
    least: `${revoker}:least`,
    /** What only the record still needs. */
    pruning: `${revoker}:pruning`,
    /** A binding's role cannot be changed, so each role has a binding of its own. */
    given: (role: string) => `${revoker}:role:${role}`,
    /** Two tenants may each run a plan of one name from one namespace. */
    account(namespace: string, rights: 'limited' | 'installer'): string {
      const isPlain = stateNamespace === namespace || stateNamespace === installOf(name).stateNamespace;
      return [stem, ...(isPlain ? [] : [digest(stateNamespace, 3)]), rights].join('-');
    },
    /** The bindings of releases that had no revoker, for a Job in this namespace. */
    unmarked: (namespace: string) => [
      `slipway:${namespace}:${stem}-installer`,
      `${stem}-installer`,
      `slipway:${stateNamespace}:${name}`,
    ],
  };
}

export function isMarked(name: string, install: Install): boolean {
  const { revoker } = jobNamesOf(install);
  return name === revoker || name.startsWith(`${revoker}:`);
}

/** Whether a binding is worth reading whole. */
export function mayBeJobs(name: string, install: Install): boolean {
  const namespace = name.split(':')[1] ?? '';
  return isMarked(name, install) || jobNamesOf(install).unmarked(namespace).includes(name);
}

/** The subjects that `slipway job` has put in a binding for this install. Someone may have added others. */
export function jobSubjectsOf({ kind, metadata, subjects = [] }: Binding, install: Install): Subject[] {
  const { stem, unmarked } = jobNamesOf(install);
  return subjects.filter(({ kind: subjectKind, name, namespace = '' }) => {
    if (isMarked(metadata.name, install)) return true;
    if (subjectKind !== 'ServiceAccount') return false;
    const [clusterWide, namespaced, least] = unmarked(namespace);
    if (name === `${stem}-limited`) return metadata.name === least;
    if (name !== `${stem}-installer`) return false;
    return kind === 'RoleBinding'
      ? metadata.name === namespaced && metadata.namespace === namespace
      : metadata.name === clusterWide;
  });
}
