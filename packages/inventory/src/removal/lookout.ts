import { messageOf } from '#core';
import { hasStatus, keyOf, kindRef, refOf, type Kube, type KubeObject } from '#kube';
import { otherOwners } from '../ownership/install.ts';
import { isOwn } from '../ownership/ownership.ts';
import type { RecordedResource } from '../ownership/resource.ts';
import type { Entries } from '../record/entries.ts';
import type { RecordContext } from '../record/step-record.ts';
import { Owners } from './owners.ts';
import type { RemovalPolicy } from './plan-removal.ts';
import { WORKLOADS } from './references.ts';

export interface RemovalScope {
  /** Whether something else in the record is to be removed too, so that it counts as no user. */
  readonly isDue?: (resource: RecordedResource) => boolean;
  /** Nothing has been removed yet, so what is due also counts as gone from its namespace. */
  readonly isAhead?: boolean;
  /** Each object is deleted only to be made again, as a hook is. */
  readonly isReplaced?: boolean;
  /** An object as it was verified a moment ago. Its deletion holds only for that version, so it is not read again. */
  readonly verified?: ((resource: RecordedResource) => KubeObject | undefined) | undefined;
}

export interface Listing {
  readonly objects: readonly KubeObject[];
  /** The server has refused to list some, so there may be more. */
  readonly refusal?: string | undefined;
}

type Kind = Parameters<typeof kindRef>[0];

const CRDS_FRESH_MS = 2000;
const unownedCrdsUntil = new WeakMap<Entries, number>();

export function policyOf({ record, purge }: RecordContext): RemovalPolicy {
  return { install: record.install, purge };
}

/** One look at the surroundings of some deletions. It lists each kind in each namespace once. */
export class Lookout {
  readonly kube: Kube;
  readonly owners: Owners;
  readonly policy: RemovalPolicy;
  readonly entries: Entries;
  readonly scope: RemovalScope;
  readonly signal: AbortSignal;
  readonly seen = new Map<string, KubeObject>();
  readonly #going = new Set<string>();
  readonly #lists = new Map<string, Promise<Listing>>();

  private constructor(context: RecordContext, entries: Entries, scope: RemovalScope) {
    this.kube = context.kube.quietly();
    this.owners = new Owners(this.kube);
    this.policy = policyOf(context);
    this.entries = entries;
    this.scope = scope;
    this.signal = context.signal;
  }

  static async open(
    context: RecordContext,
    scope: RemovalScope,
    going: readonly KubeObject[],
  ): Promise<Lookout> {
    const lookout = new Lookout(context, await context.record.peek(), scope);
    lookout.expectToGo(going);
    return lookout;
  }

  expectToGo(objects: readonly KubeObject[]): void {
    for (const object of objects) this.#going.add(keyOf(refOf(object)));
  }

  /** What has just been read need not be read again. */
  remember(candidates: readonly { readonly live?: KubeObject | undefined }[]): this {
    for (const { live } of candidates) if (live) this.seen.set(keyOf(refOf(live)), live);
    return this;
  }

  /** It is this install's alone. */
  readonly isOurs = (object: KubeObject): boolean => {
    const { install } = this.policy;
    const resource = this.entries.find(refOf(object));
    const isShared = otherOwners(install, object.metadata.annotations).length > 0;
    return resource !== undefined && isOwn(resource, object, install) && !isShared;
  };

  readonly isGoing = (object: KubeObject): boolean => {
    const resource = this.entries.find(refOf(object));
    const isDue = resource !== undefined && this.scope.isDue?.(resource) === true;
    return this.#going.has(keyOf(refOf(object))) || (isDue && this.isOurs(object));
  };

  /** Metadata alone. Without a namespace, it lists them all. */
  metadata(kind: Kind, namespace: string | undefined): Promise<Listing> {
    return this.#list(kind, namespace, true);
  }

  /** A server may decode megabytes for this list, so the stages of a removal share one in which nothing has an owner. */
  async crds(): Promise<Listing> {
    if (performance.now() < (unownedCrdsUntil.get(this.entries) ?? 0)) return { objects: [] };
    const listing = await this.metadata('CustomResourceDefinition', undefined);
    if (!listing.refusal && !listing.objects.some(({ metadata }) => metadata.ownerReferences?.length))
      unownedCrdsUntil.set(this.entries, performance.now() + CRDS_FRESH_MS);
    return listing;
  }

  async workloads(namespace: string | undefined): Promise<Listing> {
    return joined(await Promise.all(WORKLOADS.map((kind) => this.#list(kind, namespace, false))));
  }

  #list(kind: Kind, namespace: string | undefined, metadataOnly: boolean): Promise<Listing> {
    const key = `${kind}/${namespace}`;
    const listing =
      this.#lists.get(key) ??
      this.kube.list(kindRef(kind), { namespace, allNamespaces: !namespace, metadataOnly }).then(
        (objects): Listing => ({ objects }),
        (error: unknown) => {
          if (!hasStatus(error, 403)) throw error;
          return { objects: [], refusal: messageOf(error) };
        },
      );
    this.#lists.set(key, listing);
    return listing;
  }
}

export function joined(listings: readonly Listing[]): Listing {
  return {
    objects: listings.flatMap(({ objects }) => objects),
    refusal: listings.find(({ refusal }) => refusal !== undefined)?.refusal,
  };
}
