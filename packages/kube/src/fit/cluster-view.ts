import { withTimeLimit } from '#core';
import type { Kube } from '../client/kube.ts';
import { ApiError } from '../connection/api-error.ts';
import { kindRef, type BuiltInKind } from '../objects/built-in-kinds.ts';
import type { BuiltIn } from '../objects/built-in-types.ts';
import { keyOf, type KubeObject, type ObjectRef } from '../objects/object.ts';
import type { PodLike } from '../scheduling/neighbours.ts';

/** What the checks ask of a cluster. `undefined` means that there is no telling, and never leads to a refusal. */
export interface ClusterView {
  /** Without a namespace, in all. Pods that have ended are left out. */
  list<Kind extends BuiltInKind>(
    kind: Kind,
    namespace?: string,
  ): Promise<readonly BuiltIn<Kind>[] | undefined>;
  /** `null` where there is no such object. */
  get(ref: ObjectRef): Promise<KubeObject | null | undefined>;
  namesOf(ref: ObjectRef): Promise<readonly string[] | undefined>;
  apiGroups(): Promise<readonly string[] | undefined>;
  /** A dry run: the pod as the server would store it, or the server's refusal. */
  tryPod(pod: PodLike): Promise<PodLike | string | undefined>;
}

/** An install must not wait long for a check that it can do without. */
const LIMIT_MS = { each: 5000, all: 12_000 };
const NOT_ENDED = 'status.phase!=Succeeded,status.phase!=Failed';

/** Each read is made once. With no client, as for a cluster that is still to be made, nothing is known. */
export function viewOf(kube: Kube | undefined, signal: AbortSignal): ClusterView {
  const [answers, endsAt] = [new Map<string, Promise<unknown>>(), performance.now() + LIMIT_MS.all];
  const once = <T>(key: string, read: (kube: Kube) => Promise<T>): Promise<T | undefined> => {
    const limitMs = Math.min(LIMIT_MS.each, endsAt - performance.now());
    if (!answers.has(key) && kube && limitMs > 0) {
      const reading = withTimeLimit(limitMs, (limit) => read(kube.quietly().withSignal(limit)), signal);
      answers.set(
        key,
        reading.catch(() => undefined),
      );
    }
    return Promise.resolve(answers.get(key) as Promise<T | undefined>);
  };
  const explained = (error: unknown) =>
    error instanceof ApiError && error.status > 0 ? error.message : undefined;

  return {
    list: (kind, namespace) =>
      once(`list ${kind} ${namespace}`, async (client) => {
        const fieldSelector = kind === 'Pod' ? NOT_ENDED : undefined;
        return (await client.list(kindRef(kind), {
          namespace,
          allNamespaces: !namespace,
          fieldSelector,
        })) as never;
      }),
    get: (ref) => once(keyOf(ref), async (client) => (await client.get(ref)) ?? null),
    namesOf: ({ apiVersion, kind, namespace }) =>
      once(`names ${kind} ${namespace}`, async (client) => {
        const all = await client.list({ apiVersion, kind }, { namespace, metadataOnly: true });
        return all.map(({ metadata }) => metadata.name);
      }),
    apiGroups: () => once('groups', async (client) => (await client.apiGroups()).map(({ name }) => name)),
    tryPod: (pod) =>
      once(JSON.stringify(pod), (client) =>
        client
          .create({ ...kindRef('Pod'), ...pod }, { dryRun: true })
          .then((made) => made as KubeObject & PodLike, explained),
      ),
  };
}

/** The pods of a larger cluster are too many to fetch for this. */
const MOST_NODES = 100;

export async function podsIn(view: ClusterView): Promise<readonly (BuiltIn<'Pod'> & PodLike)[] | undefined> {
  const nodes = await view.list('Node');
  if (nodes && nodes.length > MOST_NODES) return undefined;
  return (await view.list('Pod')) as (BuiltIn<'Pod'> & PodLike)[] | undefined;
}
