import type { BuiltIn } from '../../objects/built-in-types.ts';
import type { KubeObject, ObjectRef, UnservedKind } from '../../objects/object.ts';

export type Pod = BuiltIn<'Pod'>;
export type ClusterEvent = BuiltIn<'Event'>;

/** What a step is waiting on at this moment. */
export interface Suspects {
  readonly objects?: readonly ObjectRef[];
  /** A Helm hook that holds the release up, and its event, such as `post-install`. */
  readonly hook?: { readonly ref: ObjectRef; readonly event: string };
  /** Hooks that are held back until `objects` are ready. */
  readonly heldHooks?: readonly ObjectRef[];
  /** What the chart makes only after `hook`. */
  readonly afterHook?: readonly ObjectRef[] | undefined;
  /** Custom resources that have no verdict. They count only where something shows that none will come. */
  readonly silent?: readonly ObjectRef[];
  /** The step's custom resources, whose controllers may be the ones to make what is missing. */
  readonly resources?: readonly ObjectRef[];
  /** The refusal that keeps the step from applying. */
  readonly obstacle?: string | undefined;
  /** What the step waits for, if it does not exist. */
  readonly absent?: string | undefined;
  /** The kind that the refusal is about, where the cluster has it only in other versions. */
  readonly unserved?: UnservedKind | undefined;
  /** Of a Service, the step waits for its address alone. Its pods may come in a later step. */
  readonly wantsAddress?: boolean;
  /** The step waits for `objects` to go, not to get ready. */
  readonly wantsGone?: boolean;
}

/** All that the rules may know. It is plain JSON, so it can be recorded and judged again. */
export interface Evidence {
  /** Milliseconds since 1970. */
  readonly now: number;
  readonly suspects: Suspects;
  /** The suspects, what they own, and what that depends on. A Secret has its keys, and no values. */
  readonly objects: readonly KubeObject[];
  /** What was looked for and is not there. What could not be read is in neither list. */
  readonly missing: readonly ObjectRef[];
  readonly events: readonly ClusterEvent[];
  /** By `logKey`. */
  readonly logs: Readonly<Record<string, string>>;
  /** By `logKey`: when each line was written, in milliseconds since 1970. The last is that of the last line. */
  readonly logTimes?: Readonly<Record<string, readonly number[]>>;
  /** By the UID of a pod: where it was seen to listen, in this run of its containers or in an earlier one. */
  readonly listening?: Readonly<Record<string, Listening>>;
  /** The UIDs of controllers whose pods were refused, and would be accepted now. */
  readonly admitted: readonly string[];
  /** What the suspects might be wired to, such as Services, roles and operators. */
  readonly around?: readonly KubeObject[];
  /** The lists that are whole, by `listKey`. Only from one of these does an absence follow. */
  readonly listed?: readonly string[];
  /** By `listKey`: the names that there are, of a kind of which one is missing. */
  readonly names?: Readonly<Record<string, readonly string[]>>;
  /** The API groups that the cluster serves, where a program may be waiting for another. */
  readonly apiGroups?: readonly string[] | undefined;
  /** What a failing HTTP probe's own address has answered, by `logKey`, and to the other scheme. */
  readonly answers?: Readonly<Record<string, { readonly asProbed?: Answer; readonly otherScheme?: Answer }>>;
  /** The operator of each custom resource that has a status was looked for, and not only of those without pods. */
  readonly everyOperator?: boolean | undefined;
  /** The plan's other steps that have not finished. They are looked at only once something is missing. */
  readonly toCome?: readonly StepToCome[] | undefined;
}

/** All that the evidence has of a Secret's values. */
export interface SecretFacts {
  /** The keys whose value is one line, with its newline. */
  readonly endInNewline?: readonly string[];
  readonly writtenAt?: string | undefined;
}

export interface Answer {
  readonly status: number;
  readonly body: string;
  readonly tookMs: number;
}

/** The TCP ports of a pod, which its containers share. */
export interface Listening {
  readonly listeners: readonly Listener[];
  /** The ports that were tried, where the pod's own list could not be read. Nothing is known of the others. */
  readonly tried?: readonly number[];
  /** How long the container had run by then. */
  readonly upSeconds: number;
}

export interface Listener {
  readonly port: number;
  /** The address, where it listens on loopback alone. */
  readonly loopback?: string | undefined;
}

export interface StepToCome {
  readonly id: string;
  /** It starts only once the step that waits is done. */
  readonly isAfter: boolean;
  /** Nothing, where there is no telling what it makes. */
  readonly makes: readonly ObjectRef[] | undefined;
}

export function listKey(kind: string, namespace: string | undefined): string {
  return `${kind} ${namespace ?? '*'}`;
}

export function logKey({ metadata }: Pod, container: string, previous: boolean): string {
  return `${metadata.namespace}/${metadata.name}/${container}${previous ? '.previous' : ''}`;
}
