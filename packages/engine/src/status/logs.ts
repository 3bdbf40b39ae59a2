import { sharedController, stepsNamed, type Preview } from '#core';
import {
  ignoreStatus,
  keyOf,
  KubeClient,
  Masking,
  ownerChains,
  runsOf,
  streamLog,
  usesOf,
  watchRuns,
  type Connection,
  type ContainerRun,
  type KubeObject,
} from '#kube';
import type { Entries } from '#inventory';
import { findRecords } from '../session/recorded-step.ts';
import { reachClusters } from '../session/kubernetes.ts';
import { stepsOf } from '../teardown/teardown.ts';

/** One line that a container has printed, with secrets masked. */
export interface LogLine {
  /** The step's id. */
  readonly id: string;
  readonly namespace: string;
  readonly pod: string;
  readonly container: string;
  readonly line: string;
}

export interface LogsRequest {
  /** The id of a step or a group. Default: every step. */
  step?: string;
  /** Go on until `signal` aborts, with the pods and the restarts that come later. */
  follow?: boolean;
  /** The logs of each container's run before this one. */
  previous?: boolean;
  /** Only so many of each container's last lines. */
  tail?: number;
  /** If it returns a promise, that container's log is read no further until the promise has settled. */
  onLine: (line: LogLine) => unknown;
}

/** Reads the logs of the pods that a step has made, itself or through a workload or an operator. Resolves to how many logs it found. */
export async function readLogs(preview: Preview, request: LogsRequest): Promise<number> {
  const { step: wanted } = request;
  await reachClusters(preview);
  const records = [...(await findRecords(preview))];
  // A step that has left the plan may still have pods.
  const isRecorded = wanted !== undefined && records.some(([, entries]) => entries.get(wanted));
  const ids =
    wanted === undefined
      ? undefined
      : isRecorded
        ? [wanted]
        : stepsNamed(wanted, preview.nodes, 'The command').map(({ step }) => step.id);
  const counts = await Promise.all(
    records.map(([connection, entries]) => readCluster(connection, entries, ids, request, preview)),
  );
  return counts.reduce((sum, one) => sum + one, 0);
}

async function readCluster(
  connection: Connection,
  entries: Entries,
  ids: readonly string[] | undefined,
  request: LogsRequest,
  { session }: Preview,
): Promise<number> {
  const { follow, previous, tail, onLine } = request;
  const failure = sharedController();
  const signal = AbortSignal.any([session.halted, failure.signal]);
  const { notice: onObject } = new Masking(session.secrets, []);
  const kube = new KubeClient({
    connect: () => connection,
    namespace: 'default',
    manager: 'slipway',
    signal,
    onObject,
  });
  const resources = stepsOf({ entries })
    .filter(({ step }) => ids?.includes(step) ?? true)
    .flatMap(({ step, namespace }) =>
      entries
        .resourcesOf(step)
        .map((resource) => ({ step, resource, namespace: resource.namespace ?? namespace })),
    )
    .filter(({ resource }) => !resource.handled && resource.kind !== 'Namespace');
  const stepOf = new Map(resources.map(({ step, resource }) => [keyOf(resource), step]));
  const namespaces = [...new Set(resources.map(({ namespace }) => namespace))];
  const chainOf = ownerChains(kube);

  let found = 0;
  const read = async (run: ContainerRun, isNew = false) => {
    const { name: pod, namespace = '' } = run.pod.metadata;
    const id = (await chainOf(run.pod as KubeObject)).map(({ ref }) => stepOf.get(keyOf(ref))).find(Boolean);
    if (id === undefined) return;
    found += 1;
    // A Secret that has been read is masked from then on.
    const secrets = usesOf(run.pod as KubeObject).filter(({ kind }) => kind === 'Secret');
    await Promise.all(
      [...new Set(secrets.map(({ name }) => name))].map((name) =>
        kube.get(`secret/${name}`, { namespace }).catch(ignoreStatus(403)),
      ),
    );
    await streamLog(kube, run, { follow, previous, tail: isNew ? undefined : tail, signal }, (line) =>
      onLine({ id, namespace, pod, container: run.container, line: session.secrets.scrub(line) }),
    );
  };
  const ownSecrets = stepsOf({ entries })
    .flatMap(({ step }) => entries.resourcesOf(step))
    .filter(({ kind }) => kind === 'Secret');
  await Promise.all(ownSecrets.map((ref) => kube.get(ref).catch(ignoreStatus(403))));

  if (follow) {
    const onRun = (run: ContainerRun, isNew: boolean) =>
      void read(run, isNew).catch((error: unknown) => failure.abort(error));
    await Promise.all(namespaces.map((namespace) => watchRuns(kube, namespace, onRun)));
    return found;
  }
  for (const namespace of namespaces)
    for (const pod of await kube.list('pods', { namespace }))
      for (const run of runsOf(pod, { previous })) await read(run);
  return found;
}
