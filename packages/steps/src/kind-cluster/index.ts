import { defineStep, SlipwayError, type StepContext } from 'slipway/define';
import { isNotYet, notYet, sourcesAt, type Cluster } from 'slipway/kube';
import { changesOf, checkHost } from './changes.ts';
import { buildConfig, checkMounts, type KindConfig } from './config.ts';
import { hasOtherConfig, visibleDifferences } from './drift.ts';
import { checkProvider, engineTool } from './engine.ts';
import { brokenCluster, explainKindError } from './errors.ts';
import { createIfMissing, lookFor } from './existence.ts';
import { findLack } from './health.ts';
import { KIND, Kind } from './kind.ts';
import { loadImages } from './load-images.ts';
import { findNodes, type NodeContainer } from './nodes.ts';
import { CLUSTER_NAME, CLUSTER_NAME_RULE, KIND_CLUSTER_SCHEMAS, type KindClusterOptions } from './options.ts';
import { withAddresses } from './output.ts';
import { portsOf } from './port-rules.ts';
import { Registry } from './registry.ts';
import { MIRRORS_FAULT } from './registry-nodes.ts';
import { hasMirrors, registryIn } from './registry-rules.ts';
import { deleteIfOwn } from './removal.ts';

export type { KindClusterOptions, KindMount, KindPort, KindRegistry } from './options.ts';

/** A local cluster in containers. It is created if missing, started if stopped, and never recreated. */
export const kindCluster = defineStep<KindClusterOptions, Cluster>({
  kind: 'kindCluster',
  options: KIND_CLUSTER_SCHEMAS,
  tools: () => [KIND, engineTool()],
  cluster: 'provides',
  local: true,
  publicResult: true,
  windDown: '35s',
  sources: ({ config, images }) => [
    ...(typeof config === 'string' ? sourcesAt(config) : []),
    ...(Array.isArray(images) ? images : []).map(
      (reference: string) => ({ type: 'image', reference }) as const,
    ),
  ],
  withoutImages: (options) => ({ ...options, images: [] }),

  async validate(options, { name, given, cwd }) {
    const config = await buildConfig(options, cwd);
    checkProvider();
    await checkMounts(options, cwd);
    checkRegistry(options, config);
    if (given.has('name') || CLUSTER_NAME.test(config.name ?? name)) return;
    throw new SlipwayError(
      'INVALID_OPTION',
      config.name
        ? `"config.name" must be ${CLUSTER_NAME_RULE}.`
        : `its id is no cluster name (${CLUSTER_NAME_RULE}). Set the option "name".`,
    );
  },

  async apply(options, context) {
    const config = await buildConfig(options, context.cwd);
    const name = options.name ?? config.name ?? context.name;
    const kind = new Kind(name, context);
    const [registry, wanted] = [new Registry(name, context), registryIn(options)];
    const check = async () => {
      await checkHost(config, context);
      if (wanted) await registry.prepare(wanted);
    };
    const create = () => createIfMissing({ name, config, check }, kind, context);
    const created = await context.retry(create, { if: isNotYet });

    const findFitting = async () => {
      const found = await findNodes(name, context);
      const differences = created ? [] : visibleDifferences(options, config, found);
      if (differences.length > 0) throw changedConfig(name, differences.join(', and '));
      return found;
    };
    let nodes = await findFitting();
    if (await startStopped(name, nodes, context)) nodes = await findFitting();

    const cluster = await kind.cluster();
    await context.wait(async (waiting) => {
      const kube = waiting.connect(cluster);
      const assertHealthy = async () => {
        const lack = await findLack(kube, config, nodes);
        if (lack) throw notYet(lack);
      };
      await waiting.retry(assertHealthy, { if: isNotYet, pauseMs: 25 });
    });
    if (!created && (await hasOtherConfig(context.connect(cluster), config)))
      throw changedConfig(name, 'it was made from another configuration');

    const port = wanted && (await registry.ensure(wanted, { kube: context.connect(cluster), nodes }));
    if (options.images?.length) {
      context.progress('loading images');
      await loadImages(name, options.images, context);
    }
    context.progress(created ? 'created' : 'running');
    return withAddresses(name, cluster, nodes, port);
  },

  async read(options, context) {
    const name = await nameOf(options, context);
    const { nodes, exists } = await context.retry(() => lookFor(name, context), { if: isNotYet });
    if (!exists) return 'absent';
    if (nodes.some(({ status }) => status !== 'running'))
      throw new SlipwayError('UNREACHABLE', `kind cluster "${name}" is stopped. "up" starts it.`);
    const wanted = registryIn(options);
    const [cluster, registry] = await Promise.all([
      new Kind(name, context).cluster(),
      wanted && new Registry(name, context).read(wanted),
    ]);
    return { output: await withAddresses(name, cluster, nodes, registry?.port), missing: registry?.lack };
  },

  async diff(options, context) {
    const [name, config] = [await nameOf(options, context), await buildConfig(options, context.cwd)];
    const { nodes, exists, isUnfinished } = await context.retry(() => lookFor(name, context), {
      if: isNotYet,
    });
    // What a killed run has left may hold the ports, and is removed first.
    if (isUnfinished) return [{ action: 'create', object: `Cluster/${context.name}` }];
    const registry = registryIn(options);
    if (exists && !registry) return [];
    const kube = exists ? context.connect(await new Kind(name, context).cluster()) : undefined;
    return changesOf({ name, config, registry }, kube && { kube, nodes }, context);
  },

  async destroy(options, context) {
    const name = await nameOf(options, context);
    await context.retry(() => deleteIfOwn(name, new Kind(name, context), context), { if: isNotYet });
  },
});

function checkRegistry(options: Partial<KindClusterOptions>, config: KindConfig): void {
  const wanted = registryIn(options);
  if (wanted && hasMirrors([config.containerdConfigPatches].flat().join('\n')))
    throw new SlipwayError('INVALID_OPTION', MIRRORS_FAULT);
  if (portsOf(config).some(({ port, protocol }) => port === wanted?.port && protocol === 'tcp'))
    throw new SlipwayError(
      'INVALID_OPTION',
      `the registry and a node both ask for host port ${wanted?.port}.`,
    );
}

async function nameOf(options: KindClusterOptions, context: StepContext): Promise<string> {
  return options.name ?? (await buildConfig(options, context.cwd)).name ?? context.name;
}

/** Resolves to whether any node had to be started. */
async function startStopped(
  name: string,
  nodes: readonly NodeContainer[],
  context: StepContext,
): Promise<boolean> {
  if (nodes.some(({ status }) => status === 'created'))
    throw brokenCluster(name, 'is half made: a node never started');
  const stopped = nodes.filter(({ status }) => status !== 'running');
  for (const node of stopped) {
    context.progress(`starting the stopped node ${node.name}`);
    await context
      .exec(engineTool(), [node.status === 'paused' ? 'unpause' : 'start', node.name])
      .catch((error: unknown) => {
        throw explainKindError(error);
      });
  }
  return stopped.length > 0;
}

function changedConfig(name: string, difference: string): SlipwayError {
  return brokenCluster(name, `is not the one that the plan describes: ${difference}`);
}
