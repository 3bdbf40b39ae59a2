import { asSent, awaitObjects, isExpiringJob, keyOf, placeOffline, refOf, type KubeObject } from '#kube';
import type { RecordedResource } from '#inventory';
import type { FullContext } from '#engine';
import { objectsIn } from '../program/rendered.ts';
import { identifyHooks, NO_OBJECT } from './hook-identity.ts';
import type { Release } from './release.ts';
import { deployedIn, type HelmRelease, type Revision, type StoredHook } from './storage.ts';

const parsed = new WeakMap<HelmRelease, Promise<KubeObject[]>>();

/** A release's objects, without its hooks, each in the namespace that it lands in. */
export function objectsOf(stored: HelmRelease, release: Release): Promise<KubeObject[]> {
  const objects = parsed.get(stored) ?? parse(stored, release);
  parsed.set(stored, objects);
  return objects;
}

async function parse({ manifest = '', hooks = [] }: HelmRelease, release: Release): Promise<KubeObject[]> {
  // What a hook puts in a Secret may stand in the notes, and in other objects.
  for (const hook of hooks.filter(({ kind }) => kind === 'Secret'))
    for (const { object } of objectsIn(hook.manifest)) release.context.masking.notice(object);
  return place(manifest, release);
}

export async function hookObjectsOf(hooks: readonly StoredHook[], release: Release): Promise<KubeObject[]> {
  const objects = await Promise.all(hooks.map((hook) => place(hook.manifest, release)));
  // Nothing says what name the server gave one of these.
  return objects.flat().filter(({ metadata }) => !('generateName' in metadata));
}

export async function place(manifest: string, { context, ref }: Release): Promise<KubeObject[]> {
  const objects = objectsIn(manifest).map(({ object }) => object);
  const guesses = placeOffline(objects, ref.namespace ?? '');
  for (const object of guesses) context.masking.notice(object);
  return Promise.all(
    objects.map((object, index) => placeOne(object, guesses[index] ?? object, ref.namespace ?? '', context)),
  );
}

async function placeOne(
  object: KubeObject,
  guess: KubeObject,
  namespace: string,
  { kube, signal }: FullContext,
) {
  const resource = await kube.discover(object).catch(() => signal.throwIfAborted());
  return resource ? asSent(object, resource.namespaced, namespace) : guess;
}

/** Records a revision's objects and hooks. Helm deletes no hook, and nothing that only a failed revision made. */
export async function recordParts(
  stored: HelmRelease,
  release: Release,
  isOwn: boolean,
  { dropped = false, jobsHaveRun = false } = {},
) {
  const { record } = release.context;
  const hooks = (stored.hooks ?? []).filter(({ events = [] }) =>
    events.some((event) => !event.startsWith('test')),
  );
  const idle = await hookObjectsOf(
    hooks.filter(({ last_run: run }) => !run?.phase),
    release,
  );
  const unrun = new Set(idle.map((object) => keyOf(refOf(object))));
  const resources = new Map<string, RecordedResource>();
  for (const [origin, objects] of [
    ['hook', isOwn ? await hookObjectsOf(hooks, release) : []],
    [isOwn ? 'release' : 'found', await objectsOf(stored, release)],
  ] as const) {
    for (const object of objects) {
      const known = await record.find(refOf(object));
      // What a step has applied stays that step's to describe, unless it was handed over.
      if (known?.origin === 'made' && dropped) continue;
      const part = { ...refOf(object), origin, parent: release.ref };
      const same = known?.origin === origin ? known : undefined;
      // A Job with a time to live keeps data once it has succeeded.
      const hasRun = isExpiringJob(object) && (jobsHaveRun || known?.data !== undefined);
      const facts =
        origin === 'hook'
          ? { uid: same ? same.uid : unrun.has(keyOf(part)) ? NO_OBJECT : undefined, data: same?.data }
          : { data: hasRun || undefined };
      resources.set(keyOf(part), known?.origin === 'made' ? known : { ...part, ...facts });
    }
  }
  await record.add([...resources.values()], { dropped });
}

/** Before Helm changes a release, records all that may exist of it, so that whatever is left over gets pruned. */
export async function recordAllThatMayExist(
  history: readonly Revision[],
  release: Release,
  isOwn: boolean,
): Promise<void> {
  const since = deployedIn(history)?.number ?? 0;
  for (const revision of history.filter(
    ({ number, status }) => number >= since && !/^(superseded|uninstalled)$/.test(status),
  ))
    await recordParts(revision.release, release, isOwn, { dropped: true });
  await identifyHooks(history.at(-1), release);
}

/** Waits until a release's objects are ready. From then on, the absence of a Job with a time to live means that it has succeeded. */
export async function awaitParts(objects: readonly KubeObject[], { context }: Release): Promise<void> {
  await awaitObjects(context, objects);
  for (const job of objects.filter(isExpiringJob)) {
    const resource = await context.record.find(refOf(job));
    if (resource && resource.origin !== 'made') await context.record.add([{ ...resource, data: true }]);
  }
}

/** A revision's NOTES.txt, in which the secrets of earlier runs are masked from now on. */
export function notesOf({ info: { notes = '' } }: HelmRelease, { context }: Release): string {
  context.masking.recognise(notes);
  return notes;
}
