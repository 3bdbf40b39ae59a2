import {
  inspectPlan,
  withActions,
  knownAfter,
  messageOf,
  preflightSteps,
  Preview,
  unknownUntil,
  type BaseContext,
  type BaseRunOptions,
  type Node,
  type Plan,
  type Platform,
} from '#core';
import { isCrd, type KubeObject } from '#kube';
import { inspectChart, type HelmChartOptions } from '#helm';
import { traitsOf, type ChartOfStep, fullContext } from '#engine';
import { writeModule, type TypesModule } from '../code/module.ts';
import { valuesOf } from '../values/chart-values.ts';

export type StepTypes = { readonly id: string; readonly kind: string } & Outcome;

type Outcome =
  /** `gaps` say what the module lacks, and why. */
  | { readonly state: 'typed'; readonly module: TypesModule; readonly gaps: readonly string[] }
  /** It defines nothing that has a type. */
  | { readonly state: 'empty' }
  /** `unknown`: what it installs depends on another step's result, or on an input that has no value. */
  | { readonly state: 'unknown' | 'failed'; readonly reason: string };

/** The types of each step that can have some, whatever its `when` says. It asks no cluster. */
export function typeSteps(
  plan: Plan<unknown>,
  options: BaseRunOptions,
  platform: Platform,
): Promise<StepTypes[]> {
  // Masking the code would change each key that happens to equal a password, so `typeStep` masks what needs it.
  const inspecting = { ...options, reveal: true, mayLack: true, withoutClusters: true };
  return inspectPlan(withActions(plan), inspecting, platform, async ({ nodes, session }) => {
    const results = new Map(nodes.map(({ step }) => [step, unknownUntil([step])]));
    const preview = new Preview(nodes, session, { results, ignoreConditions: true });
    const typing = nodes
      .filter(({ step }) => traitsOf(step.definition).types ?? step.definition.render)
      .map(async (node) => {
        const outcome = await session.limit(() => typeStep({ ...node, conditions: [] }, preview));
        return { id: node.step.id, kind: node.step.definition.kind, ...outcome };
      });
    return Promise.all(typing);
  });
}

async function typeStep(node: Node, preview: Preview): Promise<Outcome> {
  try {
    const { types } = traitsOf(node.step.definition);
    return await (types ? typeChart(node, types, preview) : typeObjects(node, preview));
  } catch (error) {
    return { state: 'failed', reason: preview.session.secrets.scrub(messageOf(error)) };
  }
}

async function typeChart(
  node: Node,
  types: ChartOfStep<Record<string, unknown>>,
  preview: Preview,
): Promise<Outcome> {
  const { evaluator, session } = preview;
  const { own } = node.step;
  const source: Record<string, unknown> = {};
  for (const name of types.from.filter((one) => one in own)) {
    if ((await evaluator.evaluate(own[name])).unknown)
      return { state: 'unknown', reason: `its option "${name}" is ${knownAfter(own[name])}.` };
    source[name] = own[name];
  }
  // Only the source is validated, and not the id. No step's result is known here, so the step stands for each other option.
  const unknown = Object.fromEntries(Object.keys(own).map((name) => [name, node.step]));
  const unnamed = { ...node, step: { ...node.step, name: 'chart' } };
  await preflightSteps([withOptions(unnamed, { ...unknown, ...source })], evaluator, session, () => false);

  // The values matter only to CRDs in templates, and may well make no sense while the step's `when` is false.
  const usable = await evaluator.evaluate(own).then(
    () => own,
    () => source,
  );
  return inContext(withOptions(node, usable), preview, async (options, context, mask) => {
    const wanted = { ...types.chart(options), release: 'release' } as HelmChartOptions;
    const chart = await inspectChart(wanted, fullContext(context));
    const values = valuesOf(chart.texts);
    const gaps = values.missing.map(
      (name) => `the subchart "${name}" is not in charts/, so it takes any values.`,
    );
    gaps.push(
      ...chart.faults.map((fault) => `some CRDs may be missing, since ${session.secrets.scrub(fault)}`),
    );
    return {
      state: 'typed',
      module: writeModule(values, [...chart.crds, ...chart.rendered.map(mask)]),
      gaps,
    };
  });
}

async function typeObjects(node: Node, preview: Preview): Promise<Outcome> {
  const { own, definition } = node.step;
  const { unknown } = await preview.evaluator.evaluate(own);
  try {
    if (!unknown)
      await preflightSteps([withOptions(node, own)], preview.evaluator, preview.session, () => false);
    return await inContext(withOptions(node, own), preview, async (options, context, mask) => {
      const crds = (((await definition.render?.(options, context)) ?? []) as KubeObject[]).filter(isCrd);
      const module = writeModule(undefined, crds.map(mask));
      return module.resources.length > 0 ? { state: 'typed', module, gaps: [] } : { state: 'empty' };
    });
  } catch (error) {
    if (!unknown) throw error;
    return { state: 'unknown', reason: `its options are ${knownAfter(own)}.` };
  }
}

/** Types depend neither on the namespace nor on the options that every step takes. */
function withOptions(node: Node, own: Readonly<Record<string, unknown>>): Node {
  return { ...node, namespace: undefined, step: { ...node.step, own, common: {} } };
}

async function inContext(
  node: Node,
  preview: Preview,
  work: (
    options: Record<string, unknown>,
    context: BaseContext,
    mask: (crd: object) => unknown,
  ) => Promise<Outcome>,
): Promise<Outcome> {
  const resolved = await preview.consider(node, { withCluster: false });
  if (!resolved) return { state: 'empty' };
  const { values, sensitive } = resolved.options;
  const mask = (crd: object) => (sensitive.size > 0 ? preview.session.secrets.scrubData(crd) : crd);
  return (await preview.withContext(node.step, resolved, (context) => work(values, context, mask))).value;
}
