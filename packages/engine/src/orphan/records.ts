import pLimit from 'p-limit';
import { SlipwayError, withPrefix, type RemovalStep, type Run } from '#core';
import {
  describeRef,
  groupKind,
  ignoreStatus,
  keyOf,
  kindRef,
  PARALLEL_REQUESTS,
  untilAccepted,
} from '#kube';
import {
  historyOf,
  INSTALL_ENTRIES,
  isObject,
  isStep,
  orphanObject,
  RELEASE_KIND,
  saveRecord,
  type Entry,
  type LockedRecord,
  type RecordedResource,
} from '#inventory';
import { kubernetesOf } from '../session/kubernetes.ts';
import { INSTALL_KIND } from '../session/needed-install.ts';
import { PREREQUISITE_KIND } from '../session/shared-installs.ts';
import type { FullContext } from '../step/full-context.ts';
import { stepsOf } from '../teardown/teardown.ts';
import { ownerOfRecord } from '../teardown/verify-teardown.ts';
import { orphanNeededPlan, orphanPrerequisite } from './prerequisite.ts';
import { orphanRelease } from './release.ts';

const REASONS = {
  orphaned: 'it is orphaned, so Slipway no longer looks after it',
  shared: 'other installs own it too, and none of them will delete it',
  needed: 'the orphaned install still needs it, so no other install will remove it',
  own: 'the orphaned install still needs it, so only its own plan will remove or orphan it',
  found: 'Slipway did not install it',
};

/**
 * Lets go of all that these records list, and only then erases them, so a run that is killed can be repeated. The first
 * goes last, since it leads to the others.
 */
export async function orphanRecords(
  records: readonly LockedRecord[],
  run: Run,
  { aside = false } = {},
): Promise<void> {
  const { clusters } = kubernetesOf(run.session);
  const placeOf = (locked: LockedRecord) => ({
    cluster: locked.connection.cluster,
    owner: ownerOfRecord(locked, run),
  });
  const steps = records.flatMap((locked) =>
    stepsOf(locked).map(({ step: id, kind, namespace }): RemovalStep => ({
      ...placeOf(locked),
      id,
      kind,
      namespace: namespace || undefined,
      like: run.nodes.find(({ step }) => step.id === id),
      needs: [],
      work: (context) => orphanStep(locked, context as FullContext, run),
    })),
  );
  for (const locked of records.toReversed())
    steps.push({
      ...placeOf(locked),
      id: clusters.labelOf(locked.connection),
      kind: 'record',
      namespace: undefined,
      like: undefined,
      needs: [...steps],
      work: (context) => erase(locked, context as FullContext, run),
    });
  await run.perform(steps, { aside, orphan: true });
}

async function orphanStep({ entries, install }: LockedRecord, context: FullContext, run: Run): Promise<void> {
  const { id, kube, kept } = context;
  const resources = entries.resourcesOf(id).filter((one) => entries.stepsWith(one)[0] === id);
  const ofKind = (kind: typeof RELEASE_KIND) => resources.filter((one) => groupKind(one) === groupKind(kind));
  const named = <T>(resource: RecordedResource, work: Promise<T>) =>
    work.catch((error: unknown) => {
      context.signal.throwIfAborted();
      throw withPrefix(describeRef(resource), error);
    });

  const orphanRecord = async (locked: LockedRecord) => {
    const errorsBefore = run.errors.length;
    await orphanRecords([locked], run, { aside: true });
    if (run.errors.length > errorsBefore) throw new SlipwayError('STEP_FAILED', 'a part of it is left.');
  };
  for (const resource of ofKind(PREREQUISITE_KIND))
    kept(
      describeRef(resource),
      REASONS[await named(resource, orphanPrerequisite(resource, context, orphanRecord))],
    );

  for (const resource of ofKind(INSTALL_KIND)) {
    await named(resource, orphanNeededPlan(resource, context));
    kept(describeRef(resource), REASONS.own);
  }

  // The objects of such a release are still those of the other installs.
  const sharedReleases = new Set<string>();
  for (const resource of ofKind(RELEASE_KIND).filter(({ origin }) => origin !== 'found')) {
    const outcome = await named(resource, orphanRelease(resource, context));
    if (outcome === 'shared') sharedReleases.add(keyOf(resource));
    if (outcome !== 'gone') kept(describeRef(resource), REASONS[outcome]);
  }

  const isPart = ({ origin }: RecordedResource) => origin === 'release' || origin === 'hook';
  const objects = resources.filter(
    (one) => isObject(one) && !(isPart(one) && one.parent && sharedReleases.has(keyOf(one.parent))),
  );
  await pLimit(PARALLEL_REQUESTS).map(objects, async (resource) => {
    const orphaning = untilAccepted(context, () => orphanObject(kube.quietly(), resource, install));
    const isFound = resource.origin === 'found';
    const exists = await named(resource, isFound ? orphaning.catch(ignoreStatus(403)) : orphaning);
    // A release stands for its objects.
    if (exists && !isFound && !isPart(resource)) kept(describeRef(resource), REASONS.orphaned);
  });
  if (entries.get(id)?.undo) kept(`what "${id}" did`, 'its undo is not run');
}

async function erase(locked: LockedRecord, context: FullContext, run: Run): Promise<void> {
  const { entries, install, lock } = locked;
  const { record } = kubernetesOf(run.session);
  // The inputs and the results of steps may lead to the clusters, and the users keep a prerequisite from removal.
  const rankOf = (entry: Entry) => (isStep(entry) ? 0 : entry.step === INSTALL_ENTRIES.inputs ? 2 : 1);
  for (const rank of [0, 1, 2]) {
    for (const { step } of entries.all.filter((entry) => rankOf(entry) === rank)) {
      for (const resource of entries.resourcesOf(step)) entries.forget(step, resource);
      entries.describe({ step, memo: undefined, server: undefined });
    }
    await saveRecord(locked, context);
  }
  const eraseHistory = () => context.kube.delete(historyOf(install));
  await (locked === record.home ? record.history.erase(eraseHistory) : eraseHistory());
  const home = { ...kindRef('Namespace'), name: install.stateNamespace, origin: 'found' } as const;
  await orphanObject(context.kube, home, install).catch(ignoreStatus(403));
  await lock.release();
}
