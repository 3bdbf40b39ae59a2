import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { forwardRequest, maySendLoginTo, plainLoginError } from '#kube';

/**
 * Runs a download of Helm's that has a login. Helm would send that on over plain HTTP: after a redirect within one
 * host, to a registry's token service, or with `--pass-credentials`. So its plain requests come past here, as they
 * would past a proxy. Go sends those for loopback directly.
 */
export async function withLoginGuard<T>(
  signal: AbortSignal,
  download: (env: Record<string, string>) => Promise<T>,
): Promise<T> {
  let refused: URL | undefined;
  const server = createServer((request, response) => {
    const url = URL.canParse(request.url ?? '') ? new URL(request.url ?? '') : undefined;
    const mayHaveLogin = request.headers.authorization !== undefined || request.method === 'POST';
    if (url && mayHaveLogin && !maySendLoginTo(url)) refused = url;
    if (!url || url === refused) response.writeHead(403).end();
    else forwardRequest(url, request, response, signal).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const proxy = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  // The exemptions hold for both kinds of request, so they stay where there is a proxy for HTTPS.
  const exemptions =
    process.env.HTTPS_PROXY || process.env.https_proxy ? undefined : { NO_PROXY: '', no_proxy: '' };
  try {
    return await download({ HTTP_PROXY: proxy, http_proxy: proxy, ...exemptions });
  } catch (error) {
    throw refused ? plainLoginError(refused) : error;
  } finally {
    server.close().closeAllConnections();
  }
}
