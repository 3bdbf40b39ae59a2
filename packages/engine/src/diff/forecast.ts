import type { Change, Node } from '#core';
import { keyOf, refOf, type Connection, type KubeObject, type ObjectRef } from '#kube';

/** What a run would do at one step. */
export interface StepDiff {
  readonly id: string;
  readonly kind: string;
  /** Things that would not change are left out. */
  readonly changes: readonly Change[];
  /** What is uncertain, or what happens that is no change to an object. */
  readonly notes: readonly string[];
}

/** A step's changes, unchanged things included. */
export interface Forecast extends StepDiff {
  readonly connection?: Connection | undefined;
  readonly namespace?: string;
  /** `certain`: its changes name all that it would have. */
  readonly outlook: 'certain' | 'uncertain' | 'skipped';
  /** It runs, and on that cluster, although some of its options may not be known yet. */
  readonly isSureToRun?: boolean;
}

/** What these steps would have, changed or not. */
export function wantedBy(forecasts: readonly Forecast[]): ObjectRef[] {
  return forecasts.flatMap(({ changes }) => changes.flatMap(({ after }) => refIn(after) ?? []));
}

/** The keys of what these steps would delete by themselves, as a chart does. */
export function deletedBy(forecasts: readonly Forecast[]): Set<string> {
  const changes = forecasts.flatMap((one) => one.changes);
  return new Set(changes.flatMap(({ after, before }) => (after ? [] : (refIn(before) ?? []))).map(keyOf));
}

/** What an earlier step would have deleted by then, this one would create. */
export function followingOn(earlier: readonly Forecast[], own: Forecast): Forecast {
  const gone = deletedBy(earlier.filter(({ connection }) => connection === own.connection));
  const changes = own.changes.map((change) => {
    const [{ before: _before, ...rest }, ref] = [change, refIn(change.after)];
    return ref && gone.has(keyOf(ref)) ? { ...rest, action: 'create' } : change;
  });
  return { ...own, changes };
}

export function ancestorsOf(node: Node): Node[] {
  const reached = new Set(node.needs);
  for (const one of reached) for (const need of one.needs) reached.add(need);
  return [...reached];
}

/** A step of the user's may describe things that are no objects. */
export function refIn(content: object | undefined): ObjectRef | undefined {
  const object = content as Partial<KubeObject> | undefined;
  return object?.apiVersion && object.kind && object.metadata ? refOf(object as KubeObject) : undefined;
}
