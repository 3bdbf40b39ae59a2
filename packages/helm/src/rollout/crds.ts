import { isDeepStrictEqual } from 'node:util';
import { listSome, type Change } from '#core';
import {
  compareObjects,
  describeObject,
  ignoreStatus,
  isCrd,
  refOf,
  untilAccepted,
  type FullApplyRules,
  type KubeObject,
  type SourcedObject,
} from '#kube';
import { applyObjects, diffObjects, PlanFault, recordExisting, type FullContext } from '#engine';
import type { HelmChartOptions } from '../chart/options.ts';
import { isFromCrdsFolder, parseRendered } from '../program/rendered.ts';
import type { KnownCrd, Notes } from '../release/release.ts';
import { toKnown, unchangedCrds } from './known-crds.ts';
import type { Rollout } from './rollout.ts';

/** What the record is to say of a chart's CRDs, and the flags that Helm needs. */
export interface SettledCrds extends Pick<Notes, 'hasCrds' | 'crds'> {
  readonly args: readonly string[];
}

/** By the values that they were rendered with, which a step's dry run and its real one share. */
const rendered = new WeakMap<object, SourcedObject[]>();

/** Handles a chart's `crds/`, which Helm installs once and never upgrades or adds to. */
export async function settleCrds(rollout: Rollout): Promise<SettledCrds> {
  const { release, digest } = rollout;
  const { context } = release;
  const notes = await release.notes();
  if (notes.digest === digest && !notes.hasCrds) return { hasCrds: false, args: [] };
  const unchanged = await unchangedCrds(rollout);
  if (unchanged) {
    const { entries } = await context.record.open();
    for (const known of unchanged.flatMap((live) => entries.find(refOf(live)) ?? []))
      entries.add(context.id, known);
    warnOfDifferences(notes.crds ?? [], context);
    return { hasCrds: true, crds: notes.crds, args: ['--skip-crds'] };
  }

  const wanted = await crdsOf(rollout);
  if (typeof wanted === 'string') return { hasCrds: wanted === 'for Helm', args: [] };
  const crds = await applyMissing(wanted, rollout);
  warnOfDifferences(crds, context);
  // The folder may hold other kinds too, and a user may not be allowed to read them all.
  const isComplete = crds.length === wanted.length && wanted.every(({ object }) => isCrd(object));
  return { hasCrds: true, crds: isComplete ? crds : undefined, args: ['--skip-crds'] };
}

function warnOfDifferences(crds: readonly KnownCrd[], { warn }: FullContext): void {
  const names = crds.flatMap((one) => (one.differs ? one.name : []));
  if (names.length > 0)
    warn(
      `the cluster's CRDs differ from the chart's: ${listSome(names, 3)}. Set crds: 'upgrade' to apply them`,
    );
}

async function applyMissing(
  crds: readonly SourcedObject[],
  { options, release }: Rollout,
): Promise<KnownCrd[]> {
  const { crds: policy = 'create', adopt } = options;
  const { context } = release;
  const missing: SourcedObject[] = [];
  const known: KnownCrd[] = [];
  for (const crd of crds) {
    // A user who may not read CRDs may not create them either, and relies on someone who has.
    const read = () =>
      context.kube.get(refOf(crd.object)).catch((error: unknown) => ignoreStatus(403)(error) ?? null);
    const live = policy === 'upgrade' ? undefined : await read();
    if (live === null) continue;
    if (!live || live.metadata.deletionTimestamp) {
      missing.push(crd);
      continue;
    }
    const recorded = await untilAccepted(context, async () =>
      recordExisting(context, (await read()) ?? live, adopt),
    );
    known.push(toKnown(recorded, await differs(crd.object, recorded, context)));
  }
  const applied = missing.length > 0 ? await applyObjects(context, missing, rulesOf(options)) : [];
  return [...known, ...applied.flatMap(({ live }) => (live ? toKnown(live, false) : []))];
}

/** Others write to a CRD that we own too, as Helm does where it installs one. */
function rulesOf({ crds, force, adopt }: HelmChartOptions): FullApplyRules {
  return { force, adopt, forcesOwn: force ?? crds === 'upgrade' };
}

export async function diffCrds(rollout: Rollout): Promise<Change[]> {
  const { release, options, digest } = rollout;
  const { context } = release;
  const notes = context.hasCluster ? await release.notes() : {};
  if (notes.digest === digest && !notes.hasCrds) return [];
  const unchanged = await unchangedCrds(rollout);
  if (unchanged) return unchanged.map((live) => compareObjects(live, live));
  const crds = await crdsOf(rollout);
  if (typeof crds === 'string') return [];

  const objects = crds.map(({ object }) => object);
  const spared = context.record.findings().dryRun ? await notWorthTrying(objects, context) : [];
  const changes = await diffObjects(
    context,
    objects.filter((object) => !spared.includes(object)),
    options.crds === 'upgrade' ? rulesOf(options) : { force: true, adopt: options.adopt },
  );
  const isApplied = ({ action }: Change) => action !== 'update' || options.crds === 'upgrade';
  return [
    ...changes.map((change) => (isApplied(change) ? change : asUnchanged(change))),
    ...spared.map((after) => ({ action: 'create', object: describeObject(after), after })),
  ];
}

function asUnchanged({ object, before }: Change): Change {
  return { action: 'unchanged', object, before, after: before };
}

/** The server takes as long to try a large CRD as to make it. Of those that are new, the smallest shows whether the user may. */
async function notWorthTrying(objects: readonly KubeObject[], { kube }: FullContext): Promise<KubeObject[]> {
  const sized = objects.filter(isCrd).map((crd) => ({ crd, size: JSON.stringify(crd).length }));
  const large = sized
    .toSorted((a, b) => a.size - b.size)
    .filter(({ size }, index) => index > 0 && size > 100_000);
  const live = await Promise.all(large.map(({ crd }) => kube.get(refOf(crd)).catch(() => null)));
  return large.flatMap(({ crd }, index) => (live[index] === undefined ? crd : []));
}

async function crdsOf(rollout: Rollout): Promise<SourcedObject[] | 'none' | 'for Helm'> {
  const { options, release, chart, values } = rollout;
  const { helm, context } = release;
  const known = options.crds === 'skip' ? [] : rendered.get(values);
  if (known) return known;
  const files = rollout.mayHaveCrds ? await helm.run(['show', 'crds', chart]) : '';
  if (files.trim() === '') return 'none';
  try {
    // Only rendering tells which subcharts are on.
    const documents = parseRendered(await rollout.template(['--include-crds']));
    // A file that was itself made by `helm template` names other sources in its comments.
    const crds = documents.flatMap(({ text, objects }) =>
      files.includes(text.trim()) ? objects : objects.filter(isFromCrdsFolder),
    );
    rendered.set(values, crds);
    return crds;
  } catch (error) {
    if (options.crds === 'upgrade' || context.signal.aborted || error instanceof PlanFault) throw error;
    // The chart renders only against a cluster.
    return 'for Helm';
  }
}

/** A dry run fills in the server's defaults, so that only real differences show. */
async function differs(crd: KubeObject, live: KubeObject, { kube }: FullContext): Promise<boolean> {
  const upgraded = await kube.apply(crd, { dryRun: true, force: true }).catch(ignoreStatus(403, 422));
  return upgraded !== undefined && !isDeepStrictEqual(upgraded.spec, live.spec);
}
