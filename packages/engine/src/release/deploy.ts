import { clip, messageOf, withTimeLimit } from '#core';
import { awaitObjects, refOf, untilAccepted } from '#kube';
import {
  hookObjectsOf,
  hooksFor,
  Revision,
  surplusIn,
  withFields,
  type HelmRelease,
  type Operation,
  type ReleaseFlags,
} from '#helm';
import { commitObjects } from '../objects/commit.ts';
import { proposeObjects, type ObjectChange, type ObjectChanges } from '../objects/propose.ts';
import { commitDropped, proposeDropped } from './dropped.ts';
import { HookRunner } from './hook-runner.ts';
import type { HookOwnership } from './hooks.ts';
import { keyOfObject, type Release } from './release.ts';
import { whileAwaiting } from './waits-for-person.ts';

/** A run that is being stopped gets this long to say so in the release. */
const PARTING_LIMIT_MS = 3000;

/** One new revision of a release. */
export interface Deployment {
  readonly operation: Exclude<Operation, 'delete'>;
  /** As it is to be stored, but for its status. */
  readonly next: HelmRelease;
  readonly labels: Readonly<Record<string, string>>;
  readonly objects: ObjectChanges;
  readonly hooks: HookOwnership & { readonly isOwn: boolean; readonly isStored: boolean };
  readonly flags: Pick<ReleaseFlags, 'runsHooks' | 'historyMax'>;
  /** The post hooks wait until the objects are ready. */
  readonly waits: boolean;
}

/** Does what `helm install`, `upgrade` and `rollback` do, in their order, and stores the revision as they do. */
export async function deploy(
  deployment: Deployment,
  history: readonly Revision[],
  release: Release,
): Promise<Revision> {
  const { operation, next, labels, flags } = deployment;
  const { context } = release;
  const { kube } = context;
  const surplus = surplusIn(history, flags.historyMax);
  await Promise.all(surplus.map((revision) => revision.delete(kube)));
  const pending = withFields(next, {
    info: { ...next.info, status: `pending-${operation}` },
    apply_method: 'ssa',
  });
  const revision = await untilAccepted(context, () => Revision.create(kube, pending, labels));

  const objects = deployment.objects.changes.map(({ object }) => object);
  const runner = new HookRunner(next, { ...deployment.hooks, objects }, release);
  try {
    await applyBetweenHooks(deployment, flags.runsHooks ? runner : undefined, release);
  } catch (error) {
    const description = context.masking.scrub(
      clip(`${FAILURES[operation]} "${release.name}" failed: ${messageOf(error)}`, 1000),
    );
    const failed = { info: { status: 'failed', description }, hooks: runner.hooks };
    // The next run marks it otherwise.
    await withTimeLimit(PARTING_LIMIT_MS, (signal) => revision.amend(kube.withSignal(signal), failed)).catch(
      () => {},
    );
    throw error;
  }

  const earlier = history.filter((one) => !surplus.includes(one));
  const [deployed] = await Promise.all([
    revision.amend(kube, { info: { status: 'deployed' }, hooks: runner.hooks }),
    supersede(earlier, release),
  ]);
  return deployed;
}

const FAILURES = { install: 'Release', upgrade: 'Upgrade', rollback: 'Rollback' };

/** Only the newest revision may be deployed. One that was uninstalled with its history kept counts as superseded too. */
export async function supersede(earlier: readonly Revision[], { context: { kube } }: Release): Promise<void> {
  for (const revision of earlier.filter(({ status }) => /^(deployed|uninstalled)$/.test(status)))
    await revision.amend(kube, { info: { status: 'superseded' } });
}

async function applyBetweenHooks(deployment: Deployment, runner: HookRunner | undefined, release: Release) {
  const { operation, next, waits } = deployment;
  const { context } = release;
  const hasRun = await runner?.run(`pre-${operation}`);
  const objects = hasRun ? await afterHooks(deployment.objects, release) : deployment.objects;
  const applied = await commitObjects(objects, context);
  if (deployment.hooks.isOwn) await commitDropped(await proposeDropped([objects], release), release);
  if (waits) {
    const held = runner ? await release.place(hookObjectsOf(hooksFor(`post-${operation}`, next))) : [];
    const lasting = applied.flatMap(({ desired, live }) => (live && desired.kind !== 'Job' ? desired : []));
    const heldHooks = held.map(({ object }) => refOf(object));
    await whileAwaiting(lasting, context, () => awaitObjects(context, lasting, { heldHooks }));
  }
  await runner?.run(`post-${operation}`);
}

/** A hook may have changed or deleted an object, or have made one that the release is about to have. */
async function afterHooks({ changes, rules }: ObjectChanges, { context }: Release): Promise<ObjectChanges> {
  const { partOf } = rules;
  const listed = new Map([
    ...changes.map(({ object }) => [keyOfObject(object), []] as const),
    ...(partOf?.listed ?? []),
  ]);
  const now = await proposeObjects(changes, { ...rules, partOf: partOf && { ...partOf, listed } }, context);
  const versionOf = (change: ObjectChange | undefined) => change?.live?.metadata.resourceVersion;
  // A repair has found out what needs no write, and that still holds for an object that nobody has touched.
  const isSettled = (change: ObjectChange, index: number) =>
    change.isSettled ||
    (changes[index]?.isSettled === true && versionOf(changes[index]) === versionOf(change));
  return {
    ...now,
    changes: now.changes.map((change, index) => ({ ...change, isSettled: isSettled(change, index) })),
  };
}
