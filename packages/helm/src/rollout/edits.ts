import { withPrefix } from '#core';
import {
  conflictsIn,
  describeObject,
  ignoredLocations,
  isNotYet,
  isPatched,
  keepLiveValues,
  locate,
  refOf,
  transformObject,
  type Conflict,
  type KubeObject,
} from '#kube';
import { conflictResolverFor, restarterFor, type FullContext, type Relocation } from '#engine';
import type { HelmChartOptions } from '../chart/options.ts';
import type { Edit } from '../program/post-renderer.ts';
import { hooksOf } from '../program/rendered.ts';

export interface Editing {
  readonly edit: Edit;
  /** The objects as the chart rendered them. */
  readonly rendered: readonly KubeObject[];
  /** What `transform` has made of those. */
  readonly transformed: readonly KubeObject[];
  /** The objects as the plan wants them, before any field was left to someone else. */
  readonly desired: readonly KubeObject[];
}

/** Whose fields are left alone. Only server-side apply knows of conflicts, but a `patch` step's fields matter to both. */
export type Yielding = 'to all' | 'to patches' | false;

/** What the step changes in the chart's objects. */
export function makeEditing(
  options: HelmChartOptions,
  context: FullContext,
  yielding: Yielding,
  relocation: Relocation | undefined,
): Editing {
  const { kube } = context;
  const resolveConflicts = conflictResolverFor(context);
  const rendered: KubeObject[] = [];
  const transformed: KubeObject[] = [];
  const desired: KubeObject[] = [];

  const keepIgnored = async (object: KubeObject) => {
    const locations = ignoredLocations(object, options.ignoreFields ?? []);
    if (locations.length === 0) return object;
    const live = await kube.get(refOf(object)).catch((error: unknown) => {
      if (!isNotYet(error)) throw error;
    });
    return keepLiveValues(object, live as KubeObject | undefined, locations);
  };

  const yieldTaken = async (object: KubeObject) => {
    const conflicts = await kube.apply(object, { manager: 'helm', dryRun: true }).then(() => [], conflictsIn);
    if (conflicts.length === 0) return object;
    if (yielding === 'to all') {
      return resolveConflicts(object, conflicts).catch((error: unknown) => {
        throw withPrefix(describeObject(object), error);
      });
    }
    return keepPatched(object, conflicts, context);
  };

  const edit: Edit = async (item) => {
    // Helm 3 keeps hooks from a post-renderer, so the plan's own edits leave them alone on Helm 4 too.
    if (hooksOf(item.object).length > 0) return [relocation?.apply(item.object) ?? item.object];
    context.masking.notice(item.object);
    rendered.push(item.object);
    const edited: KubeObject[] = [];
    for (const { object } of await transformObject(item, options.transform)) {
      const relocated = relocation?.apply(object) ?? object;
      transformed.push(object);
      desired.push(relocated);
      const kept = await keepIgnored(relocated);
      edited.push(yielding ? await yieldTaken(kept) : kept);
    }
    return edited;
  };
  return { edit, rendered, transformed, desired };
}

/** Helm 3 would delete a field that is left out, so one that a `patch` step has set is given the value that it has. */
export async function keepPatched(object: KubeObject, conflicts: readonly Conflict[], { kube }: FullContext) {
  const patched = conflicts.filter(isPatched).flatMap(({ field }) => locate(object, field));
  return keepLiveValues(object, await kube.get(refOf(object)), patched);
}

/** Makes `restartOn` a part of `transform`, which is compared from run to run by what it does. */
export async function withRestarts(
  options: HelmChartOptions,
  context: FullContext,
  how: { writes: boolean },
): Promise<HelmChartOptions> {
  if (options.restartOn === undefined) return options;
  const restarting = await restarterFor(options.restartOn, context, how);
  const transform = async (object: KubeObject) => {
    const made = await options.transform?.(object);
    return made === null || made === false ? null : restarting((made as KubeObject | undefined) ?? object);
  };
  return { ...options, transform };
}
