import pLimit from 'p-limit';
import { isSlipwayError, listSome, messageOf, withTimeLimit } from '#core';
import { ignoreStatus } from '../client/api-error.ts';
import type { Kube } from '../client/kube.ts';
import { readLive } from '../client/read-live.ts';
import { BUILT_IN_KINDS } from '../objects/built-in-kinds.ts';
import type { BuiltIn } from '../objects/built-in-types.ts';
import { describeObject, groupKind, isCrd, type KindRef, type KubeObject } from '../objects/object.ts';
import type { StepContext } from '../sdk/context.ts';

const LOOK_LIMIT_MS = 30_000;

/** Kinds that only mirror other objects, or run out by themselves. */
const PASSING_KINDS =
  /^(Event|Endpoints|EndpointSlice|Lease|PodMetrics|PackageManifest)(\.|$)|\.authorization\.openshift\.io$/;
/** What the cluster, or a mesh, puts in every namespace. */
const FIXTURES =
  /^(ServiceAccount\/(default|builder|deployer)|ConfigMap\/(kube-root-ca\.crt|openshift-service-ca\.crt|istio-ca-root-cert)|Secret\/(default|builder|deployer)-(token|dockercfg)-\w+|RoleBinding\/system:(image-pullers|image-builders|deployers))$/;

/** Says why a namespace or a CRD must stay, if deleting it would take other objects with it. */
export async function findOccupants(
  container: KubeObject,
  { kube, signal }: StepContext,
  isGoing: (object: KubeObject) => boolean = () => false,
): Promise<string | undefined> {
  const look = async (limit: AbortSignal) => {
    const client = kube.quietly().withSignal(limit);
    const contents = await (isCrd(container)
      ? instancesOf(container, client)
      : contentsOf(container, client));
    const candidates = contents.filter((one) => !FIXTURES.test(`${one.kind}/${one.metadata.name}`));
    const isAlive = makeLivenessCheck(client, isGoing);
    const alive = await pLimit(8).map(candidates, isAlive);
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
    const ownerless = ({ metadata }: KubeObject) => (metadata.ownerReferences?.length ? 1 : 0);
    const names = occupants.toSorted((a, b) => ownerless(a) - ownerless(b)).map(describeObject);
    return names.length > 0 ? `it would take other objects with it: ${listSome(names, 3)}` : undefined;
  } catch (error) {
    signal.throwIfAborted();
    return `what it would take with it could not be listed: ${messageOf(error)}`;
  }
}

async function instancesOf(crd: KubeObject, kube: Kube): Promise<KubeObject[]> {
  const { group, names, versions } = (crd as BuiltIn<'CustomResourceDefinition'>).spec;
  // The stored version needs no conversion webhook, whose operator may be gone by now.
  const version =
    versions.find(({ served, storage }) => served && storage) ?? versions.find(({ served }) => served);
  if (!version) throw new Error('it serves no version');
  return kube.list({ apiVersion: `${group}/${version.name}`, kind: names.kind }, { allNamespaces: true });
}

async function contentsOf({ metadata }: KubeObject, kube: Kube): Promise<KubeObject[]> {
  const core = Object.entries(BUILT_IN_KINDS).flatMap(([kind, [apiVersion, scope]]): KindRef[] =>
    apiVersion === 'v1' && scope === 'namespaced' ? [{ apiVersion, kind }] : [],
  );
  const kinds = [...core, ...(await kube.discoverAll()).filter(({ namespaced }) => namespaced)];
  const lists = await pLimit(8).map(
    kinds.filter((kind) => !PASSING_KINDS.test(groupKind(kind))),
    ({ apiVersion, kind }) =>
      // Some kinds can only be created, and another run may be deleting a CRD.
      kube.list({ apiVersion, kind }, { namespace: metadata.name }).catch((error: unknown) => {
        if (!/has no kind/.test(messageOf(error))) ignoreStatus(404, 405)(error);
        return [];
      }),
  );
  return lists.flat();
}

/** An object whose owners have all gone is only waiting for the garbage collector. */
function makeLivenessCheck(kube: Kube, isGoing: (object: KubeObject) => boolean) {
  const owners = new Map<string, Promise<KubeObject | undefined>>();
  const isAlive = async (object: KubeObject, below: readonly string[]): Promise<boolean> => {
    const { deletionTimestamp, ownerReferences = [], namespace } = object.metadata;
    if (deletionTimestamp || isGoing(object)) return false;
    for (const { uid, ...ref } of ownerReferences) {
      const reading = owners.get(uid) ?? readLive(kube, { ...ref, namespace });
      owners.set(uid, reading);
      const owner = await reading;
      if (owner?.metadata.uid === uid && (below.includes(uid) || (await isAlive(owner, [...below, uid]))))
        return true;
    }
    return ownerReferences.length === 0;
  };
  return (object: KubeObject) => isAlive(object, []);
}
