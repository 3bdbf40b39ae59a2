import { join } from 'node:path';
import { findTool, SlipwayError, withBackoff, withTimeLimit, Workspace, type Tool } from '#core';
import type { Cluster, Kube } from '#kube';
import { COMPONENTS, toolOf, type Component } from './components.ts';
import { ControlPlane, PortTaken } from './control-plane.ts';
import { FILES } from './credentials.ts';
import { startEgress, type Dial } from './egress.ts';
import { thisHost, whyNoSandbox } from './host.ts';
import { Kubelet, type PodScript } from './kubelet/kubelet.ts';
import { NODE, registerNode } from './kubelet/node.ts';
import { declareNoOperators } from './operators.ts';
import type { Pose } from './poses.ts';
import { posedVersion, servePosedKinds } from './posing.ts';
import { keepPlaying } from './shared/keep-playing.ts';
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
  readonly pose?: Pose;
  readonly script?: PodScript;
}

export interface Sandbox {
  readonly cluster: Cluster;
  /** A client with every right. */
  readonly kube: Kube;
  /** The path of its kubeconfig. */
  readonly kubeconfig: string;
  /** Aborts when the sandbox ends. */
  readonly alive: AbortSignal;
  /** Kills the API server, as a crash would. What it has stored stays. */
  stopApiServer(this: void): Promise<void>;
  /** Starts the API server again, at the same address, and resolves once it is ready. */
  startApiServer(this: void): Promise<void>;
  /** Ends its processes and removes its folder. That happens too if this process is killed. */
  stop(this: void): Promise<void>;
}

/** Starts a throw-away cluster: a real control plane on loopback, with one simulated node. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  if (process.platform === 'win32') throw new SlipwayError('MISSING_TOOL', `${whyNoSandbox(thisHost())}.`);
  const start = (signal: AbortSignal) =>
    withBackoff(() => startOnce(options, signal), { signal, retryIf: (error) => error instanceof PortTaken });
  return withTimeLimit(START_LIMIT_MS, start, options.signal);
}

async function startOnce(options: SandboxOptions, signal: AbortSignal): Promise<Sandbox> {
  const { name = 'sandbox', tool = findTool, webhooks = false, dial, pose = {}, script } = options;
  const paths = COMPONENTS.map((component) => [component, tool(toolOf(component))]);
  const programs = Object.fromEntries(paths) as Record<Component, string>;
  const settings = {
    name,
    programs,
    webhooks,
    version: await posedVersion(programs['kube-apiserver'], pose),
  };
  const kubelet = new Kubelet(script);
  const route: Dial = (host, port) =>
    host === NODE.address && port === NODE.kubeletPort ? kubelet.server : dial?.(host, port);

  // Nothing in it is worth a graceful end.
  const workspace = new Workspace(0);
  const plane = new ControlPlane(workspace, settings);
  let stopEgress: (() => void) | undefined;
  let simulation: Promise<unknown> | undefined;
  const stop = async () => {
    await plane.disconnect();
    await simulation;
    stopEgress?.();
    await workspace.close();
  };

  try {
    stopEgress = await startEgress(plane.folder, route);
    const { cluster, kube } = await plane.start(signal);
    await Promise.all([
      registerNode(kube, pose),
      registerStorageClass(kube),
      declareNoOperators(kube, signal),
      servePosedKinds(kube, pose, signal),
    ]);
    simulation = Promise.all(
      [() => kubelet.play(kube), () => simulateVolumes(kube)].map((play) => keepPlaying(play, plane.alive)),
    );
    return {
      cluster,
      kube,
      kubeconfig: join(plane.folder, FILES.kubeconfig),
      alive: plane.alive,
      stopApiServer: () => plane.stopApiServer(),
      startApiServer: () => plane.startApiServer(),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
