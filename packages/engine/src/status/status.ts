import pLimit from 'p-limit';
import { count, known, listSome, readMemo, type Diagnosis, type Node, type Preview } from '#core';
import {
  collect,
  describeRef,
  diagnose,
  isUnservedInSandbox,
  isUnusedLateClaim,
  PARALLEL_REQUESTS,
  Reader,
  readLive,
  ready,
  toDiagnosis,
  type Connection,
  type KubeObject,
  type Readiness,
} from '#kube';
import { handlerOf, refTo, type Entries, type Entry, type RecordedResource } from '#inventory';
import { findRecords, inRecordedStep } from '../session/recorded-step.ts';
import { hasCluster } from '../session/step-cluster.ts';
import { findCluster, kubernetesOf, reachClusters } from '../session/kubernetes.ts';
import type { FullContext } from '../step/full-context.ts';
import { stepsOf } from '../teardown/teardown.ts';
import { lastsWithParent } from '../up/plan-drops.ts';

/** How one step is doing now. */
export interface StepHealth {
  readonly id: string;
  readonly kind: string;
  /** `absent`: it is not installed, or what it waits for does not hold. `unknown`: there is no telling, as for a task. */
  readonly state: 'ready' | 'pending' | 'failed' | 'absent' | 'skipped' | 'unknown' | (string & {});
  readonly message: string;
  readonly diagnosis?: Diagnosis;
  /** It is installed, but the plan no longer runs it. */
  readonly dropped?: boolean;
  /** What a person has changed on its objects. */
  readonly warnings?: readonly string[];
}

type Health = Omit<StepHealth, 'id' | 'kind'>;

/** Each step's health, by its record and the cluster. It changes nothing. */
export async function statusOfSteps(preview: Preview): Promise<StepHealth[]> {
  const { nodes, session } = preview;
  await reachClusters(preview);
  const records = await findRecords(preview);
  const unclaimed = new Map(
    [...records].flatMap(([connection, entries]) =>
      stepsOf({ entries }).map((one) => [one, { connection, entries }]),
    ),
  );

  const healthOf = async (node: Node): Promise<Health> => {
    const holds = await preview.holds(node);
    const connection =
      hasCluster(node) && records.size > 0 ? await findCluster(node.cluster, preview) : 'unknown';
    const entries = typeof connection === 'string' ? undefined : records.get(connection);
    const entry = entries?.get(node.step.id);
    if (!entries || !entry)
      return holds ? byReading(node, preview) : { state: 'skipped', message: 'its "when" is false' };
    unclaimed.delete(entry);
    const health = await byRecord(entry, entries, connection as Connection, preview);
    return holds ? health : { ...health, dropped: true };
  };

  const limit = pLimit(session.settings.concurrency);
  const current = await limit.map(nodes, async (node) => ({
    id: node.step.id,
    kind: node.step.definition.kind,
    ...(await healthOf(node)),
  }));
  const dropped = await limit.map(
    [...unclaimed].filter(([entry]) => !entry.removed),
    async ([entry, { entries, connection }]) => ({
      id: entry.step,
      kind: entry.kind,
      ...(await byRecord(entry, entries, connection, preview)),
      dropped: true,
    }),
  );
  return [...current, ...dropped];
}

async function byReading(node: Node, preview: Preview): Promise<Health> {
  const { passive, render } = node.step.definition;
  const reading = await preview.read(node);
  if (reading === 'absent') {
    const reason = preview.whyAbsent(node) || 'what it looks for is not there';
    return { state: 'absent', message: passive ? reason : 'it is not installed' };
  }
  const missing = preview.whyAbsent(node);
  if (missing !== undefined) return { state: 'absent', message: missing };
  if (!('problem' in reading))
    return { state: 'ready', message: passive ? 'what it looks for is there' : 'it is there' };
  if (render && reading.problem === undefined) return { state: 'absent', message: 'it is not installed' };
  return { state: 'unknown', message: reading.problem ?? 'nothing is recorded of it' };
}

async function byRecord(
  entry: Entry,
  entries: Entries,
  { cluster }: Connection,
  preview: Preview,
): Promise<Health> {
  if (entry.removed) {
    const kept = entries.resourcesOf(entry.step).map(describeRef);
    return {
      state: 'absent',
      message: `it has been removed${kept.length > 0 ? `, but for ${listSome(kept, 3)}` : ''}`,
    };
  }
  if (entry.memo !== undefined && !readMemo(entry.memo, preview.session.secrets).outcome)
    return { state: 'pending', message: 'it has started, and has not finished' };
  const resources = entries.resourcesOf(entry.step).filter((resource) => !lastsWithParent(resource));
  if (resources.length === 0) return { state: 'ready', message: 'it has run' };

  return inRecordedStep(preview, entry, known(cluster), async (context) => {
    const judged = await pLimit(PARALLEL_REQUESTS).map(resources, async (resource) => {
      const handler = handlerOf(kubernetesOf(preview.session).handlers, resource);
      const live = handler ? undefined : await readLive(context.kube, resource);
      const verdict = await (handler
        ? handler.observe(resource, context)
        : judgeObject(resource, live, context));
      return {
        resource,
        warnings: [] as string[],
        isObject: !handler,
        verdict: verdict ?? { state: 'failed', message: 'it is missing' },
      };
    });
    const warnings = [...judged.flatMap((one) => one.warnings)];
    const warned = warnings.length > 0 && { warnings };
    const troubled = judged.filter(
      ({ verdict }) => verdict.state === 'pending' || verdict.state === 'failed',
    );
    const unobserved = judged.find(({ isObject, verdict }) => !isObject && verdict.state === 'unknown');
    if (troubled.length === 0 && unobserved)
      return {
        state: 'unknown',
        message: `${describeRef(unobserved.resource)}: ${unobserved.verdict.message}`,
        ...warned,
      };
    if (troubled.length === 0) {
      const { length } = judged.filter(({ isObject }) => isObject);
      return {
        state: 'ready',
        message: length > 0 ? `${count(length, 'object')} ready` : 'it is in place',
        ...warned,
      };
    }

    const objects = troubled.filter(({ isObject }) => isObject).map(({ resource }) => refTo(resource));
    const reader = new Reader(context, context.signal);
    const [finding] = diagnose(await collect(reader, { objects }), context.readiness).findings;
    const hasFailed =
      troubled.some(({ verdict }) => verdict.state === 'failed') || finding?.outlook === 'hopeless';
    return {
      state: hasFailed ? 'failed' : 'pending',
      message: listSome(
        troubled.map(({ resource, verdict }) => `${describeRef(resource)}: ${verdict.message}`),
        3,
        '; ',
      ),
      ...warned,
      ...(finding && { diagnosis: toDiagnosis(finding) }),
    };
  });
}

async function judgeObject(
  resource: RecordedResource,
  live: KubeObject | undefined,
  context: FullContext,
): Promise<Readiness | undefined> {
  // Only a Job with a time to live keeps data, once it has succeeded, and it is meant to go.
  if (!live) return resource.kind === 'Job' && resource.data !== undefined ? ready('expired') : undefined;
  if (isUnservedInSandbox(live, context.sandbox)) return ready('exists');
  const verdict = context.readiness(live);
  return verdict.state === 'pending' && (await isUnusedLateClaim(context.kube, live))
    ? ready('unused')
    : verdict;
}
