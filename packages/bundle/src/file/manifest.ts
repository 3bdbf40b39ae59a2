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
  readonly type:
    | 'program'
    | 'tool'
    | 'code'
    | 'package'
    | 'file'
    | 'chart'
    | 'url'
    | 'kustomization'
    | 'image';
  readonly name: string;
  readonly version?: string | undefined;
  readonly sha256?: string | undefined;
  readonly licence?: string | undefined;
}

export interface PackedImage {
  /** With its registry and its tag, as a node spells it. */
  readonly reference: string;
  /** The digest of its manifest, or with several platforms of its index. */
  readonly digest: string;
  /** That digest, and those of all that it leads to. */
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
  /** Of each manifest and index, by its digest. */
  readonly mediaTypes: Readonly<Record<string, string>>;
  /** Such as `linux/amd64`. */
  readonly platforms: readonly string[];
  /** The steps that use an image. */
  readonly users: readonly string[];
  /** The images that a resource names in several fields. Its pods may go by the tag alone. */
  readonly split: readonly string[];
  /** What has looked like an image, and could not be had. */
  readonly leftOut: readonly string[];
  /** Some image is named by other than a container, so an operator makes pods of it. */
  readonly hasIndirect: boolean;
}

export interface DescribedInput {
  readonly name: string;
  readonly description: string;
  readonly isSecret: boolean;
  readonly isRequired: boolean;
}

export interface Manifest {
  readonly format: typeof FORMAT;
  readonly name: string;
  readonly version?: string | undefined;
  readonly description?: string | undefined;
  /** For the help, which should not have to load the plan. */
  readonly requiredInputs: readonly DescribedInput[];
  /** By their names, each with the inputs that only it has. */
  readonly actions: Readonly<Record<string, { description: string; inputs: readonly DescribedInput[] }>>;
  readonly platform: string;
  /** Where the plan's relative paths start, under `files`. */
  readonly cwd: string;
  readonly lock: Lock;
  readonly results: Readonly<Record<string, unknown>>;
  /** The same of each plan that is a prerequisite, by its name. Its `cwd` starts at that of the bundle's own plan. */
  readonly prerequisites?: Readonly<Record<string, Pick<Manifest, 'cwd' | 'lock' | 'results'>>> | undefined;
  readonly images?: PackedImages | undefined;
  /** Programs that the machine must have. */
  readonly needs: readonly string[];
  readonly contents: readonly Item[];
}
