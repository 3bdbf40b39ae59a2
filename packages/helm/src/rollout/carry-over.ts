import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import {
  changedKeys,
  isSecret,
  keyOf,
  PARALLEL_REQUESTS,
  readLive,
  refOf,
  toYaml,
  type KubeObject,
  type ObjectRef,
} from '#kube';
import { isOwn, isPartOf } from '#inventory';
import { hooksOf, parseRendered } from '../program/rendered.ts';
import { hookObjectsOf, objectsOf } from '../release/parts.ts';
import type { Notes, Release } from '../release/release.ts';
import type { HelmRelease, Revision, StoredHook } from '../release/storage.ts';
import type { Field } from './differences.ts';
import { renderingOf } from './drafts.ts';
import { GENERATORS, regenerated } from './generated-values.ts';
import { planCarryOver, type CarryOver } from './plan-carry-over.ts';
import { writeStoredChart } from './repair.ts';
import type { Rollout } from './rollout.ts';

/** What a run keeps of the values that the chart has generated before. */
export interface Carried extends Pick<CarryOver, 'apply' | 'carried' | 'lost'> {
  /** A preview has none, where Helm cannot try the chart yet. */
  readonly prepared?: Prepared;
}

/** A revision with the passwords that its data was made with. */
interface Prepared {
  readonly revision: HelmRelease;
  /** It prints that revision, as the one of a repair does. */
  readonly rollout: Rollout;
  readonly transformed: Notes['transformed'];
}

/** Nothing, where the chart's own rendering replaces no key to data. */
export async function carryOver(
  given: Rollout,
  deployed: Revision | undefined,
  tryOut: () => Promise<{ next?: HelmRelease; objects: readonly KubeObject[] }>,
): Promise<Carried | undefined> {
  const { release, drafts } = given;
  if (!(await mayReplaceKeys(given, deployed))) return undefined;
  const { next, objects } = await tryOut();

  const stored = deployed ? await allObjectsOf(deployed.release, release) : [];
  const secrets = await secretsIn(next ? await allObjectsOf(next, release) : objects, stored, release);
  const hasKeptHook =
    !deployed &&
    secrets.some(({ live, resource }) => live && resource?.origin === 'hook' && resource.belongsWith);
  const missed = secrets.filter(({ isMissed }) => isMissed).map(({ object }) => object);
  const isAsBefore = secrets.every(({ object, old }) => !old || hasSameData(object, old));
  if (isAsBefore && !hasKeptHook && missed.length === 0) return undefined;
  const [first, second] = [await drafts.first(), await drafts.another()];
  if (!first || !second) return undefined;

  const previous = [...stored.filter((one) => !isSecret(one)), ...secrets.flatMap(({ old }) => old ?? [])];
  const rendering = next ? renderingOf(next) : { objects, notes: '' };
  const plan = planCarryOver(rendering, [first, second], previous, Date.now());
  const lost = [...plan.lost, ...regenerated({ objects: missed, notes: '' }, first, second)];
  if (plan.carried.length + lost.length === 0 && !hasKeptHook) return undefined;
  release.context.masking.learn(plan.carried.flatMap(({ text }) => (/^\S{8,}$/.test(text) ? text : [])));
  if (!next) return { ...plan, lost };

  const revision = edited(next, plan);
  // Helm deletes a hook's object before it makes it again, and a kill in between would lose it.
  const hooks = new Set<StoredHook>();
  for (const hook of revision.hooks ?? []) {
    const [object] = await hookObjectsOf([hook], release);
    const live = object && secrets.find((one) => isSame(one.object, object))?.live;
    if (live && hasSameData(object, live)) hooks.add(hook);
  }
  const rollout = given.ofStored(
    await writeStoredChart({ release: revision }, { objects: [], hooks }, given),
  );
  return { ...plan, lost, prepared: { revision, rollout, transformed: given.triedTransform() } };
}

