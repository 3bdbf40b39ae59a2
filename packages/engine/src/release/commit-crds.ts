import { listSome, SlipwayError } from '#core';
import {
  describeObject,
  hasStatus,
  isCrd,
  keyOf,
  notYet,
  refOf,
  takeOverFields,
  untilAccepted,
  withMetadata,
  type KubeObject,
} from '#kube';
import { HELM_MANAGER } from '#helm';
import { releaseOf, type LockedRecord } from '#inventory';
import { assertAllowed, commitObjects } from '../objects/commit.ts';
import { recordExisting } from '../objects/record-existing.ts';
import type { DesiredRelease } from '../step/desired.ts';
import type { FullContext } from '../step/full-context.ts';
import { digestOfCrd, digestOfVersions, type CrdMemory } from './crd-state.ts';
import { listCrds, proposeCrds, stampOf, type CrdChanges } from './crds.ts';
import { Release, type KnownCrd, type Notes } from './release.ts';

type CrdNotes = Pick<Notes, 'hasCrds' | 'crds'>;

/** For each run, and by a CRD's name: the end of the last step that has asked for it. */
const turns = new WeakMap<LockedRecord, Map<string, Promise<unknown>>>();

/** Resolves to what the record is to say of them. */
export async function commitCrds(
  proposed: CrdChanges,
  options: DesiredRelease,
  context: FullContext,
): Promise<CrdNotes> {
  const { from } = proposed;
  if (!from) return carryOut(proposed, options, context);
  const names = [...livesOf(proposed).keys()];
  let attempts = 0;
  return untilAccepted(context, () =>
    inTurn(names, context, async () => {
      const isStale = attempts++ > 0 || proposed.refused.length > 0 || (await hasMoved(proposed, context));
      const changes = isStale ? await proposeCrds(from.files, options, context, from.next) : proposed;
      await assertNoneRefused(changes, context);
      assertAllowed(changes.applied.changes.filter(({ decision }) => decision));
      await inheritFromHelm(changes, new Release(options.name, context));
      return carryOut(changes, options, context);
    }),
  );
}

async function carryOut(
  { applied, present, isWhole }: CrdChanges,
  { adopt }: DesiredRelease,
  context: FullContext,
): Promise<CrdNotes> {
  const known: KnownCrd[] = [];
  const note = (live: KubeObject, memory: CrdMemory) =>
    known.push({ name: live.metadata.name, stamp: stampOf(live), ...memory });
  for (const { live, memory } of present) {
    let attempts = 0;
    const read = async () => (attempts++ > 0 && (await context.kube.get(refOf(live)))) || live;
    note(await untilAccepted(context, async () => recordExisting(context, await read(), adopt)), memory);
  }
  for (const { desired, live } of applied.changes.length > 0 ? await commitObjects(applied, context) : [])
    if (live) note(live, { given: digestOfCrd(desired), settled: digestOfVersions(live) });
  return { hasCrds: known.length > 0 || !isWhole, crds: isWhole && known.length > 0 ? known : undefined };
}

/** Two charts that run side by side may have one CRD, and the second must decide on what the first has made of it. */
async function inTurn<T>(names: readonly string[], context: FullContext, work: () => Promise<T>): Promise<T> {
  const locked = await context.record.open();
  const last = turns.get(locked) ?? new Map<string, Promise<unknown>>();
  turns.set(locked, last);
  const turn = Promise.allSettled(names.flatMap((name) => last.get(name) ?? [])).then(work);
  for (const name of names) last.set(name, turn);
  return turn;
}

/** Each CRD by its name, as the proposal saw it. */
function livesOf({ applied, present, refused }: CrdChanges): Map<string, KubeObject | undefined> {
  const all = [...applied.changes, ...refused, ...present.map(({ live }) => ({ object: live, live }))];
  return new Map(all.flatMap(({ object, live }) => (isCrd(object) ? [[object.metadata.name, live]] : [])));
}

async function hasMoved(proposed: CrdChanges, context: FullContext): Promise<boolean> {
  const listed = await listCrds(context);
  const stamps = new Map(listed?.map((live) => [live.metadata.name, stampOf(live)]));
  return (
    !listed || [...livesOf(proposed)].some(([name, live]) => stamps.get(name) !== (live && stampOf(live)))
  );
}

async function assertNoneRefused({ refused }: CrdChanges, context: FullContext): Promise<void> {
  if (refused.length === 0) return;
  const beside = (await context.stepsToCome()).flatMap(({ id, isAfter }) => (isAfter ? [] : id));
  for (const { live, holder } of refused)
    if (holder.is === 'applied' && beside.includes(holder.by))
      throw notYet(`the step "${holder.by}" may still upgrade ${describeObject(live)}`, 'NOT_READY');
  const lines = refused.map(
    ({ live, source, error }) => `${describeObject(live)} (${source}): ${error.message}`,
  );
  throw new SlipwayError('CONFLICT', listSome(lines, 3, '\n'));
}

/** An apply removes only its own fields. So those that Helm once wrote become ours, and go if the chart has dropped them. */
async function inheritFromHelm({ applied }: CrdChanges, { ref, context }: Release): Promise<void> {
  const { manager } = context.record.install;
  for (const { object, live, decision, isSettled } of applied.changes) {
    if (!live || isSettled || decision?.resource.origin !== 'made') continue;
    const [entries = [], whole = ref] = [live.metadata.managedFields, releaseOf(live)];
    const isHelms = (entry: (typeof entries)[number]) =>
      entry.manager?.startsWith(HELM_MANAGER) && !entry.subresource;
    if (!entries.some(isHelms) || keyOf(whole) !== keyOf(ref)) continue;
    // They are handed over as those of a plain "kubectl apply" are.
    const managedFields = entries.map((entry) =>
      isHelms(entry) ? { ...entry, manager: 'kubectl-client-side-apply' } : entry,
    );
    await takeOverFields(context.kube, withMetadata(live, { managedFields }), object, {
      manager,
      takesOver: true,
    }).catch((error: unknown) => {
      throw hasStatus(error, 409)
        ? notYet(`${describeObject(live)} is being changed by someone else`, 'NOT_READY')
        : error;
    });
  }
}
