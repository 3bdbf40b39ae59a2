import { createHash, createHmac, randomBytes } from 'node:crypto';
import { posix } from 'node:path';
import type { Install } from 'slipway/define';
import type { Kube } from 'slipway/kube';
import { isPlainObject } from '../shared/schemas.ts';
import { PLAIN_CONFIG, roleOf, type KindConfig } from './config.ts';
import type { NodeContainer } from './nodes.ts';
import type { KindClusterOptions } from './options.ts';

const NOTE = { name: 'slipway-kind', namespace: 'kube-system' };

/** What the plan asks for and the nodes lack. This works for a cluster that was made by hand too. */
export function visibleDifferences(
  options: KindClusterOptions,
  config: KindConfig,
  containers: readonly NodeContainer[],
): string[] {
  const differences = new Set<string>();
  const namesNodes = options.workers !== undefined || config.nodes.length > 1;
  for (const role of ['control-plane', 'worker']) {
    const wanted = config.nodes.filter((node) => roleOf(node) === role);
    const actual = containers.filter((container) => container.role === role);
    if (namesNodes && wanted.length !== actual.length)
      differences.add(`it has ${actual.length} ${role} nodes, not ${wanted.length}`);
    if (actual.length === 0) continue;

    for (const { image, extraPortMappings = [], extraMounts = [] } of wanted) {
      if (image && !actual.some((container) => sameImage(container.image, image))) {
        differences.add(`its image is ${actual[0]?.image}, not ${image}`);
      }
      for (const { hostPort = 0, containerPort, protocol = 'TCP' } of extraPortMappings) {
        const port = `${hostPort}:${containerPort}/${protocol.toLowerCase()}`;
        // With 0 kind chooses the port, and with -1 the engine does.
        if (hostPort > 0 && !actual.some(({ ports }) => ports?.includes(port) ?? true))
          differences.add(`it does not publish ${port}`);
      }
      for (const { containerPath } of extraMounts) {
        if (!actual.some((container) => container.mounts.includes(posix.resolve('/', containerPath))))
          differences.add(`it does not mount ${containerPath}`);
      }
    }
  }
  return [...differences];
}

/** Most of a configuration leaves no trace that can be read back, so a new cluster keeps its digest, and its maker. */
export async function storeConfig(kube: Kube, config: KindConfig, { annotation }: Install): Promise<void> {
  const salt = randomBytes(16).toString('hex');
  const data = { digest: keyed(digestOf(config), salt), salt, madeBy: annotation };
  await kube.apply({ apiVersion: 'v1', kind: 'ConfigMap', metadata: NOTE, data }, { force: true });
}

export async function makerOf(kube: Kube): Promise<string | undefined> {
  return (await kube.get(`configmap/${NOTE.name}`, NOTE))?.data?.madeBy;
}

export async function hasOtherConfig(kube: Kube, config: KindConfig): Promise<boolean> {
  const { digest, salt } = (await kube.get(`configmap/${NOTE.name}`, NOTE))?.data ?? {};
  // A plan that asks for nothing in particular is content with any cluster of its name.
  return (
    digest !== undefined &&
    digest !== keyed(digestOf(config), salt) &&
    digestOf(config) !== digestOf(PLAIN_CONFIG)
  );
}

/** A configuration may hold a registry's password. An older cluster's digest has no salt. */
function keyed(digest: string, salt: string | undefined): string {
  return salt ? createHmac('sha256', salt).update(digest).digest('hex') : digest;
}

function digestOf(config: KindConfig): string {
  const canonical = (key: string, value: unknown) => {
    // Images are compared with the nodes themselves.
    if (key === 'image') return undefined;
    return isPlainObject(value)
      ? Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  };
  return createHash('sha256')
    .update(JSON.stringify({ ...config, name: undefined }, canonical))
    .digest('hex');
}

/** Podman spells out the registry, and drops the tag beside a digest. */
function sameImage(a: string, b: string): boolean {
  const digest = (image: string) => image.split('@')[1];
  const name = (image: string) => image.replace(/^docker\.io\//, '').replace(/@.*/, '');
  return digest(a) && digest(b) ? digest(a) === digest(b) : name(a) === name(b);
}
