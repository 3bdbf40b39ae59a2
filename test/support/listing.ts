import { BUILT_IN_KINDS } from '../../packages/kube/src/objects/built-in-kinds.ts';

/** The cluster makes these in its own time. */
const IN_EVERY_NAMESPACE = new Set(['ServiceAccount/default', 'ConfigMap/kube-root-ca.crt']);

/** Every object of a cluster, with its UID. Events are left out. */
export async function listingOf(kube) {
  const core = Object.entries(BUILT_IN_KINDS).flatMap(([kind, [apiVersion]]) =>
    apiVersion === 'v1' ? [{ apiVersion, kind }] : [],
  );
  const kinds = [...core, ...(await kube.discoverAll())].filter(({ kind }) => !/^Event$|Review$/.test(kind));
  const lists = await Promise.all(
    kinds.map(({ apiVersion, kind }) => kube.list({ apiVersion, kind }, { allNamespaces: true })),
  );
  return lists
    .flat()
    .filter(({ kind, metadata }) => !IN_EVERY_NAMESPACE.has(`${kind}/${metadata.name}`))
    .map(({ kind, metadata: { namespace = '', name, uid } }) => `${kind}/${namespace}/${name} ${uid}`)
    .toSorted();
}
