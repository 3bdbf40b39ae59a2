import { groupBy, onAbort, sharedController } from '#core';
import type { Snapshot } from '../client/kube.ts';
import type { Suspects } from '../diagnosis/case/evidence.ts';
import { diagnosing } from '../diagnosis/monitor.ts';
import type { Waiter } from '../diagnosis/waiter.ts';
import { isBuiltInGroup } from '../objects/built-in-kinds.ts';
import { groupKind, isCrd, keyOf, refOf, type KubeObject, type ObjectRef } from '../objects/object.ts';
import { judgeMissing } from '../readiness/from-cluster.ts';
import { Judge } from '../readiness/judge.ts';
import { Settling } from '../readiness/settling.ts';
import { pending, ready, soonest, type Judgement, type Readiness } from '../readiness/status/verdict.ts';
import { backendsOf, hasReadyEndpoint, isBackedElsewhere } from '../readiness/webhook-backends.ts';
import { awaitControllers } from './await-controllers.ts';
import { Board } from './board.ts';
import { nudgingCrds } from './nudge-crds.ts';

/** The server establishes CRDs one at a time, and a large one takes a quarter of a second. */
const ESTABLISHING_MS = 5000;

/**
 * Waits until all that a step has applied is ready, and throws as soon as one object has failed.
 * `manifests` are the objects as they were applied, each with its namespace.
 */
export async function awaitObjects(
  context: Waiter,
  manifests: readonly KubeObject[],
  more: Suspects = {},
): Promise<void> {
  const judged = manifests.filter(
    (object) => context.hasReadiness(object) && !isBackedElsewhere(object, manifests, context.sandbox),
  );
  const backends = backendsOf(manifests);
  const board = new Board(context, judged.length + backends.length);
  if (judged.length + backends.length === 0) return;
  const resources = manifests.filter(({ apiVersion }) => !isBuiltInGroup(apiVersion)).map(refOf);
  const unready = () => board.unready();
  const firstLookMs = manifests.every(isCrd) ? ESTABLISHING_MS : undefined;
  await diagnosing(
    context,
    { suspects: () => ({ ...more, objects: unready(), resources }), firstLookMs },
    () => nudgingCrds(context, unready, awaitAll(context, judged, backends, board)),
  );
  const reported = await awaitControllers(context, [...board.silent.values()]);
  if (reported.length > 0) await awaitObjects(context, reported);
}

async function awaitAll(
  context: Waiter,
  judged: readonly KubeObject[],
  backends: readonly ObjectRef[],
  board: Board,
): Promise<void> {
  // One failure must end the other watches, without waiting for the step's own signal.
  const controller = sharedController();
  const stopListening = onAbort(context.signal, () => controller.abort(context.signal.reason));
  const scoped = { ...context, signal: controller.signal, kube: context.kube.withSignal(controller.signal) };

  const groups = groupBy(
    judged,
    (object) => `${object.apiVersion}/${object.kind}/${object.metadata.namespace}`,
  );
  const waits = [
    ...[...groups.values()].map((group) => awaitGroup(scoped, group, board)),
    ...backends.map((service) => awaitBackend(scoped, service, board)),
  ];
  const errors: unknown[] = [];
  const onError = (error: unknown) => {
    errors.push(error);
    if (!context.signal.aborted) controller.abort(error);
  };
  await Promise.all(waits.map((wait) => wait.catch(onError)));
  stopListening();
  if (errors.length > 0) throw errors[0];
}

async function awaitGroup(context: Waiter, group: readonly [KubeObject, ...KubeObject[]], board: Board) {
  const [{ apiVersion, kind, metadata }] = group;
  const { namespace } = metadata;
  const finished = new Map<string, Readiness>();
  // Verdicts that only a change of the object can alter. Any one event would otherwise have all judged anew.
  const standing = new WeakMap<KubeObject, Judgement>();
  const settling = new Settling(context);
  const cluster = new Judge(context);

  const judge = async (manifest: KubeObject, live: KubeObject | undefined): Promise<Judgement> => {
    if (!live) return finished.get(manifest.metadata.name) ?? judgeMissing(context.kube, manifest);
    const own = context.readiness(live);
    const verdict = await cluster.applied(live, settling.judge(live, own));
    const { silence } = verdict;
    if (silence) board.silent.set(keyOf(refOf(live)), { live, silence });
    else board.silent.delete(keyOf(refOf(live)));
    if (silence ?? (verdict === own && kind !== 'PersistentVolumeClaim')) standing.set(live, verdict);
    return verdict;
  };

  const names = group.map((object) => object.metadata.name);
  const members = group.map((manifest) => {
    const ref = { apiVersion, kind, name: manifest.metadata.name, namespace };
    return { manifest, ref, key: keyOf(ref) };
  });
  let verdicts: Judgement[] = [];
  const check = async (snapshot: Snapshot<KubeObject>) => {
    for (const object of snapshot.deleted.filter((one) => groupKind(one) === 'Job.batch')) {
      const verdict = context.readiness(object);
      if (verdict.state !== 'pending') finished.set(object.metadata.name, verdict);
    }
    const live = new Map(snapshot.objects.map((object) => [object.metadata.name, object]));
    const entries = [];
    for (const { manifest, ref, key } of members) {
      const object = live.get(ref.name);
      entries.push({
        ref,
        key,
        verdict: (object && standing.get(object)) ?? (await judge(manifest, object)),
      });
    }
    verdicts = entries.map(({ verdict }) => verdict);
    return board.post(entries) || undefined;
  };
  const againInMs = () => soonest(verdicts) ?? settling.remainingMs;
  await context.kube.watch({ apiVersion, kind }, { namespace, names, againInMs }, check);
}

async function awaitBackend(context: Waiter, service: ObjectRef, board: Board): Promise<void> {
  const options = { namespace: service.namespace, selector: { 'kubernetes.io/service-name': service.name } };
  await context.kube.watch('endpointslices', options, ({ objects }) => {
    const verdict = hasReadyEndpoint(objects)
      ? ready('serving')
      : pending('a webhook needs it, and it has no ready endpoint');
    return board.post([{ ref: service, verdict, key: `backend ${keyOf(service)}` }]) || undefined;
  });
}
