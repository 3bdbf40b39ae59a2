import { stripVTControlCharacters } from 'node:util';
import * as v from 'valibot';
import { clip, describeValue, messageOf, nonEmptyString } from '#core';
import { describeObject, type KubeObject } from '../../objects/object.ts';
import { finding, firstMatch, quote, type Case, type Finding, type Outlook } from '../case/case.ts';
import { logKey, type Pod } from '../case/evidence.ts';
import { RANK, type Rule, type Subjects } from '../case/rule.ts';
import { endOf } from '../wiring/runs.ts';
import { isReported } from '../rules/operators.ts';
import { operatorsOf } from '../wiring/operators.ts';
import type { DiagnosisRule, FindRule, LogRule, RuleAnswer, RuleInquiry, RuleStanding } from './forms.ts';

type Answer = RuleAnswer & { readonly evidence?: readonly string[] };

/** A pattern must not meet a megabyte. */
const LONGEST_LINE = 2000;

const ANSWER = v.strictObject({
  summary: nonEmptyString,
  hint: nonEmptyString,
  cause: v.optional(nonEmptyString),
  outlook: v.optional(v.picklist(['hopeless', 'may-heal', 'slow'])),
  evidence: v.optional(v.array(v.string())),
});

/** Makes lines for the table from a user's rules. Of those with one rank, the first is asked first. */
export function toRules(given: readonly DiagnosisRule[], warn: (message: string) => void): Rule[] {
  return given.flatMap((rule) => ('log' in rule ? fromPattern(rule) : fromFunction(rule, warn)));
}

function fromPattern(rule: LogRule): Rule[] {
  // With these flags a pattern remembers where it last matched.
  const pattern = new RegExp(rule.log.source, rule.log.flags.replaceAll(/[gy]/g, ''));
  const search = (name: string, log: string, whose: string): Answer | undefined => {
    if ((rule.container ?? name) !== name) return undefined;
    const lines = log.split(/\r?\n/).map((one) => one.slice(0, LONGEST_LINE));
    const line = lines.findLast((one) => one !== '' && pattern.test(one));
    const groups = line && pattern.exec(line);
    if (!groups) return undefined;
    const fill = (text: string) =>
      text.replaceAll(/\$([$1-9])/g, (_, mark: string) =>
        mark === '$' ? mark : quote(groups[Number(mark)], 200),
      );
    return {
      ...rule,
      summary: fill(rule.summary),
      hint: fill(rule.hint),
      evidence: [`${whose}: ${clip(line.trim(), 500)}`],
    };
  };

  const inContainer = (subject: Subjects['symptom'], known: Case) => {
    const answer = search(subject.container.name, logOfContainer(subject, known), 'Its log');
    return toFinding(answer, subject.pod, subject.symptom.outlook, String(pattern));
  };
  const inOperator = ({ resource, symptom }: Subjects['resource'], known: Case) => {
    // Silence is a fault once the operator has said why, as it is for the built-in rules.
    const outlook = isReported(resource) ? (symptom?.outlook ?? 'slow') : 'may-heal';
    const pods = operatorsOf(resource, known).flatMap((operator) => known.podsOf(operator));
    return firstMatch(pods, (pod) =>
      firstMatch(pod.spec?.containers ?? [], ({ name }) => {
        const answer = search(name, logOfRun(pod, name, false, known), `The log of ${describeObject(pod)}`);
        return toFinding(answer, resource, outlook, String(pattern));
      }),
    );
  };
  return [
    { on: 'symptom', ...standingOf(rule), find: inContainer },
    { on: 'resource', ...standingOf(rule), find: inOperator },
  ];
}

function fromFunction(rule: FindRule, warn: (message: string) => void): Rule {
  let hasWarned = false;
  const ask = (call: (inquiry: RuleInquiry) => unknown, about: KubeObject, outlook: Outlook, known: Case) => {
    try {
      return toFinding(checked(call(inquiryOf(known))), about, outlook);
    } catch (error) {
      // A fault in a rule must not fail an install, nor hide what the other rules find.
      if (!hasWarned)
        warn(`a rule of "diagnoses" has failed on ${describeObject(about)}: ${messageOf(error)}`);
      hasWarned = true;
      return undefined;
    }
  };
  const standing = standingOf(rule);
  if (rule.on === 'pod')
    return {
      on: 'pod',
      ...standing,
      find: (pod, known) => ask((inquiry) => rule.find(pod, inquiry), pod, 'may-heal', known),
    };
  if (rule.on === 'object')
    return {
      on: 'object',
      ...standing,
      find: ({ object }, known) =>
        // A Service is examined although it is ready, for the sake of its pods.
        known.judge(object).state === 'ready'
          ? undefined
          : ask((inquiry) => rule.find(object, inquiry), object, 'may-heal', known),
    };
  return {
    on: 'symptom',
    ...standing,
    find(subject, known) {
      const { pod, container, symptom } = subject;
      const given = { pod, name: container.name, log: logOfContainer(subject, known) };
      return ask((inquiry) => rule.find(given, inquiry), pod, symptom.outlook, known);
    },
  };
}

function standingOf({ rank = RANK.own, certainty = 'certain' }: RuleStanding) {
  return { rank, certainty };
}

function inquiryOf(known: Case): RuleInquiry {
  return {
    find: (ref) => known.find(ref),
    podsOf: (object) => known.podsOf(object),
    eventsOf: (object) => known.eventsOf(object),
  };
}

function checked(answer: unknown): Answer | undefined {
  if (answer instanceof Promise) {
    answer.catch(() => {});
    throw new TypeError('"find" must not be async');
  }
  if (!answer) return undefined;
  const { issues: [issue] = [] } = v.safeParse(ANSWER, answer);
  if (!issue) return answer as Answer;
  const path = v.getDotPath(issue);
  const came = `${path ? `"${path}"` : 'the answer'} is ${describeValue(issue.input)}`;
  throw new TypeError(
    `"find" must return { summary, hint, cause, outlook, evidence } or nothing, but ${came}`,
  );
}

/** `key` tells rules apart. It stays the same where a summary counts tries, which would pass for progress. */
function toFinding(
  answer: Answer | undefined,
  about: KubeObject,
  usual: Outlook,
  key?: string,
): Finding | undefined {
  if (!answer) return undefined;
  const { summary, hint, cause = 'own-rule', outlook = usual, evidence = [] } = answer;
  const found = finding('own-rule', outlook, about, { says: '', hint, evidence });
  // Other sentences may follow it.
  const sentence = /[.…?!]$/.test(summary) ? summary : `${summary}.`;
  return {
    ...found,
    cause,
    summary: sentence,
    key: `${found.key} ${key ?? summary.replaceAll(/\d+/g, '0')}`,
    isOwn: true,
  };
}

/** The run before counts too, until the container has outlived it. */
function logOfContainer({ pod, container }: Subjects['container'], known: Case): string {
  const runs = endOf(container, known) ? [true, false] : [false];
  return runs
    .map((previous) => logOfRun(pod, container.name, previous, known))
    .filter(Boolean)
    .join('\n');
}

function logOfRun(pod: Pod, container: string, previous: boolean, { evidence }: Case): string {
  return stripVTControlCharacters(evidence.logs[logKey(pod, container, previous)] ?? '').trimEnd();
}
