import type { KubeObject } from '../objects/object.ts';
import { readiness } from '../readiness/readiness.ts';
import { Case } from './case/case.ts';
import type { Evidence, Pod, Suspects } from './case/evidence.ts';
import { is, templateOf, webhookServiceIn } from './case/relations.ts';
import { Collector } from './collector.ts';
import { diagnose, type Knowledge } from './diagnose.ts';
import { lookAround, unattendedIn, witnessesIn } from './look-around.ts';
import { askProbes, findListeners, readLogs } from './look-inside.ts';
import { lookBeneath } from './look-beneath.ts';
import type { Reader } from './reader.ts';
import { refusalOf } from './rules/admission.ts';
import { isReported } from './rules/operators.ts';

/** How much to gather. Pods of one owner mostly fail alike, so a few of each stand for the rest. */
export interface Depth {
  readonly podsPerOwner: number;
  readonly pods: number;
  readonly logLines: number;
  /** Also the logs of containers that are ready or have succeeded. */
  readonly everyLog: boolean;
  /** Also the log of an operator that is plainly at work. */
  readonly everyOperator?: boolean;
}

export const FOR_DIAGNOSIS: Depth = { podsPerOwner: 3, pods: 30, logLines: 300, everyLog: false };

/** A user's rule may know more of an operator's log than the built-in ones do. */
export function depthFor({ ownRules }: Pick<Knowledge, 'ownRules'>): Depth {
  return { ...FOR_DIAGNOSIS, everyOperator: ownRules.some(({ on }) => on === 'resource') };
}

const MOST_HOPS = 4;

/** Gathers what the rules need to judge the suspects: owner, current ReplicaSet, pod, container, and what that needs. */
export async function collect(reader: Reader, suspects: Suspects, depth = FOR_DIAGNOSIS): Promise<Evidence> {
  const collector = new Collector(reader);
  const { objects = [], silent = [], hook, obstacle } = suspects;
  const roots = [...objects, ...silent, hook?.ref, webhookServiceIn(obstacle ?? '')].filter(
    (ref) => ref !== undefined,
  );
  await collector.follow(roots);

  const admitted: string[] = [];
  const preliminary = new Case(collector.evidence(suspects, {}, []));
  const checkRefusal = async (controller: KubeObject) => {
    const [refusal, template] = [refusalOf(controller, preliminary), templateOf(controller)];
    if (!refusal || !template) return;
    await collector.follow([webhookServiceIn(refusal)].filter((ref) => ref !== undefined));
    // A StatefulSet can also be refused its claims, which a pod's dry run says nothing of.
    if (!/\bclaim\b/i.test(refusal) && (await reader.admits(controller, template)))
      admitted.push(controller.metadata.uid ?? '');
  };
  await Promise.all(preliminary.evidence.objects.map(checkRefusal));

  const logs: Record<string, string> = {};
  const logTimes: Record<string, readonly number[]> = {};
  const evidence = (more?: Partial<Evidence>): Evidence => ({
    ...collector.evidence(suspects, logs, admitted),
    logTimes,
    everyOperator: depth.everyOperator,
    ...more,
  });
  const podsIn = (known: Case) =>
    sample(known.evidence.objects.filter((object) => is(object, 'Pod')) as Pod[], depth);
  // A log leads to a Service, whose pods have logs of their own.
  for (let round = 1, known = new Case(evidence()); ; round++) {
    const [pods, witnesses] = [podsIn(known), witnessesIn(known)];
    // Secrets are looked up before any log is used, so that one which a pod prints is known by then.
    const [read, heard] = await Promise.all([
      readLogs(reader, pods, depth),
      readLogs(reader, witnesses, { ...depth, everyLog: true }),
      collector.lookUpNeeds([...pods, ...witnesses]),
    ]);
    for (const [key, { text, times }] of [...heard, ...read])
      [logs[key], logTimes[key]] = [reader.scrub(text), times];
    const { length } = collector.kept();
    const look = () => new Case(evidence());
    if (!suspects.wantsGone)
      await Promise.all([lookAround(collector, pods, look), lookBeneath(collector, pods, look)]);
    known = new Case(evidence());
    if (collector.kept().length === length || round === MOST_HOPS) break;
  }
  const known = new Case(evidence());
  const [answers, listening] = await Promise.all([
    askProbes(reader, podsIn(known), known),
    findListeners(reader, podsIn(known), known),
  ]);
  // Rendering other steps costs, so it waits until something has been missing for a moment.
  const isLacking =
    silent.length > 0 ||
    suspects.unserved !== undefined ||
    !unattendedIn(known).every(isReported) ||
    (lacksAnything(known) &&
      known.evidence.objects.some(({ metadata }) => known.secondsSince(metadata.creationTimestamp) > 3));
  return evidence({ answers, listening, toCome: isLacking ? await reader.stepsToCome() : undefined });
}

function lacksAnything({ evidence }: Case): boolean {
  return diagnose(evidence).findings.some(({ missing }) => missing);
}

function sample(pods: readonly Pod[], { podsPerOwner, pods: most }: Depth): Pod[] {
  const taken = new Map<string | undefined, number>();
  const isOfInterest = (pod: Pod) =>
    readiness(pod).state !== 'ready' ||
    (pod.spec?.restartPolicy !== 'Always' && pod.status?.phase !== 'Succeeded');
  // Of a Job it is the newest pod that counts, and of the others the first by name.
  const newestJobFirst = (pod: Pod) =>
    pod.metadata.ownerReferences?.[0]?.kind === 'Job' ? -Date.parse(pod.metadata.creationTimestamp ?? '') : 0;
  return pods
    .filter(isOfInterest)
    .toSorted((a, b) => newestJobFirst(a) - newestJobFirst(b))
    .filter(({ metadata }) => {
      const owner = metadata.ownerReferences?.[0]?.uid ?? metadata.uid;
      taken.set(owner, (taken.get(owner) ?? 0) + 1);
      return (taken.get(owner) ?? 0) <= podsPerOwner;
    })
    .slice(0, most);
}
