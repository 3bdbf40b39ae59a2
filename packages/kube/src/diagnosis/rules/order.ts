import { describeObject, describeRef, keyOf } from '../../objects/object.ts';
import { behind, restated, type Case, type Finding } from '../case/case.ts';
import { CAUSES, type KnownCause } from '../case/causes.ts';
import type { Inquiry, Subjects } from '../case/rule.ts';
import { makerOf } from '../wiring/operators.ts';

// What is missing may be in the chart or in the plan, and only come too late.

/** An operator makes a Secret, a ConfigMap or a Service from a custom resource, so that resource's cause is the root. */
export function madeFromResource({ found, of }: Subjects['finding'], inquiry: Inquiry): Finding | undefined {
  const maker = of === 'object' && found.missing && makerOf(found.missing, inquiry);
  // A resource also names the Secrets that it needs, and then its own pods lack them too.
  if (!maker || inquiry.podsOf(maker).length > 0) return undefined;
  const root = inquiry.examineCustom(maker);
  // What the resource says of itself is no more than that it is still at work.
  const isOwnWord = root?.cause === 'resource-failed' && root.object === describeObject(maker);
  return root && !isOwnWord ? behind(found, root) : undefined;
}

/** Under `wait: 'helm'`, a post-install hook runs only once the pods are ready, though they may need what it makes. */
export function madeByHeldHook({ found, of }: Subjects['finding'], { evidence }: Case): Finding | undefined {
  const { missing } = found;
  const { heldHooks = [] } = evidence.suspects;
  const maker = missing && heldHooks.find((hook) => keyOf(hook) === keyOf(missing));
  const hook = maker ?? heldHooks[0];
  if (of !== 'object' || !hook || !missing) return undefined;
  const link = maker ? 'which is a hook' : `which probably comes from the hook ${describeRef(hook)}`;
  return restated(found, {
    cause: 'hook-deadlock',
    outlook: maker ? 'hopeless' : 'may-heal',
    summary: `${found.object} needs the ${missing.kind} "${missing.name}", ${link}, and that hook runs only once the pod is ready.`,
    hint: CAUSES['hook-deadlock'],
  });
}

/** A chart's objects are made after its `pre-` hooks, and a heavier hook after a lighter one. */
export function madeAfterHook({ found, of }: Subjects['finding'], { evidence }: Case): Finding | undefined {
  const { missing } = found;
  const { hook, afterHook = [] } = evidence.suspects;
  const isOfHook = of === 'hook' || of === 'refusal';
  if (!isOfHook || !missing || !hook || !afterHook.some((ref) => keyOf(ref) === keyOf(missing)))
    return undefined;
  const remedy =
    missing.kind === 'Service'
      ? `Make it a ${hook.event.replace('pre-', 'post-')} hook, or install what it needs in an earlier step.`
      : `Make the ${missing.kind} a ${hook.event} hook with a lower helm.sh/hook-weight, or create it in an earlier step.`;
  const root = restated(found, {
    cause: 'hook-order',
    outlook: found.cause === 'missing-service' ? 'may-heal' : 'hopeless',
    summary: `The ${hook.event} hook ${describeRef(hook.ref)} needs the ${missing.kind} "${missing.name}", which the chart makes only after that hook has succeeded.`,
    hint: remedy,
    evidence: [],
  });
  return behind(found, root);
}

/** Says that it is a hook which has this fault. */
export function inHook({ found, of }: Subjects['finding'], { evidence }: Case): Finding | undefined {
  const { hook } = evidence.suspects;
  if (of !== 'hook' || !hook || found.cause === 'hook-order') return undefined;
  const hasFailed = found.cause === 'job-failed' || (found.cause === 'crash-loop' && hook.ref.kind === 'Pod');
  return hasFailed && !found.isOwn
    ? {
        ...found,
        cause: 'hook-failed',
        hint: found.hint === CAUSES[found.cause as KnownCause] ? CAUSES['hook-failed'] : found.hint,
        summary: `The ${hook.event} hook ${found.summary}`,
      }
    : { ...found, summary: `${found.summary} It holds up the release, as a ${hook.event} hook.` };
}

/** Names the step that would make what is missing. */
export function madeByOtherStep({ found }: Subjects['finding'], { evidence }: Case): Finding | undefined {
  const { missing } = found;
  const maker =
    missing && evidence.toCome?.find(({ makes }) => makes?.some((ref) => keyOf(ref) === keyOf(missing)));
  if (!maker) return undefined;
  const { id, isAfter } = maker;
  // One that runs beside this step will get there, so the cause keeps its code.
  if (!isAfter)
    return {
      ...found,
      summary: `${found.summary} The step "${id}" makes it, and has not done so yet.`,
      hint: `Add "${id}" to this step's "after".`,
    };
  const root = restated(found, {
    cause: 'step-order',
    summary: `${found.object} needs the ${missing.kind} "${missing.name}", which the step "${id}" makes, and that step waits for this one.`,
    hint: `Turn the order round: add "${id}" to this step's "after", and take this step out of what "${id}" needs.`,
    evidence: [],
  });
  return behind(found, root);
}
