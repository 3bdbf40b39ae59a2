import pLimit from 'p-limit';
import { groupBy, withTimeLimit, type Installing, type Node } from '#core';
import { addedFields, ignoreStatus, isSecret, KubeClient, PARALLEL_REQUESTS, type KubeObject } from '#kube';
import { isObject, type LockedRecord } from '#inventory';
import type { RunRecord } from '../session/run-record.ts';

const LIMIT_MS = 10_000;

/**
 * What a task or a Job adds to the install's objects with kubectl looks like a person's edit, but a fresh install has
 * it too. So after a run in which one has worked, the record notes those fields, and no later run takes them back.
 */
export async function acceptAddedFields({ nodes, results }: Installing, record: RunRecord): Promise<void> {
  const hasRunCode = ({ step }: Node) => {
    const { dryRun, passive, cluster } = step.definition;
    const isTask = !dryRun && !passive && cluster !== 'none' && cluster !== 'provides';
    const isReplayed = step.common.once === true && !record.history.hasChangesBy(step.id);
    return (isTask && results.has(step) && !isReplayed) || record.runStateOf(step.id).hasRunJobs === true;
  };
  if (record.store.locked.length === 0 || !nodes.some(hasRunCode)) return;
  // The steps that have applied their objects have taken back all that was added before this run.
  const isClean = (step: string) => record.runStateOf(step).hasApplied === true;
  await withTimeLimit(LIMIT_MS, (signal) =>
    Promise.all(record.store.locked.map((locked) => acceptIn(locked, isClean, signal))),
  );
}

async function acceptIn(
  { entries, connection, install }: LockedRecord,
  isClean: (step: string) => boolean,
  signal: AbortSignal,
): Promise<void> {
  const kube = new KubeClient({ connect: () => connection, namespace: '', manager: install.manager, signal });
  const owned = entries.all.flatMap(({ step }) =>
    entries
      .resourcesOf(step)
      .filter((one) => isObject(one) && /^(made|release)$/.test(one.origin) && !isSecret(one))
      .filter((one) => isClean(step) && entries.renewersOf(one).includes(step))
      .map((resource) => ({ step, resource })),
  );
  const collections = groupBy(
    owned,
    ({ resource }) => `${resource.apiVersion} ${resource.kind} ${resource.namespace}`,
  );
  await pLimit(PARALLEL_REQUESTS).map(collections.values(), async (some) => {
    const { apiVersion, kind, namespace } = some[0].resource;
    const listed: KubeObject[] | undefined = await kube
      .list({ apiVersion, kind }, { namespace, metadataOnly: true })
      .catch(ignoreStatus(403, 404));
    const byName = new Map(listed?.map(({ metadata }) => [metadata.name, { apiVersion, kind, metadata }]));
    for (const { step, resource } of some) {
      const live = byName.get(resource.name);
      const accepted = live ? addedFields(live, install.manager) : resource.accepted;
      entries.add(step, { ...resource, accepted: accepted?.length ? accepted : undefined });
    }
  });
}
