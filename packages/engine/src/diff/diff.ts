import pLimit from 'p-limit';
import {
  describeStep,
  preflightSteps,
  selectSteps,
  withPrefix,
  type Change,
  type Node,
  type Preview,
} from '#core';
import type { KindRef } from '#kube';
import { kubernetesOf } from '../session/kubernetes.ts';
import { withFit } from './diff-fit.ts';
import { diffPruning } from './diff-pruning.ts';
import { withRestarts } from './diff-restarts.ts';
import { diffVersion } from './diff-version.ts';
import { maskChange } from './mask-change.ts';
import { meanwhileOf, planRefusals } from './plan-refusals.ts';
import { proposeWithPlanned } from './planned-objects.ts';
import { ancestorsOf, deletedBy, followingOn, wantedBy } from './proposal.ts';
import { canDiff, proposeStep, type NotedProposal } from './propose-step.ts';
import { freshnessOf } from './stale-outputs.ts';
import { withNeededSteps, type StepDiff } from './step-diff.ts';

/** What `up` would change. It writes nothing, and runs no task. */
export async function diffSteps(plain: Preview): Promise<StepDiff[]> {
  const { session, evaluator } = plain;
  const nodes = selectSteps(plain.nodes, session.settings);
  const running = await preflightSteps(nodes, evaluator, session, ({ step }) => canDiff(step.definition));
  await session.platform.preflight(running, session.halted);
  const ofVersion = await diffVersion(plain);

  const { proposals, preview } = await proposeAll(nodes, plain);
  const steps = new Map<string, StepDiff>();
  const isFirst = firstOfEachNamespace(nodes);
  const all = [...withRefusals(proposals), ...(await diffPruning(proposals, preview))];
  for (const step of await withRestarts(all, proposals, preview)) {
    const { id, changes, notes } = step;
    const known = steps.get(id) ?? { ...step, changes: [], notes: [] };
    const real = changes
      .filter((change) => change.action !== 'unchanged' && isFirst(id, change))
      .map((change) => maskChange(change, session.secrets));
    const remarks = changes.flatMap(({ action, object, note }) =>
      action === 'unchanged' && note ? `${object}: ${note}.` : [],
    );
    steps.set(id, {
      ...known,
      ...(step.refusal && { refusal: step.refusal }),
      changes: [...known.changes, ...real],
      notes: [...known.notes, ...notes, ...remarks],
    });
  }
  const proposed = new Map([...proposals].map(([{ step }, { changes }]) => [step.id, changes]));
  const fitted = await withFit([...steps.values()], proposals, preview);
  return [...ofVersion, ...fitted.flatMap((step) => withNeededSteps(step, proposed.get(step.id) ?? []))];
}

async function proposeAll(nodes: readonly Node[], plain: Preview) {
  const { record } = kubernetesOf(plain.session);
  const started = new Map<Node, Promise<NotedProposal>>();
  const isStale = async (node: Node) => (await freshnessOf(node, started, preview)) === 'stale';
  const preview: Preview = plain.with({ isStale });
  let firstError: Error | undefined;
  const propose = (node: Node) => {
    record.runStateOf(node.step.id).takenEarlier = async () => {
      const earlier = ancestorsOf(node).filter(({ cluster }) => cluster === node.cluster);
      return wantedBy(await Promise.all(earlier.flatMap((one) => started.get(one) ?? [])));
    };
    return proposeStep(node, started, preview).catch((error: unknown) => {
      // A step that has waited for an earlier one fails with that one's error.
      throw (firstError ??= withPrefix(describeStep(node.step), error));
    });
  };
  const limit = pLimit(plain.session.settings.concurrency);
  const proposals = await proposeWithPlanned(nodes, (node) => limit(propose, node), started, preview);
  return { proposals, preview };
}

function withRefusals(proposals: ReadonlyMap<Node, NotedProposal>): StepDiff[] {
  const deletesAny = deletedBy([...proposals.values()]).size > 0;
  return [...proposals].map(([node, own]) => {
    const { notes, refusal } = own;
    const earlier = deletesAny ? ancestorsOf(node).flatMap((one) => proposals.get(one) ?? []) : [];
    const following = followingOn(earlier, own);
    const changes = following.some((change) => 'tentative' in change)
      ? planRefusals(following, meanwhileOf(node, proposals))
      : following;
    return { id: node.step.id, kind: node.step.definition.kind, changes, notes, ...(refusal && { refusal }) };
  });
}

/** Each step would make its namespace, and only one of them will. */
function firstOfEachNamespace(nodes: readonly Node[]): (id: string, change: Change) => boolean {
  const clusters = new Map(nodes.map(({ step, cluster }) => [step.id, cluster]));
  const made = new Map<unknown, Set<string>>();
  return (id, change) => {
    if (change.action !== 'create' || (change.after as KindRef | undefined)?.kind !== 'Namespace')
      return true;
    const seen = made.get(clusters.get(id)) ?? new Set();
    const isFirst = !seen.has(JSON.stringify(change));
    made.set(clusters.get(id), seen.add(JSON.stringify(change)));
    return isFirst;
  };
}
