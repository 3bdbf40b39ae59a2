import pLimit from 'p-limit';
import { isSlipwayError, messageOf, withTimeLimit } from '#core';
import { isCrd, listEachKind, refOf, servedKinds, type BuiltIn, type Kube, type KubeObject } from '#kube';
import type { RecordContext } from '../record/step-record.ts';
import { ownerlessFirst, Owners, type IsGoing } from './owners.ts';
import type { Candidate } from './plan-removal.ts';

const LOOK_LIMIT_MS = 30_000;

/** What the cluster, or a mesh, puts in every namespace. */
const FIXTURES =
  /^(ServiceAccount\/(default|builder|deployer)|ConfigMap\/(kube-root-ca\.crt|openshift-service-ca\.crt|istio-ca-root-cert)|Secret\/(default|builder|deployer)-(token|dockercfg)-\w+|RoleBinding\/system:(image-pullers|image-builders|deployers)|Role(Binding)?\/slipway:job:.*)$/;

/** The objects that deleting a namespace or a CRD would take with it. */
export async function findOccupants(
  container: KubeObject,
  { kube, signal }: RecordContext,
  isGoing: IsGoing = () => false,
): Promise<Pick<Candidate, 'users' | 'unlisted'> | undefined> {
  const look = async (limit: AbortSignal) => {
    const client = kube.quietly().withSignal(limit);
    const contents = await (isCrd(container)
      ? instancesOf(container, client)
      : contentsOf(container, client));
    const candidates = contents.filter((one) => !FIXTURES.test(`${one.kind}/${one.metadata.name}`));
    const owners = new Owners(client);
    const alive = await pLimit(8).map(candidates, (one) => owners.stays(one, isGoing));
    return candidates.filter((_one, index) => alive[index]);
  };
  // The limit is for an aggregated API that is down. If it was the server that took the time, that is no verdict.
  const lookAgain = async (error: unknown) => {
    if (!isSlipwayError(error) || !['TIMEOUT', 'UNREACHABLE'].includes(error.code)) throw error;
    await kube.request('/api');
    return withTimeLimit(LOOK_LIMIT_MS, look, signal);
  };
  try {
    const occupants = await withTimeLimit(LOOK_LIMIT_MS, look, signal).catch(lookAgain);
    return occupants.length > 0 ? { users: ownerlessFirst(occupants).map(refOf) } : undefined;
  } catch (error) {
    signal.throwIfAborted();
    return { unlisted: messageOf(error) };
  }
}

export async function instancesOf(crd: KubeObject, kube: Kube): Promise<KubeObject[]> {
  const { group, names, versions } = (crd as BuiltIn<'CustomResourceDefinition'>).spec;
  // The stored version needs no conversion webhook, whose operator may be gone by now.
  const version =
    versions.find(({ served, storage }) => served && storage) ?? versions.find(({ served }) => served);
  if (!version) throw new Error('it serves no version');
  return kube.list({ apiVersion: `${group}/${version.name}`, kind: names.kind }, { allNamespaces: true });
}

async function contentsOf({ metadata }: KubeObject, kube: Kube): Promise<KubeObject[]> {
  const kinds = (await servedKinds(kube)).filter(({ namespaced }) => namespaced);
  return listEachKind(kube, kinds, { namespace: metadata.name });
}
