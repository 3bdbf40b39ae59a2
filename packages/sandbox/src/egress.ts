import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect, type Server } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import type { Awaitable } from '#core';

export const EGRESS_CONFIG = 'egress.json';

/**
 * Answers with what stands in for an address in the cluster: a port on loopback, or a server, which need not
 * listen on one. Nothing refuses the connection.
 */
export type Dial = (host: string, port: number) => Awaitable<number | Server | undefined>;

const ACCEPTED = 'HTTP/1.1 200 OK\r\n\r\n';
const REFUSED = 'HTTP/1.1 502 connection refused\r\n\r\n';

/**
 * Takes every connection that the API server makes to a webhook, an aggregated API or a kubelet.
 * Left to itself, it would dial made-up Service and pod addresses on the user's real network.
 */
export async function startEgress(folder: string, dial: Dial): Promise<() => void> {
  const udsName = join(folder, 'egress');
  const connection = { proxyProtocol: 'HTTPConnect', transport: { uds: { udsName } } };
  const egressSelections = ['cluster', 'controlplane'].map((name) => ({ name, connection }));
  const config = {
    apiVersion: 'apiserver.k8s.io/v1beta1',
    kind: 'EgressSelectorConfiguration',
    egressSelections,
  };
  writeFileSync(join(folder, EGRESS_CONFIG), JSON.stringify(config));

  const sockets = new Set<Duplex>();
  const server = createServer().on('connect', (request, client) => {
    sockets.add(client.on('error', () => {}).on('close', () => sockets.delete(client)));
    const [, host = '', port] = /^(.*):(\d+)$/.exec(request.url ?? '') ?? [];
    Promise.resolve(dial(host, Number(port))).then(
      (standIn) => tunnel(client, standIn),
      () => client.end(REFUSED),
    );
  });
  await once(server.listen(udsName), 'listening');

  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}

function tunnel(client: Duplex, standIn: number | Server | undefined): void {
  if (standIn === undefined || client.destroyed) {
    client.end(REFUSED);
  } else if (typeof standIn === 'number') {
    const upstream = connect(standIn, '127.0.0.1', () => {
      client.write(ACCEPTED);
      client.pipe(upstream).pipe(client);
    });
    upstream.on('error', () => client.end(REFUSED));
    client.on('close', () => upstream.destroy());
  } else {
    client.write(ACCEPTED);
    standIn.emit('connection', client);
  }
}
