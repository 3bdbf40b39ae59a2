import { ignoreStatus, kindRef, type BuiltIn, type Kube, type KubeObject } from '#kube';
import { installOf, type Install } from '../ownership/install.ts';
import { findInstalls } from '../record/storage.ts';
import { isMarked, JOB_NAMESPACE, jobNamesOf, jobSubjectsOf, mayBeJobs, type Binding } from './names.ts';

/** The bindings that any Job of this install was given. Nothing, for a user who can see none. */
export async function findJobBindings(
  kube: Kube,
  install: Install,
  jobNamespace = JOB_NAMESPACE,
): Promise<Binding[] | undefined> {
  const homes = new Set([jobNamespace, install.stateNamespace]);
  const seen =
    (await search(kube, install, undefined)) ??
    (await Promise.all([...homes].map((namespace) => search(kube, install, namespace))).then((each) =>
      each.some(Boolean) ? each.flatMap((some) => some ?? []) : undefined,
    ));
  if (!seen) return undefined;

  const bindings: Binding[] = [];
  for (const { apiVersion, kind, metadata } of seen.filter((one) => mayBeJobs(one.metadata.name, install))) {
    const ref = { apiVersion, kind, name: metadata.name, namespace: metadata.namespace };
    const binding = (await kube.get(ref).catch(ignoreStatus(403))) as Binding | undefined;
    if (binding && (await isOurs(binding, kube, install))) bindings.push(binding);
  }
  return bindings;
}

/** In one namespace, or everywhere. A Job's account may list only the names that its revoker has. */
async function search(
  kube: Kube,
  install: Install,
  namespace: string | undefined,
): Promise<KubeObject[] | undefined> {
  const kinds = namespace ? (['RoleBinding'] as const) : (['RoleBinding', 'ClusterRoleBinding'] as const);
  const list = async (fieldSelector?: string) => {
    const where = { namespace, allNamespaces: !namespace, fieldSelector, metadataOnly: true };
    const lists = kinds.map((kind) => kube.list(kindRef(kind), where).catch(ignoreStatus(403)));
    const each = await Promise.all(lists);
    return each.every(Boolean) ? each.flatMap((some) => some ?? []) : undefined;
  };
  const all = await list();
  if (all) return all;

  const ref = {
    ...kindRef(namespace ? 'Role' : 'ClusterRole'),
    name: jobNamesOf(install).revoker,
    namespace,
  };
  const revoker = (await kube.get(ref).catch(ignoreStatus(403))) as BuiltIn<'Role'> | undefined;
  if (!revoker) return undefined;
  const names = new Set(revoker.rules?.flatMap(({ resourceNames = [] }) => resourceNames));
  const lists = await Promise.all([...names].map((name) => list(`metadata.name=${name}`)));
  return lists.flatMap((some) => some ?? []);
}

async function isOurs(binding: Binding, kube: Kube, install: Install): Promise<boolean> {
  if (isMarked(binding.metadata.name, install)) return true;
  const [account] = jobSubjectsOf(binding, install);
  if (!account) return false;
  const isDefault = install.stateNamespace === installOf(install.instance).stateNamespace;
  const usual = isDefault ? JOB_NAMESPACE : install.stateNamespace;
  if (account.namespace === usual || !binding.metadata.name.endsWith('-installer')) return true;
  // Its name does not say which of two installs of one name it is for, so it stays for the last of them.
  const installs = (await findInstalls(kube).catch(ignoreStatus(403))) ?? [];
  const others = installs.filter(
    (one) => one.name === install.name && one.stateNamespace !== install.stateNamespace,
  );
  return others.length === 0;
}
