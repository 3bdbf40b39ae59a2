import { entryOf } from '../client/log-entries.ts';
import type { Kube } from '../client/kube.ts';
import { podPath } from '../client/pods.ts';
import { ANSWER_LIMIT_MS, askPod, type PodRequest } from './ask-pod.ts';
import type { Container } from './case/containers.ts';
import type { Answer, Listening, Pod } from './case/evidence.ts';
import { LISTENING_LIMIT_MS, ListenerFinder } from './find-listeners.ts';
import { FRESH_MS, type ReadCache } from './read-cache.ts';
import type { Waiter } from './waiter.ts';

/** A log comes through the node, and there is no later chance to read it. */
const LAST_LOG_LIMIT_MS = 8000;
/** A container that has run for long changes its ports seldom, and each look starts a process in it. */
const LOOK_AGAIN = { shareOfUptime: 0.25, latestMs: 30_000 };

export interface TimedLog {
  readonly text: string;
  /** Of each line, in milliseconds since 1970. */
  readonly times: readonly number[];
}

/**
 * Reads what only a pod can tell: its logs, its ports and its answers. A restart or a deletion wipes those out, so
 * where a read brings less than an earlier one did, the earlier one stands.
 */
export class PodReader {
  readonly #cache: ReadCache;
  /** No container runs in a sandbox. */
  readonly #isSimulated: boolean;
  readonly #finder = new ListenerFinder();
  /** The newest two runs of each container, by their IDs. */
  readonly #logs = new Map<string, Map<string | undefined, TimedLog>>();
  readonly #answers = new Map<string, Answer>();
  readonly #listening = new Map<string | undefined, Listening>();

  constructor(cache: ReadCache, { sandbox }: Pick<Waiter, 'sandbox'>) {
    this.#cache = cache;
    this.#isSimulated = sandbox;
  }

  /** The last lines of the container's latest run, or of the one before. */
  async log(pod: Pod, container: Container, options: LogOptions): Promise<TimedLog | undefined> {
    const { state, lastState, containerID } = container.status;
    const ended = options.previous ? lastState?.terminated : state?.terminated;
    const [owner, run] = [`${pod.metadata.uid} ${container.name}`, ended?.containerID ?? containerID];
    const read = await this.#cache.once(
      `log ${options.lines} ${owner} ${run} ${ended ? 'ended' : 'running'}`,
      ended?.containerID ? Infinity : FRESH_MS,
      (kube) => readLog(kube, pod, container.name, options, ended?.finishedAt),
      Math.max(this.#cache.limitMs, this.#cache.isRefreshed ? LAST_LOG_LIMIT_MS : 0),
    );
    const runs = this.#logs.get(owner) ?? new Map<string | undefined, TimedLog>();
    if (read?.text) this.#logs.set(owner, new Map([...runs.set(run, read)].slice(-2)));
    // The runs of a crash loop are alike, so an earlier one stands for one whose log the node has removed.
    return runs.get(run) ?? read ?? (ended && [...runs.values()][0]);
  }

  /** What a container answers to the request of its own probe, or has last answered. */
  async ask(pod: Pod, { status }: Container, request: PodRequest): Promise<Answer | undefined> {
    const key = `ask ${pod.metadata.uid} ${JSON.stringify(request)}`;
    if (status.state?.running && !this.#isSimulated) {
      const ask = (kube: Kube, limit: AbortSignal) => askPod(kube, pod, request, limit);
      const run = `${key} ${status.containerID}`;
      const answer = await this.#cache.once(run, 4 * FRESH_MS, ask, ANSWER_LIMIT_MS + FRESH_MS);
      if (answer) this.#answers.set(key, answer);
    }
    return this.#answers.get(key);
  }

  /** Where a pod listens. `wanted` should be open. `others` are tried too, where its own list cannot be read. */
  async listening(
    pod: Pod,
    { name, status }: Container,
    { wanted, others }: { readonly wanted: readonly number[]; readonly others: readonly number[] },
  ): Promise<Listening | undefined> {
    const { uid } = pod.metadata;
    const before = this.#listening.get(uid);
    const isOpen = (port: number) => before?.listeners.some((one) => one.port === port && !one.loopback);
    const upMs = Date.now() - Date.parse(status.state?.running?.startedAt ?? '');
    if (this.#isSimulated || Number.isNaN(upMs) || wanted.every(isOpen)) return before;

    const look = async (kube: Kube, limit: AbortSignal) => {
      const found = await this.#finder.find(kube, pod, name, [...new Set([...wanted, ...others])], limit);
      return found && { ...found, upSeconds: Math.floor(upMs / 1000) };
    };
    const lifeMs = Math.min(upMs * LOOK_AGAIN.shareOfUptime, LOOK_AGAIN.latestMs);
    const key = `listening ${uid} ${status.containerID}`;
    const found = await this.#cache.once(key, lifeMs, look, LISTENING_LIMIT_MS + 500);
    if (found && !knowsLess(found, this.#listening.get(uid))) this.#listening.set(uid, found);
    return this.#listening.get(uid);
  }
}

interface LogOptions {
  readonly previous: boolean;
  readonly lines: number;
}

/** A container that is shutting down has closed its ports, and one that has just restarted has yet to open them. */
export function knowsLess(found: Listening, before: Listening | undefined): boolean {
  if (!before || found.listeners.length > before.listeners.length) return false;
  const isSame = JSON.stringify(found.listeners) === JSON.stringify(before.listeners);
  const hasFewer = found.listeners.length < before.listeners.length;
  return found.upSeconds < before.upSeconds ? isSame || hasFewer : hasFewer && found.listeners.length === 0;
}

async function readLog(
  kube: Kube,
  pod: Pod,
  container: string,
  { previous, lines }: LogOptions,
  finishedAt: string | undefined,
): Promise<TimedLog> {
  const limitBytes = lines * 1024;
  const query = { container, previous, timestamps: true, tailLines: lines, limitBytes };
  const log = await kube.request<string>(podPath(pod, 'log'), query);
  // The kubelet answers 200 with this where the container has been removed.
  if (log.startsWith('unable to retrieve container logs')) throw new Error(log);
  const [texts, times]: [string[], number[]] = [[], []];
  for (const { text, time } of log.split('\n').map(entryOf)) {
    texts.push(text);
    times.push(time === undefined ? (times.at(-1) ?? 0) : Number(time / 1_000_000n));
  }
  // The status is to the second, and may be a restart behind.
  if ((times[0] ?? 0) > Date.parse(finishedAt ?? '') + 2000) throw new Error('the log is of a later run');
  // The mark of a cut lets masking find a secret that it has split.
  return { text: texts.join('\n') + (Buffer.byteLength(log) >= limitBytes ? '…' : ''), times };
}
