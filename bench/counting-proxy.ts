import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer, type IncomingMessage } from 'node:http';
import https from 'node:https';
import type { AddressInfo } from 'node:net';
import { write } from './measure.ts';

interface Config {
  clusters: [{ name: string; cluster: Record<string, string> }];
  users: [{ name: string; user: Record<string, string> }];
}

/** A way to the benchmark's cluster on which each request is seen as it arrives. */
export async function startProxy(onRequest: (request: IncomingMessage) => void) {
  const config = JSON.parse(readFileSync(process.env.KUBECONFIG ?? '', 'utf8')) as Config;
  const [[{ name, cluster }], [{ user }]] = [config.clusters, config.users];
  const [ca, cert, key] = [
    cluster['certificate-authority-data'],
    user['client-certificate-data'],
    user['client-key-data'],
  ].map((data) => data && Buffer.from(data, 'base64'));
  const agent = new https.Agent({ ca, cert, key, keepAlive: true });

  const server = createServer((request, response) => {
    onRequest(request);
    const { host: _host, ...headers } = request.headers;
    const options = {
      agent,
      method: request.method,
      headers: { ...headers, ...(user.token && { authorization: `Bearer ${user.token}` }) },
    };
    const outgoing = https.request(`${cluster.server}${request.url}`, options, (reply) => {
      response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
      reply.on('error', () => {}).pipe(response);
    });
    request.pipe(outgoing.on('error', () => response.destroy()));
    response.on('close', () => response.writableFinished || outgoing.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const clusters = [
    { name, cluster: { server: `http://127.0.0.1:${(server.address() as AddressInfo).port}` } },
  ];
  const stop = () => {
    server.close().closeAllConnections();
    agent.destroy();
  };
  return {
    env: {
      KUBECONFIG: write('proxied.json', { ...config, clusters, users: [{ ...config.users[0], user: {} }] }),
    },
    stop,
  };
}
