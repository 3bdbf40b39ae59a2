import { refOf, type KubeObject } from '#kube';
import { deployedIn, type HelmRelease } from '#helm';
import { loadManifests, type Loaded } from '../objects/load.ts';
import {
  commitManifests,
  proposeManifests,
  renderManifests,
  verifyManifests,
  type ManifestChanges,
} from '../objects/manifests.ts';
import { misspeltVariablesIn, refuseMisspelt } from '../objects/misspelt.ts';
import { pullSecretsFor, verifyPullSecrets } from '../objects/pull-secrets.ts';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';
import { verifyObjects, type Depth } from '../objects/verify.ts';
import { commitRelease } from '../release/commit.ts';
import { proposeCurrentRelease } from '../release/current-chart.ts';
import { ownObjectsOf } from '../release/next-revision.ts';
import { partsOf } from '../release/parts.ts';
import type { ReleaseChange } from '../release/propose.ts';
import { Release } from '../release/release.ts';
import { renderRelease, type ChartMemory } from '../release/source.ts';
import { guessRelease, verifyRelease } from '../release/verify.ts';
import type { Desired, Outcome } from '../step/desired.ts';
import type { FullContext } from '../step/full-context.ts';
import { commitResources, proposeResources, type ResourceChange } from './resources.ts';

/** All that one step would change. It is plain data, so the one that was verified is the one that is committed. */
export interface ChangeSet {
  readonly desired: Desired;
  readonly manifests?: ManifestChanges | undefined;
  /** There is none while the cluster does not exist. */
  readonly release?: ReleaseChange | undefined;
  readonly resources: readonly ResourceChange[];
}

/** What has been fetched, read and rendered for a step. Another proposal for the same options starts from it. */
export interface Sources extends ChartMemory {
  manifests?: Promise<Loaded>;
}

/** Reads the cluster and the record, and decides. It changes nothing. */
export async function propose(
  desired: Desired,
  sources: Sources,
  context: FullContext,
  how: { hasPlaceholders?: boolean; onlyReads?: boolean } = {},
): Promise<ChangeSet> {
  const { objects, release, resources = [] } = desired;
  const state = context.record.runState();
  state.waits = (release ?? desired).wait !== false;
  if (release?.restartOn === false) state.restarts = false;
  const loaded = objects && (await (sources.manifests ??= loadManifests(objects, context)));
  if (objects && loaded && !how.onlyReads)
    await refuseMisspelt(() => misspeltVariablesIn(loaded, objects), context);
  return {
    desired,
    manifests: loaded && (await proposeManifests(loaded, desired, context)),
    release:
      release && context.hasCluster ? await proposeCurrentRelease(release, sources, context, how) : undefined,
    resources: await proposeResources(resources, context),
  };
}

/** Has the server try the changes. What would not change is listed too. */
export async function verify(set: ChangeSet, depth: Depth, context: FullContext): Promise<VerifiedChange[]> {
  const { desired, manifests, release, resources } = set;
  return [
    ...(manifests ? await verifyManifests(manifests, depth, context) : []),
    ...(await verifyPullSecrets(await relocatedIn(release, context), depth, context)),
    ...(release ? await verifyRelease(release, depth, context) : []),
    ...(!release && desired.release ? await guessRelease(desired.release, context) : []),
    ...resources.map(({ change }) => change),
  ];
}

/** Carries the changes out, and records each before it is made. */
export async function commit(
  { manifests, release, resources }: ChangeSet,
  context: FullContext,
): Promise<Outcome> {
  const applied = manifests ? await commitManifests(manifests, context) : [];
  const stored = release && (await commitRelease(release, context));
  // A release that is up to date has applied nothing, and still needs them.
  await context.supply(await relocatedIn(release, context));
  await commitResources(resources, context);
  return {
    objects: applied.map(({ desired, action, live }) => ({ ...refOf(desired), action, live })),
    ...(stored && { release: await outcomeOf(stored, context) }),
  };
}

/** The objects that would be sent, found without a cluster. */
export async function render(desired: Desired, context: FullContext): Promise<KubeObject[]> {
  const { objects, release } = desired;
  const own = objects ? await renderManifests(await loadManifests(objects, context), desired, context) : [];
  const ofChart = release ? await renderRelease(release, context) : [];
  return [...own, ...(await pullSecretsFor(ofChart, context)), ...ofChart];
}

/** The outcome as it is now, without a change. Nothing, while something is still to be created. */
export async function read(desired: Desired, context: FullContext): Promise<Outcome | undefined> {
  const { manifests, resources } = await propose({ ...desired, release: undefined }, {}, context, {
    onlyReads: true,
  });
  const changes = manifests ? await verifyObjects(manifests, 'all', context) : [];
  const history = desired.release && (await new Release(desired.release.name, context).history());
  const deployed = history && deployedIn(history);
  const all = [...changes, ...resources.map(({ change }) => change)];
  if ((history && !deployed) || all.some(({ action }) => action === 'create')) return undefined;
  return {
    objects: changes.map(({ action, after }) => ({
      ...refOf(after as KubeObject),
      action: action === 'unchanged' ? 'unchanged' : 'configured',
      live: after as KubeObject,
    })),
    ...(deployed && { release: await outcomeOf(deployed.release, context) }),
  };
}

/** A release's objects and hooks, where a bundle has pointed them at its images. */
async function relocatedIn(change: ReleaseChange | undefined, context: FullContext): Promise<KubeObject[]> {
  if (!change?.content || !(await context.relocation())) return [];
  return ownObjectsOf(change.content.next, new Release(change.options.name, context));
}

async function outcomeOf(stored: HelmRelease, context: FullContext): Promise<Outcome['release']> {
  const { name, namespace, version, info } = stored;
  const objects = (await partsOf(stored, new Release(name, context))).map(({ object }) => object);
  // The secrets of earlier runs are masked in the notes from now on.
  context.masking.recognise(info.notes ?? '');
  return { name, namespace, revision: version, notes: info.notes ?? '', objects };
}
