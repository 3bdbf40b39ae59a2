import { groupBy } from '#core';
import { isBuiltInGroup } from '../objects/built-in-kinds.ts';
import type { KubeObject } from '../objects/object.ts';
import { isStale } from '../readiness/status/conditions.ts';
import type { Readiness } from '../readiness/status/verdict.ts';
import { behind, Case, listOf, type Finding } from './case/case.ts';
import { unreadyContainersOf, type Container } from './case/containers.ts';
import type { Evidence, Pod } from './case/evidence.ts';
import { is, isOutdated, isUnobserved } from './case/relations.ts';
import { RANK, type Inquiry, type Ranked, type Rule, type RuleOn, type Subjects } from './case/rule.ts';
import { tellingOf } from './wiring/runs.ts';

type Question = { [On in keyof Subjects]: readonly [On, Subjects[On]] }[keyof Subjects];

/** A controller that has given its verdict or made pods is at work, so nothing is to be inferred about it. */
const FACTS_ONLY = RANK.own + 1;

/** Walks from an object down to its containers, and asks the rules about each subject on the way. */
export class Examiner extends Case implements Inquiry {
  readonly judge: (object: KubeObject) => Readiness;
  readonly #rules: ReadonlyMap<keyof Subjects, readonly Rule[]>;
  /** A webhook can stand in the way of its own pods. */
  readonly #underWay = new Set<KubeObject>();

