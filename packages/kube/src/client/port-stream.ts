import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';

export const PORT_FORWARD_PROTOCOL = 'v4.channel.k8s.io';

/** The first byte of each message. */
const [DATA, ERROR] = [0, 1];
/** The protocol cannot pass on that one side has ended. So the pod's answer is awaited until it falls silent. */
const LINGER_MS = 10_000;

/** Carries one connection over the WebSocket of a port. Resolves once it is over, to the node's complaint if there is one. */
export function carry(local: Duplex, remote: WebSocket): Promise<string | undefined> {
  const greeted = new Set<number | undefined>();
  let complaint: string | undefined;
  let lingering: NodeJS.Timeout | undefined;

  remote.on('message', (message: Buffer) => {
    const [channel] = message;
    // Each channel starts with the number of the port.
    const payload = message.subarray(greeted.has(channel) ? 1 : 3);
    greeted.add(channel);
    if (payload.length === 0) return;
    if (channel === ERROR) complaint = String(payload);
    else if (!local.write(payload)) remote.pause();
    lingering?.refresh();
  });
  const giveUp = () => (remote.isPaused ? lingering?.refresh() : remote.terminate());
  local
    .on('data', (chunk: Buffer) => {
      local.pause();
      remote.send(Buffer.concat([Buffer.of(DATA), chunk]), () => local.resume());
    })
    .on('drain', () => remote.resume())
    .on(
      'end',
      () => (lingering = remote.readyState === remote.OPEN ? setTimeout(giveUp, LINGER_MS) : undefined),
    )
    .on('close', () => remote.terminate());
  if (local.destroyed) remote.terminate();
  local.resume();
  remote.resume();

  return new Promise((resolve) =>
    remote.on('close', () => {
      clearTimeout(lingering);
      local.end(() => local.destroy());
      resolve(complaint);
    }),
  );
}

/** The container runtime's words. It also complains of a connection that either side has merely cut short. */
export function isRefusal(complaint: string): boolean {
  return /connection refused/i.test(complaint);
}
