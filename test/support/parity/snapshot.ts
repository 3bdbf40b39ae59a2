import type { KubeObject } from 'slipway/kube';
import { documentsOf, idOf } from './documents.ts';
import { normaliseObject } from './normalise-object.ts';
import { asStored, maskRandom, Numbering, type Randomness } from './random.ts';
import type { Observation, StoredRelease } from './side.ts';

/** What is compared after a stage. */
export interface Snapshot {
  readonly outcome: 'succeeded' | 'failed';
  readonly printed: unknown;
  /** By `Kind/name`. */
  readonly objects: Readonly<Record<string, KubeObject>>;
  /** A line for each event of a hook. */
  readonly timeline: string;
  /** By the name of the Secret. */
  readonly releases: Readonly<Record<string, unknown>>;
}

/** The snapshots of one side. They are made together, since values are numbered from stage to stage. */
export async function snapshotsOf(
  observations: readonly Observation[],
  randomness: Randomness,
): Promise<Snapshot[]> {
  const timelines = await Promise.all(observations.map(({ timeline }) => timeline));
  const { maskNames, fields } = randomness;
  const numbering = new Numbering();

  const objectEntry = (live: KubeObject) => {
    const id = maskNames(idOf(live));
    const object = normaliseObject(live);
    maskRandom(object, randomness, numbering);
    // The number shows an object that was deleted and made again.
    const uid = `<uid ${numbering.of(id, live.metadata.uid)}>`;
    return [id, { ...object, metadata: { ...object.metadata, uid } }];
  };

  // A document is compared as text, unless a part of it is random.
  const manifestOf = (manifest = '') => {
    if (fields.size === 0) return manifest;
    return documentsOf(manifest).map(({ text, object }) => {
      if (!object || !fields.has(maskNames(idOf(object)))) return text;
      const stored = asStored(object);
      maskRandom(stored, randomness, numbering);
      return stored;
    });
  };

  const entries = new Map<StoredRelease, [string, unknown]>();
  const releaseEntry = (stored: StoredRelease) => {
    const { secret, release } = stored;
    const { createdAt: _created, modifiedAt: _modified, ...labels } = secret.metadata.labels ?? {};
    const entry = entries.get(stored) ?? [
      secret.metadata.name,
      {
        ...release,
        secret: { type: secret.type, labels, annotations: secret.metadata.annotations ?? {} },
        info: maskTimes(release.info),
        manifest: manifestOf(release.manifest),
        hooks: release.hooks?.map((hook) => ({
          ...hook,
          name: maskNames(hook.name),
          manifest: manifestOf(hook.manifest),
          last_run: maskTimes(hook.last_run ?? {}),
        })),
      },
    ];
    entries.set(stored, entry);
    return entry;
  };

  return observations.map(({ error, printed, objects, releases }, index) => ({
    outcome: error === undefined ? 'succeeded' : 'failed',
    printed,
    releases: Object.fromEntries(releases.map(releaseEntry)),
    objects: Object.fromEntries(objects.map(objectEntry)),
    timeline: maskNames(timelines[index]?.join('\n') ?? ''),
  }));
}

/** A time that is set still differs from one that is not. */
function maskTimes(fields: Record<string, unknown>) {
  const isTime = (value: unknown) =>
    typeof value === 'string' && /^2\d{3}-\d\d-\d\dT[\d:.]+(Z|[+-][\d:]+)$/.test(value);
  return Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [key, isTime(value) ? '<time>' : value]),
  );
}
