import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { isSlipwayError, listSome } from '#core';
import {
  compareObjects,
  describeObject,
  ignoreStatus,
  isCrd,
  refOf,
  untilAccepted,
  type KubeObject,
} from '#kube';
import { crdsIn, type CrdFile } from '#helm';
import { digest } from '#inventory';
import { commitObjects } from '../objects/commit.ts';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';
import { proposeObjects, type ObjectChanges } from '../objects/propose.ts';
import { recordExisting } from '../objects/record-existing.ts';
import { verifyObjects, type Depth } from '../objects/verify.ts';
import type { DesiredRelease } from '../step/desired.ts';
import type { FullContext } from '../step/full-context.ts';
import type { KnownCrd, Notes } from './release.ts';

/** What becomes of a chart's `crds/`, which Helm installs once and never upgrades or adds to. */
export interface CrdChanges {
  readonly applied: ObjectChanges;
  /** Those that exist and stay as they are. Where they are as the last run left them, they have only their metadata. */
  readonly present: readonly { readonly live: KubeObject; readonly differs: boolean }[];
  /** The folder has only CRDs, and all could be read. */
  readonly isWhole: boolean;
}

export const NO_CRDS: CrdChanges = { applied: { rules: {}, changes: [] }, present: [], isWhole: true };

/** The server takes as long to try a CRD of this size as to make it. */
const LARGE = 100_000;

export function digestOfFiles(files: readonly CrdFile[]): string {
  return digest(files.map(({ content }) => digest(content, 8)).join(), 8);
}

/** The changes, if the CRDs are as the last run left them. That spares parsing them, and sending megabytes to be compared. */
export async function unchangedCrds(
  { crds }: Notes,
  { adopt, crds: policy }: DesiredRelease,
  context: FullContext,
): Promise<CrdChanges | undefined> {
  const all = crds?.length ? await listCrds(context) : undefined;
  const present: CrdChanges['present'][number][] = [];
  for (const { name, stamp, differs = false } of crds ?? []) {
    const live = all?.find(({ metadata }) => metadata.name === name);
    const known = live && (await context.record.find(refOf(live)));
    if (!known || stampOf(live) !== stamp || (adopt && known.origin === 'found')) return undefined;
    if (differs && policy === 'upgrade') return undefined;
    present.push({ live, differs });
  }
  return all && { ...NO_CRDS, present };
}

/** Those of the files' CRDs whose kinds the cluster is about to get. */
export async function crdsToCome(files: readonly CrdFile[], { crds }: DesiredRelease, context: FullContext) {
  const live = files.length > 0 && crds !== 'upgrade' ? await listCrds(context) : undefined;
  const names = new Set(live?.map(({ metadata }) => metadata.name));
  return files
    .flatMap(crdsIn)
    .flatMap(({ object }) => (isCrd(object) && !names.has(object.metadata.name) ? object : []));
}

export async function proposeCrds(
  files: readonly CrdFile[],
  options: DesiredRelease,
  context: FullContext,
): Promise<CrdChanges> {
  const { crds: policy, force, adopt } = options;
  const items = [
    ...new Map(files.flatMap(crdsIn).map((item) => [describeObject(item.object), item])).values(),
  ];
  // A user who may not read CRDs may not create them either, and relies on someone who has.
  const found = await pLimit(4).map(items, async (item) => {
    const read = () =>
      context.kube.get(refOf(item.object)).catch((error: unknown) => ignoreStatus(403)(error) ?? null);
    const live = policy === 'upgrade' ? undefined : await read().catch(unlessUnserved);
    const isPresent = live && !live.metadata.deletionTimestamp;
    return {
      item,
      isMissing: live !== null && !isPresent,
      present: isPresent ? [{ live, differs: await differs(item.object, live, context) }] : [],
    };
  });
  const missing = found.flatMap(({ item, isMissing }) => (isMissing ? item : []));
  const present = found.flatMap((one) => one.present);
  // Others write to a CRD that we own too, as Helm does where it installs one.
  const applied = await proposeObjects(
    missing,
    { force, adopt, forcesOwn: force ?? policy === 'upgrade' },
    context,
  );
  const isWhole =
    missing.length + present.length === items.length && items.every(({ object }) => isCrd(object));
  return { applied, present, isWhole };
}

export async function verifyCrds(
  { applied, present }: CrdChanges,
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
  return [
    ...(await verifyObjects({ ...applied, changes: tried }, depth, context)),
    ...(await verifyObjects({ ...applied, changes: spared }, 'none', context)),
    ...present.map(({ live, differs: isOld }) => ({
      ...compareObjects({ ...live, spec: undefined }, { ...live, spec: undefined }),
      ...(isOld && { note: `it differs from the chart's, and stays so. Set crds: 'upgrade' to apply that` }),
    })),
  ];
}

/** Resolves to what the record is to say of them. */
export async function commitCrds(
  { applied, present, isWhole }: CrdChanges,
  { adopt }: DesiredRelease,
  context: FullContext,
): Promise<Pick<Notes, 'hasCrds' | 'crds'>> {
  const known: KnownCrd[] = [];
  for (const { live, differs: isOld } of present) {
    let attempts = 0;
    const read = async () => (attempts++ > 0 && (await context.kube.get(refOf(live)))) || live;
    const recorded = await untilAccepted(context, async () => recordExisting(context, await read(), adopt));
    known.push({ name: live.metadata.name, stamp: stampOf(recorded), ...(isOld && { differs: true }) });
  }
  const names = known.flatMap((one) => (one.differs ? one.name : []));
  if (names.length > 0)
    context.warn(
      `the cluster's CRDs differ from the chart's: ${listSome(names, 3)}. Set crds: 'upgrade' to apply them`,
    );
  for (const { live } of applied.changes.length > 0 ? await commitObjects(applied, context) : [])
    if (live) known.push({ name: live.metadata.name, stamp: stampOf(live) });
  return { hasCrds: known.length > 0 || !isWhole, crds: isWhole && known.length > 0 ? known : undefined };
}

function listCrds({ kube, signal }: FullContext): Promise<KubeObject[] | undefined> {
  return kube.list('crds', { metadataOnly: true }).catch((error: unknown) => {
    if (!isSlipwayError(error) || signal.aborted) throw error;
  }) as Promise<KubeObject[] | undefined>;
}

/** The folder may hold resources of its own CRDs. */
function unlessUnserved(error: unknown): undefined {
  if (!isSlipwayError(error) || error.code !== 'NOT_FOUND') throw error;
}

function stampOf({ metadata }: KubeObject): string {
  const { uid, generation, labels, annotations, deletionTimestamp } = metadata;
  return digest(JSON.stringify([uid, generation, labels, annotations, deletionTimestamp]), 8);
}

/** A dry run fills in the server's defaults, so that only real differences show. */
async function differs(crd: KubeObject, live: KubeObject, { kube }: FullContext): Promise<boolean> {
  const upgraded = await kube.apply(crd, { dryRun: true, force: true }).catch(ignoreStatus(403, 422));
  return upgraded !== undefined && !isDeepStrictEqual(upgraded.spec, live.spec);
}
