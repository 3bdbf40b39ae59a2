import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { join } from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { selfSignedFor } from '../../packages/sandbox/src/certificate.ts';
import { answerReview } from '../../packages/sandbox/src/kit/webhooks/admission.ts';
import { folderWith } from './files.ts';

/** A server on loopback that ends with the test. */
export async function serve(handler, { tls, port = 0, cleanUp = onTestFinished } = {}) {
  const server = tls ? https.createServer(tls, handler) : http.createServer(handler);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  cleanUp(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`, server };
}

export async function freePort() {
  const server = http.createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

export async function selfSigned(subjectAltName = 'IP:127.0.0.1') {
  const cwd = folderWith();
  const key = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:P-256', '-nodes', '-keyout', 'key'];
  await execa(
    'openssl',
    [
      'req',
      '-x509',
      ...key,
      '-out',
      'cert',
      '-subj',
      '/CN=test',
      '-addext',
      `subjectAltName=${subjectAltName}`,
    ],
    { cwd },
  );
  const [cert, privateKey] = ['cert', 'key'].map((name) => readFileSync(join(cwd, name), 'utf8'));
  return { cert, key: privateKey, caBundle: Buffer.from(cert).toString('base64') };
}

/**
 * A stand-in admission webhook that refuses connections until `listen` is called. It is for the suite's shared
 * sandbox, which another process owns. In a sandbox of the test's own, use its `webhook`.
 */
export async function standInWebhook(denial, cleanUp = onTestFinished) {
  const [tls, port] = [selfSignedFor('127.0.0.1'), await freePort()];
  const answer = (request, response) =>
    answerReview(request, response, { deny: () => denial }, console.error);
  return {
    clientConfig: { url: `https://127.0.0.1:${port}`, caBundle: btoa(tls.cert) },
    listen: () => serve(answer, { tls, port, cleanUp }),
  };
}

/**
 * A proxy in front of a real API server. `intercept(request, response, forward)` sees each request.
 * Resolves to the text of a kubeconfig that leads through it.
 */
export async function proxyTo(kubeconfigText, intercept, { user, cleanUp } = {}) {
  const config = JSON.parse(kubeconfigText);
  const upstream = config.clusters[0].cluster;
  const ca = Buffer.from(upstream['certificate-authority-data'], 'base64');
  const { token, 'client-certificate-data': cert, 'client-key-data': key } = config.users[0].user;
  const identity = token ? {} : { cert: atob(cert), key: atob(key) };

  const { url } = await serve(
    (request, response) => {
      const forward = (
        onReply = (reply) =>
          reply.on('error', () => {}).pipe(response.writeHead(reply.statusCode, reply.headers)),
      ) => {
        const { host: _host, ...headers } = request.headers;
        const outgoing = https.request(
          upstream.server + request.url,
          {
            method: request.method,
            headers: { ...headers, ...(token && { authorization: `Bearer ${token}` }) },
            ca,
            ...identity,
          },
          onReply,
        );
        request.pipe(outgoing.on('error', () => response.destroy()));
        response.on('close', () => outgoing.destroy());
      };
      intercept(request, response, forward);
    },
    { cleanUp },
  );
  return JSON.stringify({
    ...config,
    clusters: [{ ...config.clusters[0], cluster: { server: url } }],
    users: [{ ...config.users[0], user: user ?? {} }],
  });
}
