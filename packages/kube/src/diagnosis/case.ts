import { clip, groupBy, type Diagnosis } from '#core';
import { describeObject, keyOf, type KubeObject, type ObjectRef } from '../objects/object.ts';
import { CAUSES, type KnownCause } from './causes.ts';
import { logKey, type ClusterEvent, type Evidence, type Pod } from './evidence.ts';
import { Relations } from './relations.ts';

const LOG_LINES = 8;

/** `hopeless` cannot heal, `may-heal` might if something else changes, and `slow` may only need time. */
export type Outlook = 'hopeless' | 'may-heal' | 'slow';

export interface Finding extends Diagnosis {
  readonly cause: KnownCause;
  readonly outlook: Outlook;
  /** Findings with one key are one cause, seen in several places. */
  readonly key: string;
  /** Grows with each failed try, where the cluster backs off between tries. */
  readonly attempts?: number;
  /** The missing object that it is about. */
  readonly missing?: ObjectRef;
}

type Subject = Parameters<typeof describeObject>[0] & { readonly metadata: KubeObject['metadata'] };

interface Details extends Partial<Pick<Finding, 'hint' | 'key' | 'attempts' | 'missing'>> {
  /** What follows the object's name in the sentence. */
  readonly says: string;
  readonly evidence: readonly (string | false | undefined)[];
}

export function finding(
  cause: KnownCause,
  outlook: Outlook,
  subject: Subject,
  { says, evidence, ...rest }: Details,
): Finding {
  const object = describeObject(subject);
  const family = subject.kind === 'Pod' ? (subject.metadata.ownerReferences?.[0]?.uid ?? object) : object;
  return {
    cause,
    outlook,
    object,
    summary: `${object} ${says}${/[.…]$/.test(says) ? '' : '.'}`,
    evidence: evidence.filter((line) => typeof line === 'string' && line !== '') as string[],
    ...rest,
    hint: rest.hint ?? CAUSES[cause],
    key: `${cause} ${rest.key ?? family}`,
  };
}

/** The cluster's words, short enough for a sentence. */
export function quote(message: string | undefined, most = 140): string {
  return clip((message ?? '').trim().replaceAll(/\s+/g, ' '), most);
}

/** The scheduler's reason, without its account of why evicting other pods would not help. */
export function withoutPreemption(message: string): string {
  return message.replace(/ (no new claims to deallocate, )?preemption: .*/s, '');
}

export function timeOf(event: ClusterEvent): number {
  return Date.parse(
    event.series?.lastObservedTime ??
      event.lastTimestamp ??
      event.eventTime ??
      event.metadata.creationTimestamp ??
      '',
  );
}

export function describeEvent(event: ClusterEvent | undefined): string | undefined {
  return event && `${event.reason}: ${event.message?.trim()}`;
}

/** Evidence, indexed for the rules. */
export class Case extends Relations {
  readonly evidence: Evidence;
  readonly #missing: ReadonlySet<string>;
  readonly #events: ReadonlyMap<string | undefined, readonly ClusterEvent[]>;

  constructor(evidence: Evidence) {
    super(evidence.objects);
    this.evidence = evidence;
    this.#missing = new Set(evidence.missing.map(keyOf));
    this.#events = groupBy(evidence.events, (event) => event.involvedObject.uid);
  }

  isMissing(ref: ObjectRef): boolean {
    return this.#missing.has(keyOf(ref));
  }

  /** Oldest first. They are found by UID, so those of an earlier object of the same name are left out. */
  eventsOf({ metadata }: Pick<KubeObject, 'metadata'>, container?: string): readonly ClusterEvent[] {
    const events = this.#events.get(metadata.uid)?.toSorted((a, b) => timeOf(a) - timeOf(b)) ?? [];
    return container
      ? events.filter((event) => event.involvedObject.fieldPath?.includes(`{${container}}`))
      : events;
  }

  lastEvent(
    object: Pick<KubeObject, 'metadata'>,
    pattern: RegExp,
    container?: string,
  ): ClusterEvent | undefined {
    return this.eventsOf(object, container).findLast((event) => pattern.test(describeEvent(event) ?? ''));
  }

  /** The end of a container's log, under a line that says whose it is. */
  logOf(pod: Pod, container: string, previous: boolean): string[] {
    const log = this.evidence.logs[logKey(pod, container, previous)]?.trim();
    if (!log) return [];
    const lines = log.split('\n').filter((line) => line.trim());
    return [
      `${previous ? 'Previous log' : 'Log'} of "${container}":`,
      ...lines.slice(-LOG_LINES).map((line) => `| ${line.trimEnd()}`),
    ];
  }

  secondsSince(time: string | number | undefined): number {
    return (this.evidence.now - (typeof time === 'number' ? time : Date.parse(time ?? ''))) / 1000;
  }
}
