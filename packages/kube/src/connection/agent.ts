import http from 'node:http';
import https from 'node:https';
import { getProxyForUrl } from 'proxy-from-env';
import type { ClusterEntry } from './kubeconfig.ts';

/** An agent that keeps connections alive, through the proxy that kubectl would use. */
export async function makeAgent(cluster: ClusterEntry): Promise<http.Agent> {
  const secure = cluster.server.startsWith('https:');
  const proxy = cluster['proxy-url'] || (isLoopback(cluster.server) ? '' : getProxyForUrl(cluster.server));
  const options = { keepAlive: true };
  if (!proxy) return secure ? new https.Agent(options) : new http.Agent(options);

  if (proxy.startsWith('socks')) {
    const { SocksProxyAgent } = await import('socks-proxy-agent');
    return new SocksProxyAgent(proxy, options);
  }
  const { HttpProxyAgent, HttpsProxyAgent } = await import('hpagent');
  return secure ? new HttpsProxyAgent({ ...options, proxy }) : new HttpProxyAgent({ ...options, proxy });
}

export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}
