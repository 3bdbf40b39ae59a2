// A release as Helm 3 and 4 store and print it. Fields that are not named here pass through unchanged.

/** What is done to a release, as the events of hooks name it. */
export type Operation = 'install' | 'upgrade' | 'rollback' | 'delete';

export type HookEvent = `${'pre' | 'post'}-${Operation}` | 'test';

export interface HookRun {
  readonly started_at?: string;
  readonly completed_at?: string;
  readonly phase?: string;
}

export interface StoredHook {
  readonly name?: string;
  readonly kind?: string;
  readonly path?: string;
  readonly manifest: string;
  /** Helm leaves an empty list out. */
  readonly events?: readonly string[];
  readonly weight?: number | undefined;
  readonly delete_policies?: readonly string[] | undefined;
  readonly last_run?: HookRun;
}

export interface StoredFile {
  readonly name: string;
  /** In base64. */
  readonly data?: string | null;
}

export interface Dependency {
  readonly name: string;
  readonly alias?: string;
  readonly repository?: string;
  readonly condition?: string;
  readonly tags?: readonly string[];
}

export interface ReleaseInfo {
  readonly status: string;
  readonly description?: string;
  readonly notes?: string | undefined;
  readonly first_deployed?: string | undefined;
  readonly last_deployed?: string;
  readonly deleted?: string | undefined;
}

export interface HelmRelease {
  readonly name: string;
  readonly namespace: string;
  readonly version: number;
  readonly info: ReleaseInfo;
  readonly chart: {
    readonly metadata: {
      readonly name: string;
      readonly version: string;
      /** Only those that the values have left on, each under its alias. */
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
  readonly hooks?: readonly StoredHook[] | undefined;
  /** `ssa` has Helm 4 go on applying server-side. */
  readonly apply_method?: string;
}

/** The field manager of a release's objects. Under any other name, a later `helm upgrade` conflicts. */
export const HELM_MANAGER = 'helm';

/** The metadata by which Helm knows an object as part of a release. */
export function metadataOfPart({ name, namespace = '' }: { name: string; namespace?: string | undefined }) {
  return {
    labels: { 'app.kubernetes.io/managed-by': 'Helm' },
    annotations: { 'meta.helm.sh/release-name': name, 'meta.helm.sh/release-namespace': namespace },
  };
}
