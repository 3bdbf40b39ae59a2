import { STATUS_CODES, type IncomingMessage, type ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import type { Dispatcher, Response } from 'undici';
import { proxyFor } from '../connection/proxy.ts';
import { secureContextFor } from '../connection/trust.ts';
import { splitLogin } from './logins.ts';

export interface HttpRequest {
  readonly signal: AbortSignal;
  readonly credentials?: { readonly username: string; readonly password: string };
  readonly tls?: TlsSettings;
  /** Take the body as it is sent. A server may label a `.tgz` with `Content-Encoding: gzip`, and mean the file's own. */
  readonly isArchive?: boolean;
}

/** For the server, and not for a proxy on the way. */
interface TlsSettings {
  readonly ca?: Buffer | undefined;
  readonly cert?: Buffer | undefined;
  readonly key?: Buffer | undefined;
  readonly isInsecure?: boolean;
}

/** A URL whose content must be just what it was when the plan was written. */
export interface PinnedUrl {
  readonly url: string;
  /** In hex, as `sha256sum` prints it. */
  readonly sha256: string;
}

export type Url = `http${string}` | PinnedUrl;

/** A server that sends nothing for this long will send no more. */
const SILENCE_LIMIT_MS = 30_000;
/** As many as `fetch` follows. */
const MOST_REDIRECTS = 20;

export function isUrl(location: string | PinnedUrl): location is Url {
  return typeof location !== 'string' || /^https?:\/\//i.test(location);
}

/** A URL without the parts that may hold a secret. */
export function describeUrl(location: string | PinnedUrl): string {
  const url = typeof location === 'string' ? location : location.url;
  if (!URL.canParse(url)) return url.replace(/\/\/.*@/, '//').replace(/\?.*/, '');
  const { protocol, host, pathname } = new URL(url);
  return `${protocol}//${host}${pathname}`;
}

/** A GET through the proxy that the environment names. No connection outlives `read`. */
export async function httpGet<T>(
  location: string,
  { signal, credentials, tls, isArchive }: HttpRequest,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const [{ fetch }, dispatcher] = await Promise.all([import('undici'), openDispatcher(tls)]);
  // fetch refuses credentials in a URL. As a header, it drops them on a redirect to another origin.
  const { address, login } = splitLogin(location, credentials);
  const pair = login && Buffer.from(`${login.username}:${login.password}`).toString('base64');
  try {
    const headers = pair ? { authorization: `Basic ${pair}` } : undefined;
    const get = isArchive ? getAsSent : fetch;
    return await read(await get(new URL(address), { signal, dispatcher, headers }));
  } finally {
    await dispatcher.destroy();
  }
}

/** As `fetch`, which cannot be told to leave a body encoded. */
async function getAsSent(
  url: URL,
  options: { signal: AbortSignal; dispatcher: Dispatcher; headers: Record<string, string> | undefined },
): Promise<Response> {
  const { interceptors, request, Response } = await import('undici');
  const dispatcher = options.dispatcher.compose(interceptors.redirect({ maxRedirections: MOST_REDIRECTS }));
  const headers = {
    ...options.headers,
    accept: '*/*',
    'accept-encoding': 'identity',
    'user-agent': 'slipway',
  };
  const answer = await request(url, { signal: options.signal, dispatcher, headers });
  const status = answer.statusCode;
  // The connection may be closed before the body has been read.
  answer.body.on('error', () => {});
  return new Response(status === 200 ? answer.body : null, {
    status,
    statusText: STATUS_CODES[status] ?? '',
    headers: { 'retry-after': String(answer.headers['retry-after'] ?? '') },
  });
}

/** Passes on a request that has come to a proxy of ours, and its answer. */
export async function forwardRequest(
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const dispatcher = await openDispatcher();
  try {
    const { method = 'GET', headers } = request;
    const [path, body] = [url.pathname + url.search, method === 'POST' ? request : null];
    const answer = await dispatcher.request({ origin: url.origin, path, method, headers, body, signal });
    await pipeline(answer.body, response.writeHead(answer.statusCode, answer.headers));
  } finally {
    await dispatcher.destroy();
  }
}

async function openDispatcher(tls?: TlsSettings) {
  const { Agent, Pool, ProxyAgent } = await import('undici');
  // It is asked for each origin, since a redirect may lead to one that takes another way.
  const factory = (origin: string | URL) => {
    const patience = { headersTimeout: SILENCE_LIMIT_MS, bodyTimeout: SILENCE_LIMIT_MS };
    const proxy = proxyFor(new URL(origin));
    if (!proxy) return new Pool(origin, { ...patience, connect: trustFor(origin, tls) });
    const uri = proxy.href.replace(/^socks5h:/, 'socks5:');
    return new ProxyAgent({ ...patience, uri, requestTls: trustFor(origin, tls), proxyTls: trustFor(proxy) });
  };
  return new Agent({ factory });
}

/** fetch hides the reason for a failed connection in the error's cause. */
export function networkFault(error: unknown): unknown {
  const isWrapper = error instanceof TypeError || error instanceof DOMException;
  return isWrapper && error.cause ? networkFault(error.cause) : error;
}

function trustFor(server: string | URL, tls?: TlsSettings) {
  if (new URL(server).protocol !== 'https:') return undefined;
  return { secureContext: secureContextFor(tls), ...(tls?.isInsecure && { rejectUnauthorized: false }) };
}
