import pLimit from 'p-limit';
import { groupBy, isSlipwayError, type SlipwayError } from '#core';
import {
  compareObjects,
  describeObject,
  ignoreStatus,
  isCrd,
  refOf,
  type KubeObject,
  type SourcedObject,
} from '#kube';
import { crdsIn, type CrdFile, type HelmRelease } from '#helm';
import { digest, isOwner } from '#inventory';
import { tentativeRefusalOf, type VerifiedChange } from '../objects/tentative-refusal.ts';
import { proposeObjects, type ObjectChanges } from '../objects/propose.ts';
import { verifyObjects, wouldStop, type Depth } from '../objects/verify.ts';
import type { DesiredRelease } from '../step/desired.ts';
import type { FullContext } from '../step/full-context.ts';
import { compareCrds } from './compare-crds.ts';
import {
  crdStateOf,
  digestOfCrd,
  digestOfVersions,
  hasVersionsOf,
  holderOf,
  type CrdMemory,
} from './crd-state.ts';
import { partsOf } from './parts.ts';
import { crdError, planCrd, type Holder } from './plan-crd.ts';
import { keyOfObject, Release, type Notes } from './release.ts';

/** What becomes of a chart's `crds/`, which Helm installs once and never upgrades or adds to. */
export interface CrdChanges {
  readonly applied: ObjectChanges;
  /** Those that exist and stay as they are. Where they are as the last run left them, they have only their metadata. */
  readonly present: readonly { readonly live: KubeObject; readonly memory: CrdMemory }[];
  /** Those that lack what the chart needs, and that it may not replace. */
  readonly refused: readonly RefusedCrd[];
  /** The folder has only CRDs, and all could be read. */
  readonly isWhole: boolean;
  /** What they were proposed from, unless all are as the last run left them. */
  readonly from?: { readonly files: readonly CrdFile[]; readonly next: HelmRelease | undefined };
}

export interface RefusedCrd extends SourcedObject {
  readonly live: KubeObject;
  readonly holder: Holder;
  readonly error: SlipwayError;
}

export const NO_CRDS: CrdChanges = {
  applied: { rules: {}, changes: [] },
  present: [],
  refused: [],
  isWhole: true,
};

/** The server takes as long to try a CRD of this size as to make it. */
const LARGE = 100_000;

export function digestOfFiles(files: readonly CrdFile[]): string {
  return digest(files.map(({ content }) => digest(content, 8)).join(), 8);
}

/** The changes, if the CRDs are as the last run left them. That spares parsing them, and sending megabytes to be compared. */
export async function unchangedCrds(
  { crds }: Notes,
  { adopt }: DesiredRelease,
  context: FullContext,
): Promise<CrdChanges | undefined> {
  const all = crds?.length ? await listCrds(context) : undefined;
  const present: CrdChanges['present'][number][] = [];
  for (const { name, stamp, given, settled } of crds ?? []) {
    const live = all?.find(({ metadata }) => metadata.name === name);
    const known = live && (await context.record.find(refOf(live)));
    // Without `given`, it was noted by a Slipway that left CRDs old.
    if (!known || !given || stampOf(live) !== stamp || (adopt && known.origin === 'found')) return undefined;
    present.push({ live, memory: { given, settled } });
  }
  return all && { ...NO_CRDS, present };
}

/** Those of the files' CRDs that the cluster is about to get, or whose versions may be about to change. */
export async function crdsToCome(files: readonly CrdFile[], { adopt }: DesiredRelease, context: FullContext) {
  const live = files.length > 0 && !adopt ? await listCrds(context) : undefined;
  const theirs = new Set(
    live?.flatMap((one) => (isOwner(context.record.install, one) ? [] : one.metadata.name)),
  );
  return files
    .flatMap(crdsIn)
    .flatMap(({ object }) => (isCrd(object) && !theirs.has(object.metadata.name) ? object : []));
}

