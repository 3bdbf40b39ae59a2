import * as v from 'valibot';
import {
  booleanOption,
  isOutput,
  nonEmptyString,
  optional,
  optionsOf,
  type AnyDefinition,
  type BaseContext,
  type Node,
  type OpenPlatform,
  type Output,
  type Platform,
  type Session,
} from '#core';
import { KubeClient, type ClientBinding } from '../client/kube-client.ts';
import { isCluster, type Cluster } from '../connection/cluster.ts';
import type { KubeconfigChoice } from '../connection/kubeconfig.ts';
import { isSecret, secretValuesOf } from '../objects/secret-data.ts';
import { hasReadiness, readiness, ruleIn } from '../readiness/readiness.ts';
import type { ReadinessRules } from '../readiness/verdict.ts';
import { checkCallerSettings, unusedSetting, usesCallerCluster } from './caller-settings.ts';
import { childEnvironment, type Environment } from './child-environment.ts';
import { asCluster, Clusters, type StartSandbox } from './clusters.ts';
import { fieldManager, type StepContext } from './context.ts';

/** A context or a kubeconfig, a cluster step, or the cluster that an earlier run yielded. */
export type CallerCluster = KubeconfigChoice | Output<Cluster> | Cluster;

export interface KubernetesOptions {
  /** For steps whose plan names no cluster. Default: the current context, or the pod's service account. */
  cluster?: CallerCluster;
  /** Move charts that have no `version` to their newest one. */
  upgrade?: boolean;
}

/** How to put a sandbox in place of each cluster. */
export interface SandboxMode {
  readonly start: StartSandbox;
  readonly definition: AnyDefinition;
}

const choiceSchema = v.strictObject({
  context: v.optional(nonEmptyString),
  kubeconfig: v.optional(nonEmptyString),
});

/** Gives the core's opaque targets their meaning: Kubernetes clusters. */
export function kubernetes(options: KubernetesOptions, sandbox?: SandboxMode): Platform {
  return {
    planOptions: {
      readiness: optional('an object of functions by kind', v.record(v.string(), v.function())),
    },
    runOptions: {
      sandbox: booleanOption,
      upgrade: booleanOption,
      cluster: optional(
        '{ context, kubeconfig } or a cluster step',
        v.lazy((value) => (isOutput(value) || isCluster(value) ? v.unknown() : choiceSchema)),
      ),
    },
    callerCluster: isOutput(options.cluster) ? options.cluster : undefined,
    substitute: (definition) =>
      sandbox && definition.cluster === 'provides' ? sandbox.definition : definition,
    open: (session) => openKubernetes(session, options, sandbox),
  };
}

function openKubernetes(
  session: Session,
  options: KubernetesOptions,
  sandbox: SandboxMode | undefined,
): OpenPlatform {
  const { cluster: caller = {}, upgrade = false } = options;
  const choice = isOutput(caller) || isCluster(caller) ? {} : caller;
  const clusters = new Clusters(session, isCluster(caller) ? caller : choice, sandbox?.start);
  const rules = optionsOf(session.plan).readiness as ReadinessRules | undefined;

  const check = (nodes: readonly Node[]) => {
    checkCallerSettings(nodes, choice, Boolean(sandbox));
    if (!isOutput(caller) && !isCluster(caller)) return;
    const isUsed = nodes.some((node) => usesCallerCluster(node, isOutput(caller) ? caller : undefined));
    if (!isUsed) throw unusedSetting('The run\'s option "cluster"', false);
  };

  const preflight = async (nodes: readonly Node[], signal: AbortSignal) => {
    const users = nodes
      .filter((node) => node.cluster === undefined)
      .map((node) => node.step.definition.cluster);
    // Starting a sandbox on a task's first use would count against that task's timeout.
    if (users.includes('required') || (sandbox && nodes.some((node) => usesCallerCluster(node))))
      return clusters.reachCaller(signal);
    if (sandbox || users.every((use) => use === 'provides')) return;
    // Tasks alone may never use it, so a missing kubeconfig matters only if one was asked for.
    await clusters.pinCaller().catch((error: unknown) => {
      if (choice.context ?? choice.kubeconfig) throw error;
    });
  };

  const extend = (
    context: BaseContext,
    target: { readonly value: unknown } | undefined,
    definition: AnyDefinition,
  ): StepContext => {
    const cluster = target?.value === undefined ? undefined : asCluster(target.value);
    const binding: Omit<ClientBinding, 'connect'> = {
      signal: context.signal,
      namespace: context.namespace,
      manager: fieldManager(context.instance),
      onWarning: context.warn,
      onProgress: context.progress,
      onFault: (error) => context.progress(error.message),
      onObject: (object, direction) => {
        if (!isSecret(object)) return;
        context.conceal(secretValuesOf(object));
        if (direction === 'read') context.markSensitive();
      },
    };
    const kube = new KubeClient({ ...binding, connect: () => clusters.connect(target) });
    let environment: Promise<Environment> | undefined;
    const pinned = () => (environment ??= childEnvironment(context, kube));
    const { exec } = context;
    // A step that provides a cluster runs on none.
    if (definition.cluster !== 'provides') {
      context.exec = async (tool, args, options) =>
        exec(tool, args, { ...options, env: { ...(await pinned()), ...options?.env } });
    }
    return Object.assign(context, {
      kube,
      childEnvironment: pinned,
      sandbox: Boolean(sandbox) || (cluster ?? (isCluster(caller) ? caller : undefined))?.sandbox === true,
      upgrade,
      caller: choice,
      connect: (other: Cluster) => new KubeClient({ ...binding, connect: () => clusters.open(other) }),
      readiness: (object) => readiness(object, rules),
      hasOwnRule: (kind) => ruleIn(rules ?? {}, kind) !== undefined,
      hasReadiness: (kind) => hasReadiness(kind, rules),
    } satisfies Omit<StepContext, keyof BaseContext>);
  };

  return { check, preflight, extend, announce: (cluster) => void clusters.announce(asCluster(cluster)) };
}
