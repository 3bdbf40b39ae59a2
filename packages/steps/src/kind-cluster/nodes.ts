import { CommandError, SlipwayError, type StepContext } from 'slipway/define';
import { lastLines } from '../shared/phrases.ts';
import { engineTool } from './engine.ts';

/** A node, as the container engine sees it. */
export interface NodeContainer {
  readonly name: string;
  readonly role: string;
  readonly image: string;
  readonly status: string;
  /** Milliseconds since 1970. */
  readonly createdAt: number;
  readonly startedAt: number;
  /** Such as `8080:30080/tcp`. nerdctl tells them only while the node runs. */
  readonly ports: readonly string[] | undefined;
  /** Paths on the node. */
  readonly mounts: readonly string[];
  readonly network: string;
}

type Ports = Record<string, { HostPort: string }[] | null> | null;

/** What is optional here, some versions of nerdctl leave out. */
interface Inspection {
  Name: string;
  Created: string;
  /** A digest in Docker and Podman, and the image's name in nerdctl. */
  Image: string;
  Config: { Image?: string; Labels: Record<string, string> };
  State: { Status: string; StartedAt?: string };
  HostConfig?: { PortBindings?: Ports };
  NetworkSettings?: { Ports?: Ports; Networks?: Record<string, unknown> | null } | null;
  Mounts?: { Destination: string }[] | null;
}

/** Unlike `kind get clusters`, this tells a running cluster from a stopped or half-made one. */
export function findNodes(cluster: string, context: StepContext): Promise<NodeContainer[]> {
  // The engine lists a container a moment before it can describe it.
  const isInFlux = (error: unknown) =>
    error instanceof CommandError && /no such (object|container)/i.test(error.stderr);
  return context.retry(() => inspectNodes(cluster, context), { if: isInFlux });
}

/** A load balancer is a container of the cluster too. */
export function runsKubelet({ role }: NodeContainer): boolean {
  return role === 'control-plane' || role === 'worker';
}

async function inspectNodes(cluster: string, context: StepContext): Promise<NodeContainer[]> {
  const filter = `label=io.x-k8s.kind.cluster=${cluster}`;
  const listing = await context
    .exec(engineTool(), ['ps', '--all', '--quiet', '--filter', filter])
    .catch((error: unknown) => {
      if (!(error instanceof CommandError)) throw error;
      const cause = lastLines(error.stderr, 2) || error.message;
      throw new SlipwayError(
        'NO_ENGINE',
        `the container engine does not answer. Start it, or try --sandbox. It said: ${cause}`,
      );
    });
  const ids = listing.stdout.split(/\s+/).filter(Boolean);
  if (ids.length === 0) return [];
  // A plain `inspect` may also find an image, and in some versions of nerdctl prints a list for each container.
  const { stdout } = await context.exec(engineTool(), ['container', 'inspect', ...ids]);
  return (JSON.parse(stdout) as Inspection[]).map(toNode).toSorted((a, b) => a.name.localeCompare(b.name));
}

function toNode(inspection: Inspection): NodeContainer {
  const { Name, Created, Image, Config, State, HostConfig, NetworkSettings, Mounts } = inspection;
  const ports = Object.entries(HostConfig?.PortBindings ?? NetworkSettings?.Ports ?? {}).flatMap(
    ([inside, bindings]) => (bindings ?? []).map(({ HostPort }) => `${HostPort}:${inside}`),
  );
  // nerdctl names a network after its interface, as in `unknown-eth0`.
  const networks = Object.keys(NetworkSettings?.Networks ?? {}).filter((one) => !one.startsWith('unknown-'));
  return {
    name: Name.replace(/^\//, ''),
    role: Config.Labels['io.x-k8s.kind.role'] ?? '',
    image: Config.Image || Image,
    status: State.Status,
    createdAt: Date.parse(Created),
    startedAt: Date.parse(State.StartedAt || Created),
    ports: ports.length > 0 || State.Status === 'running' ? ports : undefined,
    mounts: (Mounts ?? []).map((mount) => mount.Destination),
    network: networks.includes('kind') ? 'kind' : (networks[0] ?? 'kind'),
  };
}
