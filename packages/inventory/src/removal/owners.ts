import { ignoreStatus, readLive, type Kube, type KubeObject } from '#kube';

export type IsGoing = (object: KubeObject) => boolean;

/** Follows owner references upwards, and reads each owner once. */
export class Owners {
  readonly #kube: Kube;
  readonly #byUid = new Map<string, Promise<KubeObject | undefined>>();
  readonly #unread = new Set<string | undefined>();

  constructor(kube: Kube) {
    this.#kube = kube;
  }

  /** Those that exist. One that this user may not read is known by its reference alone. */
  async of({ metadata: { ownerReferences = [], namespace } }: KubeObject): Promise<KubeObject[]> {
    const owners: KubeObject[] = [];
    for (const { apiVersion, kind, name, uid } of ownerReferences) {
      const reading =
        this.#byUid.get(uid) ??
        readLive(this.#kube, { apiVersion, kind, name, namespace }).catch((error: unknown) => {
          ignoreStatus(403)(error);
          this.#unread.add(uid);
          return { apiVersion, kind, metadata: { name, namespace, uid } };
        });
      this.#byUid.set(uid, reading);
      const owner = await reading;
      if (owner?.metadata.uid === uid) owners.push(owner);
    }
    return owners;
  }

  /** Whether an owner is known by its reference alone, so that its own owners are not. */
  isUnread({ metadata }: KubeObject): boolean {
    return this.#unread.has(metadata.uid);
  }

  /** The object, and all its ancestors. */
  async lineageOf(object: KubeObject): Promise<KubeObject[]> {
    return [object, ...(await this.chainsAbove(object)).flatMap((chain) => chain.slice(-1))];
  }

  /** For each ancestor of an object, a shortest way up to it, which ends with that ancestor. */
  async chainsAbove(object: KubeObject): Promise<KubeObject[][]> {
    const chains: KubeObject[][] = [[]];
    const seen = new Set([object.metadata.uid]);
    for (const chain of chains) {
      for (const owner of await this.of(chain.at(-1) ?? object)) {
        if (!seen.has(owner.metadata.uid)) chains.push([...chain, owner]);
        seen.add(owner.metadata.uid);
      }
    }
    return chains.slice(1);
  }

  /** An object whose owners have all gone, or are going, is only waiting for the garbage collector. */
  async stays(object: KubeObject, isGoing: IsGoing, below: readonly unknown[] = []): Promise<boolean> {
    const { deletionTimestamp, ownerReferences = [], uid } = object.metadata;
    if (deletionTimestamp || isGoing(object)) return false;
    if (ownerReferences.length === 0 || below.includes(uid)) return true;
    for (const owner of await this.of(object))
      if (await this.stays(owner, isGoing, [...below, uid])) return true;
    return false;
  }
}

/** What was made by hand says more to a person than the pods that follow from it. */
export function ownerlessFirst(objects: readonly KubeObject[]): KubeObject[] {
  const rank = ({ metadata }: KubeObject) => (metadata.ownerReferences?.length ? 1 : 0);
  return objects.toSorted((a, b) => rank(a) - rank(b));
}
