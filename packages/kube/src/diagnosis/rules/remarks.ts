import { listSome } from '#core';
import { describeObject } from '../../objects/object.ts';
import { firstMatch, gist, type Case, type Finding } from '../case/case.ts';
import { isOutdated } from '../case/relations.ts';
import type { Subjects } from '../case/rule.ts';
import { isError } from '../logs/decisive.ts';
import { isUnsynced } from '../wiring/api-calls.ts';
import { userOf } from '../wiring/mounts.ts';
import { endedJobsBeside, linesOfRun, tellingOf } from '../wiring/runs.ts';
import { isDenial } from './permissions.ts';
import { remarkOnOldPassword } from './stored-state.ts';

// Facts of a container's settings that may bear on its symptom. They are too weak to be called its cause.

type Subject = Subjects['container'];

const MALFORMED =
  /invalid|malformed|illegal|\bpars(e|ing)|decod|\bhex|base64|too (short|long)|at least|length/i;
const OF_VERSIONS =
  /unimplemented|not implemented|unknown (method|command|rpc)|incompatible|(version|protocol) mismatch|unsupported (\w+ )?version/i;
/** An error before these was probably got past. */
const LAST_LINES = 3;
/** An init container that lacks more was never meant to be a copy. */
const MOST_LACKED = 3;

export function remarkOnSettings(subject: Subjects['symptom'], known: Case): Finding | undefined {
  const { symptom } = subject;
  const remarks = [
    sourceOfBadValue(subject, known),
    variablesOfMain(subject),
    remarkOnOldPassword(subject, known),
    repeatedCommand(subject),
    usualCauses(subject, known),
    olderPeers(subject, known),
    errorOfEndedJob(subject, known),
  ].filter(Boolean);
  return remarks.length > 0 ? { ...symptom, hint: [symptom.hint, ...remarks].join(' ') } : undefined;
}

function sourceOfBadValue({ pod, container }: Subject, known: Case): string | undefined {
  if (!MALFORMED.test(tellingOf(pod, container, known)[0]?.text ?? '')) return undefined;
  const lines = linesOfRun(pod, container, known).map(({ text }) => text.split(/\W+/));
  const [named] = lines
    .toReversed()
    .flatMap((words) =>
      (container.spec.env ?? []).filter(({ name, valueFrom }) => valueFrom && words.includes(name)),
    );
  const { secretKeyRef, configMapKeyRef } = named?.valueFrom ?? {};
  const source = secretKeyRef ?? configMapKeyRef;
  return (
    source &&
    `Its log names the variable ${named?.name}, which is the key "${source.key}" of the ${secretKeyRef ? 'Secret' : 'ConfigMap'} "${source.name}".`
  );
}

/** A chart repeats the settings of a program for the init container that runs it first, and may leave one out. */
function variablesOfMain({ pod, container: { isInit, spec } }: Subject): string | undefined {
  const own = (spec.env ?? []).map(({ name }) => name);
  const main = pod.spec?.containers.find(({ image }) => image === spec.image);
  const all = (main?.env ?? []).map(({ name }) => name);
  const lacked = all.filter((name) => !own.includes(name));
  const isCopy = lacked.length <= Math.min(MOST_LACKED, all.length - lacked.length);
  return isInit && !spec.envFrom && lacked.length > 0 && isCopy
    ? `It has the image and the variables of "${main?.name}", but not ${listSome(lacked, MOST_LACKED)}.`
    : undefined;
}

/** A chart that moves a command into args may leave it in both, where an upgrade merges the two. */
function repeatedCommand({ container: { spec } }: Subject): string | undefined {
  const [program] = spec.command ?? [];
  return program && program === spec.args?.[0]
    ? `Its args repeat its command, so "${program}" is given twice.`
    : undefined;
}

/** Two complaints that leave out what one would have to know. */
function usualCauses(subject: Subject, known: Case): string | undefined {
  const text = tellingOf(subject.pod, subject.container, known)[0]?.text ?? '';
  if (isUnsynced(text))
    return 'A cache stays empty if the program may not list a kind, or asks for an API that the cluster does not serve, such as a beta API that has been removed.';
  const { uid, user } = userOf(subject);
  return uid && isDenial(text) ? `It runs as ${user}, and not as root.` : undefined;
}

/** A rolling update asks of a program that it works with its own older version. */
function olderPeers({ pod, container }: Subject, known: Case): string | undefined {
  if (!tellingOf(pod, container, known).some(({ text }) => OF_VERSIONS.test(text))) return undefined;
  const workload = known.topOf(pod);
  const older = known.podsOf(workload).filter((one) => isOutdated(one, workload));
  if (older.length === 0 || isOutdated(pod, workload)) return undefined;
  const names = listSome(
    older.map(({ metadata }) => metadata.name),
    3,
  );
  return `Its peers of the older revision still run: ${names}. If the two versions cannot work together, replace all the pods at once.`;
}

/** A script may end with 0 although its work has failed, and what waits for that work then waits for ever. */
function errorOfEndedJob({ pod, container }: Subject, known: Case): string | undefined {
  if (tellingOf(pod, container, known).length === 0) return undefined;
  return firstMatch(endedJobsBeside(pod, known), (job) => {
    const ended = known.podsOf(job).find(({ status }) => status?.phase === 'Succeeded');
    const lines = ended?.spec?.containers.flatMap(({ name }) =>
      known.linesOf(ended, name, false).slice(-LAST_LINES),
    );
    const error = lines?.find(isError);
    return error && `${describeObject(job)} has succeeded, although its log says: ${gist(error.text, 200)}`;
  });
}
