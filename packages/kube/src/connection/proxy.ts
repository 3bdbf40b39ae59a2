import { BlockList, isIP, isIPv6 } from 'node:net';
import { SlipwayError } from '#core';

const DEFAULT_PORTS: Readonly<Record<string, string>> = { 'http:': '80', 'https:': '443' };

/**
 * The proxy that the environment names for `target`, by Go's rules, so that we take the same way as Helm and
 * kubectl. Node's libraries know no address ranges, and also obey ALL_PROXY and npm's settings.
 */
export function proxyFor(target: URL): URL | undefined {
  const variable = target.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = readVariable(variable);
  const exemptions = readVariable('NO_PROXY').toLowerCase().split(',');
  if (!proxy || isLoopback(target) || exemptions.some((entry) => exempts(entry.trim(), target)))
    return undefined;
  return parseProxy(proxy.includes('://') ? proxy : `http://${proxy}`, variable);
}

export function parseProxy(address: string, setting: string): URL {
  if (/^(https?|socks5h?):\/\//i.test(address) && URL.canParse(address)) return new URL(address);
  // The address may hold a password.
  throw new SlipwayError('INVALID_OPTION', `${setting} must be an http://, https:// or socks5:// address.`);
}

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

function readVariable(name: string): string {
  return process.env[name] || process.env[name.toLowerCase()] || '';
}

function exempts(entry: string, target: URL): boolean {
  if (entry === '*') return true;
  const [, name = entry, port] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
  if (!name || (port && port !== (target.port || DEFAULT_PORTS[target.protocol]))) return false;

  const host = withoutBrackets(target.hostname);
  if (isIP(host)) return isWithin(withoutBrackets(name), host);
  // A name covers itself and what is under it. With a leading dot, it covers only what is under it.
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : `.${host}`.endsWith(`.${domain}`);
}

function isWithin(range: string, address: string): boolean {
  const [family, allBits] = isIPv6(address) ? (['ipv6', 128] as const) : (['ipv4', 32] as const);
  const [, network = range, bits = allBits] = /^(.*)\/(\d+)$/.exec(range) ?? [];
  if (isIP(network) !== isIP(address) || Number(bits) > allBits) return false;
  const list = new BlockList();
  list.addSubnet(network, Number(bits), family);
  return list.check(address, family);
}

function withoutBrackets(host: string): string {
  return host.replace(/^\[(.*)\]$/, '$1');
}
