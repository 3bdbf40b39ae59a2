import { randomUUID } from 'node:crypto';
import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text as readAll } from 'node:stream/consumers';
import type { ConnectionOptions } from 'node:tls';
import type { ClientOptions, WebSocket } from 'ws';
import { abandonOnAbort, isSlipwayError, onAbort, toArray, withBackoff } from '#core';
import { makeAgent } from './agent.ts';
import { ApiError, connectionError, hasStatus, ignoreStatus, responseError } from './api-error.ts';
import { authorityOf, Credentials, type Credential, type CredentialServices } from './credentials.ts';
import { impersonation, warningsIn } from './headers.ts';
import { Health } from './health.ts';
import type { Access } from './kubeconfig.ts';
import { LentAgents } from './lent-agents.ts';
import { Pace } from './pace.ts';
import { assertRepeatable, isConditional, leavesDoubt } from './repeats.ts';
import { encodeBody, type ApiRequest } from './request.ts';
import { openWebSocket } from './web-socket.ts';
import { secureContextFor } from './trust.ts';

/** The API server ends a request after a minute, so a longer silence is a lost reply. */
const SILENCE_LIMIT_MS = 65_000;

type Tls = Pick<ConnectionOptions, 'secureContext' | 'sessionIdContext'>;

/** Who is asking, and what they want to hear of. */
export interface Caller {
  readonly signal: AbortSignal;
  readonly onWarning?: (message: string) => void;
  /** Told of each fault that is about to be retried. Returning false gives up instead. */
  readonly onFault?: (error: ApiError) => boolean | void;
  /** Awaited before each attempt at a request that changes something. */
  readonly beforeWrite?: () => Promise<unknown> | undefined;
  /** Its requests wait neither for others nor for the server to be ready, as the renewal of a lock must not. */
  readonly urgent?: boolean;
}

/** JSON over kept-alive connections to one API server. */
export class Transport {
  readonly health: Health;
  readonly #access: Access;
  readonly #credentials: Credentials;
  readonly #lent: LentAgents;
  readonly #pace = new Pace();
  readonly #tls = new WeakMap<Credential, Tls>();
  #link: Promise<{ agent: http.Agent; ca: Buffer | undefined }> | undefined;
  #clockOffsetMs = Number.NaN;

