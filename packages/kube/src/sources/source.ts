import type { PinnedUrl } from './http.ts';
import type { Login } from './logins.ts';

export interface UrlSource {
  readonly type: 'url';
  readonly url: string;
  readonly sha256?: string | undefined;
  readonly credentials?: Login | undefined;
  /** Only for a chart's archive, which is fetched as Helm would with these flags, such as `--ca-file`. */
  readonly args?: readonly string[] | undefined;
  /** A program or its archive, which may be larger and take longer than a manifest. */
  readonly isProgram?: boolean | undefined;
}

/** Its content is the chart's archive. */
export interface ChartSource {
  readonly type: 'chart';
  /** A name in `repo`, or a reference such as `oci://…`. */
  readonly chart: string;
  readonly repo?: string | undefined;
  /** A version or a range. */
  readonly version?: string | undefined;
  /** The version to take where neither `version` nor the lock file names one. */
  readonly installed?: string | undefined;
  readonly sha256?: string | undefined;
  readonly credentials?: Login | undefined;
  /** Helm's flags, such as `--plain-http`. */
  readonly args?: readonly string[] | undefined;
  /** The cache's copy of this version will do, although it may have been published again since. */
  readonly mayBeCached?: boolean | undefined;
}

/** One that is remote, or has remote parts. Its content is what `kubectl kustomize` prints. */
export interface KustomizationSource {
  readonly type: 'kustomization';
  readonly location: string;
  /** A digest of its files on this machine. */
  readonly local?: string | undefined;
}

/** What comes from the network. The lock file pins it, and the cache and a bundle hold it. */
export type RemoteSource = UrlSource | ChartSource | KustomizationSource;

/** Something that a step needs from outside the plan. A file's `path` may be a whole folder. A bundle refuses one that is `secret`. */
export type Source =
  | RemoteSource
  | { readonly type: 'file'; readonly path: string; readonly secret?: boolean }
  | { readonly type: 'image'; readonly reference: string };

export interface Fetching {
  fetch(this: void, source: RemoteSource): Promise<Buffer>;
}

export function urlSource(location: string | PinnedUrl): UrlSource {
  return { type: 'url', ...(typeof location === 'string' ? { url: location } : location) };
}

export function isRemoteSource(source: Source): source is RemoteSource {
  return source.type !== 'file' && source.type !== 'image';
}
