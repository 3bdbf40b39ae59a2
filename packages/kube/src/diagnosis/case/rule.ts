import type { KubeObject } from '../../objects/object.ts';
import type { Readiness } from '../../readiness/status/verdict.ts';
import { finding, type Case, type Finding } from './case.ts';
import type { KnownCause } from './causes.ts';
import type { Container } from './containers.ts';
import type { Pod } from './evidence.ts';

/** What a rule can be about. Unless it says otherwise here, the first rule to find something has the answer. */
export interface Subjects {
  /** The server's refusal that keeps a step from applying. Every rule is asked. */
  readonly refusal: string;
  /** What a step waits for, and does not exist. */
  readonly absence: { readonly what: string; readonly refusal: string | undefined };
  /** An object that has been deleted, and is still there. */
  readonly terminating: KubeObject;
  /** A workload whose controller has not seen its latest change. */
  readonly unobserved: KubeObject;
  /** An object that is not ready, other than a pod. Every rule is asked, and its parts are examined too. */
  readonly object: { readonly object: KubeObject; readonly owner: KubeObject | undefined };
  /** A Job, with its newest pod and what was found of that. An answer takes the place of those findings. */
  readonly job: {
    readonly job: KubeObject;
    readonly pod: Pod | undefined;
    readonly findings: readonly Ranked[];
  };
  readonly pod: Pod;
  /** A container that holds its pod up. */
  readonly container: { readonly pod: Pod; readonly container: Container };
  /** What was found of a container that has run. Only rules of a lower rank are asked what is behind it. */
  readonly symptom: Subjects['container'] & { readonly symptom: Ranked };
  /** Asked with `symptom`: each of the two most telling lines of that container's log. */
  readonly line: Subjects['container'] & { readonly line: string };
  /** A custom resource that its parts do not explain, and what it says of itself. */
  readonly resource: { readonly resource: KubeObject; readonly symptom?: Ranked | undefined };
  /** A Service that the step waits for. */
  readonly service: KubeObject;
  /** An object that is not ready, where nothing else was found. */
  readonly unexplained: KubeObject;
  /** What was found of one of the step's suspects. Each rule in turn may restate it. */
  readonly finding: { readonly found: Ranked; readonly of: 'hook' | 'object' | 'refusal' | 'silent' };
}

/** A `likely` rule infers, so what it finds is never hopeless. */
export type Certainty = 'certain' | 'likely';

export interface RuleOn<On extends keyof Subjects> {
  readonly on: On;
  /** The lower, the nearer to the root: the rule is asked earlier, and what it finds is shown earlier. */
  readonly rank: number;
  readonly certainty: Certainty;
  /** It is pure. What it passes on from `inquiry.examine` keeps the rank that it has. */
  find(this: void, subject: Subjects[On], inquiry: Inquiry): Finding | readonly Finding[] | undefined;
}

export type Rule = { [On in keyof Subjects]: RuleOn<On> }[keyof Subjects];

/** A finding that a rule has given. */
export type Ranked = Finding & { readonly rank: number };

/** Where the bands of ranks begin that more than the table must know. */
export const RANK = {
  /** After the facts that keep a container from running, and before all that is inferred from a log. */
  own: 50,
  /** From here on, what is slow is no more than a pod that is still starting. */
  starting: 80,
} as const;

/** The evidence, and the way to follow it from one object to another. */
export interface Inquiry extends Case {
  judge(object: KubeObject): Readiness;
  /** The causes of an object's not being ready. */
  examine(object: KubeObject): Ranked[];
  /** Why nothing comes of a custom resource. */
  examineCustom(object: KubeObject): Ranked | undefined;
}

/** Whether it is more than a pod that is still starting. */
export function isFault({ outlook, rank }: Ranked): boolean {
  return outlook !== 'slow' || rank < RANK.starting;
}

/** What a rule on a line finds. It is as hopeful as the symptom that it explains. */
export function behindLine(
  cause: KnownCause,
  { pod, line }: Subjects['line'],
  says: string,
  hint: string,
): Finding {
  return finding(cause, 'slow', pod, { says, hint, evidence: [`Its log: ${line}`] });
}
