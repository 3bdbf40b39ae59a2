import { gunzipSync, gzipSync } from 'node:zlib';
import { SlipwayError } from '#core';
import { hasStatus, notYet, refOf, withMetadata, type Kube, type KubeObject } from '#kube';

export interface StoredHook {
  readonly kind?: string;
  readonly name?: string;
  readonly manifest: string;
  /** Helm leaves an empty list out. */
  readonly events?: readonly string[];
  readonly delete_policies?: readonly string[];
  readonly last_run?: { readonly phase?: string };
}

export interface StoredFile {
  readonly name: string;
  /** In base64. */
  readonly data?: string | null;
}

interface Dependency {
  readonly name: string;
  readonly alias?: string;
  readonly repository?: string;
}

/** What Helm does to a release, as the events of hooks name it. */
export type Action = 'install' | 'upgrade' | 'rollback' | 'delete';

/** A release as Helm stores and prints it. */
export interface HelmRelease {
  readonly version: number;
  readonly info: {
    readonly status: string;
    readonly notes?: string;
    readonly last_deployed?: string;
    readonly description?: string;
  };
  readonly chart: {
    readonly metadata: {
      readonly name: string;
      readonly version: string;
      readonly dependencies?: readonly Dependency[];
    };
    readonly lock?: { readonly digest?: string } | null;
    /** Its defaults. */
    readonly values?: object | null;
    readonly templates?: readonly StoredFile[] | null;
    readonly files?: readonly StoredFile[] | null;
  };
  readonly config?: object;
  readonly manifest?: string;
  readonly hooks?: readonly StoredHook[];
  /** `ssa` where Helm 4 applies server-side. */
  readonly apply_method?: string;
}

/** One revision of a release, read through the API: that is faster than Helm, and shows its labels. */
export class Revision {
  readonly number: number;
  readonly status: string;
  readonly labels: Readonly<Record<string, string>>;
  readonly resourceVersion: string | undefined;
  readonly #object: KubeObject;
  #release: HelmRelease | undefined;

  constructor(object: KubeObject) {
    this.#object = object;
    this.labels = object.metadata.labels ?? {};
    this.number = Number(this.labels.version);
    this.status = this.labels.status ?? 'unknown';
    this.resourceVersion = object.metadata.resourceVersion;
  }

  /** From when Helm began it to its last write, by the server's clock and to the second. */
  get period(): readonly [string, string] {
    const { creationTimestamp: start = '', managedFields = [] } = this.#object.metadata;
    return [start, [start, ...managedFields.map(({ time = '' }) => time)].toSorted().at(-1) ?? start];
  }

  get release(): HelmRelease {
    if (this.#release) return this.#release;
    const stored = contentOf(this.#object);
    // Helm's own base64 is inside that of a Secret.
    const packed = this.#object.kind === 'Secret' ? Buffer.from(stored, 'base64').toString() : stored;
    return (this.#release = JSON.parse(gunzipSync(Buffer.from(packed, 'base64')).toString()) as HelmRelease);
  }

  /** Changes what Helm has stored, unless someone else has done so meanwhile. */
  async amend(kube: Kube, { status, labels, ...content }: Amendment): Promise<Revision> {
    const { release } = this;
    const amended = { ...release, ...content, info: { ...release.info, ...status } };
    const packed = gzipSync(JSON.stringify(amended)).toString('base64');
    const stored = this.#object.kind === 'Secret' ? Buffer.from(packed).toString('base64') : packed;
    const [quiet, ref] = [kube.quietly(), refOf(this.#object)];
    const metadata = { resourceVersion: this.resourceVersion, labels: { ...labels, status: status?.status } };
    try {
      return new Revision(await quiet.patch(ref, { metadata, data: { release: stored } }));
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      // Where a reply was lost, the change that is in the way is this very one.
      const live = error.wasRepeated ? await quiet.get(ref) : undefined;
      if (live && contentOf(live) === stored) return new Revision(live);
      throw notYet(`revision ${this.number} of the release was changed meanwhile`, 'CONFLICT');
    }
  }

  /** The same revision with another status, in memory alone. */
  withStatus(status: string): Revision {
    return new Revision(withMetadata(this.#object, { labels: { ...this.labels, status } }));
  }

  async delete(kube: Kube): Promise<void> {
    await kube.quietly().delete(refOf(this.#object), { uid: this.#object.metadata.uid });
  }
}

function contentOf({ data }: KubeObject): string {
  return (data as { release?: string } | undefined)?.release ?? '';
}

interface Amendment extends Partial<Pick<HelmRelease, 'manifest' | 'hooks' | 'chart' | 'config'>> {
  readonly status?: { readonly status: string; readonly description?: string };
  readonly labels?: Readonly<Record<string, string | null>>;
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

/** Oldest first, and empty when there is no such release. */
export async function historyOf(
  kube: Kube,
  namespace: string | undefined,
  labels: { readonly name: string; readonly version?: string },
): Promise<Revision[]> {
  const stored = await kube
    .quietly()
    .list(storageKind(), { namespace, selector: { owner: 'helm', ...labels } });
  return stored.map((object) => new Revision(object as KubeObject)).toSorted((a, b) => a.number - b.number);
}

export function hooksFor(action: Action, { hooks = [] }: HelmRelease): StoredHook[] {
  return hooks.filter(
    ({ events = [] }) => events.includes(`pre-${action}`) || events.includes(`post-${action}`),
  );
}

/** The latest revision, unless the release has been uninstalled. */
export function presentIn(history: readonly Revision[]): Revision | undefined {
  const latest = history.at(-1);
  return latest?.status === 'uninstalled' ? undefined : latest;
}

/** A release that has none must be installed again, or its install-only hooks would never run. */
export function deployedIn(history: readonly Revision[]): Revision | undefined {
  return history.at(-1)?.status === 'uninstalled'
    ? undefined
    : history.findLast(({ status }) => status === 'deployed');
}
