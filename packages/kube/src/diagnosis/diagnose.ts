import { count, groupBy } from '#core';
import { describeRef, keyOf, type KubeObject, type ObjectRef } from '../objects/object.ts';
import { readiness } from '../readiness/readiness.ts';
import type { Readiness } from '../readiness/status/verdict.ts';
import { behind, Case, type Finding } from './case/case.ts';
import { CAUSES } from './case/causes.ts';
import type { Evidence, Suspects } from './case/evidence.ts';
import { is } from './case/relations.ts';
import { Examiner, listOf } from './rules/examine.ts';
import { addresslessService, heldByFinalizer } from './rules/objects.ts';
import { absenceIn, examineObstacle, neverAppeared } from './rules/obstacle.ts';
import { madeAfterHook, madeByOtherStep } from './rules/order.ts';
import { makerOf } from './wiring/operators.ts';

const RANKS = Object.keys(CAUSES);

export interface Assessment {
  /** Root causes first, and each cause once. */
  readonly findings: readonly Finding[];
  /** Something that is waited for is merely slow, or has only begun. */
  readonly isAtWork: boolean;
}

/** Says why the suspects are stuck. It is pure. */
export function diagnose(
  evidence: Evidence,
  judge: (object: KubeObject) => Readiness = readiness,
): Assessment {
  const known = new Case(evidence);
  const examiner = new Examiner(known, judge);
  const { objects = [], hook, obstacle, absent, wantsGone, wantsAddress, silent = [] } = evidence.suspects;

  const examine = (ref: ObjectRef): Finding[] | undefined => {
    const object = known.find(ref);
    if (!object) return undefined;
    if (wantsGone) return finalizersOf(object, known);
    const findings = [
      // A load balancer gets its address whether or not any pod is behind it.
      ...(is(object, 'Service') && (wantsAddress || judge(object).warning) ? [] : examiner.examine(object)),
      ...listOf(addresslessService(object, judge(object), known)),
    ];
    return findings.length > 0 || judge(object).state !== 'ready' || object.kind === 'Service'
      ? findings
      : undefined;
  };
  const lines = [
    hook &&
      examine(hook.ref)?.map((one) => madeAfterHook(one, evidence.suspects) ?? asHookFinding(one, hook)),
    ...objects.map((ref) =>
      examine(ref)?.map((one) => inRelease(fromResource(one, examiner, known), evidence.suspects)),
    ),
    examineObstacle(obstacle, examiner, known)?.map((one) => madeAfterHook(one, evidence.suspects) ?? one),
    ...silent.map((ref) => whySilent(ref, examiner, known)),
  ].filter((findings) => findings !== undefined);

  const nothing = absent ?? absenceIn(obstacle);
  return {
    findings: merged([
      ...lines.flat().map((one) => madeByOtherStep(one, known)),
      ...(nothing ? [neverAppeared(nothing, obstacle)] : []),
    ]),
    isAtWork: lines.some((findings) => findings.every(({ outlook }) => outlook === 'slow')),
  };
}

/** What may yet come in another step is no reason to hold this one up. */
function whySilent(ref: ObjectRef, examiner: Examiner, known: Case): Finding[] | undefined {
  const object = known.find(ref);
  const found = object && examiner.examineCustom(object);
  const { missing } = found ?? {};
  const mayCome =
    missing &&
    known.evidence.toCome?.some(
      ({ makes }) => !makes || makes.some((one) => keyOf(one) === keyOf(missing)),
    ) !== false;
  return found && found.outlook !== 'slow' && !mayCome ? [found] : undefined;
}

/** An operator makes a Secret or a ConfigMap from a custom resource, so that resource's cause is the root. */
function fromResource(found: Finding, examiner: Examiner, known: Case): Finding {
  const maker = found.missing && makerOf(found.missing, known);
  // A resource also names the Secrets that it needs, and then its own pods lack them too.
  if (!maker || known.podsOf(maker).length > 0) return found;
  const root = examiner.examineCustom(maker);
  return root && root.cause !== 'resource-failed' ? behind(found, root) : found;
}

function finalizersOf(object: KubeObject, known: Case): Finding[] {
  const parts = is(object, 'Service') ? [] : known.partsOf(object);
  return [...listOf(heldByFinalizer(object, known)), ...parts.flatMap((part) => finalizersOf(part, known))];
}

function asHookFinding(found: Finding, { ref, event }: NonNullable<Suspects['hook']>): Finding {
  const hasFailed = found.cause === 'job-failed' || (found.cause === 'crash-loop' && ref.kind === 'Pod');
  const summary = `${found.summary} It holds up the release, as a ${event} hook.`;
  if (!hasFailed) return { ...found, summary };
  return {
    ...found,
    cause: 'hook-failed',
    hint: CAUSES['hook-failed'],
    summary: `The ${event} hook ${found.summary}`,
  };
}

/** Under `wait: 'helm'`, a post-install hook runs only once the pods are ready, though they may need what it makes. */
function inRelease(found: Finding, { heldHooks = [] }: Suspects): Finding {
  const { missing } = found;
  const maker = missing && heldHooks.find((hook) => keyOf(hook) === keyOf(missing));
  const hook = maker ?? (missing && heldHooks[0]);
  if (!hook || !missing) return found;

  const link = maker ? 'which is a hook' : `which probably comes from the hook ${describeRef(hook)}`;
  return {
    ...found,
    cause: 'hook-deadlock',
    outlook: maker ? 'hopeless' : 'may-heal',
    summary: `${found.object} needs the ${missing.kind} "${missing.name}", ${link}, and that hook runs only once the pod is ready.`,
    hint: CAUSES['hook-deadlock'],
  };
}

function merged(findings: readonly Finding[]): Finding[] {
  // What is broken comes before what is slow, which is often only waiting for it.
  const rankOf = ({ cause, outlook, isRoot }: Finding) =>
    (isRoot && outlook === 'hopeless' ? -1 : RANKS.indexOf(isRoot ? 'service-port' : cause)) +
    (outlook === 'slow' ? RANKS.length : 0);
  return [...groupBy(findings, ({ key }) => key).values()]
    .map(([first, ...rest]) => {
      const others = new Set(rest.map(({ object }) => object).filter((object) => object !== first.object));
      const noun = first.object.startsWith('Pod/') ? 'more pod' : 'more object';
      return others.size > 0
        ? { ...first, summary: `${first.summary} The same goes for ${count(others.size, noun)}.` }
        : first;
    })
    .toSorted((a, b) => rankOf(a) - rankOf(b));
}
