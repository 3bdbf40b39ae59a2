import type http from 'node:http';
import { makeAgent } from './agent.ts';
import { authorityOf, type Credential } from './credentials.ts';
import { impersonation } from './headers.ts';
import type { Access } from './kubeconfig.ts';
import { secureContextFor } from './trust.ts';

/** Node calls this for each request, before its headers are sent. Its types leave it out. */
type Agent = http.Agent & { addRequest(request: http.ClientRequest, options: object): void };

/** Agents for another library's requests. Each brings the route, the certificates and the impersonation with it. */
export class LentAgents {
  readonly #access: Access;
  readonly #byCertificate = new Map<string, Promise<http.Agent>>();

  constructor(access: Access) {
    this.#access = access;
  }

  for(credential: Credential): Promise<http.Agent> {
    const key = String(credential.cert);
    const agent = this.#byCertificate.get(key) ?? this.#make(credential);
    this.#byCertificate.set(key, agent);
    return agent;
  }

  /** Ends what is still open, such as a watch, which would keep the process alive. */
  async close(): Promise<void> {
    for (const agent of this.#byCertificate.values()) (await agent.catch(() => undefined))?.destroy();
  }

  async #make({ cert, key }: Credential): Promise<http.Agent> {
    const { cluster, user } = this.#access;
    const tls = cluster.server.startsWith('https:') && {
      secureContext: secureContextFor({ ca: await authorityOf(cluster), cert, key }),
      rejectUnauthorized: !cluster['insecure-skip-tls-verify'],
      ...(cluster['tls-server-name'] && { servername: cluster['tls-server-name'] }),
    };
    const agent = (await makeAgent(cluster)) as Agent;
    const add = agent.addRequest.bind(agent);
    agent.addRequest = (request, options) => {
      // client-node would join several groups into one header, which the server takes for one group.
      for (const [name, value] of Object.entries(impersonation(user)))
        if (value !== undefined) request.setHeader(name, value);
      add(request, { ...options, ...tls });
    };
    return agent;
  }
}
