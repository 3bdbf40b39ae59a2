import type { Response } from 'undici';

export interface HttpRequest {
  readonly signal: AbortSignal;
  readonly credentials?: { readonly username: string; readonly password: string };
}

export function isUrl(location: string): boolean {
  return /^https?:\/\//i.test(location);
}

/** A URL without the parts that may hold a secret. */
export function describeUrl(url: string): string {
  if (!URL.canParse(url)) return url.replace(/\/\/.*@/, '//');
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

/** A GET through the proxy that the environment names. No connection outlives `read`. */
export async function httpGet<T>(
  location: string,
  { signal, credentials }: HttpRequest,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const { EnvHttpProxyAgent, fetch } = await import('undici');
  const noProxy = [process.env.no_proxy ?? process.env.NO_PROXY, 'localhost', '127.0.0.1', '[::1]'];
  const dispatcher = new EnvHttpProxyAgent({
    noProxy: noProxy[0] === '*' ? '*' : noProxy.filter(Boolean).join(','),
  });

  // fetch refuses credentials in a URL. As a header, it drops them on a redirect to another host.
  const url = new URL(location);
  const pair = credentials
    ? `${credentials.username}:${credentials.password}`
    : url.username && decodeURIComponent(`${url.username}:${url.password}`);
  [url.username, url.password] = ['', ''];
  const headers = pair ? { authorization: `Basic ${Buffer.from(pair).toString('base64')}` } : undefined;
  try {
    return await read(await fetch(url, { signal, dispatcher, headers }));
  } finally {
    await dispatcher.destroy();
  }
}

/** fetch hides the reason for a failed connection in the error's cause. */
export function networkFault(error: unknown): unknown {
  return error instanceof TypeError && error.cause ? error.cause : error;
}
