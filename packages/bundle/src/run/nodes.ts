import { forAuthor, SlipwayError } from '#core';
import { ignoreStatus, type BuiltIn } from '#kube';
import type { StepContext } from '#engine';

type ClusterNode = Pick<BuiltIn<'Node'>, 'metadata' | 'spec'>;

/** `refuse`: no node can run the images. `keep`: some that take ordinary pods cannot, so the pods are kept on `arch`. */
export type ArchitectureChoice =
  | { readonly action: 'none' }
  | { readonly action: 'keep'; readonly arch: string }
  | { readonly action: 'refuse'; readonly found: readonly string[] };

/** A user who may not list nodes gets no check. */
export async function readArchitecture(
  platforms: readonly string[],
  { kube }: StepContext,
): Promise<ArchitectureChoice> {
  return planArchitecture(platforms, (await kube.quietly().list('nodes').catch(ignoreStatus(403))) ?? []);
}

export function planArchitecture(
  platforms: readonly string[],
  nodes: readonly ClusterNode[],
): ArchitectureChoice {
  const packed = platforms.map((platform) => platform.split('/')[1] ?? '');
  const archOf = ({ metadata }: ClusterNode) => metadata.labels?.['kubernetes.io/arch'] ?? '';
  const linux = nodes.filter(
    (node) => archOf(node) && node.metadata.labels?.['kubernetes.io/os'] !== 'windows',
  );
  // A node that is cordoned or not ready takes pods again later.
  const open = linux.filter(({ spec }) =>
    (spec?.taints ?? []).every(
      ({ key, effect }) => effect === 'PreferNoSchedule' || key.startsWith('node.kubernetes.io/'),
    ),
  );
  const candidates = open.length > 0 ? open : linux;
  if (candidates.every((node) => packed.includes(archOf(node)))) return { action: 'none' };
  const arch = packed.find((one) => candidates.some((node) => archOf(node) === one));
  if (arch !== undefined) return { action: 'keep', arch };
  return {
    action: 'refuse',
    found: [...new Set(candidates.map((node) => `linux/${archOf(node)}`))].toSorted(),
  };
}

export function assertRunnable(choice: ArchitectureChoice, platforms: readonly string[]): void {
  if (choice.action !== 'refuse') return;
  throw new SlipwayError(
    'CHECK_FAILED',
    `the images are for ${platforms.join(' and ')}, and the cluster's nodes are ${choice.found.join(' and ')}. Get a bundle for those. ${forAuthor(`Pass --image-platform ${choice.found.join(',')} to "slipway bundle".`)}`,
  );
}
