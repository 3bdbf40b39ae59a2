import pLimit from 'p-limit';
import { didYouMean, groupBy, SlipwayError, type Diagnosis } from '#core';
import { isBuiltInGroup, isBuiltInNamespaced, kindRef, type BuiltInKind } from '../objects/built-in-kinds.ts';
import { refOf, type KindRef, type KubeObject, type ObjectRef } from '../objects/object.ts';
import { WORKLOAD_CONTROLLER } from './case/relations.ts';
import type { Rule } from './case/rule.ts';
import { collect, depthFor } from './collect.ts';
import { WORKLOADS } from './collector.ts';
import { diagnose, merged } from './diagnose.ts';
import { toDiagnosis } from './monitor.ts';
import { Reader } from './reader.ts';
import type { Waiter } from './waiter.ts';

const NAMESPACED: readonly BuiltInKind[] = [...WORKLOADS, 'PersistentVolumeClaim', 'Service'];
const CLUSTER_WIDE: readonly BuiltInKind[] = ['Namespace', 'APIService'];
const WITHOUT_READINESS = /^(events|metrics|authentication|authorization)\.k8s\.io\//;
/** A survey has the time to read a large cluster, which a running install does not. */
const READ_LIMIT_MS = 30_000;

/** Diagnoses whatever is not ready in one namespace, or in all. `rulesFor` gives those of an object's own step. */
export async function survey(
  context: Waiter,
  namespace: string | undefined,
  rulesFor: (ref: ObjectRef) => readonly Rule[] | undefined = () => undefined,
): Promise<Diagnosis[]> {
  const { kube } = context;
  // Without the right to list pods, or in a namespace that does not exist, silence would be a false all-clear.
  await kube.request(`/api/v1${namespace ? `/namespaces/${namespace}` : ''}/pods`, { limit: 1 });
  if (namespace && (await kube.get(`namespace/${namespace}`).catch(() => null)) === undefined) {
    const near = didYouMean(
      namespace,
      (await kube.list('namespaces').catch(() => [])).map(({ metadata }) => metadata.name),
    );
    throw new SlipwayError('INVALID_OPTION', `There is no namespace "${namespace}".${near}`);
  }
  const custom = (await kube.discoverAll()).filter(
    (kind) => !isBuiltInGroup(kind.apiVersion) && !WITHOUT_READINESS.test(kind.apiVersion),
  );

  const reader = new Reader(context, context.signal, { limitMs: READ_LIMIT_MS });
  const kinds: KindRef[] = [
    ...[...NAMESPACED, ...(namespace ? [] : CLUSTER_WIDE)].map(kindRef),
    ...custom
      .filter((kind) => kind.namespaced || !namespace)
      .map(({ apiVersion, kind }) => ({ apiVersion, kind })),
  ];
  const lists = await pLimit(8).map(kinds, async (kind) => {
    const objects = await reader.list(kind, namespace);
    if (!objects && isBuiltInNamespaced(kind)) context.warn(`${kind.kind} objects could not be read`);
    return objects ?? [];
  });

  const everything = lists.flat();
  const unready = everything.filter((object) => isSuspect(object, context));
  const suspected = new Set(unready.map(({ metadata }) => metadata.uid));
  // What a built-in controller owns is reached through that controller, or has been overtaken by a newer one.
  const roots = unready.filter(({ metadata }) => {
    const owner = metadata.ownerReferences?.[0];
    return !owner || !(suspected.has(owner.uid) || WORKLOAD_CONTROLLER.test(owner.kind));
  });
  const objects = roots.map(refOf);
  const byRules = groupBy(objects, (ref) => rulesFor(ref) ?? context.ownRules);
  const depth = depthFor({ ownRules: [...byRules.keys()].flat() });
  const evidence = await collect(reader, { objects }, { ...depth, pods: 300 });
  const findings = [...byRules].flatMap(
    ([ownRules, refs]) =>
      diagnose({ ...evidence, suspects: { objects: refs } }, { readiness: context.readiness, ownRules })
        .findings,
  );
  return merged(findings)
    .filter(({ cause }) => cause !== 'still-running')
    .map(toDiagnosis);
}

function isSuspect(object: KubeObject, { readiness }: Waiter): boolean {
  const { state } = readiness(object);
  return (
    state === 'pending' || state === 'failed' || (object.apiVersion === 'v1' && object.kind === 'Service')
  );
}
