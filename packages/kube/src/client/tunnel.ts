import { once } from 'node:events';
import { createServer, type AddressInfo, type Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { forAuthor, messageOf, onAbort, SlipwayError, systemCodeOf, withBackoff, withTimeLimit } from '#core';
import { ApiError, hasStatus, notYet } from '../connection/api-error.ts';
import { describeObject, refOf } from '../objects/object.ts';
import type { ResourceSpec } from '../objects/resource.ts';
import type { Tunnel, TunnelOptions } from './kube.ts';
import { findPods, isReadyPod, podPath, type Reach } from './pods.ts';
import { carry, isRefusal, PORT_FORWARD_PROTOCOL } from './port-stream.ts';
import { choosePort, portsOf, schemeOf, targetIn, wrongPort } from './tunnel-ports.ts';

const HOST = '127.0.0.1';
/** How long a connection is held while its pod is being replaced. */
const PATIENCE_MS = 60_000;
/** A node says at once that nothing listens on a port, and never that something does. */
const TRIAL = { answerMs: 500, attempts: 8 };

type Route = Awaited<ReturnType<typeof findRoute>>;

/** Listens on loopback until the signal aborts. Each connection goes to a pod that is ready at that time. */
export async function openTunnel(reach: Reach, spec: ResourceSpec, options: TunnelOptions): Promise<Tunnel> {
  const { signal } = reach;
  const { localPort = 0, onFault } = options;
  const first = await findRoute(reach, spec, options);
  await tryRoute(first, reach);

  // Connections that come together share one look at the cluster.
  let looking: Promise<Route> | undefined;
  const look = () => (looking ??= findRoute(reach, spec, options).finally(() => (looking = undefined)));
  const serve = async (local: Socket) => {
    const giveUpAt = performance.now() + PATIENCE_MS;
    const retryIf = (error: unknown) =>
      error instanceof ApiError &&
      (error.retry !== 'never' || hasStatus(error, 400, 404, 500)) &&
      !local.destroyed &&
      performance.now() < giveUpAt;
    const dialNow = async () => {
      const route = await look();
      return { route, remote: await dial(route, reach) };
    };
    const { route, remote } = await withBackoff(dialNow, { signal, retryIf, longestPauseMs: 500 });
    const complaint = await carry(local, remote);
    if (complaint && isRefusal(complaint))
      onFault?.(`nothing listens on port ${route.target} of ${describeObject(route.pod)}`);
  };

  const server = createServer({ allowHalfOpen: true, pauseOnConnect: true, noDelay: true }, (local) => {
    local
      .on('error', () => {})
      .once(
        'close',
        onAbort(signal, () => local.destroy()),
      );
    serve(local).catch((error: unknown) => {
      local.destroy();
      if (!signal.aborted) onFault?.(`a connection could not be forwarded: ${messageOf(error)}`);
    });
  });
  await once(server.listen(localPort, HOST), 'listening').catch((error: unknown) => {
    const fault =
      systemCodeOf(error) === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${messageOf(error)})`;
    throw new SlipwayError(
      'INVALID_OPTION',
      `port ${localPort} of this machine ${fault}. ${forAuthor('Choose another "localPort", or leave it out.')}`,
    );
  });
  const { port } = server.address() as AddressInfo;
  onAbort(signal, () => server.close());
  return { host: HOST, port, url: `${schemeOf(first.port)}://${HOST}:${port}` };
}

async function findRoute({ kube }: Reach, spec: ResourceSpec, { namespace, port: wanted }: TunnelOptions) {
  const { owner, pods } = await findPods(kube, spec, namespace);
  const port = choosePort(owner, wanted);
  const takesUnready = owner.spec?.publishNotReadyAddresses === true;
  const pod = pods.find(isReadyPod) ?? pods.find(({ status }) => takesUnready && status?.phase === 'Running');
  if (pod) return { owner, port, pod, target: targetIn(pod, port) };
  const lack = pods.length > 0 ? 'has no ready pod' : 'has no pod';
  throw notYet(`${describeObject(owner)} ${lack}`, 'NOT_READY', { object: refOf(pods[0] ?? owner) });
}

async function dial({ pod, target }: Route, { connect, signal }: Reach, lifetime = signal) {
  const { transport } = await connect();
  return transport.upgrade(
    { path: podPath(pod, 'portforward'), query: { ports: target } },
    [PORT_FORWARD_PROTOCOL],
    lifetime,
  );
}

/** A number that is not among the declared ports is probably a slip. Only a connection can tell. */
async function tryRoute(route: Route, reach: Reach): Promise<void> {
  const declared = portsOf(route.owner);
  if (declared.length === 0 || declared.some(({ number }) => number === route.port.number)) return;
  const refusal = wrongPort(route.owner, `does not listen on port ${route.target}`);
  const attempt = async () => {
    const remote = await dial(route, reach);
    const nobody = new Duplex({ read: () => {}, write: (_chunk, _encoding, done) => done() });
    const listen = (limit: AbortSignal) => {
      onAbort(limit, () => remote.terminate());
      return carry(nobody, remote);
    };
    if (isRefusal((await withTimeLimit(TRIAL.answerMs, listen)) ?? '')) throw refusal;
  };
  await withBackoff(attempt, {
    signal: reach.signal,
    retryIf: (error, number) => error === refusal && number < TRIAL.attempts,
  });
}
