import { SlipwayError, type Change, type StepContext } from 'slipway/define';
import type { KindConfig } from './config.ts';
import { findHostFaults } from './host.ts';
import type { KindRegistry } from './options.ts';
import { Registry, type RunningCluster } from './registry.ts';
import { registryName } from './registry-rules.ts';

/** Throws for all that is certain to break a new cluster, and warns of what may. */
export async function checkHost(config: KindConfig, context: StepContext): Promise<void> {
  const faults = await findHostFaults(config, context);
  for (const { message } of faults.filter(({ isCertain }) => !isCertain)) context.warn(message);
  const certain = faults.filter(({ isCertain }) => isCertain).map(({ message }) => message);
  if (certain.length > 0) throw new SlipwayError('CHECK_FAILED', certain.join('\n'));
}

/** What a run would do, and what it would refuse. Without `running`, the cluster is still to be made. */
export async function changesOf(
  { name, config, registry }: { name: string; config: KindConfig; registry: KindRegistry | undefined },
  running: RunningCluster | undefined,
  context: StepContext,
): Promise<Change[]> {
  const creation: Change = { action: 'create', object: `Cluster/${context.name}` };
  const ofCluster = running ? [] : await checkHost(config, context).then(() => [creation], refused(creation));
  const ofRegistry = registry
    ? await new Registry(name, context)
        .diff(registry, running)
        .catch(refused({ action: 'create', object: `Registry/${registryName(name)}` }))
    : [];
  return [...ofCluster, ...ofRegistry];
}

function refused(change: Change) {
  return (error: unknown): Change[] => {
    if (!(error instanceof SlipwayError && ['CHECK_FAILED', 'CONFLICT'].includes(error.code))) throw error;
    return [{ ...change, refusal: { code: error.code, message: error.message } }];
  };
}
