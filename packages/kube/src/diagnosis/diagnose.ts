import { count, groupBy } from '#core';
import { keyOf, type KubeObject, type ObjectRef } from '../objects/object.ts';
import { readiness } from '../readiness/readiness.ts';
import { listOf } from './case/case.ts';
import type { Evidence } from './case/evidence.ts';
import { is } from './case/relations.ts';
import type { Ranked, Subjects } from './case/rule.ts';
import { Examiner } from './examiner.ts';
import { absenceIn } from './rules/obstacle.ts';
import { RULES } from './rules/table.ts';
import type { Waiter } from './waiter.ts';

/** What a plan knows beside Slipway. */
export type Knowledge = Pick<Waiter, 'readiness' | 'ownRules'>;

const BUILT_IN: Knowledge = { readiness, ownRules: [] };

export interface Assessment {
  /** Root causes first, and each cause once. */
  readonly findings: readonly Ranked[];
  /** Something that is waited for is merely slow, or has only begun. */
  readonly isAtWork: boolean;
}

/** Says why the suspects are stuck. It is pure. */
export function diagnose(
  evidence: Evidence,
  { readiness: judge, ownRules }: Knowledge = BUILT_IN,
): Assessment {
  const examiner = new Examiner(evidence, [...ownRules, ...RULES], judge);
  const { objects = [], hook, obstacle, absent, silent = [] } = evidence.suspects;
  const restate = (of: Subjects['finding']['of'], findings: Ranked[] | undefined) =>
    findings?.map((one) => examiner.restate(one, of));

  const refused = obstacle === undefined ? [] : examiner.all('refusal', obstacle);
  const lines = [
    hook && restate('hook', examineSuspect(hook.ref, examiner)),
    ...objects.map((ref) => restate('object', examineSuspect(ref, examiner))),
    refused.length > 0 ? restate('refusal', refused) : undefined,
    ...silent.map((ref) => restate('silent', examineSilent(ref, examiner))),
  ].filter((findings) => findings !== undefined);

  const what = absent ?? absenceIn(obstacle);
  const absence = what ? examiner.first([['absence', { what, refusal: obstacle }]]) : undefined;
  return {
    findings: merged([...lines.flat(), ...listOf(absence)]),
    isAtWork: lines.some((findings) => findings.every(({ outlook }) => outlook === 'slow')),
  };
}

/** Nothing, where it does not hold the step up. */
function examineSuspect(ref: ObjectRef, examiner: Examiner): Ranked[] | undefined {
  const { wantsGone, wantsAddress } = examiner.evidence.suspects;
  const object = examiner.find(ref);
  if (!object) return undefined;
  if (wantsGone) return examineLeftover(object, examiner);
  const { state, warning } = examiner.judge(object);
  if (!is(object, 'Service')) {
    const findings = examiner.examine(object);
    return findings.length > 0 || state !== 'ready' ? findings : undefined;
  }
  // A load balancer gets its address whether or not any pod is behind it.
  const behindIt = wantsAddress || warning ? [] : examiner.examine(object);
  return [...behindIt, ...listOf(examiner.first([['service', object]]))];
}

function examineLeftover(object: KubeObject, examiner: Examiner): Ranked[] {
  const parts = is(object, 'Service') ? [] : examiner.partsOf(object);
  // A pod that is only slow to stop is what such a step expects.
  const held = examiner.all('terminating', object).filter(({ cause }) => cause === 'finalizer');
  return [...held, ...parts.flatMap((part) => examineLeftover(part, examiner))];
}

/** What may yet come in another step is no reason to hold this one up. */
function examineSilent(ref: ObjectRef, examiner: Examiner): Ranked[] | undefined {
  const object = examiner.find(ref);
  const found = object && examiner.examineCustom(object);
  const { missing } = found ?? {};
  const mayCome =
    missing &&
    examiner.evidence.toCome?.some(
      ({ makes }) => !makes || makes.some((one) => keyOf(one) === keyOf(missing)),
    ) !== false;
  return found && found.outlook !== 'slow' && !mayCome ? [found] : undefined;
}

export function merged(findings: readonly Ranked[]): Ranked[] {
  // What is broken comes before what is slow, which is often only waiting for it.
  const isSlow = ({ outlook }: Ranked) => Number(outlook === 'slow');
  return [...groupBy(findings, ({ key }) => key).values()]
    .map(([first, ...rest]) => {
      const others = new Set(rest.map(({ object }) => object).filter((object) => object !== first.object));
      const noun = first.object.startsWith('Pod/') ? 'more pod' : 'more object';
      return others.size > 0
        ? { ...first, summary: `${first.summary} The same goes for ${count(others.size, noun)}.` }
        : first;
    })
    .toSorted((a, b) => isSlow(a) - isSlow(b) || a.rank - b.rank);
}
