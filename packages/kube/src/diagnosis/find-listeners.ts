import { addAbortSignal, Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectionOf } from '../client/kube-client.ts';
import type { Kube } from '../client/kube.ts';
import { converse, EXEC_PROTOCOLS } from '../client/pod-exec.ts';
import { podPath } from '../client/pods.ts';
import { carry, isRefusal, PORT_FORWARD_PROTOCOL } from '../client/port-stream.ts';
import { hasStatus } from '../connection/api-error.ts';
import type { Transport } from '../connection/transport.ts';
import { proxyPath } from './ask-pod.ts';
import { containersOf } from './case/containers.ts';
import type { Listener, Listening, Pod } from './case/evidence.ts';
import { parseSocketTable } from './wiring/socket-table.ts';

export const LISTENING_LIMIT_MS = 4000;
const READ_TABLE = ['cat', '/proc/net/tcp', '/proc/net/tcp6'];
const MOST_TRIED = 10;
/** A node says that nothing listens on a port, and never that something does. This one shows how soon it says so. */
const CLOSED_PORT = 1;
const MARGIN_MS = 400;

type Found = Omit<Listening, 'upSeconds'>;

/** Finds out where pods listen. It does not try again what has been refused, or what an image lacks. */
export class ListenerFinder {
  readonly #refused = new Set<string>();

  /** `ports` are those to try, the most wanted first, where no container of the pod can list them. */
  async find(
    kube: Kube,
    pod: Pod,
    container: string,
    ports: readonly number[],
    lifetime: AbortSignal,
  ): Promise<Found | undefined> {
    const { transport } = await connectionOf(kube);
    const done = new AbortController();
    const signal = AbortSignal.any([lifetime, done.signal, AbortSignal.timeout(LISTENING_LIMIT_MS)]);
    try {
      const listed = await this.#list(transport, pod, container, signal);
      // On the node's network, the other ports are those of other programs.
      if (listed && pod.spec?.hostNetwork)
        return { listeners: listed.filter(({ port }) => ports.includes(port)), tried: ports };
      if (listed) return { listeners: listed };
      const tried = ports.slice(0, MOST_TRIED);
      const key = `portforward ${pod.metadata.namespace}`;
      const listeners = await this.#unlessRefused(key, () => tryPorts(transport, pod, tried, signal));
      return listeners && { listeners, tried };
    } catch {
      return undefined;
    } finally {
      done.abort();
    }
  }

  /** The containers of a pod share its ports, so any that has `cat` will do. */
  async #list(transport: Transport, pod: Pod, first: string, signal: AbortSignal) {
    const running = containersOf(pod).filter(({ status }) => status.state?.running);
    for (const { name, spec } of running.toSorted(
      (a, b) => Number(b.name === first) - Number(a.name === first),
    )) {
      if (this.#refused.has(`cat ${spec.image}`)) continue;
      const query = { command: READ_TABLE, container: name, stdout: true, stderr: true };
      const result = await this.#unlessRefused(`exec ${pod.metadata.namespace}`, async () =>
        converse(
          await transport.upgrade({ path: podPath(pod, 'exec'), query }, EXEC_PROTOCOLS, signal),
          undefined,
          'cat',
        ),
      );
      if (!result?.ending) return undefined;
      const listeners = parseSocketTable(result.stdout.toString());
      if (listeners) return listeners;
      if (/executable file .*not found/.test(result.ending + result.stderr))
        this.#refused.add(`cat ${spec.image}`);
    }
    return undefined;
  }

  async #unlessRefused<T>(key: string, ask: () => Promise<T>): Promise<T | undefined> {
    if (this.#refused.has(key)) return undefined;
    return ask().catch((error: unknown) => {
      // An admission policy denies with any of these.
      if (hasStatus(error, 400, 403, 422)) this.#refused.add(key);
      return undefined;
    });
  }
}

/** A tunnel enters the pod on loopback. So a port that takes it, and refuses the API server, is on loopback alone. */
async function tryPorts(
  transport: Transport,
  pod: Pod,
  ports: readonly number[],
  signal: AbortSignal,
): Promise<Listener[] | undefined> {
  const dial = (port: number) =>
    transport.upgrade(
      { path: podPath(pod, 'portforward'), query: { ports: port } },
      [PORT_FORWARD_PROTOCOL],
      signal,
    );
  const silent = () => new Duplex({ read: () => {}, write: (_chunk, _encoding, written) => written() });
  const tunnels = await Promise.all(ports.map(dial));
  const complaints = tunnels.map((tunnel) => carry(silent(), tunnel));
  const startedAt = performance.now();
  if (!isRefusal((await carry(silent(), await dial(CLOSED_PORT))) ?? '')) return undefined;
  const patience = sleep(performance.now() - startedAt + MARGIN_MS, undefined);
  const outcomes = await Promise.all(complaints.map((complaint) => Promise.race([complaint, patience])));
  signal.throwIfAborted();
  for (const tunnel of tunnels) tunnel.terminate();
  const open = ports.filter((_port, index) => !isRefusal(outcomes[index] ?? ''));
  return Promise.all(
    open.map(async (port) =>
      port === ports[0] && (await refusesOutside(transport, pod, port, signal))
        ? { port, loopback: 'localhost' }
        : { port },
    ),
  );
}

/** It asks with TLS, so that no server takes the request for a command of its own protocol. */
async function refusesOutside(transport: Transport, pod: Pod, port: number, signal: AbortSignal) {
  try {
    const response = await transport.relay({ path: `${proxyPath(pod, 'HTTPS', port)}/` }, signal);
    if ((response.statusCode ?? 0) >= 500)
      return isRefusal(await text(addAbortSignal(signal, response).take(1)));
    response.destroy();
    return false;
  } catch {
    return false;
  }
}
