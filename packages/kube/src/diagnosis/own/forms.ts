import type { KubeObject, ObjectRef } from '../../objects/object.ts';
import type { Outlook } from '../case/case.ts';
import type { ClusterEvent, Pod } from '../case/evidence.ts';
import type { Certainty } from '../case/rule.ts';

/** A rule of your own, which names the cause of a step that is stuck. */
export type DiagnosisRule = LogRule | FindRule;

/** Where a rule stands among the others. */
export interface RuleStanding {
  /** The lowest wins. Default: 50, after the facts that keep a container from running, and before every guess. */
  readonly rank?: number;
  /** What a `likely` rule finds is never `hopeless`. Default: `certain`. */
  readonly certainty?: Certainty;
}

/** What a rule of your own says of a fault. */
export interface RuleAnswer {
  /** What is wrong, in one sentence. */
  readonly summary: string;
  /** What to do. A bundle's user sees it as it is written. */
  readonly hint: string;
  /** A short name for scripts. Default: `own-rule`. */
  readonly cause?: string;
  /** When to give up: at once, after `giveUpAfter`, or at the timeout. Default: as for the container's symptom, or else `may-heal`. */
  readonly outlook?: Outlook;
}

/** Names the cause behind a line of a log. `$1` to `$9` in `summary` and `hint` are the groups of `log`. */
export interface LogRule extends RuleAnswer, RuleStanding {
  /** Tried on each line of a container that holds the step up, and of the operator of a custom resource that does. */
  readonly log: RegExp;
  /** Only containers of this name. */
  readonly container?: string;
}

/** What a rule with `find` can be about. Each is asked only while it holds a step up. */
export interface RuleSubjects {
  /** A container that has started, and the end of its log. */
  readonly container: { readonly pod: Pod; readonly name: string; readonly log: string };
  readonly pod: Pod;
  /** Any other object, such as a Deployment or a custom resource. */
  readonly object: KubeObject;
}

/** Looks at a subject, and says what is wrong with it, or nothing. */
export type FindRule = {
  [On in keyof RuleSubjects]: RuleStanding & {
    readonly on: On;
    /** It is called at each look, so it must be quick, and change nothing. */
    find(
      this: void,
      subject: RuleSubjects[On],
      inquiry: RuleInquiry,
    ): (RuleAnswer & { readonly evidence?: readonly string[] }) | undefined;
  };
}[keyof RuleSubjects];

/** What the diagnosis has gathered. It asks the cluster nothing. */
export interface RuleInquiry {
  /** A suspect, a part of one, or what its pods need. A Secret or a ConfigMap has its keys, and no values. */
  find(this: void, ref: ObjectRef): KubeObject | undefined;
  /** The pods below a workload, a Service or a custom resource. */
  podsOf(this: void, object: KubeObject): readonly Pod[];
  /** Oldest first. */
  eventsOf(this: void, object: Pick<KubeObject, 'metadata'>): readonly ClusterEvent[];
}