  constructor(access: Access, services: CredentialServices) {
    this.#access = access;
    this.#credentials = new Credentials(access, services);
    this.#lent = new LentAgents(access);
    this.health = new Health(access.cluster.server, (signal) => this.#read({ path: '/readyz' }, { signal }));
  }

  /** The time on the server's clock, or up to a second less. It is NaN until the server has told it. */
  get serverTime(): number {
    return performance.now() + this.#clockOffsetMs;
  }

  /** Resolves once there is a credential, which may take a person's login. */
  async logIn(signal: AbortSignal): Promise<void> {
    await abandonOnAbort(this.#credentials.get(), signal);
  }

  /** Sends a request, and repeats it through faults of the network and the server until the signal aborts. */
  send<T>(request: ApiRequest, caller: Caller): Promise<T> {
    const { signal } = caller;
    let mayHaveLanded = false;
    const attempt = async () => {
      signal.throwIfAborted();
      const doubt = caller.urgent ? undefined : this.health.confirm();
      if (doubt) await abandonOnAbort(doubt, signal);
      const guard = request.method && caller.beforeWrite?.();
      if (guard) await abandonOnAbort(guard, signal);
      try {
        return await this.#read<T>(request, caller);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        error.wasRepeated = mayHaveLanded;
        if (leavesDoubt(error)) assertRepeatable(request, error);
        mayHaveLanded ||= leavesDoubt(error);
        throw error;
      }
    };
    const retryIf = (error: unknown) => {
      if (!(error instanceof ApiError) || error.retry !== 'request') return false;
      if (error.status === 409 && isConditional(request)) return false;
      return caller.onFault?.(error) !== false && error.retryAfterMs;
    };
    const inTurn = () => abandonOnAbort(caller.urgent ? attempt() : this.#pace.run(attempt, signal), signal);
    return withBackoff(inTurn, { signal, retryIf }).catch((error: unknown) => {
      throw this.health.explain(error);
    });
  }

  /** Sends a request once, and returns the body as a stream. */
  async open(request: ApiRequest, caller: Caller): Promise<IncomingMessage> {
    let response = await this.#exchange(request, caller.signal);
    if (response.statusCode === 401) {
      response.resume();
      response = await this.#exchange(request, caller.signal);
    }
    this.#clockOffsetMs = Date.parse(response.headers.date ?? '') - performance.now();
    for (const warning of warningsIn(response)) caller.onWarning?.(warning);
    const status = response.statusCode ?? 0;
    if (status < 300) return response;
    const body = await this.#guard(readAll(response), caller.signal);
    throw responseError(status, body, response.headers);
  }

  /** Sends a request once, whose answer is another server's. Its status says nothing of the API server, or of us. */
  relay(request: ApiRequest, signal: AbortSignal): Promise<IncomingMessage> {
    return this.#exchange(request, signal, { isRelayed: true });
  }

  /** Sends a request once, as a WebSocket. It comes paused, so that no message is missed. */
  async upgrade(request: ApiRequest, protocols: readonly string[], signal: AbortSignal): Promise<WebSocket> {
    const attempt = async () => {
      const { url, options, credential } = await this.#prepare(request, signal);
      return this.#guard(openWebSocket(url, protocols, options as ClientOptions, signal), signal).catch(
        (error: unknown) => {
          if (hasStatus(error, 401)) this.#credentials.reject(credential);
          throw error;
        },
      );
    };
    return (await attempt().catch(ignoreStatus(401))) ?? attempt();
  }

  /** What another library needs to send one request as this transport would. */
  async lend(): Promise<{ agent: http.Agent; authorization: string | undefined }> {
    const credential = await this.#credentials.get();
    return { agent: await this.#lent.for(credential), authorization: credential.authorization };
  }

  async close(): Promise<void> {
    await this.#lent.close();
    (await this.#link?.catch(() => undefined))?.agent.destroy();
  }

  async #read<T>(request: ApiRequest, caller: Caller): Promise<T> {
    try {
      const response = await this.open(request, caller);
      const body = await this.#guard(bodyOf(response), caller.signal);
      this.health.note();
      return body as T;
    } catch (error) {
      this.health.note(error);
      throw error;
    }
  }

  async #exchange(
    request: ApiRequest,
    signal: AbortSignal,
    { isRelayed = false } = {},
  ): Promise<IncomingMessage> {
    const { url, options, body, credential } = await this.#prepare(request, signal);
    const exchange = new Promise<IncomingMessage>((resolve, reject) => {
      const outgoing = (url.protocol === 'https:' ? https : http).request(url, options, resolve);
      outgoing.on('error', reject).on('timeout', () => outgoing.destroy(new Error('no reply')));
      outgoing.once(
        'close',
        onAbort(signal, () => outgoing.destroy(signal.reason as Error)),
      );
      outgoing.end(body);
    });
    const response = await this.#guard(exchange, signal);
    if (response.statusCode === 401 && !isRelayed) this.#credentials.reject(credential);
    return response;
  }

  async #prepare(request: ApiRequest, signal: AbortSignal) {
    signal.throwIfAborted();
    const { cluster, user } = this.#access;
    const { agent, ca } = await (this.#link ??= this.#connect());
    const credential = await abandonOnAbort(this.#credentials.get(), signal);
    const body = encodeBody(request);
    const headers = {
      accept: request.accept ?? 'application/json, */*',
      'user-agent': 'slipway',
      authorization: credential.authorization,
      'content-type': body && (request.contentType ?? 'application/json'),
      'content-length': body && Buffer.byteLength(body),
      ...impersonation(user),
    };
    const options: https.RequestOptions = {
      method: request.method ?? 'GET',
      headers: Object.fromEntries(Object.entries(headers).filter(([, value]) => value !== undefined)),
      timeout: SILENCE_LIMIT_MS,
      agent,
      ...(cluster.server.startsWith('https:') && this.#tlsOf(credential, ca)),
      rejectUnauthorized: !cluster['insecure-skip-tls-verify'],
      ...(cluster['tls-server-name'] && { servername: cluster['tls-server-name'] }),
    };
    return { url: urlOf(cluster.server, request), options, body, credential };
  }

  /** Given as text, the certificates would be parsed for each connection and compared for each request. */
  #tlsOf(credential: Credential, ca: Buffer | undefined): Tls {
    try {
      const { cert, key } = credential;
      // The agent pools connections by that id, so one that was made with an older certificate is not used again.
      const known = this.#tls.get(credential) ?? {
        secureContext: secureContextFor({ ca, cert, key }),
        sessionIdContext: cert ? randomUUID().slice(0, 8) : undefined,
      };
      this.#tls.set(credential, known);
      return known;
    } catch (error) {
      throw connectionError(error, this.#access.cluster.server);
    }
  }

  async #connect() {
    const { cluster } = this.#access;
    return { ca: await authorityOf(cluster), agent: await makeAgent(cluster) };
  }

  async #guard<T>(io: Promise<T>, signal: AbortSignal): Promise<T> {
    try {
      return await io;
    } catch (error) {
      signal.throwIfAborted();
      throw isSlipwayError(error) ? error : connectionError(error, this.#access.cluster.server);
    }
  }
}

async function bodyOf(response: IncomingMessage): Promise<unknown> {
  const text = await readAll(response);
  if (!text || !response.headers['content-type']?.includes('json')) return text;
  try {
    return JSON.parse(text);
  } catch {
    // A gateway may end a reply in good order half-way. The parser's message would quote it, secrets and all.
    throw new Error('its reply is not whole JSON');
  }
}

function urlOf(server: string, { path, query = {} }: ApiRequest): URL {
  const url = new URL(server + path);
  for (const [name, value] of Object.entries(query)) {
    for (const one of toArray(value)) url.searchParams.append(name, String(one));
  }
  return url;
}
