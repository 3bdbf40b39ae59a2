import { finding, gist, quote, type Case, type Finding } from '../case/case.ts';
import type { KnownCause } from '../case/causes.ts';
import { commandOf, containersOf, type Termination } from '../case/containers.ts';
import { logKey } from '../case/evidence.ts';
import { behindLine, type Subjects } from '../case/rule.ts';
import { isCalm } from '../logs/decisive.ts';
import { QUIET_MS } from '../logs/progress.ts';
import { placeIn } from '../wiring/mounts.ts';
import { endOf, linesOfRun, tellingOf } from '../wiring/runs.ts';
import { saying } from './last-words.ts';

// What goes wrong once a container has started.

type Subject = Subjects['container'];

const LOADER = /([^\s:]+): (?:error while loading shared libraries|\S+: version \W\w+_[\d.]+\W not found)/;

const SIGNALS: Readonly<Record<number, string>> = {
  134: 'SIGABRT',
  137: 'SIGKILL',
  139: 'SIGSEGV',
  143: 'SIGTERM',
};

export function foreignProgram(subject: Subject, known: Case): Finding | undefined {
  const { pod, container } = subject;
  const last = known.logOf(pod, container.name, container.endedPreviously).at(-1) ?? '';
  if (!endOf(container, known) || !/^\| exec \S+: (exec format error|no such file)/.test(last))
    return undefined;
  const says = `cannot run the program of "${container.name}", which is probably built for another system`;
  return { ...ending('bad-command', says, subject, known), outlook: 'hopeless' };
}

/** The dynamic loader's complaint. A program that was copied from another image is the usual reason. */
export function missingLibrary(subject: Subjects['line']): Finding | undefined {
  const { pod, container, line } = subject;
  const [, program] = LOADER.exec(line) ?? [];
  if (!program) return undefined;
  const { mount } = placeIn({ ...subject, line: program }) ?? {};
  const source = containersOf(pod).find(
    ({ name, isInit, spec }) =>
      isInit && name !== container.name && spec.volumeMounts?.some((one) => one.name === mount?.name),
  );
  const origin = source ? `, which "${source.name}" copies from the image ${source.spec.image},` : '';
  const says = `cannot run ${program}${origin} with the libraries of the image ${container.spec.image}. Its log says: ${gist(line, 160)}`;
  const hint = `Use ${source ? 'tags of the two images that go together' : 'an image that has the library'}, or a static build of the program.`;
  return behindLine('bad-command', subject, says, hint);
}

