import type { Change, Node } from '#core';
import { groupKind, groupOf, isCrd, keyOf, type ObjectRef } from '#kube';
import type { TentativeRefusal, VerifiedChange } from '../objects/tentative-refusal.ts';
import { ancestorsOf, isChange, mayChangeCluster, onlyApplies, refIn, type Proposal } from './proposal.ts';

/** What may have happened by the time that a step has its turn. */
export interface Meanwhile {
  /** The changes of the steps that it comes after. */
  readonly earlier: readonly Change[];
  /** Those of the steps that run beside it, any of which may come first. */
  readonly parallel: readonly Change[];
  /** What may happen that no change names. `applies`: objects are applied, and none of someone else's is removed. */
  readonly unknown: 'nothing' | 'applies' | 'anything';
}

/** Makes each tentative refusal that nothing could mend a certain one. `up` stops for those, and `diff` lists them. */
export function planRefusals(changes: readonly VerifiedChange[], meanwhile: Meanwhile): Change[] {
  const [earlier, parallel] = [refsIn(meanwhile.earlier), refsIn(meanwhile.parallel)];
  const runsProgram = earlier.some((ref) => ['Job.batch', 'Pod'].includes(groupKind(ref)));
  const unknown = runsProgram ? 'anything' : meanwhile.unknown;
  const isOpen = unknown !== 'nothing';
  // What the server objects to is not applied, so it mends nothing. A release only stands for its objects.
  const own = refsIn(changes.filter(({ tentative }) => !tentative)).filter(({ kind }) => kind !== 'Release');
  const others = [...earlier, ...parallel];
  const all = [...others, ...own];

  const mayBeMended = ({ code, restsOn, isSchemaFault, objects }: TentativeRefusal, subject?: ObjectRef) => {
    switch (restsOn) {
      case 'flags':
        return false;
      case 'plan':
        return code === 'INVALID_OBJECT' && !isSchemaFault && all.some(mayFillIn);
      case 'definition': {
        const group = `.${groupOf(subject?.apiVersion ?? '')}`;
        return isOpen || all.some((ref) => (isCrd(ref) && ref.name.endsWith(group)) || mayFillIn(ref));
      }
      case 'object': {
        if (code === 'CONFLICT' && objects ? unknown === 'anything' : isOpen) return true;
        const keys = (objects ?? (subject && subject.kind !== 'Release' ? [subject] : undefined))?.map(keyOf);
        return keys ? others.some((ref) => keys.includes(keyOf(ref))) : earlier.length > 0;
      }
      case 'rights':
        return isOpen || all.some(mayGrant);
      case 'cluster':
        return isOpen || all.length > 0;
    }
  };
  return changes.map(({ tentative, ...change }) =>
    !tentative || mayBeMended(tentative, refIn(change.after))
      ? change
      : { ...change, refusal: { code: tentative.code, message: describe(tentative, change) } },
  );
}

/** `proposals` has the steps that are still to run. */
export function meanwhileOf(node: Node, proposals: ReadonlyMap<Node, Proposal>): Meanwhile {
  const earlier = ancestorsOf(node).filter((one) => proposals.has(one));
  const parallel = [...proposals.keys()].filter(
    (one) =>
      one !== node &&
      one.cluster === node.cluster &&
      one.step.definition.dryRun &&
      !earlier.includes(one) &&
      !ancestorsOf(one).includes(node),
  );
  // Only a declarative step is verified before `up`, so `diff` counts on no other.
  const open = earlier.filter((one) => {
    const state = proposals.get(one)?.state;
    return mayChangeCluster(one) && state !== 'skipped' && !(state === 'complete' && onlyApplies(one));
  });
  // A step that is to be tried again expects something to change.
  const isAnything = node.step.common.retry !== undefined || !open.every(onlyApplies);
  const changesOf = (nodes: readonly Node[]) => nodes.flatMap((one) => proposals.get(one)?.changes ?? []);
  return {
    earlier: changesOf(earlier),
    parallel: changesOf(parallel).filter(({ tentative }) => !tentative),
    unknown: isAnything ? 'anything' : open.length > 0 ? 'applies' : 'nothing',
  };
}

/** Without a tentative refusal that may be the fault of a placeholder. */
export function whateverPlaceholders({ tentative, ...change }: VerifiedChange): VerifiedChange {
  return tentative?.ignoresPlaceholders ? { ...change, tentative } : change;
}

function refsIn(changes: readonly Change[]): ObjectRef[] {
  return changes.filter(isChange).flatMap(({ before, after }) => refIn(after ?? before) ?? []);
}

/** A mutating webhook or policy may give an object what it lacks. */
function mayFillIn({ apiVersion, kind }: ObjectRef): boolean {
  return groupOf(apiVersion) === 'admissionregistration.k8s.io' && kind.startsWith('Mutating');
}

function mayGrant({ apiVersion, kind }: ObjectRef): boolean {
  return groupOf(apiVersion) === 'rbac.authorization.k8s.io' || kind === 'Namespace';
}

function describe({ message, source }: TentativeRefusal, { object, after }: Change): string {
  return !after || refIn(after)?.kind === 'Release'
    ? message
    : `${object}${source ? ` (${source})` : ''}: ${message}`;
}
