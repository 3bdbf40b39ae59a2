import { X509Certificate } from 'node:crypto';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import { pipeline } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import { authorityOf, certificateOf, type Access } from '#kube';

type Tls = Omit<https.AgentOptions, 'cert'> & { readonly cert?: Buffer };

/** The real API server. A request reaches it with the rights that it came with, and no others. */
export class Upstream {
  readonly #server: string;
  readonly #protocol: typeof http | typeof https;
  readonly #agent: http.Agent;
  /** A token passes through in its header, but a client certificate must be shown anew. */
  readonly #certified: { agent: http.Agent; fingerprint: string } | undefined;

  static async of({ cluster, user }: Access): Promise<Upstream> {
    return new Upstream(cluster.server, {
      ca: await authorityOf(cluster),
      servername: cluster['tls-server-name'] ?? undefined,
      rejectUnauthorized: !cluster['insecure-skip-tls-verify'],
      ...(await certificateOf(user)),
    });
  }

  constructor(server: string, { cert, key, ...trust }: Tls) {
    const options = { ...trust, keepAlive: true };
    this.#server = server;
    this.#protocol = server.startsWith('https:') ? https : http;
    this.#agent = new this.#protocol.Agent(options);
    this.#certified = cert && {
      agent: new this.#protocol.Agent({ ...options, cert, key }),
      fingerprint: new X509Certificate(cert).fingerprint256,
    };
  }

  /** Where the server cannot be reached, the client's connection breaks, as it would without a proxy. */
  forward(
    request: IncomingMessage,
    response: ServerResponse,
    onReply: (reply: IncomingMessage) => void,
  ): void {
    const { host: _ours, ...headers } = request.headersDistinct;
    const options = { method: request.method, headers, agent: this.#agentFor(request.socket as TLSSocket) };
    const outgoing = this.#protocol.request(this.#server + request.url, options, onReply);
    request.pipe(outgoing.on('error', () => response.destroy()));
    response.once('close', () => outgoing.destroy());
  }

  close(): void {
    this.#agent.destroy();
    this.#certified?.agent.destroy();
  }

  #agentFor(client: TLSSocket): http.Agent {
    const certified = this.#certified;
    return certified && client.getPeerCertificate()?.fingerprint256 === certified.fingerprint
      ? certified.agent
      : this.#agent;
  }
}

export function relay(reply: IncomingMessage, response: ServerResponse): void {
  response.writeHead(reply.statusCode ?? 502, reply.headersDistinct).flushHeaders();
  // An error at either end has closed both, and that is all that a proxy can do about it.
  pipeline(reply, response, () => {});
}
