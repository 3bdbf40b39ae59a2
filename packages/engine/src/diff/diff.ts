import pLimit from 'p-limit';
import {
  describeStep,
  knownAfter,
  messageOf,
  preflightSteps,
  selectSteps,
  withPrefix,
  type AnyDefinition,
  type BaseContext,
  type Change,
  type Node,
  type Preview,
  type Prospect,
} from '#core';
import type { KindRef, KubeObject } from '#kube';
import { diffObjects } from '../objects/diff-objects.ts';
import type { TriedChange } from '../objects/objection.ts';
import { hasCluster } from '../session/step-cluster.ts';
import { kubernetesOf } from '../session/sites.ts';
import { fullContext } from '../step/full-context.ts';
import { diffPruning } from './diff-pruning.ts';
import { ancestorsOf, deletedBy, followingOn, wantedBy, type Forecast, type StepDiff } from './forecast.ts';
import { maskChange } from './mask-change.ts';
import { markOthers } from './others-values.ts';
import { planRefusals, priorOf, retriesOf, whateverPlaceholders } from './plan-refusals.ts';

/** What `up` would change. It writes nothing, and runs no task. */
export async function diffSteps(preview: Preview): Promise<StepDiff[]> {
  const { session, evaluator } = preview;
  const nodes = selectSteps(preview.nodes, session.settings);
  const running = await preflightSteps(nodes, evaluator, session, ({ step }) => canDiff(step.definition));
  await session.platform.preflight(running, session.halted);

  const forecasts = await forecastAll(nodes, preview);
  const pruned = session.settings.only ? [] : await diffPruning(forecasts, preview);
  const steps = new Map<string, StepDiff>();
  const isFirst = firstOfEachNamespace(nodes);
  for (const { id, kind, changes, notes } of [...forecasts, ...pruned]) {
    const known = steps.get(id) ?? { id, kind, changes: [], notes: [] };
    const real = changes
      .filter((change) => change.action !== 'unchanged' && isFirst(id, change))
      .map((change) => maskChange(change, session.secrets));
    const remarks = changes.flatMap(({ action, object, note }) =>
      action === 'unchanged' && note ? `${object}: ${note}.` : [],
    );
    steps.set(id, {
      ...known,
      changes: [...known.changes, ...real],
      notes: [...known.notes, ...notes, ...remarks],
    });
  }
  return [...steps.values()];
}

async function forecastAll(nodes: readonly Node[], preview: Preview): Promise<Forecast[]> {
  const { recorders } = kubernetesOf(preview.session);
  const limit = pLimit(preview.session.settings.concurrency);
  // Each node comes after all that it needs, so those have their turn first.
  const started = new Map<Node, Promise<Forecast>>();
  const earlierThan = (node: Node) => Promise.all(ancestorsOf(node).flatMap((one) => started.get(one) ?? []));
  const forecastOne = async (node: Node) => {
    const { id, definition } = node.step;
    recorders.findingsOf(id).takenEarlier = async () =>
      wantedBy((await earlierThan(node)).filter((one) => clusterOf.get(one.id) === node.cluster));
    try {
      return { id, kind: definition.kind, ...(await forecast(node, preview)) };
    } catch (error) {
      throw withPrefix(describeStep(node.step), error);
    }
  };
  const clusterOf = new Map(nodes.map(({ step, cluster }) => [step.id, cluster]));
  for (const node of nodes) started.set(node, limit(forecastOne, node));

  const forecasts = await Promise.all(started.values());
  const byNode = new Map(nodes.map((node, index) => [node, forecasts[index] as Forecast]));
  const deletesAny = deletedBy(forecasts).size > 0;
  return [...byNode].map(([node, own]) => {
    if (!deletesAny && !own.changes.some((change) => 'objection' in change)) return own;
    const earlier = ancestorsOf(node).flatMap((one) => {
      const forecast = byNode.get(one);
      const isKnown =
        forecast?.outlook === 'skipped' ||
        (forecast?.outlook === 'certain' && one.step.definition.dryRun === true);
      return forecast ? { ...forecast, ...priorOf(one, { changes: forecast.changes, isKnown }) } : [];
    });
    const standing =
      own.outlook === 'certain'
        ? own.changes
        : own.changes.map(own.isSureToRun ? whateverPlaceholders : withoutObjection);
    const changes = planRefusals(standing, [...earlier, retriesOf(node)]);
    return followingOn(earlier, { ...own, changes });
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

async function forecast(node: Node, preview: Preview): Promise<Omit<Forecast, 'id' | 'kind'>> {
  const { step } = node;
  const definition =
    step.definition.cluster === 'provides' ? step.definition : preview.session.substitute(step.definition);
  const prospect = await preview.consider(node);
  if (!prospect) return { outlook: 'skipped', changes: [], notes: ['Skipped: its "when" is false.'] };
  const { holds, options, target } = prospect;
  const notes = holds === 'unknown' ? [`May be skipped: its "when" is ${knownAfter(node.conditions)}.`] : [];
  const unsure = (...more: string[]) => ({
    outlook: 'uncertain' as const,
    changes: [],
    notes: [...notes, ...more],
  });

  if (definition.cluster === 'provides') {
    const isAbsent = !definition.passive && (await preview.read(node)) === 'absent';
    return { ...unsure(), changes: isAbsent ? [{ action: 'create', object: `Cluster/${step.name}` }] : [] };
  }
  const isKnown = !options.unknown && !target?.unknown;
  if (prospect.once && isKnown && hasCluster(node) && (await preview.recall(node, prospect)))
    return unsure('It has run once, and would not run again.');
  if (definition.gate && (await preview.read(node)) === 'absent' && preview.whyAbsent(node))
    return unsure(`As things are now, it would stop the run: ${preview.whyAbsent(node)}`);
  if (!canDiff(definition)) return definition.passive ? unsure() : unsure('It would run.');

  if (target?.unknown) notes.push(`Compared on this machine: its cluster is ${knownAfter(node.cluster)}.`);
  if (options.unknown) notes.push(`Some values are placeholders: they are ${knownAfter(step.own)}.`);
  try {
    const { value: changes } = await preview.withContext(step, prospect, async (context) =>
      markOthers(await changesOf(definition, prospect, context), fullContext(context)),
    );
    const connection =
      target?.unknown || definition.cluster === 'none'
        ? undefined
        : await kubernetesOf(preview.session).clusters.connect(target);
    return {
      outlook: isKnown && holds === true ? 'certain' : 'uncertain',
      isSureToRun: holds === true && !target?.unknown,
      connection,
      namespace: prospect.namespace,
      changes,
      notes,
    };
  } catch (error) {
    if (!options.unknown) throw error;
    return unsure(`Not compared. With placeholders: ${messageOf(error)}`);
  }
}

async function changesOf(definition: AnyDefinition, { options }: Prospect, context: BaseContext) {
  if (definition.diff) return definition.diff(options.values, context);
  const objects = (await definition.render?.(options.values, context)) ?? [];
  return diffObjects(fullContext(context), objects as KubeObject[], {});
}

function canDiff(definition: Node['step']['definition']): boolean {
  return definition.diff !== undefined || definition.render !== undefined;
}

function withoutObjection({ objection: _objection, ...change }: TriedChange): Change {
  return change;
}
