import { SlipwayError, type StepContext } from 'slipway/define';
import { ignoreStatus } from 'slipway/kube';
import { askEngine, isPodman } from './engine.ts';
import type { ImageOptions } from './options.ts';

type Choice = Pick<ImageOptions, 'platform'>;
/** The client or the server in `version`. Docker and nerdctl have the first two fields, and Podman the last. */
type Side = { Os?: string; Arch?: string; OsArch?: string } | null | undefined;

const GO_NAMES: Readonly<Record<string, string>> = { x64: 'amd64', ia32: '386', ppc64: 'ppc64le' };
const ARCH_LABEL = 'kubernetes.io/arch';

/** The platform that the user has asked for, in the plan or in Docker's own way. */
export function chosenPlatform({ platform }: Choice): string | undefined {
  return platform ?? ((!isPodman() && process.env.DOCKER_DEFAULT_PLATFORM) || undefined);
}

/**
 * What the image is built for. By default that is the engine's platform, and the engine may be on another machine.
 * Where none answers, nothing can be built, and this machine's stands in.
 */
export async function platformOf(options: Choice, context: StepContext): Promise<string> {
  const chosen = chosenPlatform(options);
  if (chosen) return chosen;
  const version = context.sandbox ? undefined : await askEngine(['version', '--format={{json .}}'], context);
  return platformIn(version ?? '') ?? `linux/${GO_NAMES[process.arch] ?? process.arch}`;
}

export function platformIn(version: string): string | undefined {
  const platformOfSide = (side: Side) => side?.OsArch || (side?.Arch && `${side.Os}/${side.Arch}`);
  try {
    const { Server, Client } = JSON.parse(version) as Record<string, Side>;
    return platformOfSide(Server) || platformOfSide(Client) || undefined;
  } catch {
    return undefined;
  }
}

/** Refuses an image that no node could run, unless its platform was chosen. Not every user may list the nodes. */
export async function assertFitsNodes(options: Choice, context: StepContext): Promise<void> {
  if (context.sandbox || chosenPlatform(options)) return;
  const platform = await platformOf(options, context);
  const archOf = async (labelSelector: string) => {
    type Nodes = { items: { metadata: { labels: Record<string, string> } }[] };
    const nodes = await context.kube
      .request<Nodes>('/api/v1/nodes', { labelSelector, limit: 1 })
      .catch(ignoreStatus(403));
    return nodes?.items[0]?.metadata.labels[ARCH_LABEL];
  };
  if (await archOf(`${ARCH_LABEL}=${platform.split('/')[1]}`)) return;
  const arch = await archOf(ARCH_LABEL);
  if (arch === undefined) return;
  throw new SlipwayError(
    'INVALID_OPTION',
    `the container engine builds for ${platform}, and the cluster has no such node. Set the option "platform" to "linux/${arch}".`,
  );
}
