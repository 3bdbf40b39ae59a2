import { givenOptions, isOutput, runsOnNoCluster, SlipwayError, type Node } from '#core';
import { isCluster, type KubeconfigChoice } from '#kube';
import type { Clusters } from './clusters.ts';

/** Whether a step would run on the caller's cluster, given one. */
export function usesCallerCluster(node: Node, callerCluster?: unknown): boolean {
  const use = node.step.definition.cluster ?? 'optional';
  // A task that only prepares the plan's own cluster is no reason to think that the caller's is meant.
  return (
    node.cluster === callerCluster && (use === 'required' || (use === 'optional' && !node.precedesCluster))
  );
}

/** Someone who names a cluster expects the install to land there, so a name that nothing uses is an error. */
export function checkCallerSettings(
  nodes: readonly Node[],
  choice: KubeconfigChoice,
  sandbox: boolean,
): void {
  for (const setting of ['context', 'kubeconfig'] as const) {
    if (choice[setting] === undefined) continue;
    const honours = (node: Node) =>
      usesCallerCluster(node) ||
      node.step.definition.callerSettings?.(givenOptions(node.step)).includes(setting);
    if (sandbox || !nodes.some(honours)) throw unusedSetting(`The ${setting} "${choice[setting]}"`, sandbox);
  }
}

/** Throws if these steps need the caller's cluster, and that cannot be had. */
export async function reachCallerFor(
  nodes: readonly Node[],
  clusters: Clusters,
  { choice, sandbox }: { readonly choice: KubeconfigChoice; readonly sandbox: boolean },
  signal: AbortSignal,
): Promise<void> {
  const users = nodes.filter((node) => node.cluster === undefined);
  const isNeeded = (node: Node) =>
    node.step.definition.cluster === 'required' ||
    // Starting a sandbox on a task's first use would count against that task's timeout.
    ((sandbox || node.step.common.once === true) && usesCallerCluster(node));
  if (users.some(isNeeded)) return clusters.reachCaller(signal);
  if (sandbox || users.every((node) => runsOnNoCluster(node.step.definition))) return;
  // Tasks alone may never use it, so a missing kubeconfig matters only if one was asked for.
  await clusters.pinCaller().catch((error: unknown) => {
    if (choice.context ?? choice.kubeconfig) throw error;
  });
}

function unusedSetting(subject: string, sandbox: boolean): SlipwayError {
  const reason = sandbox
    ? 'a sandbox takes the place of every cluster'
    : 'the plan names the cluster of each of its steps';
  return new SlipwayError('INVALID_OPTION', `${subject} would be used by no step: ${reason}.`);
}

/** The same for a cluster step or a cluster that the caller has given. */
export function checkCallerCluster(nodes: readonly Node[], caller: unknown): void {
  if (!isOutput(caller) && !isCluster(caller)) return;
  const isUsed = nodes.some((node) => usesCallerCluster(node, isOutput(caller) ? caller : undefined));
  if (!isUsed) throw unusedSetting('The run\'s option "cluster"', false);
}
