import type { Lock } from '#engine';

/** Where things are in a bundle's unpacked folder. */
export const PLACES = {
  manifest: 'bundle.json',
  levels: 'levels',
  code: 'app/main.mjs',
  programs: 'bin',
  files: 'files',
  sources: 'sources',
  licences: 'licences',
} as const;

export const FORMAT = 1;

/** One thing that a bundle holds. */
export interface Item {
  readonly type: 'program' | 'code' | 'package' | 'file' | 'chart' | 'url' | 'kustomization' | 'image';
  readonly name: string;
  readonly version?: string | undefined;
  readonly sha256?: string | undefined;
  readonly licence?: string | undefined;
}

export interface PackedImage {
  /** With its registry and its tag, as a node spells it. */
  readonly reference: string;
  /** The digest of its manifest. */
  readonly digest: string;
  readonly mediaType: string;
  /** The digests of that manifest, its configuration and its layers. */
  readonly blobs: readonly string[];
}

export interface Span {
  readonly start: number;
  readonly size: number;
}

/** An OCI layout in a tar file, which ends where the bundle's own digest begins. */
export interface PackedImages {
  readonly size: number;
  readonly images: readonly PackedImage[];
  /** Where each blob is in that tar file. */
  readonly spans: Readonly<Record<string, Span>>;
  /** The steps that use an image. */
  readonly users: readonly string[];
  /** The uses that cannot be pointed at a copy. */
  readonly split: readonly { readonly id: string; readonly reference: string }[];
}

export interface Manifest {
  readonly format: typeof FORMAT;
  readonly name: string;
  readonly platform: string;
  /** Where the plan's relative paths start, under `files`. */
  readonly cwd: string;
  readonly lock: Lock;
  readonly results: Readonly<Record<string, unknown>>;
  readonly images?: PackedImages | undefined;
  /** Programs that the machine must have. */
  readonly needs: readonly string[];
  readonly contents: readonly Item[];
}
