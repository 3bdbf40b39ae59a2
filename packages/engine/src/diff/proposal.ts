import { ancestry, runsOnNoCluster, type Node } from '#core';
import { keyOf, refOf, type Connection, type KubeObject, type ObjectRef } from '#kube';
import type { VerifiedChange } from '../objects/tentative-refusal.ts';

/** The change set of one step, as far as it is known before the run. Unchanged objects are in it too. */
export interface Proposal {
  readonly changes: readonly VerifiedChange[];
  /** `complete`: the changes name all that the step would have. `done`: it has run `once`. */
  readonly state: 'complete' | 'incomplete' | 'skipped' | 'done';
  readonly connection?: Connection | undefined;
  readonly namespace?: string;
}

/** What these steps would have, changed or not. */
export function wantedBy(proposals: readonly Proposal[]): ObjectRef[] {
  return proposals.flatMap(({ changes }) => changes.flatMap(({ after }) => refIn(after) ?? []));
}

/** The keys of what these steps would delete by themselves, as a chart does. */
export function deletedBy(proposals: readonly Proposal[]): Set<string> {
  const changes = proposals.flatMap((one) => one.changes);
  return new Set(changes.flatMap(({ after, before }) => (after ? [] : (refIn(before) ?? []))).map(keyOf));
}

/** What an earlier step would have deleted by then, this one would create. */
export function followingOn(earlier: readonly Proposal[], own: Proposal): VerifiedChange[] {
  const gone = deletedBy(earlier.filter(({ connection }) => connection === own.connection));
  return own.changes.map((change) => {
    const [{ before: _before, ...rest }, ref] = [change, refIn(change.after)];
    return ref && gone.has(keyOf(ref)) ? { ...rest, action: 'create' } : change;
  });
}

export function isChange({ action }: VerifiedChange): boolean {
  return action !== 'unchanged' && action !== 'keep';
}

/** Whether a step may change anything in a cluster, or wait while someone else does. */
export function mayChangeCluster({ step: { definition } }: Node): boolean {
  return !definition.gate && !runsOnNoCluster(definition);
}

/** Whether a step's changes name all that it does. A handler's code may do anything. */
export function onlyApplies({ step: { definition } }: Node): boolean {
  return definition.dryRun === true && !('handlers' in definition);
}

/** Whether a step may write a later one's files, or put its sources where they are fetched from. */
export function mayPublish(node: Node): boolean {
  const { gate, cluster } = node.step.definition;
  return !gate && cluster !== 'provides' && !onlyApplies(node);
}

export function ancestorsOf(node: Node): Node[] {
  return [...ancestry(node.needs)];
}

/** A step of the user's may describe things that are no objects. */
export function refIn(content: object | undefined): ObjectRef | undefined {
  const object = content as Partial<KubeObject> | undefined;
  return object?.apiVersion && object.kind && object.metadata ? refOf(object as KubeObject) : undefined;
}