  constructor(evidence: Evidence, rules: readonly Rule[], judge: (object: KubeObject) => Readiness) {
    super(evidence);
    this.judge = judge;
    this.#rules = groupBy(
      rules.toSorted((a, b) => a.rank - b.rank),
      ({ on }) => on,
    );
  }

  /** What the first rule finds, of those with a rank below `below`. */
  first(questions: readonly Question[], below = Infinity): Ranked | undefined {
    const turns = questions
      .flatMap(([on, subject]) => this.#rulesOn(on).map((rule) => ({ rule, subject })))
      .filter(({ rule }) => rule.rank < below)
      .toSorted((a, b) => a.rule.rank - b.rule.rank);
    for (const { rule, subject } of turns) {
      const [found] = this.#ask(rule, subject);
      if (found) return found;
    }
    return undefined;
  }

  /** What all the rules find. */
  all(...[on, subject]: Question): Ranked[] {
    return this.#rulesOn(on).flatMap((rule) => this.#ask(rule, subject));
  }

  /** Gives each rule on findings its turn. */
  restate(found: Ranked, of: Subjects['finding']['of']): Ranked {
    return this.#rulesOn('finding').reduce(
      (last, rule) => this.#ask(rule, { found: last, of })[0] ?? last,
      found,
    );
  }

  examine(object: KubeObject, owner?: KubeObject): Ranked[] {
    const { state } = this.judge(object);
    if (object.metadata.deletionTimestamp && state === 'pending')
      return listOf(this.first([['terminating', object]]));
    if (this.#underWay.has(object) || (state === 'ready' && !is(object, 'Service') && !runsToAnEnd(object)))
      return [];
    // Until its controller has seen the change, its parts are the old ones.
    if (isStale(object) && object.apiVersion === 'apps/v1')
      return listOf(this.first([['unobserved', object]]));

    this.#underWay.add(object);
    const findings = is(object, 'Pod')
      ? this.#examinePod(object as Pod)
      : [...this.all('object', { object, owner }), ...this.#examineParts(object)];
    this.#underWay.delete(object);
    if (state === 'ready') return findings;
    if (findings.length > 0)
      return [...findings, ...listOf(this.#askOfResource(object, undefined, FACTS_ONLY))];
    const symptom =
      (isUnobserved(object) ? this.first([['unobserved', object]]) : undefined) ??
      this.first([['unexplained', object]]);
    const root = this.examineCustom(object, symptom);
    return listOf(symptom && root ? behind(symptom, root) : (root ?? symptom));
  }

  examineCustom(resource: KubeObject, symptom?: Ranked): Ranked | undefined {
    return this.#askOfResource(
      resource,
      symptom,
      this.judge(resource).state === 'failed' ? FACTS_ONLY : Infinity,
    );
  }

  #askOfResource(resource: KubeObject, symptom: Ranked | undefined, below: number): Ranked | undefined {
    return isBuiltInGroup(resource.apiVersion)
      ? undefined
      : this.first([['resource', { resource, symptom }]], below);
  }

  #examineParts(owner: KubeObject): Ranked[] {
    if (is(owner, 'Job.batch')) return this.#examineJob(owner);
    const parts = this.partsOf(owner).filter((part) => !isOutdated(part, owner));
    const hasSuccessor = parts.some((part) => is(part, 'Pod') && part.status?.phase !== 'Failed');
    // A pod that was evicted and replaced may explain the next one's end, but is no reason to give up on it.
    const soften = (one: Ranked): Ranked => (one.outlook === 'may-heal' ? { ...one, outlook: 'slow' } : one);
    // A Service is an operator's way to its pods, and says nothing more of them.
    return parts
      .filter((part) => !is(part, 'Service'))
      .flatMap((part) =>
        this.examine(part, owner).map((one) =>
          hasSuccessor && part.status?.phase === 'Failed' ? soften(one) : one,
        ),
      );
  }

  /** Only the newest pod counts: an earlier one that failed has been overtaken by it. */
  #examineJob(job: KubeObject): Ranked[] {
    const byAge = (a: KubeObject, b: KubeObject) =>
      (a.metadata.creationTimestamp ?? '').localeCompare(b.metadata.creationTimestamp ?? '');
    const pods = this.partsOf(job).filter(({ status }) => status?.phase !== 'Succeeded');
    const pod = pods.toSorted(byAge).at(-1) as Pod | undefined;
    const findings = pod ? this.#examinePod(pod) : [];
    if (pod?.status?.phase === 'Pending' && findings.length === 0)
      findings.push(...listOf(this.first([['unexplained', pod]])));
    const verdict = this.first([['job', { job, pod, findings }]]);
    if (verdict) return [verdict];
    return findings.map((one) => ({
      ...one,
      attempts: one.attempts === undefined ? undefined : one.attempts + pods.length,
    }));
  }

  #examinePod(pod: Pod): Ranked[] {
    const found = this.first([['pod', pod]]);
    // What keeps a pod from starting leaves its containers nothing to say.
    if (found && found.rank < RANK.own) return [found];
    return [
      ...listOf(found),
      ...unreadyContainersOf(pod).flatMap((one) => this.#examineContainer(pod, one) ?? []),
    ];
  }

  #examineContainer(pod: Pod, container: Container): Ranked | undefined {
    const found = this.first([['container', { pod, container }]]);
    if (!found) return undefined;
    // Containers that share an image share its fault.
    const symptom = { ...found, key: `${found.key} ${/image|pull/.test(found.cause) ? '' : container.name}` };
    if (!container.ended && !container.status.state?.running) return symptom;
    const lines = tellingOf(pod, container, this)
      .filter(({ isTrouble }) => isTrouble)
      .slice(0, 2)
      .map(({ text }): Question => ['line', { pod, container, line: text }]);
    const root = this.first([['symptom', { pod, container, symptom }], ...lines], symptom.rank);
    // A rule may only add to the symptom.
    return root && root.key !== symptom.key ? behind(symptom, root) : (root ?? symptom);
  }

  #rulesOn<On extends keyof Subjects>(on: On): readonly RuleOn<On>[] {
    return (this.#rules.get(on) ?? []) as readonly RuleOn<On>[];
  }

  #ask<On extends keyof Subjects>({ rank, certainty, find }: RuleOn<On>, subject: Subjects[On]): Ranked[] {
    return listOf<Finding>(find(subject, this)).map((found) => {
      if (found.rank !== undefined) return found as Ranked;
      const isTooSure = certainty === 'likely' && found.outlook === 'hopeless';
      return { ...found, rank, outlook: isTooSure ? 'may-heal' : found.outlook };
    });
  }
}

/** A pod that is to run to an end is Ready long before it is done. */
function runsToAnEnd(object: KubeObject): boolean {
  return is(object, 'Pod') && object.spec?.restartPolicy !== 'Always' && object.status?.phase === 'Running';
}