/** `next` is the revision that they come with. */
export async function proposeCrds(
  files: readonly CrdFile[],
  options: DesiredRelease,
  context: FullContext,
  next?: HelmRelease,
): Promise<CrdChanges> {
  const { force, adopt = false } = options;
  const release = new Release(options.name, context);
  const notes = (await release.notes()).crds ?? [];
  const parts = next ? (await partsOf(next, release)).map(({ object }) => object) : [];
  const templates = new Set(parts.map(keyOfObject));
  const policy = { overrules: force === true || adopt, allowDowngrade: context.allowDowngrade };

  const decide = async (item: SourcedObject) => {
    const { object: wanted } = item;
    const live = await read(wanted, context);
    if (live === null) return {};
    if (!live || live.metadata.deletionTimestamp) return { applied: item };
    if (!isCrd(wanted)) {
      const holder = await holderOf(live, adopt, release);
      return holder.is === 'own' ? { applied: item } : { present: { live, memory: {} } };
    }
    const given = digestOfCrd(wanted);
    if (templates.has(keyOfObject(wanted))) return { present: { live, memory: { given } } };

    const memory = notes.find(({ name }) => name === wanted.metadata.name);
    const state = await crdStateOf({ wanted, live, memory }, adopt, release);
    const verdict = planCrd(state, policy);
    if (verdict === 'apply') return { applied: item };
    if (verdict === 'refuse')
      return { refused: { ...item, live, holder: state.holder, error: crdError(state) } };
    const isNobodys = state.holder.is === 'foreign' && state.holder.owners.length === 0;
    const isSettled = state.order === 'level' && !isNobodys && (await hasVersionsOf(live, wanted, release));
    return { present: { live, memory: { given, settled: isSettled ? digestOfVersions(live) : undefined } } };
  };
  const items = await newestIn(files);
  const decided = await pLimit(4).map(items, decide);
  // Others write to a CRD that we own too, as Helm does where it installs one.
  const rules = { force, adopt, forcesOwn: true, releaseObjects: parts.filter((one) => isOfAny(items, one)) };
  return {
    applied: await proposeObjects(
      decided.flatMap((one) => one.applied ?? []),
      rules,
      context,
    ),
    present: decided.flatMap((one) => one.present ?? []),
    refused: decided.flatMap((one) => one.refused ?? []),
    isWhole:
      decided.every((one) => Object.keys(one).length > 0) && items.every(({ object }) => isCrd(object)),
    from: { files, next },
  };
}

export async function verifyCrds(
  { applied, present, refused }: CrdChanges,
  depth: Depth,
  context: FullContext,
): Promise<VerifiedChange[]> {
  // Of the large ones that are new, the smallest shows whether the user may create them.
  const sizes = new Map(
    applied.changes.map((one) => [one, one.live ? 0 : JSON.stringify(one.object).length]),
  );
  const spared = [...sizes]
    .toSorted(([, a], [, b]) => a - b)
    .flatMap(([one, size], index) => (depth !== 'all' && index > 0 && size > LARGE ? one : []));
  const tried = applied.changes.filter((one) => !spared.includes(one));
  const asItIs = (live: KubeObject) =>
    compareObjects({ ...live, spec: undefined }, { ...live, spec: undefined });
  return [
    ...(await verifyObjects({ ...applied, changes: tried }, depth, context)),
    ...(await verifyObjects({ ...applied, changes: spared }, 'none', context)),
    ...present.map(({ live }) => asItIs(live)),
    ...refused.map(({ live, source, error }) => {
      const tentative = tentativeRefusalOf(refOf(live), error);
      return {
        ...asItIs(live),
        action: 'update',
        note: wouldStop(error),
        tentative: tentative && { ...tentative, source, objects: [refOf(live)], ignoresPlaceholders: true },
      };
    }),
  ];
}

/** Nothing, for a user who may not list them. */
export function listCrds({ kube, signal }: FullContext): Promise<KubeObject[] | undefined> {
  return kube.list('crds', { metadataOnly: true }).catch((error: unknown) => {
    if (!isSlipwayError(error) || signal.aborted) throw error;
  }) as Promise<KubeObject[] | undefined>;
}

export function stampOf({ metadata }: KubeObject): string {
  const { uid, generation, labels, annotations, deletionTimestamp } = metadata;
  return digest(JSON.stringify([uid, generation, labels, annotations, deletionTimestamp]), 8);
}

/** A chart and its subcharts may each have a copy of one CRD. Unless a later one is newer, the first counts, as for Helm. */
async function newestIn(files: readonly CrdFile[]): Promise<SourcedObject[]> {
  const items: SourcedObject[] = [];
  for (const [first, ...others] of groupBy(files.flatMap(crdsIn), (one) =>
    describeObject(one.object),
  ).values()) {
    let newest = first;
    for (const other of others)
      if ((await compareCrds(newest.object, other.object)).order === 'older') newest = other;
    items.push(newest);
  }
  return items;
}

/** `null`, for a user who may not read CRDs. That user may not create them either, and relies on someone who has. */
function read(object: KubeObject, { kube }: FullContext): Promise<KubeObject | undefined | null> {
  return kube.get(refOf(object)).catch((error: unknown) => {
    // The folder may hold resources of its own CRDs.
    if (isSlipwayError(error) && error.code === 'NOT_FOUND') return undefined;
    return ignoreStatus(403)(error) ?? null;
  });
}

function isOfAny(crds: readonly SourcedObject[], { apiVersion }: KubeObject): boolean {
  return crds.some(({ object }) => apiVersion.startsWith(`${String(object.spec?.group)}/`));
}
