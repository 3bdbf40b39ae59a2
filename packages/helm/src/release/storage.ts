import { promisify } from 'node:util';
import { gunzipSync, gzip } from 'node:zlib';
import { SlipwayError } from '#core';
import { hasStatus, notYet, refOf, withMetadata, type Kube, type KubeObject, type Right } from '#kube';
import { HELM_MANAGER, type HelmRelease, type ReleaseInfo } from './format.ts';
import { withFields } from './manifest.ts';
import { MOST_STORED_BYTES, tooLarge } from './size.ts';

const HELMS_LABELS = /^(name|owner|status|version|createdAt|modifiedAt)$/;

interface Amendment extends Pick<HelmRelease, 'hooks'> {
  readonly info?: Partial<ReleaseInfo>;
  readonly labels?: Readonly<Record<string, string | null>>;
}

/** One stored revision of a release. It is read and written through the API, as Helm's own drivers do. */
export class Revision {
  readonly number: number;
  readonly status: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly resourceVersion: string | undefined;
  readonly #object: KubeObject;
  #release: HelmRelease | undefined;

  constructor(object: KubeObject, release?: HelmRelease) {
    this.#object = object;
    this.#release = release;
    this.labels = object.metadata.labels ?? {};
    this.number = Number(this.labels.version);
    this.status = this.labels.status ?? 'unknown';
    this.resourceVersion = object.metadata.resourceVersion;
  }

  /** Stores a new revision. Its name is the lock on the release, so it fails where another Helm has been quicker. */
  static async create(kube: Kube, release: HelmRelease, labels: Readonly<Record<string, string>>) {
    const { name, namespace, version, info } = release;
    const own = { name, owner: 'helm', status: info.status, version: `${version}`, createdAt: unixTime() };
    const kind = storageKind() === 'secrets' ? 'Secret' : 'ConfigMap';
    const object = {
      apiVersion: 'v1',
      kind,
      metadata: { name: `sh.helm.release.v1.${name}.v${version}`, namespace, labels: { ...labels, ...own } },
      ...(kind === 'Secret' && { type: 'helm.sh/release.v1' }),
      data: { release: await encode(release, kind) },
    };
    try {
      return new Revision(await kube.quietly().create(object, { manager: HELM_MANAGER }), release);
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      throw new SlipwayError('RELEASE_BUSY', `another Helm has just made revision ${version} of "${name}".`);
    }
  }

  /** The labels that the next upgrade inherits. */
  get customLabels(): Record<string, string> {
    return Object.fromEntries(Object.entries(this.labels).filter(([key]) => !HELMS_LABELS.test(key)));
  }

  /** From when it was begun to its last write, by the server's clock and to the second. */
  get period(): readonly [string, string] {
    const { creationTimestamp: start = '', managedFields = [] } = this.#object.metadata;
    return [start, [start, ...managedFields.map(({ time = '' }) => time)].toSorted().at(-1) ?? start];
  }

  get release(): HelmRelease {
    return (this.#release ??= decode(this.#object));
  }

  /** Changes what is stored, unless someone else has done so meanwhile. */
  async amend(kube: Kube, { info, labels, ...content }: Amendment): Promise<Revision> {
    const amended = withFields(this.release, { ...content, info: { ...this.release.info, ...info } });
    const stored = await encode(amended, this.#object.kind);
    const [quiet, ref] = [kube.quietly(), refOf(this.#object)];
    const metadata = {
      resourceVersion: this.resourceVersion,
      labels: { ...labels, status: info?.status, modifiedAt: unixTime() },
    };
    try {
      const patch = { metadata, data: { release: stored } };
      // On maps the two kinds of merge agree, and the server does this one in less time.
      return new Revision(
        await quiet.patch(ref, patch, { manager: HELM_MANAGER, type: 'strategic' }),
        amended,
      );
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      // Where a reply was lost, the change that is in the way is this very one.
      const live = error.wasRepeated ? await quiet.get(ref) : undefined;
      if (live && contentOf(live) === stored) return new Revision(live, amended);
      throw notYet(`revision ${this.number} of the release was changed meanwhile`, 'CONFLICT');
    }
  }

  /** The same revision with another status, in memory alone. */
  withStatus(status: string): Revision {
    return new Revision(withMetadata(this.#object, { labels: { ...this.labels, status } }), this.#release);
  }

  async delete(kube: Kube): Promise<void> {
    await kube.quietly().delete(refOf(this.#object), { uid: this.#object.metadata.uid });
  }
}

/** The kind in which Helm keeps its releases. */
export function storageKind(): 'secrets' | 'configmaps' {
  const driver = process.env.HELM_DRIVER || 'secret';
  if (/^secrets?$/.test(driver)) return 'secrets';
  if (/^configmaps?$/.test(driver)) return 'configmaps';
  throw new SlipwayError(
    'INVALID_OPTION',
    `HELM_DRIVER is "${driver}", and only "secret" and "configmap" are supported.`,
  );
}

/** What storing a release's revisions takes. */
export function storageRights({ namespace }: { readonly namespace?: string | undefined }): Right[] {
  return [{ resource: storageKind(), namespace, verbs: ['get', 'list', 'create', 'patch', 'delete'] }];
}

/** Oldest first, and empty when there is no such release. With `metadataOnly`, the revisions have only their labels. */
export async function historyOf(
  kube: Kube,
  { name, namespace }: { readonly name: string; readonly namespace?: string | undefined },
  { metadataOnly = false } = {},
): Promise<Revision[]> {
  const selector = { owner: 'helm', name };
  const stored = await kube.quietly().list(storageKind(), { namespace, selector, metadataOnly });
  return stored.map((object) => new Revision(object as KubeObject)).toSorted((a, b) => a.number - b.number);
}

/** Throws for a release that could never be stored. */
export async function assertStorable(release: HelmRelease): Promise<void> {
  await encode(release, 'ConfigMap');
}

async function encode(release: HelmRelease, kind: string): Promise<string> {
  const text = JSON.stringify(release);
  const pack = async (level: number) => (await promisify(gzip)(text, { level })).toString('base64');
  const quick = await pack(4);
  const packed = quick.length > MOST_STORED_BYTES ? await pack(9) : quick;
  if (packed.length > MOST_STORED_BYTES) throw tooLarge(release);
  // Helm's own base64 is inside that of a Secret.
  return kind === 'Secret' ? Buffer.from(packed).toString('base64') : packed;
}

function decode(object: KubeObject): HelmRelease {
  const stored = contentOf(object);
  const packed = object.kind === 'Secret' ? Buffer.from(stored, 'base64').toString() : stored;
  return JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString()) as HelmRelease;
}

function contentOf({ data }: KubeObject): string {
  return (data as { release?: string } | undefined)?.release ?? '';
}

function unixTime(): string {
  return String(Math.floor(Date.now() / 1000));
}
