import { isDeepStrictEqual } from 'node:util';
import { ignoreStatus, type Kube, type KubeObject } from '#kube';
import { otherOwners, Owners, releaseOf } from '#inventory';
import { deployedIn, historyOf } from '#helm';
import type { FullContext } from '../step/full-context.ts';

/** Runs `detect` with this client. */
export type Detect = (kube: Kube) => Promise<unknown>;

type Reply = KubeObject | KubeObject[] | undefined;

/** The objects of other installs without which `detect` would not find what it finds. */
export async function findProviders(detect: Detect, context: FullContext): Promise<KubeObject[]> {
  const replies = new Map<string, Reply>();
  const found = await detect(replaying(context.kube, replies, new Set()));
  const seen = [...replies.values()].flat().filter((one) => one !== undefined);
  const { install } = context.record;
  const mayBeInstalled = ({ metadata }: KubeObject) =>
    otherOwners(install, metadata.annotations).length > 0 ||
    metadata.annotations?.['meta.helm.sh/release-name'] !== undefined ||
    metadata.ownerReferences !== undefined;

  // A list also brings what `detect` passes over, so it is asked again without each half.
  const hidden = new Set<unknown>();
  const hide = async (some: readonly KubeObject[]): Promise<KubeObject[]> => {
    if (some.length === 0) return [];
    const without = new Set([...hidden, ...some.map(({ metadata }) => metadata.uid)]);
    const answer = await detect(replaying(context.kube, replies, without)).catch(() =>
      context.signal.throwIfAborted(),
    );
    if (isDeepStrictEqual(answer, found)) {
      for (const uid of without) hidden.add(uid);
      return [];
    }
    if (some.length === 1) return [...some];
    const half = Math.ceil(some.length / 2);
    return [...(await hide(some.slice(0, half))), ...(await hide(some.slice(half)))];
  };
  const needed = await hide([
    ...new Map(seen.filter(mayBeInstalled).map((one) => [one.metadata.uid, one])).values(),
  ]);

  const kube = context.kube.quietly();
  const owners = new Owners(kube);
  const providers = new Map<unknown, KubeObject>();
  for (const object of needed) {
    // A pod copies no ownership, and a ReplicaSet copies that of its Deployment, so the topmost counts.
    for (const one of (await owners.lineageOf(object)).toReversed()) {
      if (!(await isOfAnotherInstall(one, context))) continue;
      providers.set(one.metadata.uid, one);
      break;
    }
  }
  return [...providers.values()];
}

async function isOfAnotherInstall(
  object: KubeObject,
  { kube, record: { install } }: FullContext,
): Promise<boolean> {
  if (otherOwners(install, object.metadata.annotations).length > 0) return true;
  const release = releaseOf(object);
  const history =
    release && (await historyOf(kube, release, { metadataOnly: true }).catch(ignoreStatus(403)));
  return otherOwners(install, deployedIn(history ?? [])?.labels).length > 0;
}

/** A client that reads each thing once, and does not see the objects with these UIDs. */
function replaying(kube: Kube, replies: Map<string, Reply>, hidden: ReadonlySet<unknown>): Kube {
  const isShown = (one: KubeObject | undefined) => !hidden.has(one?.metadata.uid);
  return new Proxy(kube, {
    get(target, name) {
      const member = (Reflect.get(target, name) as (...args: unknown[]) => unknown)?.bind?.(target);
      if (name === 'quietly' || name === 'withSignal')
        return (...args: unknown[]) => replaying(member(...args) as Kube, replies, hidden);
      if (name !== 'get' && name !== 'list') return member;
      return async (...args: unknown[]) => {
        const key = JSON.stringify([name, args]);
        if (!replies.has(key)) replies.set(key, (await member(...args)) as Reply);
        const reply = structuredClone(replies.get(key));
        return Array.isArray(reply) ? reply.filter(isShown) : [reply].find(isShown);
      };
    },
  });
}
