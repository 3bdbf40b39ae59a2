import { ancestry, isSlipwayError, ownerOf, type Node, type Preview } from '#core';
import { checkFit, mayMisfit, viewOf, type Misfit, type PlannedStep } from '#kube';
import { prerequisiteOf } from '../prerequisite/prerequisite.ts';
import { kubernetesOf } from '../session/kubernetes.ts';
import { isPrebuilt } from '../sources/bundled.ts';
import { fullContext, type FullContext } from '../step/full-context.ts';
import { onlyApplies, type Proposal } from './proposal.ts';

/** The reads have limits of their own, and a step's short timeout is not meant for them. */
const LIMIT_MS = 60_000;

/** What is known of a plan at one moment, and the steps of one cluster that are asked about. */
export interface FitQuestion {
  readonly checked: readonly Node[];
  /** The steps of that cluster, with their changes. */
  readonly proposals: ReadonlyMap<Node, Proposal>;
  /** Every step of the run. */
  readonly nodes: readonly Node[];
  readonly preview: Preview;
  hasEnded(this: void, node: Node): boolean;
  /** Whether `proposals` has all that a step would apply. */
  isKnown(this: void, node: Node): boolean;
}

export interface StepMisfit extends Omit<Misfit, 'step'> {
  readonly node: Node;
}

/** Whether a step has a change that is checked. Nothing is read for one that has not, so an unchanged run pays nothing. */
export function isToCheck({ step }: Node, { changes }: Proposal): boolean {
  return 'desire' in step.definition && changes.some(mayMisfit);
}

/** `up` verifies neither the steps of a prerequisite nor those that run `once` before the run. */
export function isKnownAhead({ step }: Node, proposal: Proposal | undefined): boolean {
  return proposal?.state === 'complete' && ownerOf(step) === undefined && step.common.once === undefined;
}

/** `diff`, the start of `up` and a step's own turn all ask this. A misfit that has no doubt is a refusal. */
export async function findMisfits(question: FitQuestion, context: FullContext): Promise<StepMisfit[]> {
  const steps = plannedSteps(question, context);
  const cluster = {
    view: viewOf(context.kube, context.signal),
    isSandbox: context.sandbox,
    scrub: (text: string) => context.masking.scrub(text),
  };
  const misfits = await checkFit([...steps.keys()], cluster).catch(ignoreMalformed);
  return Promise.all(
    (misfits ?? []).map(async ({ step, doubt, ...misfit }) => {
      const node = steps.get(step) as Node;
      return { ...misfit, node, doubt: doubt ?? (await doubtOfPlan(node, question)) };
    }),
  );
}

/** Outside a step's turn. Where the cluster cannot be had, the steps themselves say so. */
export async function inClusterOf<T>(
  node: Node,
  preview: Preview,
  work: (context: FullContext) => Promise<T>,
) {
  const resolved = await preview.consider(node);
  const placement = resolved && { ...resolved, timeoutMs: LIMIT_MS };
  const working = placement && preview.withContext(node.step, placement, (base) => work(fullContext(base)));
  const result = await working?.catch((error: unknown) => {
    if (!isSlipwayError(error)) throw error;
  });
  return result?.value;
}

export function plannedSteps(
  { checked, proposals, preview, hasEnded }: FitQuestion,
  context: FullContext,
): Map<PlannedStep, Node> {
  const { record } = kubernetesOf(preview.session);
  const nodes = new Map<PlannedStep, Node>();
  const asked = new Set(checked);
  for (const [node, { changes }] of proposals) {
    const { id } = node.step;
    const { waits } = id === context.id ? context.record.runState() : record.runStateOf(id);
    let ancestors: ReadonlySet<Node> | undefined;
    const step: PlannedStep = {
      id,
      // What the server refuses has its own error, and may have any shape.
      changes: changes.map((one) => ((one.tentative ?? one.refusal) ? { ...one, isUnchecked: true } : one)),
      state: asked.has(node) ? 'checked' : hasEnded(node) ? 'done' : 'pending',
      follows: (other) => (ancestors ??= ancestry(node.needs)).has(nodes.get(other) as Node),
      waitsFor: (kind) => waits !== false && !context.hasOwnRule(kind),
    };
    nodes.set(step, node);
  }
  return nodes;
}

/** A manifest that the server has not seen yet may have any shape. The server says what is wrong with it. */
export function ignoreMalformed(error: unknown): undefined {
  if (!(error instanceof TypeError)) throw error;
}

export function describeMisfit({ diagnosis, doubt }: Pick<Misfit, 'diagnosis' | 'doubt'>): string {
  return `${diagnosis.summary} ${doubt ?? diagnosis.hint}`;
}

/** What the plan's steps may do that none of their changes shows. */
async function doubtOfPlan(
  node: Node,
  { nodes, preview, hasEnded, isKnown }: FitQuestion,
): Promise<string | undefined> {
  const { retry, giveUpAfter = preview.session.settings.patienceMs === Infinity ? false : undefined } =
    node.step.common;
  if (retry !== undefined) return 'The step is to be tried again, so that may have changed by then.';
  if (giveUpAfter === false) return 'With giveUpAfter: false, the step waits for someone to mend that.';
  if (!isKnown(node)) return 'It is checked again in its turn, when all its values are known.';

  const ancestors = ancestry(node.needs);
  const mayMend = (other: Node) => {
    const { definition, own } = other.step;
    if (definition.gate || definition.cluster === 'provides' || isPrebuilt(definition)) return false;
    // A wait changes nothing, but someone else may while it lasts.
    if (definition.passive) return ancestors.has(other) && !hasEnded(other);
    const isNear = other.cluster === node.cluster || ancestors.has(other);
    if (onlyApplies(other)) return isNear && !hasEnded(other) && !isKnown(other);
    // What a task has begun may take effect after its end.
    return prerequisiteOf(definition, own) === undefined;
  };
  for (const other of nodes.filter(mayMend))
    if (
      (ancestors.has(other) || !ancestry(other.needs).has(node)) &&
      (await preview.holds(other).catch(() => true))
    )
      return `The step "${other.step.id}" may still mend that.`;
  return undefined;
}
