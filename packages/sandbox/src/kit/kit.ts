import * as v from 'valibot';
import { booleanOption, findTool, optional, SlipwayError, stringOption, type OptionSchemas } from '#core';
import type { Cluster, Kube, KubeObject, ObjectOf, ResourceSpec } from '#kube';
import type { FaultOptions } from '../faults/proxy.ts';
import { DISTROS, PROVIDERS, type Pose, type PosedDistro, type PosedProvider } from '../poses.ts';
import { expectOperators } from '../operators.ts';
import { startSandbox } from '../sandbox.ts';
import { assertOptions } from '../shared/assert-options.ts';
import type { Stage } from '../shared/stage.ts';
import { Webhooks, type Webhook, type WebhookOptions } from '../webhooks/webhooks.ts';
import {
  playController,
  playLoadBalancer,
  type Controller,
  type Reconcile,
  type StatusOf,
} from './controller.ts';
import { Network, type Faults } from './network.ts';
import type { PodSelector } from './pod-selector.ts';
import { PodScripts, type ScriptedPods } from './pods.ts';
import { Runs } from './runs.ts';

export interface KitOptions {
  /** Pose as this distro, to `detectDistro`, the checks and whatever else reads the API. */
  distro?: PosedDistro;
  /** Pose as a machine of this cloud. Default: that of `eks`, `gke` or `aks`, and else none. */
  provider?: PosedProvider;
  /** Call admission webhooks. Those that the test does not play admit everything, once their pods are ready. */
  webhooks?: boolean;
  /** The name of its context. Default: `sandbox`. */
  name?: string;
  /** Paths of programs by name, such as `{ helm: '/opt/helm3/helm' }`. */
  tools?: Readonly<Record<string, string>>;
}

/** A sandbox, and the parts of a cluster that a test can play in it. */
export interface Kit {
  /** A client with every right, for setting the scene and for assertions. It meets no faults. */
  readonly kube: Kube;
  /** For the option `cluster` of Slipway's other functions, such as `doctor`. */
  readonly cluster: Cluster;
  /** The path of a kubeconfig, for kubectl, Helm or the command. */
  readonly kubeconfig: string;
  /**
   * Chooses pods to script. Where several scripts choose one pod, the last wins.
   *
   * @example
   * sandbox.pods({ name: 'db' }).crash({ log: 'FATAL: no space left' });
   */
  pods(this: void, selector?: PodSelector): ScriptedPods;
  /**
   * Plays the admission webhook of this name. That is one which the plan registers, unless `on` is given.
   * The sandbox must have been started with `webhooks: true`.
   *
   * @example
   * await sandbox.webhook('policy.example.com', { on: 'services', deny: () => 'not today' });
   */
  webhook<const Kind extends ResourceSpec = string>(
    this: void,
    name: string,
    options?: WebhookOptions<Kind>,
  ): Promise<Webhook>;
  /**
   * Plays the controller of a kind, whose CRD may be still to come. `reconcile` gets each object when it appears,
   * and again when its spec, labels or annotations change.
   *
   * @example
   * sandbox.controller('certificates.cert-manager.io', () => ({ conditions: [{ type: 'Ready', status: 'True' }] }));
   */
  controller<const Kind extends ResourceSpec, const Status extends StatusOf<ObjectOf<Kind>>>(
    this: void,
    kind: Kind,
    reconcile: Reconcile<ObjectOf<Kind>, Status>,
  ): Controller;
  /** Gives every Service of the type LoadBalancer this IP address or host name. */
  loadBalancer(this: void, address: string): Controller;
  /** Puts a bad network between the sandbox and the runs that start from now on, their Helm included. */
  faults(this: void, options: FaultOptions): Promise<Faults>;
  /** Kills the API server, as a crash would. What it has stored stays. */
  stopApiServer(this: void): Promise<void>;
  /** Starts the API server again, and resolves once it is ready. */
  startApiServer(this: void): Promise<void>;
  /** Aborts its runs, and ends its processes. It rejects with a handler's error that no run has reported. */
  stop(this: void): Promise<void>;
}

/** Does some work on the cluster as a run reaches it. The signal aborts when a handler throws or the kit stops. */
export type Conduct = <T>(work: (cluster: Cluster, signal: AbortSignal) => Promise<T>) => Promise<T>;

const oneOf = (table: object) =>
  optional(`one of ${Object.keys(table).join(', ')}`, v.picklist(Object.keys(table)));

const SCHEMAS: OptionSchemas<KitOptions> = {
  distro: oneOf(DISTROS),
  provider: oneOf(PROVIDERS),
  webhooks: booleanOption,
  name: stringOption,
  tools: optional('an object of paths by name', v.record(v.string(), v.string())),
};

/** `moreSchemas` are for the options that the caller sees to itself. */
export async function startKit(
  options: KitOptions,
  moreSchemas: OptionSchemas,
): Promise<{ kit: Kit; conduct: Conduct; onError: Stage['onError'] }> {
  assertOptions('startSandbox()', options, { ...SCHEMAS, ...moreSchemas });
  const runs = new Runs();
  const scripts = new PodScripts();
  let webhooks: Webhooks | undefined;
  const { kube, cluster, kubeconfig, alive, stopApiServer, startApiServer, stop } = await startSandbox({
    name: options.name,
    tool: (tool) => findTool(tool, options.tools),
    pose: poseOf(options),
    script: scripts,
    webhooks: options.webhooks,
    dial: (host, port) => webhooks?.serverAt(host, port),
  });
  const stage = { kube, alive, onError: runs.interrupt };
  if (options.webhooks) webhooks = new Webhooks(stage);
  const network = new Network(cluster);

  let preparing: Promise<void> | undefined;

  const kit: Kit = {
    kube,
    cluster,
    kubeconfig,
    pods: (selector = {}) => scripts.choose(selector),
    async webhook(name, behaviour = {}) {
      if (webhooks) return webhooks.play(name, behaviour);
      throw new SlipwayError(
        'INVALID_OPTION',
        'webhook(): this sandbox calls no webhooks. Start it with { webhooks: true }.',
      );
    },
    controller(kind: ResourceSpec, reconcile: Reconcile<never, object>) {
      const controller = playController(kind, reconcile as Reconcile<KubeObject>, stage);
      // It fails only if the sandbox has stopped.
      preparing ??= expectOperators(kube).catch(() => {});
      return controller;
    },
    loadBalancer: (address) => playLoadBalancer(address, stage),
    faults: (faults) => network.spoil(faults),
    stopApiServer,
    startApiServer,
    stop: () => runs.close().finally(() => Promise.all([network.close(), stop()])),
  };
  return {
    kit,
    conduct: (work) => runs.conduct(async (signal) => (await preparing, work(network.cluster, signal))),
    onError: stage.onError,
  };
}

function poseOf({ distro, provider }: KitOptions): Pose {
  const [own, cloud] = [distro && DISTROS[distro], provider && PROVIDERS[provider]];
  if (cloud && own?.providerID && own.providerID !== cloud.providerID)
    throw new SlipwayError('INVALID_OPTION', `startSandbox(): ${distro} does not run on ${provider}.`);
  return { ...own, ...cloud };
}
