import { isDeepStrictEqual } from 'node:util';
import { isSecret, keyOf, readLive, refOf, toYaml, type KubeObject } from '#kube';
import { isOwn, isPartOf } from '#inventory';
import { parseRendered } from '../program/rendered.ts';
import { hookObjectsOf, objectsOf } from '../release/parts.ts';
import type { Notes, Release } from '../release/release.ts';
import type { HelmRelease, Revision, StoredHook } from '../release/storage.ts';
import type { Field } from './differences.ts';
import { renderingOf } from './drafts.ts';
import { GENERATORS } from './generated-values.ts';
import { hasSameData, planCarryOver, type CarryOver } from './plan-carry-over.ts';
import { writeStoredChart } from './repair.ts';
import type { Rollout } from './rollout.ts';

/** A revision with the passwords that its data was made with. */
export interface Carried extends Pick<CarryOver, 'carried' | 'lost'> {
  readonly revision: HelmRelease;
  /** It prints that revision, as the one of a repair does. */
  readonly rollout: Rollout;
  readonly transformed: Notes['transformed'];
}

/** Nothing, where the chart's own rendering replaces no key to data. */
export async function carryOver(
  given: Rollout,
  deployed: Revision | undefined,
  tryOut: () => Promise<HelmRelease | undefined>,
): Promise<Carried | undefined> {
  const { release, drafts } = given;
  const { masking, record } = release.context;
  const next = (await mayReplaceKeys(given, deployed)) ? await tryOut() : undefined;
  if (!next) return undefined;

  const secrets = await ownSecretsIn(next, release);
  const keptHooks = [];
  for (const { live } of deployed ? [] : secrets) {
    const resource = await record.find(refOf(live));
    if (resource?.origin === 'hook' && resource.belongsWith) keptHooks.push(live);
  }
  const isAsBefore = secrets.every(({ object, live }) => hasSameData(object, live));
  if (isAsBefore && keptHooks.length === 0) return undefined;
  const [first, second] = [await drafts.first(), await drafts.another()];
  if (!first || !second) return undefined;

  const others = deployed ? renderingOf(deployed.release).objects.filter((one) => !isSecret(one)) : [];
  const plan = planCarryOver(
    renderingOf(next),
    [first, second],
    [...others, ...secrets.map(({ live }) => live)],
  );
  if (plan.carried.length + plan.lost.length + keptHooks.length === 0) return undefined;
  masking.learn(plan.carried.flatMap(({ text }) => (/^\S{8,}$/.test(text) ? text : [])));

  const revision = edited(next, plan);
  // Helm deletes a hook's object before it makes it again, and a kill in between would lose it.
  const hooks = new Set<StoredHook>();
  for (const hook of revision.hooks ?? []) {
    const [object] = await hookObjectsOf([hook], release);
    const live = object && secrets.find((one) => keyOf(refOf(one.live)) === keyOf(refOf(object)))?.live;
    if (live && hasSameData(object, live)) hooks.add(hook);
  }
  const rollout = given.ofStored(
    await writeStoredChart({ release: revision }, { objects: [], hooks }, given),
  );
  return { revision, rollout, transformed: given.triedTransform(), carried: plan.carried, lost: plan.lost };
}

/** Stores the real chart with the revision that Helm has made, as `finishRepair` does. */
export async function finishCarryOver(
  { revision }: Carried,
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

async function ownSecretsIn(next: HelmRelease, release: Release) {
  const { kube, record, masking } = release.context;
  const rendered = [...(await objectsOf(next, release)), ...(await hookObjectsOf(next.hooks ?? [], release))];
  const found: { object: KubeObject; live: KubeObject }[] = [];
  for (const object of rendered.filter(isSecret)) {
    const [live, resource] = [
      await readLive(kube.quietly(), refOf(object)),
      await record.find(refOf(object)),
    ];
    if (!live || !(isPartOf(live, release.ref) || (resource && isOwn(resource, live, record.install))))
      continue;
    masking.notice(live);
    found.push({ object, live });
  }
  return found;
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
