import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, isIP } from 'node:net';
import { hostname, release, totalmem } from 'node:os';
import { CommandError, type StepContext } from 'slipway/define';
import type { KindConfig } from './config.ts';
import { engineTool } from './engine.ts';
import {
  engineHostIn,
  inotifyFault,
  memoryFault,
  placeOf,
  type HostFault,
  type InotifyLimits,
} from './host-rules.ts';
import {
  portInUse,
  portsOf,
  publishedIn,
  publisherOf,
  type HostPort,
  type PortHolder,
} from './port-rules.ts';

/** Looks for what is known to break a new cluster. It changes nothing, and passes over what it cannot find out. */
export async function findHostFaults(config: KindConfig, context: StepContext): Promise<HostFault[]> {
  const [engine, holderOf, running, requests] = await Promise.all([
    describeEngine(context),
    portLookUp(context),
    ask(['ps', '--quiet', '--filter', 'label=io.x-k8s.kind.cluster'], context),
    context.memoryRequests(),
  ]);
  const faults: (HostFault | undefined)[] = [];
  for (const port of portsOf(config)) {
    const holder = await holderOf(port);
    faults.push(holder && { isCertain: true, message: portInUse(port, holder, engine.program) });
  }
  const limits = engine.place === 'here' ? await readInotifyLimits() : undefined;
  faults.push(limits && inotifyFault(limits, config, running.split('\n').filter(Boolean).length));
  faults.push(memoryFault(engine, config, requests));
  return faults.filter((fault) => fault !== undefined);
}

/** Resolves to a way to ask who has a port. */
export async function portLookUp(context: StepContext) {
  const [{ place }, listing] = await Promise.all([
    describeEngine(context),
    ask(['ps', '--format={{.Names}} {{.Ports}}'], context),
  ]);
  const published = publishedIn(listing);
  return async (port: HostPort): Promise<PortHolder | undefined> =>
    publisherOf(port, published) ?? (place !== 'elsewhere' && (await isBound(port)) ? {} : undefined);
}

async function describeEngine(context: StepContext) {
  const info = await context.lasting('info', () => ask(['info', '--format={{json .}}'], context));
  const [host, own] = [engineHostIn(info), { name: hostname(), kernel: release(), memory: totalmem() }];
  return { ...host, program: engineTool().name, place: placeOf(host, own, process.env.DOCKER_HOST) };
}

async function ask(args: readonly string[], { exec }: StepContext): Promise<string> {
  try {
    return (await exec(engineTool(), args)).stdout;
  } catch (error) {
    if (error instanceof CommandError) return '';
    throw error;
  }
}

async function readInotifyLimits(): Promise<InotifyLimits | undefined> {
  const read = (key: string) =>
    readFile(`/proc/sys/fs/inotify/max_user_${key}`, 'utf8').then(Number.parseInt, () => 0);
  const [instances, watches] = await Promise.all([read('instances'), read('watches')]);
  return instances > 0 && watches > 0 ? { instances, watches } : undefined;
}

/** Any other error says nothing: the engine may listen where this user may not. */
async function isBound({ address, port, protocol }: HostPort): Promise<boolean> {
  if (!isIP(address) || (protocol !== 'tcp' && protocol !== 'udp')) return false;
  const ipv6Only = isIP(address) === 6;
  const socket =
    protocol === 'tcp'
      ? createServer((client) => client.destroy()).listen({ host: address, port, ipv6Only, exclusive: true })
      : createSocket({ type: ipv6Only ? 'udp6' : 'udp4', ipv6Only }).bind({ address, port, exclusive: true });
  try {
    await once(socket, 'listening');
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
  } finally {
    await new Promise((resolve) => socket.close(() => resolve(undefined)));
  }
}
