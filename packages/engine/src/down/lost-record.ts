import pLimit from 'p-limit';
import { known, listSome, ownerOf, SlipwayError, withTimeLimit, type Node, type Preview } from '#core';
import {
  describeRef,
  hasStatus,
  isBuiltInGroup,
  keyOf,
  listEachKind,
  refOf,
  servedKinds,
  type Connection,
  type KindRef,
  type KubeObject,
  type ObjectRef,
} from '#kube';
import { isOwner, RELEASE_KIND, type Entries, type Install } from '#inventory';
import { inRecordedStep } from '../session/recorded-step.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import type { FullContext } from '../step/full-context.ts';
import { stepsOf } from '../teardown/teardown.ts';

/** An API that is down must not hold up a `down` that has nothing to do. */
const KIND_LIMIT_MS = 3000;

const WAY_ON = 'Run "up" with the same plan, which records what it finds, and then "down" again';

/**
 * `down` goes by the record, so where a step has no entry it looks for what carries the ownership annotation all
 * the same. With no record at all it stops. With a part of one, it removes that part and reports the rest.
 */
export async function checkForLostRecord(
  { output, connection, entries }: { output: unknown; connection: Connection; entries: Entries },
  preview: Preview,
  { mayStop }: { mayStop: boolean },
): Promise<void> {
  const unrecorded: Node[] = [];
  for (const node of preview.nodes) {
    const { id, definition } = node.step;
    const writesHere = node.cluster === output && definition.cluster === 'required' && !definition.passive;
    if (!writesHere || ownerOf(node.step) !== undefined || entries.get(id)) continue;
    if (await preview.holds(node).catch(() => true)) unrecorded.push(node);
  }
  if (unrecorded.length === 0) return;

  const { session } = preview;
  const { clusters, record } = kubernetesOf(session);
  const { install } = record.store;
  const placed = await Promise.all(
    unrecorded.map(({ namespace }) => preview.evaluator.evaluate(namespace ?? 'default')),
  );
  const namespaces = placed.flatMap(({ value, unknown }) => (unknown ? [] : String(value)));
  const id = clusters.labelOf(connection);
  const entry = { step: id, kind: 'record', namespace: '', after: [] };
  const owned = await inRecordedStep(preview, entry, known(connection.cluster), (context) =>
    findOwned(context, new Set(namespaces)),
  );
  const lost = owned.filter((ref) => !entries.find(ref));
  if (lost.length === 0) return;

  const absence = `There is no record of "${install.instance}" in the namespace "${install.stateNamespace}" of the cluster "${connection.cluster.name}"`;
  if (mayStop && stepsOf({ entries }).length === 0) {
    throw new SlipwayError(
      'NO_RECORD',
      `${absence}, so nothing was removed. These carry its annotation ${install.annotation}: ${listSome(lost.map(describeRef), 20)}. ${WAY_ON}.`,
    );
  }
  const reason = `it carries this instance's annotation, but there is no record of it. ${WAY_ON}`;
  for (const ref of lost) session.emit({ type: 'kept', id, object: describeRef(ref), reason });
}

/** As far as this user may look. */
async function findOwned(context: FullContext, namespaces: ReadonlySet<string>): Promise<ObjectRef[]> {
  const {
    record: { install },
    signal,
  } = context;
  const kube = context.kube.quietly();
  const list = async (kind: KindRef, limit: AbortSignal) => {
    const listIn = (namespace?: string) =>
      listEachKind(kube.withSignal(limit), [kind], { namespace, allNamespaces: namespace === undefined });
    return listIn().catch(async (error: unknown) => {
      if (!hasStatus(error, 403)) throw error;
      return (await Promise.all([...namespaces].map(listIn))).flat();
    });
  };
  // These are many, and are mostly a workload's, whose annotations they copy.
  const kinds = (await servedKinds(kube)).filter(
    ({ kind }) => !/^(ReplicaSet|ControllerRevision)$/.test(kind),
  );
  const lists = await pLimit(8).map(kinds, (kind) =>
    (isBuiltInGroup(kind.apiVersion)
      ? list(kind, signal)
      : withTimeLimit(KIND_LIMIT_MS, (limit) => list(kind, limit), signal)
    ).then(
      (objects) => objects.flatMap((object) => traceIn(object, install) ?? []),
      () => (signal.throwIfAborted(), []),
    ),
  );
  return [...new Map(lists.flat().map((ref) => [keyOf(ref), ref])).values()];
}

function traceIn(object: KubeObject, install: Install): ObjectRef | undefined {
  const { labels = {}, namespace, name, ownerReferences, deletionTimestamp } = object.metadata;
  if (ownerReferences?.length || deletionTimestamp) return undefined;
  if (labels.owner === 'helm' && labels.name && install.annotation in labels)
    return { ...RELEASE_KIND, name: labels.name, namespace };
  const isHome = object.kind === 'Namespace' && name === install.stateNamespace;
  return isOwner(install, object) && !isHome ? refOf(object) : undefined;
}
