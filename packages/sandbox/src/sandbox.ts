import { findTool, SlipwayError, withBackoff, withTimeLimit, Workspace, type Tool } from '#core';
import type { Cluster, Kube } from '#kube';
import { installableTool } from '#steps';
import { COMPONENTS, type Component } from './components.ts';
import { ControlPlane, PortTaken } from './control-plane.ts';
import { startEgress, type Dial } from './egress.ts';
import { registerNode, simulatePods } from './node.ts';
import { registerStorageClass, simulateVolumes } from './volumes.ts';

const START_LIMIT_MS = 120_000;

export interface SandboxOptions {
  readonly name?: string;
  /** Cancels the start. */
  readonly signal?: AbortSignal;
  readonly tool?: (tool: Tool) => string;
  /** Call admission webhooks. No code of theirs runs in a sandbox, so `dial` must lead to some. */
  readonly webhooks?: boolean;
  readonly dial?: Dial;
}

export interface Sandbox {
  readonly cluster: Cluster;
  /** A client with every right. */
  readonly kube: Kube;
  /** Kills the API server, as a crash would. What it has stored stays. */
  stopApiServer(this: void): Promise<void>;
  /** Starts the API server again, at the same address, and resolves once it is ready. */
  startApiServer(this: void): Promise<void>;
  /** Ends its processes and removes its folder. That happens too if this process is killed. */
  stop(this: void): Promise<void>;
}

/** Starts a throw-away cluster: a real control plane on loopback, with one simulated node. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  if (process.platform === 'win32')
    throw new SlipwayError('MISSING_TOOL', 'The sandbox does not run on Windows. Use kind, or WSL.');
  const start = (signal: AbortSignal) =>
    withBackoff(() => startOnce(options, signal), { signal, retryIf: (error) => error instanceof PortTaken });
  return withTimeLimit(START_LIMIT_MS, start, options.signal);
}

async function startOnce(options: SandboxOptions, signal: AbortSignal): Promise<Sandbox> {
  const { name = 'sandbox', tool = findTool, webhooks = false, dial } = options;
  const paths = COMPONENTS.map((component) => [component, tool(installableTool(component))]);
  const programs = Object.fromEntries(paths) as Record<Component, string>;

  // Nothing in it is worth a graceful end.
  const workspace = new Workspace(0);
  const plane = new ControlPlane(workspace, { name, programs, webhooks });
  let stopEgress: (() => void) | undefined;
  let simulation: Promise<unknown> | undefined;
  const stop = async () => {
    await plane.disconnect();
    await simulation;
    stopEgress?.();
    await workspace.close();
  };

  try {
    stopEgress = await startEgress(plane.folder, dial);
    const { cluster, kube } = await plane.start(signal);
    await Promise.all([registerNode(kube), registerStorageClass(kube)]);
    simulation = Promise.allSettled(
      [simulatePods, simulateVolumes].map((play) => keepPlaying(() => play(kube), plane.alive)),
    );
    return {
      cluster,
      kube,
      stopApiServer: () => plane.stopApiServer(),
      startApiServer: () => plane.startApiServer(),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

/** A plan can break the simulation for a while, as with an admission policy that refuses its writes. */
function keepPlaying(play: () => Promise<void>, signal: AbortSignal): Promise<void> {
  return withBackoff(play, { signal, retryIf: () => true });
}
