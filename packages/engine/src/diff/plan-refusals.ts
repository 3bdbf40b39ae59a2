import { runsOnNoCluster, type Change, type Node } from '#core';
import { groupOf, isCrd, keyOf, type ObjectRef } from '#kube';
import type { Objection, TriedChange } from '../objects/objection.ts';
import { refIn } from './forecast.ts';

/** What a step would do, as far as that is known. */
export interface Prior {
  readonly changes: readonly Change[];
  /** It may do anything, as a task may, or wait while someone else does. */
  readonly isOpaque: boolean;
  /** It only applies objects, so whatever they are, it takes none of someone else's out of the way. */
  readonly onlyApplies?: boolean;
}

const GUARDS = /^(Namespace|ResourceQuota|LimitRange|\w+WebhookConfiguration|\w+AdmissionPolicy(Binding)?)$/;
/** Turns each objection that nothing before it could mend into a refusal. `up` stops for those, and `diff` lists them. */
export function planRefusals(changes: readonly TriedChange[], earlier: readonly Prior[]): Change[] {
  const isOpaque = earlier.some((one) => one.isOpaque);
  const mayClearTheWay = earlier.some((one) => one.isOpaque && !one.onlyApplies);
  const refsIn = (some: readonly Change[]) =>
    some.flatMap(({ action, before, after }) =>
      action === 'unchanged' ? [] : (refIn(after ?? before) ?? []),
    );
  const [before, beside] = [refsIn(earlier.flatMap((one) => one.changes)), refsIn(changes)];

  const mayBeMended = (
    { code, restsOn, message, isSchemaFault, objects }: Objection,
    subject: ObjectRef | undefined,
  ): boolean => {
    const others = beside.filter((ref) => !subject || keyOf(ref) !== keyOf(subject));
    const any = (test: (ref: ObjectRef) => boolean) => before.some(test) || others.some(test);
    switch (restsOn) {
      case 'plan':
        // A new webhook may fill in what an object lacks.
        return before.some(({ kind }) => kind === 'MutatingWebhookConfiguration') && !isSchemaFault;
      case 'definition':
        return (
          isOpaque ||
          any(
            (ref) =>
              (isCrd(ref) && ref.name.endsWith(`.${groupOf(subject?.apiVersion ?? '')}`)) ||
              ref.kind === 'MutatingWebhookConfiguration',
          )
        );
      case 'flags':
        return false;
      case 'object':
        if (objects) {
          const keys = new Set(objects.map(keyOf));
          return (
            (code === 'CONFLICT' ? mayClearTheWay : isOpaque) || before.some((ref) => keys.has(keyOf(ref)))
          );
        }
        return (
          isOpaque ||
          before.some((ref) => !subject || subject.kind === 'Release' || keyOf(ref) === keyOf(subject))
        );
      case 'rights':
        return (
          isOpaque ||
          any(
            ({ apiVersion, kind }) =>
              groupOf(apiVersion) === 'rbac.authorization.k8s.io' || kind === 'Namespace',
          )
        );
      case 'cluster':
        return (
          isOpaque ||
          before.length > 0 ||
          others.some(({ kind, name }) => GUARDS.test(kind) || message.includes(name))
        );
    }
  };
  return changes.map(({ objection, ...change }) =>
    !objection || mayBeMended(objection, refIn(change.after))
      ? change
      : { ...change, refusal: { code: objection.code, message: describe(objection, change) } },
  );
}

/** `isKnown`: its changes are all that the step would do. */
export function priorOf(
  node: Node,
  { changes, isKnown }: Pick<Prior, 'changes'> & { isKnown: boolean },
): Prior {
  return { changes, isOpaque: !isKnown && isOpaque(node), onlyApplies: node.step.definition.dryRun === true };
}

/** Without an objection that may be the fault of a placeholder. */
export function whateverPlaceholders({ objection, ...change }: TriedChange): TriedChange {
  return objection?.ignoresPlaceholders ? { ...change, objection } : change;
}

/** Whether a step that is not tried may change anything. */
function isOpaque({ step: { definition } }: Node): boolean {
  return !definition.gate && !runsOnNoCluster(definition);
}

/** Whether a step may put a later one's source where that is fetched from. */
export function mayPublish(node: Node): boolean {
  return isOpaque(node) && !node.step.definition.dryRun;
}

/** A step that is to be tried again expects something to change meanwhile. */
export function retriesOf({ step }: Node): Prior {
  return { changes: [], isOpaque: step.common.retry !== undefined };
}

function describe({ message, label }: Objection, { object, after }: Change): string {
  return !after || refIn(after)?.kind === 'Release' ? message : `${label ?? object}: ${message}`;
}
