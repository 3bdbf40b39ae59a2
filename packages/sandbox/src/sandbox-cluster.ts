import type { AnyDefinition } from '#core';
import type { Cluster } from '#kube';
import { defineStep, type SandboxMode, type StepDefinition } from '#engine';
import { SANDBOX_TOOLS } from './components.ts';
import { startSandbox } from './sandbox.ts';

const definition: StepDefinition<object, Cluster> = {
  kind: 'sandboxCluster',
  options: {},
  tools: SANDBOX_TOOLS,
  cluster: 'provides',
  local: true,
  simulated: true,
  publicResult: true,
  windDown: '5s',
  async apply(_options, { id, signal, tool, defer, progress }) {
    progress('starting a sandbox');
    const { cluster, stop } = await startSandbox({ name: `sandbox-${id}`, signal, tool });
    defer(stop);
    progress('a sandbox');
    return cluster;
  },
  read: () => 'absent',
};

/** A throw-away cluster that ends with the run: a real control plane, and a node that runs no container. */
export const sandboxCluster = defineStep(definition);

/** Puts a sandbox in place of each cluster of a run. */
export const SANDBOX_MODE: SandboxMode = {
  definition: definition as unknown as AnyDefinition,
  async start(session) {
    const starting = startSandbox({ signal: session.halted, tool: (tool) => session.tool(tool) });
    session.defer(() =>
      starting.then(
        ({ stop }) => stop(),
        () => {},
      ),
    );
    return (await starting).cluster;
  },
};

/** Puts one sandbox that is running already in place of every cluster of a run. */
export function lastingSandboxMode(cluster: Cluster): SandboxMode {
  const standIn: AnyDefinition = {
    kind: definition.kind,
    cluster: 'provides',
    publicResult: true,
    apply: () => cluster,
    read: () => ({ output: cluster }),
  };
  return { definition: standIn, start: () => Promise.resolve(cluster), lasts: true };
}