/** A program that is given no command, or one that it does not know, prints how to call it. */
export function printedUsage({ pod, container }: Subject, known: Case): Finding | undefined {
  const log = known.evidence.logs[logKey(pod, container.name, container.endedPreviously)] ?? '';
  const isExplained = tellingOf(pod, container, known).some(({ isTrouble }) => isTrouble);
  const [usage, before = ''] = /^(?:(.*)\n)?\s*usage(?: of \S+)?:/im.exec(log) ?? [];
  // A program that does not take one of its flags says so just above its usage.
  if (!endOf(container, known) || isExplained || !usage || /(^|[\s"'])--?[a-z]/.test(before))
    return undefined;
  const command = commandOf(container.spec);
  return finding('bad-command', 'slow', pod, {
    says: `probably lacks a command or an argument: "${container.name}" prints its usage, and ends`,
    hint: 'Give it the args that this version of the image needs.',
    evidence: [`It runs: ${quote(command) || `the entry point of ${container.spec.image}`}`],
  });
}

export function outOfMemory(subject: Subject, known: Case): Finding | undefined {
  const { name, spec } = subject.container;
  // Exit code 137 alone is any SIGKILL, such as the one after a failed probe.
  if (endOf(subject.container, known)?.reason !== 'OOMKilled') return undefined;
  const limit = spec.resources?.limits?.memory;
  const says = `ran out of memory in "${name}"${limit ? `, whose limit is ${limit}` : ''}`;
  return ending('out-of-memory', says, subject, known);
}

export function failedInit(subject: Subject, known: Case): Finding | undefined {
  const { container } = subject;
  if (!container.isInit || !endOf(container, known)?.exitCode) return undefined;
  const says = `cannot start: its init container "${container.name}" fails with ${describeFailure(subject, known)}`;
  return ending('init-container', says, subject, known);
}

export function crashedContainer(subject: Subject, known: Case): Finding | undefined {
  const { pod, container } = subject;
  if (!endOf(container, known)?.exitCode) return undefined;
  const verb = pod.spec?.restartPolicy === 'Never' ? 'failed' : 'crashes';
  const says = `${verb}: "${container.name}" ends with ${describeFailure(subject, known)}`;
  return ending('crash-loop', says, subject, known);
}

export function exitedContainer(subject: Subject, known: Case): Finding | undefined {
  const { pod, container } = subject;
  if (endOf(container, known)?.exitCode !== 0) return undefined;
  const says = `is restarted because "${container.name}" ends, with exit code 0${saying(pod, container, known)}`;
  return ending('container-exits', says, subject, known);
}

export function runningInit(subject: Subject, known: Case): Finding | undefined {
  const { name, isInit } = subject.container;
  const says = `cannot start: its init container "${name}" is still running`;
  const found = isInit ? running('init-container', says, subject, known) : undefined;
  const last = linesOfRun(subject.pod, subject.container, known).at(-1);
  if (!found || !last || !isCalm(last) || !(known.secondsSince(last.time) * 1000 > QUIET_MS)) return found;
  const hint =
    'Its log has gone quiet, with no error. If it keeps running to watch or to serve, make it exit, or give it restartPolicy: Always. If it only needs time, raise the timeout.';
  return { ...found, hint };
}

export function runningToItsEnd(subject: Subject, known: Case): Finding | undefined {
  const says = `is still running "${subject.container.name}"`;
  return isToEnd(subject) ? running('still-running', says, subject, known) : undefined;
}

/** It is waited for to end, and not to get ready. */
export function isToEnd({ pod, container }: Subject): boolean {
  return container.isInit || (container.status.ready && pod.spec?.restartPolicy !== 'Always');
}

/** A finding about a container that has ended. `first` takes the place of its exit in the evidence. */
export function ending(
  cause: KnownCause,
  says: string,
  { pod, container }: Subject,
  known: Case,
  first?: string,
): Finding {
  const { name, status, ended, endedPreviously } = container;
  const exit =
    ended &&
    `${ended.reason ?? 'Ended'}, ${describeExit(ended)}, restarts: ${status.restartCount}${ended.message ? `: ${ended.message.trim()}` : ''}`;
  // A run that is under way may be the one that succeeds, so only those that have ended count.
  const attempts = status.restartCount + (status.state?.running ? 0 : 1);
  const evidence = [first ?? exit, ...known.logOf(pod, name, endedPreviously)];
  return finding(cause, 'may-heal', pod, { says, attempts, evidence });
}

/** How a container has ended, and what it said of that. */
export function describeFailure({ pod, container }: Subject, known: Case): string {
  return container.ended ? describeExit(container.ended) + saying(pod, container, known) : '';
}

function describeExit({ exitCode }: Termination): string {
  return `exit code ${exitCode}${SIGNALS[exitCode] ? ` (${SIGNALS[exitCode]})` : ''}`;
}

function running(
  cause: KnownCause,
  says: string,
  { pod, container }: Subject,
  known: Case,
): Finding | undefined {
  const { name, spec, status } = container;
  if (!(known.secondsSince(status.state?.running?.startedAt) > 3)) return undefined;
  const command = `It runs: ${commandOf(spec) || `the entry point of ${spec.image}`}`;
  return finding(cause, 'slow', pod, {
    says: says + saying(pod, container, known),
    evidence: [command, ...known.logOf(pod, name, false)],
  });
}
