import type { KubeObject } from '#kube';
import type { HelmChartOptions } from '#helm';
import type { DesiredResource } from './define-handler.ts';
import type { AppliedObject, ApplyObjectsOptions, Manifests } from './step-objects.ts';

/** A Helm release in the step's namespace: its name, and the options of `helmChart`. */
export interface DesiredRelease extends Omit<HelmChartOptions, 'release'> {
  readonly name: string;
}

/** What a declarative step wants in its cluster. The options beside `objects` are for those. */
export interface Desired extends ApplyObjectsOptions {
  /** Objects, or where to read them. */
  readonly objects?: Manifests | undefined;
  /** `false`: the step is done once its objects are applied, and does not wait until they are ready. */
  readonly wait?: boolean | undefined;
  readonly release?: DesiredRelease | undefined;
  /** What is no object, each from the `desire` of its handler. */
  readonly resources?: readonly DesiredResource[] | undefined;
}

/** What has come of a declarative step's `desire`. */
export interface Outcome {
  /** In the order of their sources. `live` is missing for a Job that has run and that its time to live has removed. */
  readonly objects: readonly (AppliedObject & { readonly live: KubeObject | undefined })[];
  readonly release?: {
    readonly name: string;
    readonly namespace: string;
    readonly revision: number;
    /** The chart's NOTES.txt, or empty. */
    readonly notes: string;
    /** Without its hooks. */
    readonly objects: readonly KubeObject[];
  };
}
