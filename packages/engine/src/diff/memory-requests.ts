import pLimit from 'p-limit';
import {
  Preview,
  selectSteps,
  stepsBehind,
  withPreview,
  type BaseContext,
  type Node,
  type Session,
} from '#core';
import { needsOf, Planned, viewOf, type KubeObject } from '#kube';
import { areRemote } from '../objects/load.ts';
import { neededPlans } from '../prerequisite/need.ts';
import { isRemote } from '../release/source.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { isPrebuilt } from '../sources/bundled.ts';
import type { StepDefinition } from '../step/define.ts';
import { fullContext } from '../step/full-context.ts';
import { ancestorsOf, mayPublish, onlyApplies } from './proposal.ts';

const LIMIT_MS = 20_000;
const NONE = { expected: 0, least: 0 };

/**
 * What the pods of a run request of the cluster that the step `id` provides, found without that cluster. A step that
 * cannot be rendered yet counts for nothing, and says in its turn what is wrong.
 */
export async function memoryRequests(id: string, all: readonly Node[], session: Session) {
  const nodes = selectSteps(all, session.settings);
  const here = nodes.filter(
    ({ cluster }) =>
      stepsBehind(cluster)
        .map((step) => step.id)
        .join() === id,
  );
  const preview = new Preview(all, session, { withoutClusters: true, isSilent: true });
  const limit = pLimit(session.settings.concurrency);
  const parts = await Promise.all(here.map((node) => limit(requestsOf, node, preview).catch(() => NONE)));
  const total = (key: keyof typeof NONE) => parts.reduce((sum, part) => sum + part[key], 0);

  // A task or a patch may lower a request, or scale a workload down.
  const mayMend = (node: Node) =>
    !node.step.definition.passive && !isPrebuilt(node.step.definition) && !onlyApplies(node);
  const isSure =
    kubernetesOf(session).options.validate !== false &&
    session.settings.patienceMs !== Infinity &&
    !here.some(mayMend);
  const ofNeeded = await expectedOfNeeded(preview, here);
  return { expected: total('expected') + ofNeeded, least: isSure ? total('least') : 0 };
}

/** A new cluster has none of the plans that these steps need. `seen` are the installs that are counted already. */
async function expectedOfNeeded(
  preview: Preview,
  nodes: readonly Node[],
  seen = new Set<string>(),
): Promise<number> {
  const needed = await neededPlans(preview, { withCluster: false }).catch(() => []);
  let total = 0;
  for (const { id, install, plan, options, platform } of needed) {
    if (seen.has(install.annotation) || !nodes.some(({ step }) => step.id === id)) continue;
    seen.add(install.annotation);
    const view = { ...options, mayLack: true, withoutClusters: true };
    const counting = withPreview(plan, view, platform, async (given) => {
      const within = given.with({ ignoreConditions: false });
      const parts = await Promise.all(within.nodes.map((node) => requestsOf(node, within).catch(() => NONE)));
      return parts.reduce(
        (sum, { expected }) => sum + expected,
        await expectedOfNeeded(within, within.nodes, seen),
      );
    });
    total += await counting.catch(() => 0);
  }
  return total;
}

async function requestsOf(node: Node, preview: Preview): Promise<typeof NONE> {
  const { step } = node;
  const { desire, render } = step.definition as StepDefinition<unknown, unknown>;
  const resolved = desire && (await preview.consider(node, { withCluster: false }));
  if (!resolved || resolved.holds !== true) return NONE;
  const mayFetch = !ancestorsOf(node).some((one) => mayPublish(one) && !isPrebuilt(one.step.definition));
  const { retry, giveUpAfter } = step.common;

  const work = async (base: BaseContext) => {
    const context = Object.assign(fullContext(base), { warn: () => {} });
    const desired = await desire(resolved.options.values, context);
    const { objects, release } = desired;
    if (!mayFetch && ((release && isRemote(release)) || (objects && areRemote(objects)))) return NONE;
    const rendered = ((await render?.(resolved.options.values, context)) ?? []) as KubeObject[];
    const isAwaited = (release ?? desired).wait !== false && retry === undefined && giveUpAfter !== false;
    const isScaled = rendered.some(({ kind }) => kind === 'HorizontalPodAutoscaler');
    const isSure = isAwaited && !isScaled && mayFetch && !resolved.options.unknown;
    // A DaemonSet may match no node, and a hook may never run.
    const awaited = rendered.filter(
      (one) =>
        /^(Deployment|StatefulSet)$/.test(one.kind) &&
        !one.spec?.paused &&
        !one.metadata.annotations?.['helm.sh/hook'] &&
        !context.hasOwnRule(one),
    );
    return {
      expected: await memoryOf(rendered, context.signal),
      least: isSure ? await memoryOf(awaited, context.signal) : 0,
    };
  };
  return (await preview.withContext(step, { ...resolved, timeoutMs: LIMIT_MS }, work)).value;
}

async function memoryOf(objects: readonly KubeObject[], signal: AbortSignal): Promise<number> {
  const changes = objects.map((after) => ({ action: 'create', object: after.kind, after }));
  const step = { id: '', changes, state: 'pending', follows: () => false, waitsFor: () => true } as const;
  return (await needsOf(new Planned([step]), viewOf(undefined, signal))).get('')?.memory ?? 0;
}