/** Stores the real chart with the revision that Helm has made, as `finishRepair` does. */
export async function finishCarryOver(
  { revision }: Prepared,
  made: HelmRelease,
  release: Release,
): Promise<HelmRelease> {
  const { kube } = release.context;
  const { chart, config = {}, manifest } = revision;
  const hooks = revision.hooks?.map((hook) => ({
    ...hook,
    last_run:
      made.hooks?.find(({ kind, name }) => kind === hook.kind && name === hook.name)?.last_run ??
      hook.last_run,
  }));
  const stored = await release.revision(made.version, kube);
  return (await stored?.amend(kube, { chart, config, manifest, hooks }))?.release ?? made;
}

export function isAmong(fields: readonly Field[], { object, path }: Field): boolean {
  return fields.some((one) => one.object === object && one.path === path);
}

/** Found without rendering the chart: an upgrade, or an install over the Secrets of an earlier one. */
async function mayReplaceKeys(given: Rollout, deployed: Revision | undefined): Promise<boolean> {
  const { release } = given;
  const { kube, record } = release.context;
  const entries = await record.peek();
  const recorded = entries.all
    .flatMap(({ step }) => entries.resourcesOf(step))
    .filter((one) => isSecret(one) && one.parent && keyOf(one.parent) === keyOf(release.ref));
  if (recorded.some(({ belongsWith }) => belongsWith)) return true;
  if (!(await given.mayMention(GENERATORS))) return false;
  if (deployed) return true;
  const { namespace } = release.ref;
  const listed = await kube.quietly().list('secrets', { namespace, metadataOnly: true });
  return recorded.length > 0 || listed.some((one) => isPartOf(one, release.ref));
}

/** Each Secret of a revision, and what it held before: in the cluster, or else in the deployed revision. */
async function secretsIn(rendered: readonly KubeObject[], stored: readonly KubeObject[], release: Release) {
  const { record, masking } = release.context;
  const kube = release.context.kube.quietly();
  const examine = async (object: KubeObject) => {
    const [found, resource] = [await readLive(kube, refOf(object)), await record.find(refOf(object))];
    const isOurs =
      found && (isPartOf(found, release.ref) || (resource && isOwn(resource, found, record.install)));
    const live = isOurs ? found : undefined;
    if (live) masking.notice(live);
    // A hook that Helm deletes when it has run is meant to be new each time.
    const old = live ?? (hooksOf(object).length > 0 ? undefined : stored.find((one) => isSame(one, object)));
    const exists = async (data: ObjectRef & { uid?: string }) =>
      (await readLive(kube, data))?.metadata.uid === data.uid;
    const isMissed =
      !old && !found && (await Promise.all((resource?.belongsWith ?? []).map(exists))).includes(true);
    return { object, resource, live, old, isMissed };
  };
  return pLimit(PARALLEL_REQUESTS).map(rendered.filter(isSecret), examine);
}

async function allObjectsOf(stored: HelmRelease, release: Release): Promise<KubeObject[]> {
  return [...(await objectsOf(stored, release)), ...(await hookObjectsOf(stored.hooks ?? [], release))];
}

function hasSameData(secret: KubeObject, old: KubeObject): boolean {
  return changedKeys(old, secret).length === 0;
}

function isSame(one: KubeObject, other: KubeObject): boolean {
  return keyOf(refOf(one)) === keyOf(refOf(other));
}

function edited(next: HelmRelease, { apply, applyToText }: CarryOver): HelmRelease {
  const edit = (manifest: string) =>
    parseRendered(manifest).map(({ text, objects }) => {
      const [before, after] = [
        objects.map(({ object }) => object),
        objects.map(({ object }) => apply(object)),
      ];
      const comment = /^# Source: .*\n/m.exec(text)?.[0] ?? '';
      return isDeepStrictEqual(before, after)
        ? text
        : after.map((one) => comment + toYaml(one)).join('---\n');
    });
  return {
    ...next,
    manifest: edit(next.manifest ?? '')
      .filter((text) => text.trim())
      .map((text) => `---\n${text}`)
      .join(''),
    hooks: next.hooks?.map((hook) => ({ ...hook, manifest: edit(hook.manifest).join('---\n') })),
    info: { ...next.info, notes: next.info.notes && applyToText(next.info.notes) },
  };
}
