import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { serve } from './servers.ts';

/** Whatever host was asked for, the tunnel leads to that port on loopback. */
function tunnel(client, port, greeting) {
  const upstream = connect(port, '127.0.0.1', () => {
    client.write(greeting);
    client.pipe(upstream).pipe(client);
  });
  upstream.on('error', () => client.destroy());
  client.on('error', () => {}).on('close', () => upstream.destroy());
}

/** A stand-in HTTP proxy. `tunnels` lists what it was asked for. With `refusal`, it answers that status. */
export async function standInProxy({ tls, refusal } = {}) {
  const tunnels = [];
  const { url, server } = await serve((_request, response) => response.writeHead(405).end(), { tls });
  server.on('connect', ({ url: target, headers }, client) => {
    const login = headers['proxy-authorization'];
    tunnels.push(target.replace(/:\d+$/, '') + (login ? ` as ${atob(login.split(' ')[1])}` : ''));
    if (refusal) client.on('error', () => {}).end(`HTTP/1.1 ${refusal} No\r\n\r\n`);
    else tunnel(client, Number(target.split(':').at(-1)), 'HTTP/1.1 200 OK\r\n\r\n');
  });
  return { url, tunnels };
}

/** A stand-in SOCKS5 proxy. `tunnels` lists the names that it was left to resolve. */
export async function standInSocks() {
  const tunnels = [];
  const server = createServer((client) => {
    client.once('data', () => {
      client.write(Buffer.from([5, 0]));
      client.once('data', (request) => {
        tunnels.push(request[3] === 3 ? request.toString('utf8', 5, request.length - 2) : 'an address');
        tunnel(client, request.readUInt16BE(request.length - 2), Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
      });
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { url: `socks5://127.0.0.1:${server.address().port}`, tunnels };
}
