import { groupKind, isStoredAs, OCCASION, withAnnotations, type ApplyRules, type KubeObject } from '#kube';
import type { FullContext, Relocation } from '../step/full-context.ts';

/** What a run changes in a step's objects, after the step's own `transform`. */
export interface RunEdits {
  /** They differ where the result would. */
  readonly keys: readonly string[];
  readonly apply: Relocation['apply'];
}

export async function runEditsOf(context: FullContext): Promise<RunEdits | undefined> {
  const [relocation, { occasion }] = [await context.relocation(), context];
  if (!relocation && occasion === undefined) return undefined;
  return {
    keys: [relocation?.key, occasion].filter((key) => key !== undefined),
    apply(given, how) {
      const object = relocation?.apply(given, how) ?? given;
      return occasion !== undefined && runsOnce(object) ? withOccasion(object, occasion) : object;
    },
  };
}

/**
 * What those edits mean for a Job that exists, since its template cannot change. It runs `again` on a new occasion.
 * Where only the way to its images has changed, it is `done` if it has succeeded, unless its step has `recreate`.
 */
export async function judgeRerun(
  desired: KubeObject,
  live: KubeObject,
  { recreate }: ApplyRules,
  context: FullContext,
): Promise<'again' | 'done' | undefined> {
  if (!runsOnce(desired)) return undefined;
  const { state } = context.readiness(live);
  const occasion = occasionOf(desired);
  if (occasion !== undefined && state === 'failed') return 'again';
  // An action may have run it since.
  if (occasion !== undefined && occasion !== occasionOf(live))
    return hasHadTurn(desired, context) ? 'done' : 'again';
  const relocation = recreate ? undefined : await context.relocation();
  if (!relocation || isStoredAs(desired.spec, live.spec)) return undefined;
  if (!isStoredAs(relocation.undo(desired).spec, relocation.undo(live).spec)) return undefined;
  return state === 'ready' && (live.kind === 'Job' || live.status?.phase === 'Succeeded') ? 'done' : 'again';
}

/** Whether it is a Job that has succeeded in an earlier try of this upgrade, whatever has become of it since. */
export function hasHadTurn(desired: KubeObject, { hasHadOccasion }: FullContext): boolean {
  return hasHadOccasion && runsOnce(desired);
}

/** An action may have run a Job of the plan. That is no reason for `up` to change it. */
export function keepOccasion(desired: KubeObject, live: KubeObject | undefined): KubeObject {
  const occasion = live && occasionOf(desired) === undefined ? occasionOf(live) : undefined;
  return occasion === undefined ? desired : withOccasion(desired, occasion);
}

function runsOnce(object: KubeObject): boolean {
  const kind = groupKind(object);
  return kind === 'Job.batch' || (kind === 'Pod' && (object.spec?.restartPolicy ?? 'Always') !== 'Always');
}

function occasionOf({ metadata }: KubeObject): string | undefined {
  return metadata.annotations?.[OCCASION];
}

function withOccasion(object: KubeObject, occasion: string): KubeObject {
  return withAnnotations(object, { [OCCASION]: occasion });
}
