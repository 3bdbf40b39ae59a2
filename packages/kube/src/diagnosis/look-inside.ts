import { groupBy } from '#core';
import { keyOf, refOf } from '../objects/object.ts';
import type { Case } from './case/case.ts';
import { containersOf, portNumberOf, unreadyContainersOf, type Container } from './case/containers.ts';
import { logKey, type Evidence, type Pod } from './case/evidence.ts';
import { is } from './case/relations.ts';
import type { TimedLog } from './pod-reader.ts';
import type { Reader } from './reader.ts';
import type { Service } from './wiring/hosts.ts';
import { portsOf } from './wiring/ports.ts';
import { failingProbe } from './wiring/probing.ts';

/** Pods of one install mostly fail alike, so the first few stand for the rest. */
const MOST = { probes: 3, servers: 3 };
/** Most programs listen within this, and are never looked into. */
const LISTENS_WITHIN_SECONDS = 2;
/** Where only single ports can be tried, these come after those that the pod names. */
const USUAL_PORTS = [80, 8080, 3000, 8000, 8443, 443, 5000, 9000];

/** By `logKey`, and not yet masked. */
export async function readLogs(
  reader: Reader,
  pods: readonly Pod[],
  { logLines: lines, everyLog }: { readonly logLines: number; readonly everyLog: boolean },
): Promise<(readonly [string, TimedLog])[]> {
  const reads = pods.flatMap((pod) =>
    (everyLog ? containersOf : unreadyContainersOf)(pod).flatMap((container) => {
      const { state, lastState } = container.status;
      const runs = [
        ...((state?.running ?? state?.terminated) ? [false] : []),
        ...(lastState?.terminated ? [true] : []),
      ];
      return runs.map(async (previous) => {
        const log = await reader.pods.log(pod, container, { previous, lines });
        return log ? [[logKey(pod, container.name, previous), log] as const] : [];
      });
    }),
  );
  return (await Promise.all(reads)).flat();
}

/** Repeats the request of each HTTP probe that gets an answer it does not like, since the kubelet keeps only the status. */
export async function askProbes(
  reader: Reader,
  pods: readonly Pod[],
  known: Case,
): Promise<Evidence['answers']> {
  const failing = failingIn(pods, known).filter(
    ({ probe, port, isRefused }) => probe.httpGet && port && !isRefused,
  );
  const answers = failing.slice(0, MOST.probes).map(async ({ pod, container, probe, message, port = 0 }) => {
    const { path = '/', scheme = 'HTTP' } = probe.httpGet ?? {};
    const ask = (one: string) => reader.pods.ask(pod, container, { scheme: one, port, path });
    const mayBeOther = /EOF|reset|malformed|statuscode: 400/.test(message);
    const [asProbed, otherScheme] = await Promise.all([
      ask(scheme),
      mayBeOther ? ask(scheme === 'HTTP' ? 'HTTPS' : 'HTTP') : undefined,
    ]);
    return [
      logKey(pod, container.name, false),
      {
        asProbed: asProbed && { ...asProbed, body: reader.scrub(asProbed.body) },
        otherScheme: otherScheme && { ...otherScheme, body: '' },
      },
    ] as const;
  });
  return Object.fromEntries(await Promise.all(answers));
}

/** Looks into the pods whose probe is refused, and into one pod of each Service that something else waits for. */
export async function findListeners(
  reader: Reader,
  pods: readonly Pod[],
  known: Case,
): Promise<Evidence['listening']> {
  const refused = failingIn(pods, known).flatMap(({ pod, container, probe, port, isRefused }) =>
    (isRefused || probe.exec) && port ? { pod, container, wanted: [port] } : [],
  );
  const ofWorkloads = [...groupBy(refused, ({ pod }) => known.topOf(pod)).values()].map(([first]) => first);
  const chosen = [...ofWorkloads.slice(0, MOST.probes), ...serversIn(known).slice(0, MOST.servers)];
  const looks = [...groupBy(chosen, ({ pod }) => pod.metadata.uid ?? '')].map(async ([uid, reasons]) => {
    const [{ pod, container }] = reasons;
    const { declared, logged, mentioned } = portsOf(pod, pod.spec?.containers ?? [], known);
    const others = [
      ...logged.map(({ port }) => port),
      ...declared,
      ...mentioned,
      ...(pod.spec?.hostNetwork ? [] : USUAL_PORTS),
    ];
    const found = await reader.pods.listening(pod, container, {
      wanted: isNew(container, known) ? [] : reasons.flatMap(({ wanted }) => wanted),
      others: others.filter((port) => port > 1 && port < 2 ** 16),
    });
    return found ? [[uid, found] as const] : [];
  });
  return Object.fromEntries((await Promise.all(looks)).flat());
}

function failingIn(pods: readonly Pod[], known: Case) {
  return pods.flatMap((pod) =>
    unreadyContainersOf(pod).flatMap((container) => {
      const failing = failingProbe(pod, container, known);
      return failing ? { ...failing, pod, container } : [];
    }),
  );
}

/** A Service that is a suspect itself has no caller, as each one in a survey. */
function serversIn(known: Case) {
  const suspects = new Set(known.evidence.suspects.objects?.map(keyOf));
  const called = known.evidence.objects.filter(
    (one) => is(one, 'Service') && !suspects.has(keyOf(refOf(one))),
  );
  return (called as Service[]).flatMap((service) => {
    const pod = known.podsOf(service).find(({ status }) => status?.phase === 'Running');
    const container = pod && containersOf(pod).findLast(({ status }) => status.state?.running);
    if (!pod || !container || service.spec?.clusterIP === 'None') return [];
    const wanted = (service.spec?.ports ?? []).flatMap(({ protocol = 'TCP', port, targetPort = port }) =>
      protocol === 'TCP' ? (portNumberOf(pod, targetPort) ?? []) : [],
    );
    return { pod, container, wanted };
  });
}

function isNew({ status }: Container, known: Case): boolean {
  return known.secondsSince(status.state?.running?.startedAt) < LISTENS_WITHIN_SECONDS;
}
