import { randomUUID } from 'node:crypto';
import { isIP } from 'node:net';
import * as v from 'valibot';
import { nonEmptyString, required, withBackoff, withPrefix, type Awaitable } from '#core';
import {
  describeObject,
  groupKind,
  hasStatus,
  ignoreStatus,
  isBuiltInGroup,
  isNotYet,
  refOf,
  splitSpec,
  unansweredSince,
  type Kube,
  type KubeObject,
  type ResourceSpec,
} from '#kube';
import { declarePlayed } from '../operators.ts';
import { assertOptions } from '../shared/assert-options.ts';
import { keepPlaying } from '../shared/keep-playing.ts';
import { KIND_RULE, kindSchema, type Stage } from '../shared/stage.ts';

type Frozen<T> = { readonly [Key in keyof T]: Frozen<T[Key]> };

/** The fields of an object's status that a controller writes. The others are left as they are. */
export type StatusOf<T> = T extends { status?: infer Status } ? Frozen<Partial<NonNullable<Status>>> : object;

/** Answers with a status to write, or with nothing. An async generator writes each status that it yields. */
export type Reconcile<T, Status = StatusOf<T>> = (
  object: T,
) => Awaitable<Status | undefined | void> | AsyncIterable<Status>;

/** A controller that a test plays. */
export interface Controller {
  /** It writes nothing from now on. */
  stop(this: void): void;
}

const CLEANUP = 'service.kubernetes.io/load-balancer-cleanup';

const SCHEMAS = { kind: required(KIND_RULE, kindSchema), reconcile: required('a function', v.function()) };

/** Calls `reconcile` for each object of a kind, when it appears and whenever its content changes. */
export function playController(
  kind: ResourceSpec,
  reconcile: Reconcile<KubeObject>,
  stage: Stage,
): Controller {
  assertOptions('controller()', { kind, reconcile }, SCHEMAS);
  const stopping = new AbortController();
  const signal = AbortSignal.any([stage.alive, stopping.signal]);
  const kube = stage.kube.withSignal(signal);
  const contents = new Map<string | undefined, string>();
  const manager = `played-${randomUUID()}`;
  let declaring: Promise<void> | undefined;

  const attend = async (object: KubeObject) => {
    const { uid, deletionTimestamp } = object.metadata;
    const content = contentOf(object);
    if (deletionTimestamp || contents.get(uid) === content) return;
    contents.set(uid, content);
    if (!isBuiltInGroup(object.apiVersion))
      await (declaring ??= declarePlayed(kube, [groupKind(object)], manager).catch(() => {}));
    const answer = await reconcile(structuredClone(object));
    for await (const status of answer && Symbol.asyncIterator in answer ? answer : [answer]) {
      // What the handler says of an older version no longer holds.
      if (!status || contents.get(uid) !== content) return;
      await withBackoff(() => writeStatus(object, status, kube), { signal, retryIf: isNotYet });
      await markAnswered(object, kube);
    }
  };
  const watch = () =>
    kube.watch(kind, { allNamespaces: splitSpec(kind).namespace === undefined }, ({ objects }) => {
      // A handler may wait for as long as it likes, so none holds up another.
      for (const object of objects as KubeObject[])
        attend(object).catch((error: unknown) => signal.aborted || stage.onError(error));
      return undefined;
    });

  void keepPlaying(watch, signal);
  const stop = () => {
    stopping.abort();
    // It fails only if the sandbox has stopped.
    declaring?.then(() => declarePlayed(stage.kube, [], manager)).catch(() => {});
  };
  return { stop };
}

/** Gives every Service of the type LoadBalancer this address, and lets it go when it is deleted. */
export function playLoadBalancer(address: string, stage: Stage): Controller {
  assertOptions(
    'loadBalancer()',
    { address },
    { address: required('an IP address or a host name', nonEmptyString) },
  );
  const loadBalancer = { ingress: [isIP(address) ? { ip: address } : { hostname: address }] };
  const controller = playController(
    'services',
    ({ spec }) => (spec?.type === 'LoadBalancer' ? { loadBalancer } : undefined),
    stage,
  );
  const stopping = new AbortController();
  const signal = AbortSignal.any([stage.alive, stopping.signal]);
  const kube = stage.kube.withSignal(signal);
  const watch = () =>
    kube.watch('services', { allNamespaces: true }, async ({ objects }) => {
      for (const service of objects as KubeObject[]) await release(service, kube);
      return undefined;
    });
  void keepPlaying(watch, signal);
  return { stop: () => (controller.stop(), stopping.abort()) };
}

/** A Service that has changed meanwhile comes past again. */
async function release(service: KubeObject, kube: Kube): Promise<void> {
  const { deletionTimestamp, finalizers = [], resourceVersion } = service.metadata;
  if (!deletionTimestamp || !finalizers.includes(CLEANUP)) return;
  const metadata = { resourceVersion, finalizers: finalizers.filter((name) => name !== CLEANUP) };
  await kube.patch(refOf(service), { metadata }).catch(ignoreStatus(404, 409));
}

/**
 * A status that is the same as before leaves no trace, so a run would wait as long as for a slow operator. A test
 * must not, so the time of that write is set by hand.
 */
async function markAnswered(answered: KubeObject, kube: Kube): Promise<void> {
  const live = unansweredSince(answered) === undefined ? undefined : await kube.get(refOf(answered));
  const since = live && contentOf(live) === contentOf(answered) ? unansweredSince(live) : undefined;
  if (!live || since === undefined) return;
  const { generation, resourceVersion, managedFields: entries = [] } = live.metadata;
  const time = new Date(since).toISOString();
  // The server drops a change of times alone.
  const managedFields = entries.map((entry, index) =>
    'f:status' in (entry.fieldsV1 ?? {})
      ? { ...entry, time, manager: `played-${generation}-${index}` }
      : entry,
  );
  await kube
    .patch(refOf(live), { metadata: { resourceVersion, managedFields } })
    .catch(ignoreStatus(404, 409));
}

/** Not the generation: some kinds have none, and for others a write of the status raises it. */
function contentOf({ metadata: { labels, annotations }, status: _status, ...rest }: KubeObject): string {
  return JSON.stringify([labels, annotations, rest]);
}

async function writeStatus(object: KubeObject, status: object, kube: Kube): Promise<void> {
  const ref = refOf(object);
  const { uid } = object.metadata;
  const patch = { metadata: { uid }, status };
  try {
    await kube.patch(ref, patch, { subresource: 'status' }).catch((error: unknown) => {
      // A CRD may keep the status in the object itself.
      if (hasStatus(error, 404)) return kube.patch(ref, patch);
      throw error;
    });
  } catch (error) {
    if (isNotYet(error)) throw error;
    const isGone = hasStatus(error, 404) || (await kube.get(ref))?.metadata.uid !== uid;
    if (!isGone) throw withPrefix(`The controller's status for ${describeObject(object)} was refused`, error);
  }
}
