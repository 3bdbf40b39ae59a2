import { describeRef, keyOf } from '../../objects/object.ts';
import { behind, type Case, type Finding } from '../case/case.ts';
import type { Suspects } from '../case/evidence.ts';

// What is missing may be in the chart or in the plan, and only come too late.

/** A chart's objects are made after its `pre-` hooks, and a heavier hook after a lighter one. */
export function madeAfterHook(found: Finding, { hook, afterHook = [] }: Suspects): Finding | undefined {
  const { missing } = found;
  if (!missing || !hook || !afterHook.some((ref) => keyOf(ref) === keyOf(missing))) return undefined;
  const remedy =
    missing.kind === 'Service'
      ? `Make it a ${hook.event.replace('pre-', 'post-')} hook, or install what it needs in an earlier step.`
      : `Make the ${missing.kind} a ${hook.event} hook with a lower helm.sh/hook-weight, or create it in an earlier step.`;
  return behind(found, {
    ...found,
    cause: 'hook-order',
    outlook: found.cause === 'missing-service' ? 'may-heal' : 'hopeless',
    summary: `The ${hook.event} hook ${describeRef(hook.ref)} needs the ${missing.kind} "${missing.name}", which the chart makes only after that hook has succeeded.`,
    hint: remedy,
    evidence: [],
  });
}

/** Names the step that would make what is missing. */
export function madeByOtherStep(found: Finding, { evidence: { toCome = [] } }: Case): Finding {
  const { missing } = found;
  const maker = missing && toCome.find(({ makes }) => makes?.some((ref) => keyOf(ref) === keyOf(missing)));
  if (!maker) return found;
  const { id, isAfter } = maker;
  // One that runs beside this step will get there, so the cause keeps its code.
  if (!isAfter)
    return {
      ...found,
      summary: `${found.summary} The step "${id}" makes it, and has not done so yet.`,
      hint: `Add "${id}" to this step's "after".`,
    };
  return behind(found, {
    ...found,
    cause: 'step-order',
    summary: `${found.object} needs the ${missing.kind} "${missing.name}", which the step "${id}" makes, and that step waits for this one.`,
    hint: `Turn the order round: add "${id}" to this step's "after", and take this step out of what "${id}" needs.`,
    evidence: [],
  });
}
