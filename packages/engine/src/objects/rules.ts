import type { FullApplyRules, KubeObject, ObjectRef } from '#kube';

/** How a step's objects are applied. */
export interface ObjectRules extends FullApplyRules {
  /** They are a release's. They then carry Helm's metadata and field manager, in place of the install's. */
  readonly partOf?: Whole;
  /** They are a chart's `crds/`, and these are the resources of those kinds that its release is about to have. */
  readonly releaseObjects?: readonly KubeObject[];
}

/** A release, as far as its objects need to know it. */
export interface Whole {
  readonly ref: ObjectRef;
  /** The install owns the release. */
  readonly isOwn: boolean;
  /** What the revisions that may be running have listed, by key, newest first. */
  readonly listed: ReadonlyMap<string, readonly KubeObject[]>;
  /** The keys of the Jobs that have succeeded, and that their time to live has removed. */
  readonly expired?: ReadonlySet<string>;
}
