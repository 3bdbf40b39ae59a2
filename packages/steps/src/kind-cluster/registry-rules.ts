import type { Cluster } from 'slipway/kube';
import type { KindClusterOptions, KindRegistry } from './options.ts';

/** The container that has a registry's name. */
export interface RegistryContainer {
  /** The cluster that Slipway made it for. Someone else's container has none. */
  readonly cluster: string | undefined;
  readonly madeBy: string | undefined;
  readonly isRunning: boolean;
  readonly port: number;
  readonly image: string;
}

/** `ports` are those that it may take, the best first. `lack` says why it is made. */
export type RegistryPlan =
  | { readonly action: 'unchanged'; readonly port: number }
  | { readonly action: 'refuse'; readonly lack: string }
  | {
      readonly action: 'create' | 'recreate';
      readonly lack: string;
      readonly image: string;
      readonly ports: readonly number[];
    };

/** Where a node's containerd looks for `hosts.toml`, and the configuration that it needs for that, if it has another. */
export type NodePlan = { readonly folder: string; readonly config?: string } | 'has-mirrors';

export const REGISTRY_IMAGE = 'docker.io/library/registry:2';
export const INTERNAL_PORT = 5000;
/** macOS has a program of its own on 5000. */
const PORTS = Array.from({ length: 99 }, (_, index) => 5001 + index);

const HOSTS_FOLDER = '/etc/containerd/certs.d';
const REGISTRY_TABLE = /^\s*\[plugins\.["']io\.containerd\.grpc\.v1\.cri["']\.registry\][ \t]*$/m;
const CONFIG_PATH = /^\s*config_path\s*=\s*["']([^"':]*).*$/gm;

export function registryIn({ registry }: Partial<KindClusterOptions>): KindRegistry | undefined {
  return registry === true ? {} : registry || undefined;
}

export function registryName(cluster: string): string {
  return `${cluster}-registry`;
}

export function addressesOf(cluster: string, port: number): NonNullable<Cluster['registry']> {
  return { host: `localhost:${port}`, internalHost: `${registryName(cluster)}:${INTERNAL_PORT}` };
}

/** The images are in a volume, so a container that is not as it should be is made anew. What the plan leaves open stays. */
export function planRegistry(
  cluster: string,
  wanted: KindRegistry,
  found: RegistryContainer | undefined,
): RegistryPlan {
  const name = registryName(cluster);
  const ports = wanted.port ? [wanted.port] : [...new Set([...(found ? [found.port] : []), ...PORTS])];
  const image = wanted.image ?? found?.image ?? REGISTRY_IMAGE;
  if (!found) return { action: 'create', lack: 'its registry is not there', image, ports };
  if (found.cluster !== cluster)
    return { action: 'refuse', lack: `a container "${name}" exists, and Slipway did not make it` };
  const lack = [
    !found.isRunning && 'its registry is stopped',
    ports[0] !== found.port && `its registry has the port ${found.port}, not ${ports[0]}`,
    image !== found.image && `its registry has the image ${found.image}, not ${image}`,
  ].find((one) => one !== false);
  return lack ? { action: 'recreate', lack, image, ports } : { action: 'unchanged', port: found.port };
}

/** containerd takes either `hosts.toml` or its older setting `mirrors`, and does not start with both. */
export function hasMirrors(toml: string): boolean {
  return /^[^#\n]*\.registry\.mirrors\./m.test(toml);
}

/** From version 2, containerd reads the usual folder by default. Older node images have to be told. */
export function planNode(version: string, config: string): NodePlan {
  const folder = [...config.matchAll(CONFIG_PATH)].map(([, path]) => path).find((path) => path?.[0] === '/');
  if (folder) return { folder };
  if (hasMirrors(config)) return 'has-mirrors';
  if (!/ v?1\.\d+\./.test(version)) return { folder: HOSTS_FOLDER };
  const rest = config.replaceAll(CONFIG_PATH, '');
  const withTable = REGISTRY_TABLE.test(rest)
    ? rest
    : `${rest}\n[plugins."io.containerd.grpc.v1.cri".registry]\n`;
  return {
    folder: HOSTS_FOLDER,
    config: withTable.replace(REGISTRY_TABLE, `$&\n  config_path = "${HOSTS_FOLDER}"`),
  };
}

/** The variable for a new node, whose containerd would otherwise ask a proxy for the registry. */
export function proxyException(cluster: string, env: NodeJS.ProcessEnv): { NO_PROXY?: string } {
  if (!env.HTTP_PROXY && !env.http_proxy) return {};
  return { NO_PROXY: [env.NO_PROXY || env.no_proxy, registryName(cluster)].filter(Boolean).join(',') };
}
