import type { Change } from '#core';
import type { Action, ApplyRules, KubeObject, Manifest, ManifestSources, ObjectRef, Transform } from '#kube';

/** Objects, or where to read them. */
export type Manifests = readonly Manifest[] | ManifestSources;

/** How `context.objects` treats the manifests that it is given. */
export interface ApplyObjectsOptions extends ApplyRules {
  /** Changes or drops each object first. */
  readonly transform?: Transform | undefined;
  /** Values from outside the install. When they change, the workloads roll. `false`: not even for their own ConfigMaps and Secrets. */
  readonly restartOn?: unknown;
  /** `false`: do not make the step's namespace where it is missing. */
  readonly createNamespace?: boolean;
}

/** An object that a step has applied, and whether that created it, changed it or left it as it was. */
export interface AppliedObject extends ObjectRef {
  readonly action: Action;
}

/** What `kubectlApply` is made of. */
export interface StepObjects {
  /**
   * Applies objects server-side, in an order that works, and records them: one that a later run leaves out is
   * pruned, and `down` removes them. `live` is missing for a Job that has run and that its time to live has removed.
   */
  apply(
    this: void,
    manifests: Manifests,
    options?: ApplyObjectsOptions,
  ): Promise<(AppliedObject & { readonly live: KubeObject | undefined })[]>;
  /** Waits until these objects are ready, and says why one is not. Default: all that the step has applied. */
  waitReady(this: void, objects?: readonly (Manifest | ObjectRef)[]): Promise<void>;
  /** What `apply` would change, for the step's `diff`. */
  diff(this: void, manifests: Manifests, options?: ApplyObjectsOptions): Promise<Change[]>;
  /** What `apply` would send, in its order, for the step's `render`. */
  render(this: void, manifests: Manifests, options?: ApplyObjectsOptions): Promise<KubeObject[]>;
  /** Runs a write of your own that turns `before` into `after`. If that is a ConfigMap or a Secret, its readers roll. */
  change<T>(this: void, before: KubeObject, after: KubeObject, write: () => Promise<T>): Promise<T>;
  /** Reads an object in whichever version its kind has now. Where the kind is gone, so is the object. */
  read(this: void, ref: ObjectRef): Promise<KubeObject | undefined>;
}
