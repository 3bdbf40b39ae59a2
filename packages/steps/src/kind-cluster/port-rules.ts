import type { KindConfig } from './config.ts';

/** A port of the engine's machine. */
export interface HostPort {
  readonly address: string;
  readonly port: number;
  /** In lower case. */
  readonly protocol: string;
}

/** Ports from `port` to `last` that a running container publishes. */
export interface PublishedPorts extends HostPort {
  readonly last: number;
  readonly container: string;
}

/** Who has a port: a container, or else a program of this machine. */
export interface PortHolder {
  readonly container?: string;
}

/** The ports that a new cluster would listen on. With 0 kind chooses one, and with -1 the engine does. */
export function portsOf({ nodes, networking }: KindConfig): HostPort[] {
  const [anywhere, loopback] = networking?.ipFamily === 'ipv6' ? ['::', '::1'] : ['0.0.0.0', '127.0.0.1'];
  const mapped = nodes
    .flatMap(({ extraPortMappings }) => extraPortMappings ?? [])
    .map(({ hostPort, listenAddress, protocol }) => ({
      address: listenAddress || anywhere,
      port: hostPort ?? 0,
      protocol: (protocol || 'TCP').toLowerCase(),
    }));
  const api = {
    address: networking?.apiServerAddress || loopback,
    port: networking?.apiServerPort ?? 0,
    protocol: 'tcp',
  };
  return [...mapped, api].filter(({ port }) => port > 0 && port < 65_536);
}

/** From lines such as `web 0.0.0.0:80->80/tcp, [::]:8000-8002->8000-8002/tcp`. */
export function publishedIn(listing: string): PublishedPorts[] {
  return listing.split('\n').flatMap((line) =>
    [...line.matchAll(/ \[?([\da-f.:]+?)\]?:(\d+)(?:-(\d+))?->[\d-]+\/(\w+)/g)].map(
      ([, address = '', port, last = port, protocol = '']) => ({
        container: line.slice(0, line.indexOf(' ')),
        address,
        port: Number(port),
        last: Number(last),
        protocol,
      }),
    ),
  );
}

export function publisherOf(wanted: HostPort, published: readonly PublishedPorts[]): PortHolder | undefined {
  const covers = (a: string, b: string) => a === b || a === (b.includes(':') ? '::' : '0.0.0.0');
  return published.find(
    ({ address, port, last, protocol }) =>
      protocol === wanted.protocol &&
      port <= wanted.port &&
      wanted.port <= last &&
      (covers(address, wanted.address) || covers(wanted.address, address)),
  );
}

export function portInUse({ port, protocol }: HostPort, { container }: PortHolder, engine: string): string {
  const which = protocol === 'tcp' ? `-iTCP:${port} -sTCP:LISTEN` : `-iUDP:${port}`;
  return container
    ? `host port ${port} is in use by the container "${container}". Choose another port, or run: ${engine} stop ${container}`
    : `host port ${port} is in use. Choose another port, or stop the program that this shows: sudo lsof -nP ${which}`;
}
