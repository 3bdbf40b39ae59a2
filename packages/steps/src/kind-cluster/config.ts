import { resolve } from 'node:path';
import { SlipwayError } from 'slipway/define';
import { checkPaths, readYaml } from 'slipway/kube';
import { isPlainObject } from '../shared/schemas.ts';
import type { KindClusterOptions } from './options.ts';

export interface NodeConfig {
  readonly role?: string;
  readonly image?: string;
  readonly extraPortMappings?: readonly {
    containerPort: number;
    hostPort?: number;
    listenAddress?: string;
    protocol?: string;
  }[];
  readonly extraMounts?: readonly { hostPath: string; containerPath: string; readOnly?: boolean }[];
}

export interface KindConfig {
  readonly name?: string;
  readonly nodes: readonly NodeConfig[];
  readonly networking?: {
    readonly disableDefaultCNI?: boolean;
    readonly ipFamily?: string;
    readonly apiServerAddress?: string;
    readonly apiServerPort?: number;
  };
  readonly containerdConfigPatches?: readonly string[];
}

const HEADER = { kind: 'Cluster', apiVersion: 'kind.x-k8s.io/v1alpha4' };

/** What a step with no options comes to. */
export const PLAIN_CONFIG: KindConfig = { ...HEADER, nodes: [{ role: 'control-plane' }] };

/** Merges the shorthands into kind's own configuration. Saying one thing in both is an error. */
export async function buildConfig(options: KindClusterOptions, cwd: string): Promise<KindConfig> {
  const base = await loadConfig(options.config, cwd);
  const sets = (field: keyof NodeConfig) => base.nodes?.some((node) => node[field] !== undefined);
  const clashes = {
    name: base.name !== undefined && 'name',
    workers: Boolean(base.nodes?.length) && 'nodes',
    image: sets('image') && 'nodes[].image',
    ports: sets('extraPortMappings') && 'nodes[].extraPortMappings',
    mounts: sets('extraMounts') && 'nodes[].extraMounts',
  };
  for (const [shorthand, field] of Object.entries(clashes)) {
    if (!field || options[shorthand as keyof typeof clashes] === undefined) continue;
    throw new SlipwayError(
      'INVALID_OPTION',
      `options "${shorthand}" and "config.${field}" set the same thing. Keep one.`,
    );
  }

  const extraPortMappings = options.ports?.map((port) => {
    const {
      host,
      container,
      address = '127.0.0.1',
      protocol = 'TCP',
    } = typeof port === 'number'
      ? { host: port, container: port, address: undefined, protocol: undefined }
      : port;
    return { hostPort: host, containerPort: container, listenAddress: address, protocol };
  });
  const extraMounts = options.mounts?.map(({ host, container, readOnly }) => ({
    hostPath: resolve(cwd, host),
    containerPath: container,
    ...(readOnly && { readOnly }),
  }));
  const workers = Array.from({ length: options.workers ?? 0 }, (): NodeConfig => ({ role: 'worker' }));
  // To kind, an empty list is no list.
  const nodes = base.nodes?.length ? base.nodes : [{ role: 'control-plane' }, ...workers];
  const controlPlane = nodes.findIndex((node) => roleOf(node) === 'control-plane');
  return {
    ...HEADER,
    ...base,
    nodes: nodes.map((node, index) => ({
      ...node,
      ...(options.image && { image: options.image }),
      ...(extraMounts && { extraMounts }),
      ...(extraPortMappings && index === controlPlane && { extraPortMappings }),
    })),
  };
}

export function roleOf(node: NodeConfig): string {
  return node.role ?? 'control-plane';
}

/** The engine would make a missing folder, owned by root. */
export async function checkMounts({ mounts = [] }: KindClusterOptions, cwd: string): Promise<void> {
  await checkPaths(
    mounts.map(({ host }) => host),
    cwd,
  );
}

async function loadConfig(config: KindClusterOptions['config'], cwd: string): Promise<Partial<KindConfig>> {
  const loaded: unknown = typeof config === 'string' ? (await readYaml(config, cwd))[0] : (config ?? {});
  const nodes = isPlainObject(loaded) ? (loaded.nodes ?? []) : undefined;
  if (Array.isArray(nodes) && nodes.every(isPlainObject)) return loaded as Partial<KindConfig>;
  throw new SlipwayError(
    'INVALID_OPTION',
    'option "config" must hold a kind Cluster, whose "nodes" is a list of objects.',
  );
}
