import { abandonOnAbort, withBackoff } from '#core';
import { ApiError, hasStatus, ignoreStatus } from '../connection/api-error.ts';
import { connectionOf } from './kube-client.ts';
import type { Kube } from './kube.ts';
import { entriesOf, LogPosition } from './log-entries.ts';
import { podPath, type Pod } from './pods.ts';

export interface LogRequest {
  readonly follow?: boolean | undefined;
  readonly previous?: boolean | undefined;
  readonly tail?: number | undefined;
  readonly signal: AbortSignal;
}

/** One run of one container. A restart makes another. */
export interface ContainerRun {
  readonly pod: Pod;
  readonly container: string;
  readonly id: string;
}

/** The containers of a pod that have a log, init containers first. */
export function runsOf(pod: Pod, { previous = false } = {}): ContainerRun[] {
  const { initContainerStatuses = [], containerStatuses = [] } = pod.status ?? {};
  return [...initContainerStatuses, ...containerStatuses]
    .filter(
      ({ state, lastState }) => lastState?.terminated ?? (!previous && (state?.running ?? state?.terminated)),
    )
    .map(({ name, restartCount }) => ({
      pod,
      container: name,
      id: `${pod.metadata.uid}/${name}/${restartCount}`,
    }));
}

/**
 * Calls `onLine` with each line of a log, once, and reads no further while a promise from it is pending. A log is taken
 * up again where its connection broke.
 */
export async function streamLog(
  kube: Kube,
  { pod, container }: ContainerRun,
  request: LogRequest,
  onLine: (line: string) => unknown,
): Promise<void> {
  const { follow, previous, tail, signal } = request;
  const { transport } = await connectionOf(kube);
  const position = new LogPosition();
  let [failures, isDelivering] = [0, false];
  const read = async () => {
    const sinceTime = position.rewind();
    const start = sinceTime ? { sinceTime } : { tailLines: tail };
    const query = { container, follow, previous, timestamps: true, ...start };
    // A pod that has gone meanwhile has no log.
    const response = await transport
      .open({ path: podPath(pod, 'log'), query }, { signal })
      .catch(ignoreStatus(400, 404));
    if (!response) return;
    for await (const entry of entriesOf(response.setEncoding('utf8'))) {
      if (!position.advance(entry)) continue;
      // A reader that pauses, as a pager does, may outlast any number of connections.
      if (entry.time !== undefined) failures = 0;
      isDelivering = true;
      const answer = onLine(entry.text);
      if (answer instanceof Promise) await abandonOnAbort(answer, signal);
      isDelivering = false;
    }
  };
  const retryIf = (error: unknown) =>
    !isDelivering &&
    (follow === true || ++failures < 4) &&
    (!(error instanceof ApiError) || error.retry === 'request' || hasStatus(error, 500));
  await withBackoff(read, { signal, retryIf });
}

/** Calls `onRun` once for each run of a container in a namespace, until the client's signal aborts. */
export async function watchRuns(
  kube: Kube,
  namespace: string | undefined,
  onRun: (run: ContainerRun, isNew: boolean) => void,
): Promise<void> {
  let known: Set<string> | undefined;
  await kube.watch('pods', { namespace }, ({ objects }) => {
    const runs = objects.flatMap((pod) => runsOf(pod));
    for (const run of runs) if (!known?.has(run.id)) onRun(run, known !== undefined);
    known = new Set(runs.map(({ id }) => id));
    return undefined;
  });
}
