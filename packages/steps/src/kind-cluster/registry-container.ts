import { CommandError, SlipwayError, type StepContext } from 'slipway/define';
import { lastLines } from '../shared/phrases.ts';
import { engineTool } from './engine.ts';
import { portLookUp } from './host.ts';
import { portInUse } from './port-rules.ts';
import { INTERNAL_PORT, registryName, type RegistryContainer } from './registry-rules.ts';

/** On all that Slipway makes for a registry. Its value is the cluster's name. */
export const REGISTRY_LABEL = 'slipway/registry-of';
const LABELS = { madeBy: 'slipway/made-by', port: 'slipway/port', image: 'slipway/image' };
const PORT_TAKEN = /port is already allocated|address already in use|ports are not available/i;

interface Inspection {
  Config: { Labels?: Record<string, string> | null };
  State: { Status: string };
}

export async function findRegistry(
  cluster: string,
  context: StepContext,
): Promise<RegistryContainer | undefined> {
  return (await inspect([registryName(cluster)], context))[0];
}

/** The first of these ports that is free. Where there are several, those of stopped registries are passed over too. */
export async function choosePort(
  cluster: string,
  ports: readonly number[],
  context: StepContext,
): Promise<number> {
  const [holderOf, { stdout }] = await Promise.all([
    portLookUp(context),
    context.exec(engineTool(), ['ps', '--all', '--quiet', '--filter', `label=${REGISTRY_LABEL}`]),
  ]);
  const others = ports.length > 1 ? await inspect(stdout.split(/\s+/).filter(Boolean), context) : [];
  const reserved = new Set(others.filter((one) => one.cluster !== cluster).map(({ port }) => port));
  let fault = 'no port is free for the registry. Set one, as in registry: { port: 6001 }.';
  for (const port of ports.filter((one) => !reserved.has(one))) {
    const wanted = { address: '127.0.0.1', port, protocol: 'tcp' };
    const holder = await holderOf(wanted);
    if (!holder || holder.container === registryName(cluster)) return port;
    if (ports.length === 1) fault = `the registry's ${portInUse(wanted, holder, engineTool().name)}`;
  }
  throw new SlipwayError('CONFLICT', fault);
}

export async function ensureImage(image: string, { exec, progress }: StepContext): Promise<void> {
  try {
    await exec(engineTool(), ['image', 'inspect', image]).catch(() => {
      progress(`pulling ${image}`);
      return exec(engineTool(), ['pull', image]);
    });
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    throw new SlipwayError(
      'DOWNLOAD_FAILED',
      `the registry's image "${image}" is not here, and cannot be pulled. Name another with registry: { image }. The engine said: ${lastLines(error.stderr, 1)}`,
    );
  }
}

/** Resolves to the port that it has taken. Only the engine can tell for sure that one is free. */
export async function runRegistry(
  cluster: string,
  spec: { image: string; ports: readonly number[]; network: string; madeBy: string },
  context: StepContext,
): Promise<number> {
  const { image, ports, network, madeBy } = spec;
  const [name, volume] = [registryName(cluster), `slipway-${registryName(cluster)}`];
  const port = await choosePort(cluster, ports, context);
  const mark = `--label=${REGISTRY_LABEL}=${cluster}`;
  if ((await volumesOf(cluster, context)).length === 0)
    await context.exec(engineTool(), ['volume', 'create', mark, volume]);
  await removeContainer(cluster, context);
  try {
    await context.exec(engineTool(), [
      'run',
      '--detach',
      `--name=${name}`,
      '--restart=unless-stopped',
      `--network=${network}`,
      `--publish=127.0.0.1:${port}:${INTERNAL_PORT}`,
      `--volume=${volume}:/var/lib/registry`,
      mark,
      `--label=${LABELS.madeBy}=${madeBy}`,
      `--label=${LABELS.port}=${port}`,
      `--label=${LABELS.image}=${image}`,
      image,
    ]);
    return port;
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    await removeContainer(cluster, context);
    if (ports.length === 1 || !PORT_TAKEN.test(error.stderr))
      throw new SlipwayError('COMMAND_FAILED', `the registry did not start: ${engineSaid(error)}`);
    return runRegistry(cluster, { ...spec, ports: ports.slice(ports.indexOf(port) + 1) }, context);
  }
}

/** Throws if it has ended. It is then removed, since the engine would start it again and again. */
export async function assertRunning(cluster: string, context: StepContext): Promise<void> {
  if ((await findRegistry(cluster, context))?.isRunning) return;
  const { stdout, stderr } = await context.exec(engineTool(), ['logs', '--tail=3', registryName(cluster)]);
  await removeContainer(cluster, context);
  throw new SlipwayError(
    'COMMAND_FAILED',
    `the registry ended at once. Its image must serve a registry on port ${INTERNAL_PORT}.\n${stdout}\n${stderr}`.trim(),
  );
}

export async function volumesOf(cluster: string, { exec }: StepContext): Promise<string[]> {
  const filter = `label=${REGISTRY_LABEL}=${cluster}`;
  const { stdout } = await exec(engineTool(), ['volume', 'ls', '--quiet', '--filter', filter]);
  return stdout.split(/\s+/).filter(Boolean);
}

/** It leaves someone else's container of that name. */
export async function removeContainer(cluster: string, context: StepContext): Promise<void> {
  if ((await findRegistry(cluster, context))?.cluster === cluster)
    await context.exec(engineTool(), ['rm', '--force', '--volumes', registryName(cluster)]);
}

async function inspect(names: readonly string[], { exec }: StepContext): Promise<RegistryContainer[]> {
  if (names.length === 0) return [];
  try {
    const { stdout } = await exec(engineTool(), ['container', 'inspect', ...names]);
    return (JSON.parse(stdout) as Inspection[]).map(({ Config: { Labels }, State }) => ({
      cluster: Labels?.[REGISTRY_LABEL],
      madeBy: Labels?.[LABELS.madeBy],
      port: Number(Labels?.[LABELS.port]),
      image: Labels?.[LABELS.image] ?? '',
      isRunning: State.Status === 'running',
    }));
  } catch (error) {
    if (error instanceof CommandError && /no such (object|container)/i.test(error.stderr)) return [];
    throw error;
  }
}

function engineSaid({ stderr }: CommandError): string {
  return lastLines(stderr.replace(/^(Run|See) '.* --help'.*$/m, ''), 2);
}
