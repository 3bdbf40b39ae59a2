import { clip, groupBy, type Diagnosis } from '#core';
import type { BuiltInKind } from '../../objects/built-in-kinds.ts';
import type { BuiltIn } from '../../objects/built-in-types.ts';
import { describeObject, keyOf, refOf, type KubeObject, type ObjectRef } from '../../objects/object.ts';
import { readLines, type LogLine } from '../logs/lines.ts';
import { CAUSES, type KnownCause } from './causes.ts';
import { listKey, logKey, type ClusterEvent, type Evidence, type Pod } from './evidence.ts';
import { Relations } from './relations.ts';

const LOG_LINES = 8;

/** `hopeless` cannot heal, `may-heal` might if something else changes, and `slow` may only need time. */
export type Outlook = 'hopeless' | 'may-heal' | 'slow';

export interface Finding extends Diagnosis {
  readonly outlook: Outlook;
  /** Findings with one key are one cause, seen in several places. */
  readonly key: string;
  /** Grows with each failed try, where the cluster backs off between tries. */
  readonly attempts?: number;
  /** That of the rule that has found it. */
  readonly rank?: number | undefined;
  /** A user's rule has found it, so its words and its outlook stand. */
  readonly isOwn?: boolean;
  /** The object that `object` names, if it exists. */
  readonly subject?: KubeObject | undefined;
  /** The missing object that it is about. */
  readonly missing?: ObjectRef | undefined;
  /** Why another pod of the same workload could be what is in the way, as in `because of its host port`. */
  readonly contested?: string | undefined;
}

type Subject = Parameters<typeof describeObject>[0] & { readonly metadata: KubeObject['metadata'] };

interface Details extends Partial<Pick<Finding, 'hint' | 'key' | 'attempts' | 'missing' | 'contested'>> {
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
    subject: subject as KubeObject,
    summary: `${object} ${says}${/[.…?]$/.test(says) ? '' : '.'}`,
    evidence: evidence.filter((line) => typeof line === 'string' && line !== '') as string[],
    ...rest,
    hint: rest.hint ?? CAUSES[cause],
    key: `${cause} ${rest.key ?? family}`,
  };
}

/** The root behind a symptom, which stays in the evidence. It is no more hopeful than the symptom was. */
export function behind<Root extends Finding>(symptom: Finding, root: Root): Root {
  const isAsSymptom = symptom.outlook === 'hopeless' || (root.outlook === 'slow' && !root.isOwn);
  return {
    ...root,
    outlook: isAsSymptom ? symptom.outlook : root.outlook,
    attempts: root.attempts ?? symptom.attempts,
    evidence: [...new Set([...root.evidence, symptom.summary, ...symptom.evidence])],
  };
}

/** Another cause for what was found, which takes the rank of the rule that names it. */
export function restated(
  found: Finding,
  changes: Partial<Finding> & { cause: KnownCause; summary: string; hint: string },
): Finding {
  return { ...found, rank: undefined, ...changes };
}

export function listOf<Found extends Finding>(found: Found | readonly Found[] | undefined): Found[] {
  return found ? ([found].flat() as Found[]) : [];
}

/** The cluster's words, short enough for a sentence. */
export function quote(message: string | undefined, most = 140): string {
  return clip((message ?? '').trim().replaceAll(/\s+/g, ' '), most);
}

/** A chain of errors starts with what was tried, and ends in its cause. */
export function gist(text: string, most: number): string {
  const line = quote(text, Infinity);
  return line.length > most ? `${line.slice(0, most / 3)}…${line.slice((-most * 2) / 3)}` : line;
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

/** When an event was first seen. */
export function firstTimeOf(event: ClusterEvent): number {
  return Date.parse(event.firstTimestamp ?? event.eventTime ?? '') || timeOf(event);
}

export function describeEvent(event: ClusterEvent | undefined): string | undefined {
  return event && `${event.reason}: ${event.message?.trim()}`;
}

/** Evidence, indexed for the rules. */
export class Case extends Relations {
  readonly evidence: Evidence;
  readonly #lines = new Map<string, readonly LogLine[]>();
  readonly #missing: ReadonlySet<string>;
  readonly #events: ReadonlyMap<string | undefined, readonly ClusterEvent[]>;

  constructor(evidence: Evidence) {
    super([
      ...new Map(
        [...(evidence.around ?? []), ...evidence.objects].map((one) => [keyOf(refOf(one)), one]),
      ).values(),
    ]);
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

  /** The lines of a container's log: of the run that has ended, if `previous`. */
  linesOf(pod: Pod, container: string, previous: boolean): readonly LogLine[] {
    const key = logKey(pod, container, previous);
    const lines =
      this.#lines.get(key) ?? readLines(this.evidence.logs[key] ?? '', this.evidence.logTimes?.[key]);
    this.#lines.set(key, lines);
    return lines;
  }

  /** Every object of a kind in a namespace, or in all. Nothing, where they have not all been seen. */
  allOf<Kind extends BuiltInKind>(kind: Kind, namespace?: string): BuiltIn<Kind>[] | undefined;
  allOf(kind: string, namespace?: string): KubeObject[] | undefined;
  allOf(kind: string, namespace?: string): object[] | undefined {
    const { listed = [] } = this.evidence;
    if (!listed.includes(listKey(kind, namespace)) && !listed.includes(listKey(kind, undefined)))
      return undefined;
    return this.named(kind).filter(
      ({ metadata }) => namespace === undefined || metadata.namespace === namespace,
    );
  }

  secondsSince(time: string | number | undefined): number {
    return (this.evidence.now - (typeof time === 'number' ? time : Date.parse(time ?? ''))) / 1000;
  }
}

export function firstMatch<Item, Found = Finding>(
  items: readonly Item[],
  judge: (item: Item) => Found | undefined,
): Found | undefined {
  for (const item of items) {
    const found = judge(item);
    if (found) return found;
  }
  return undefined;
}
