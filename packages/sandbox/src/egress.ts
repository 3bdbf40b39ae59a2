import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';

export const EGRESS_CONFIG = 'egress.json';

/** Answers with the loopback port that stands in for an address in the cluster, or nothing to refuse it. */
export type Dial = (host: string, port: number) => number | undefined;

/**
 * Takes every connection that the API server makes to a webhook, an aggregated API or a kubelet.
 * Left to itself, it would dial made-up Service and pod addresses on the user's real network.
 */
export async function startEgress(folder: string, dial: Dial = () => undefined): Promise<() => void> {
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
    const refuse = () => client.end('HTTP/1.1 502 connection refused\r\n\r\n');
    const [, host = '', port] = /^(.*):(\d+)$/.exec(request.url ?? '') ?? [];
    const standIn = dial(host, Number(port));
    if (standIn === undefined) return refuse();

    const upstream = connect(standIn, '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(upstream).pipe(client);
    });
    upstream.on('error', refuse);
    return client.on('close', () => upstream.destroy());
  });
  await once(server.listen(udsName), 'listening');

  return () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
}
