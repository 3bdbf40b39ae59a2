import { isDeepStrictEqual } from 'node:util';
import { changedKeys, isSecret, keyOf, refOf, toYaml, type KubeObject } from '#kube';
import { parseRendered } from '../program/rendered.ts';
import { hookObjectsOf, objectsOf } from '../release/parts.ts';
import type { Notes, Release } from '../release/release.ts';
import type { HelmRelease, Revision, StoredHook } from '../release/storage.ts';
import type { Field } from './differences.ts';
import { renderingOf } from './drafts.ts';
import { regenerated } from './generated-values.ts';
import { claimsAtStake, secretsIn } from './old-secrets.ts';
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
  const claims = await claimsAtStake(given, deployed);
  if (!claims) return undefined;
  const { next, objects } = await tryOut();

  const stored = deployed ? await allObjectsOf(deployed.release, release) : [];
  const rendered = next ? await allObjectsOf(next, release) : objects;
  const secrets = await secretsIn(rendered, stored, claims, given);
  const hasKeptHook = !deployed && secrets.some(({ isKeptHook }) => isKeptHook);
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
