import { roleOf, type KindConfig } from './config.ts';

/** What is wrong with the host, and the command that mends it. What is not certain is only a warning. */
export interface HostFault {
  readonly isCertain: boolean;
  readonly message: string;
}

/** What a container engine says of the machine that it runs on. */
export interface EngineHost {
  readonly name?: string | undefined;
  readonly kernel?: string | undefined;
  /** In bytes. */
  readonly memory?: number | undefined;
  readonly system?: string | undefined;
}

/** `vm`: Docker Desktop, which has a kernel of its own and publishes its ports here. */
export type EnginePlace = 'here' | 'vm' | 'elsewhere';

export interface InotifyLimits {
  readonly instances: number;
  readonly watches: number;
}

const [MIB, GIB] = [2 ** 20, 2 ** 30];
/** An idle worker was seen to hold 9 instances and a control plane 22, before any that systemd takes. */
const LEAST_INSTANCES = { node: 8, controlPlane: 16 };
/** The usual limits of 128 and 8192 are reported to fail from about five nodes. */
const SAFE_PER_NODE = { instances: 32, watches: 2048 };
/** What kind advises. */
const ADVISED = { instances: 512, watches: 524_288 };
const IDLE_MEMORY = { node: 128 * MIB, controlPlane: 640 * MIB };

/** From `info`, which Podman words in its own way. */
export function engineHostIn(info: string): EngineHost {
  type Podman = { hostname?: string; kernel?: string; memTotal?: number };
  type Info = { Name?: string; KernelVersion?: string; MemTotal?: number; OperatingSystem?: string };
  try {
    const { host, Name, KernelVersion, MemTotal, OperatingSystem } = JSON.parse(info) as Info & {
      host?: Podman;
    };
    return host
      ? { name: host.hostname, kernel: host.kernel, memory: host.memTotal }
      : { name: Name, kernel: KernelVersion, memory: MemTotal, system: OperatingSystem };
  } catch {
    return {};
  }
}

/** This machine's limits and ports say nothing of an engine that runs elsewhere. */
export function placeOf(engine: EngineHost, own: EngineHost, dockerHost = ''): EnginePlace {
  if (engine.system === 'Docker Desktop') return /^(tcp|ssh):/.test(dockerHost) ? 'elsewhere' : 'vm';
  const isSame = (['name', 'kernel', 'memory'] as const).every((key) => engine[key] === own[key]);
  return isSame ? 'here' : 'elsewhere';
}

/** All nodes of an engine share its kernel's limits, so those that run already count too. */
export function inotifyFault(
  limits: InotifyLimits,
  config: KindConfig,
  runningNodes: number,
): HostFault | undefined {
  const nodes = config.nodes.length + runningNodes;
  const low = (['instances', 'watches'] as const).filter((key) => limits[key] < nodes * SAFE_PER_NODE[key]);
  if (low.length === 0) return undefined;
  const least = totalFor(config, LEAST_INSTANCES) + runningNodes * LEAST_INSTANCES.node;
  const isCertain = limits.instances < least;
  const found = low.map((key) => `fs.inotify.max_user_${key} is ${limits[key]}`).join(' and ');
  const settings = low.map(
    (key) => `fs.inotify.max_user_${key}=${Math.max(ADVISED[key], nodes * SAFE_PER_NODE[key])}`,
  );
  const users = `${nodes} kind node${nodes === 1 ? '' : 's'}${runningNodes > 0 ? ` (${runningNodes} running already)` : ''}`;
  return {
    isCertain,
    message: `${found}, which ${isCertain ? 'is' : 'may be'} too low for ${users}. Run: sudo sysctl ${settings.join(' ')}`,
  };
}

/**
 * Each node offers all of the engine's memory to the scheduler, and pods may use less than they request. So only
 * what the nodes together cannot offer is certain to fail.
 */
export function memoryFault(
  engine: EngineHost & { readonly program: string; readonly place: EnginePlace },
  config: KindConfig,
  requests: { readonly expected: number; readonly least: number },
): HostFault | undefined {
  const idle = totalFor(config, IDLE_MEMORY);
  if (!engine.memory || idle + requests.expected <= engine.memory) return undefined;
  const ofPlan =
    requests.expected > 0 ? `The plan's pods request ${inGib(requests.expected)}, and the` : 'The';
  const mend = memoryMend(engine, Math.ceil((idle + requests.expected) / GIB) + 1);
  return {
    isCertain: requests.least > engine.memory * config.nodes.length,
    message: `the container engine has ${inGib(engine.memory)} of memory. ${ofPlan} cluster itself takes about ${inGib(idle)}. ${mend}`,
  };
}

function memoryMend(
  { name = '', kernel = '', program, place }: Parameters<typeof memoryFault>[0],
  gib: number,
): string {
  if (/microsoft/i.test(kernel))
    return `Set memory=${gib}GB under [wsl2] in %UserProfile%\\.wslconfig, and run: wsl --shutdown`;
  if (place === 'vm') return `Give it ${gib} GiB in Docker Desktop's Settings > Resources.`;
  if (name === 'colima') return `Run: colima stop && colima start --memory ${gib}`;
  if (name === 'orbstack') return `Run: orb config set memory_mib ${gib * 1024}`;
  if (program === 'podman' && place !== 'here')
    return `Run: podman machine stop && podman machine set --memory ${gib * 1024} && podman machine start`;
  return `Lower the requests, or use a machine with ${gib} GiB.`;
}

function totalFor({ nodes }: KindConfig, each: { node: number; controlPlane: number }): number {
  return nodes.reduce(
    (sum, node) => sum + each[roleOf(node) === 'control-plane' ? 'controlPlane' : 'node'],
    0,
  );
}

function inGib(bytes: number): string {
  return `${Math.round((10 * bytes) / GIB) / 10} GiB`;
}
