import * as v from 'valibot';
import { nonEmptyString, type AnyDefinition, type Awaitable } from '#core';
import type { DiagnosisRule, Locations, Right, Tunnel } from '#kube';
import type { StepContext } from './context.ts';

/** What a kind of step tells the commands that work on a plan without running it. */
export interface StepTraits<Options, Result> {
  /** It generates values, and makes them anew as `context.rotate` asks. */
  readonly rotates?: boolean;
  /**
   * For `--rotate`: the name under which it stores those values, the keys of its result that it generates, and its
   * other keys. Options that are not known before the run are placeholders.
   */
  generates?(
    this: void,
    options: Partial<NoInfer<Options>>,
  ): { name?: string | undefined; keys?: readonly string[]; others?: readonly string[] };
  /**
   * For `role` and `job`: all that it asks of its cluster, beside applying the objects that it renders. An option
   * that is not known before the run is a placeholder. `undefined` means that there is no telling.
   */
  rights?(this: void, options: NoInfer<Options>, context: StepContext): Awaitable<StepRights | undefined>;
  /** For `status`: whether what it has tested still holds. It changes nothing, and its last progress says why not. */
  recheck?(this: void, options: NoInfer<Options>, context: StepContext): Awaitable<boolean>;
  /** For the diagnosis: what it knows of the faults of the program that it installs. */
  readonly diagnoses?: readonly DiagnosisRule[];
  /** For `connect`: the tunnel in what `read` yields. */
  tunnel?(this: void, result: NoInfer<Result>): Tunnel;
  /** For `types`: the chart that it installs, or `false` if it has no types. Default: the CRDs that it renders. */
  readonly types?: ChartOfStep<NoInfer<Options>> | false;
  /** For a bundle that delivers the images of its `sources`: the options with which it leaves those alone. */
  withoutImages?(this: void, options: NoInfer<Options>): NoInfer<Options>;
  /** For a `prebuilt` step that yields an image: the options with which it builds that for a platform, such as `linux/arm64`. */
  forPlatform?(this: void, options: NoInfer<Options>, platform: string): NoInfer<Options>;
  /** The cluster that it provides runs on this machine, so `job` refuses a plan that installs there. */
  readonly local?: boolean;
  /** The cluster that it provides runs no containers. If it is the plan's, steps on no cluster see `context.sandbox`. */
  readonly simulated?: boolean;
}

/** With `alsoFor`, they also cover the `ready` function that the step is given, or all of the plan's own code. */
export type StepRights =
  | readonly Right[]
  | { readonly can: readonly Right[]; readonly alsoFor: 'ready' | 'plan' };

/** How to find the chart that a step installs. */
export interface ChartOfStep<Options> {
  /** The options that say which chart is meant, and how to get it. They must be known without a run. */
  readonly from: readonly (keyof Options & string)[];
  /** Options that are not in `from` may be placeholders, or be missing. */
  chart(this: void, options: Options): ChartToType;
}

/** A chart, named as `helmChart` names it. The values matter only to CRDs in its templates. */
export interface ChartToType {
  readonly chart: string;
  readonly repo?: string | undefined;
  readonly version?: string | undefined;
  readonly sha256?: string | undefined;
  readonly credentials?: { readonly username: string; readonly password: string } | undefined;
  readonly args?: readonly string[] | undefined;
  readonly values?: object | undefined;
  readonly valuesFiles?: Locations | undefined;
}

export const RIGHTS = {
  expected: 'a list of { resource, verbs, subresource, namespace }',
  schema: v.array(
    v.strictObject({
      resource: v.union([
        nonEmptyString,
        v.looseObject({ apiVersion: nonEmptyString, kind: nonEmptyString }),
      ]),
      verbs: v.pipe(v.array(nonEmptyString), v.nonEmpty()),
      subresource: v.optional(nonEmptyString),
      namespace: v.optional(nonEmptyString),
    }),
  ),
};

/** The core passes a definition on whole, but its type has only what the core uses. */
export function traitsOf(definition: AnyDefinition): StepTraits<Record<string, unknown>, unknown> {
  return definition as StepTraits<Record<string, unknown>, unknown>;
}
