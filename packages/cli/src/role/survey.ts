import {
  describeStep,
  inspectPlan,
  withActions,
  isPlainObject,
  isSlipwayError,
  messageOf,
  ownerOf,
  preflightSteps,
  Preview,
  runsOnNoCluster,
  withPrefix,
  type AnyDefinition,
  type Node,
  type Plan,
  type ResolvedStep,
} from '#core';
import { groupOf, type Kube, type KubeObject } from '#kube';
import { installOf } from '#inventory';
import { fullContext, prerequisiteOf, traitsOf, type StepContext, type StepRights } from '#engine';
import { platformFor } from '#platform';
import type { StatusOptions } from '#sdk';
import { RECORD_ID, type StepSurvey } from './grants.ts';
import type { Gap } from './gaps.ts';
import { homeClient, readInstalled, type Installed } from './installed.ts';
import { builtInKind, spellingOf, type RbacKind } from './kinds.ts';
import { surveyNeeded } from './needed.ts';
import { managing, usesOf, type Use } from './uses.ts';

export interface Survey {
  readonly steps: readonly StepSurvey[];
  readonly installed: Pick<Installed, 'shared' | 'namespaces'>;
}

/** A cluster that is down must not hold up what can do without it. */
const ASK_LIMIT_MS = 5000;

/**
 * Renders a plan, for its cluster if that answers. It changes nothing, and runs no task. `alsoRead` gets a client
 * for that cluster.
 */
export async function surveyPlan(
  plan: Plan,
  options: StatusOptions,
  alsoRead?: (preview: Preview, kube: Kube | undefined) => Promise<void>,
): Promise<Survey> {
  let installed: Installed | undefined;
  const steps = await inspectPlan(
    withActions(plan),
    { ...options, mayLack: true },
    platformFor(options),
    async (preview) => {
      const { nodes, evaluator, session } = preview;
      await preflightSteps(nodes, evaluator, session, ({ step }) => step.definition.render !== undefined);
      // This comes first, since it waits for a login.
      const kube = await homeClient(preview);
      const answering = new Map<unknown, boolean>();
      const surveys = await surveySteps(preview, answering);
      installed = await readInstalled(preview, kube, {
        prerequisites: surveys.flatMap(({ prerequisite }) => prerequisite ?? []),
        namespaces: surveys.flatMap(({ makes }) => makes),
      });
      await alsoRead?.(preview, kube);

      const { state, recorded } = installed;
      const isWhole = kube && [...answering.values()].every(Boolean);
      const gaps: Gap[] = [...installed.gaps, ...(isWhole ? [] : [{ code: 'no-cluster' } as const])];
      const record = { id: RECORD_ID, kind: 'record', makes: [], served: {}, gaps: [] };
      const served = kube ? await discover(recorded, kube, session.halted) : {};
      return [
        ...surveys,
        ...(await surveyNeeded(preview, installed.needed, surveyPlan)),
        { ...record, role: 'state' as const, uses: state, gaps },
        { ...record, role: 'recorded' as const, uses: recorded, served },
      ];
    },
  );
  return { steps, installed: installed as Installed };
}

async function surveySteps(preview: Preview, answering: Map<unknown, boolean>): Promise<StepSurvey[]> {
  // A prerequisite that is there now may still be this install's to upgrade or to remove.
  const regardless = new Preview(preview.nodes, preview.session, { ignoreConditions: true });
  const surveys: StepSurvey[] = [];
  for (const node of preview.nodes) {
    const view = ownerOf(node.step) === undefined ? preview : regardless;
    const survey = await surveyStep(node, view, answering).catch((error: unknown) => {
      throw withPrefix(describeStep(node.step), error);
    });
    if (survey) surveys.push(survey);
  }
  const isDeclared = surveys.some(({ coversOwnCode }) => coversOwnCode);
  return surveys.map((one) => ({
    ...one,
    gaps: one.gaps.filter(({ code }) => code !== 'own-code' || !isDeclared),
  }));
}

async function surveyStep(
  node: Node,
  preview: Preview,
  answering: Map<unknown, boolean>,
): Promise<StepSurvey | undefined> {
  const { step, cluster } = node;
  const { kind, render, destroy } = step.definition;
  if (runsOnNoCluster(step.definition) || !(await preview.holds(node))) return undefined;
  const withCluster = answering.get(cluster) ?? (await isAnswering(node, preview));
  answering.set(cluster, withCluster);
  const resolved = await preview.consider(node, { withCluster });
  if (!resolved) return undefined;
  const { namespace, options } = resolved;

  const { value } = await preview.withContext(step, resolved, async (context) => {
    const gaps: Gap[] = [];
    let objects: readonly object[] = [];
    try {
      objects = (await render?.(options.values, context)) ?? [];
    } catch (error) {
      if (!options.unknown) throw error;
      gaps.push({ code: 'not-rendered', error: messageOf(error) });
    }
    const { own, alsoFor } = await askRights(step.definition, resolved, fullContext(context));
    // A `ready` that takes no context has no client.
    const asksItself = (resolved.ready?.length ?? 0) > 1 && !alsoFor;
    if (!own && (!render || traitsOf(step.definition).rights))
      gaps.push({ code: 'own-code', runsOnRemoval: destroy !== undefined || 'handlers' in step.definition });
    else if (asksItself) gaps.push({ code: 'own-code', runsOnRemoval: false });

    const applied = objects as KubeObject[];
    const uses = [...(own ?? []), ...applied.map((object) => managing(object, namespace))];
    const named = applied.flatMap((object) => (object.kind === 'Namespace' ? [object.metadata.name] : []));
    const served = withCluster
      ? await discover(uses, fullContext(context).kube.quietly(), context.signal)
      : {};
    const makes = render ? [namespace, ...named] : [];
    return { uses, gaps, served, makes, coversOwnCode: alsoFor === 'plan' };
  });
  const prerequisite = prerequisiteOf(step.definition, options.values);
  const owner = ownerOf(step);
  return {
    id: step.id,
    kind,
    role: 'step',
    owner: owner === undefined ? owner : installOf(owner),
    prerequisite,
    ...value,
  };
}

/** `own` is left out where the step does not say, or cannot yet. */
async function askRights(
  definition: AnyDefinition,
  { namespace, options }: ResolvedStep,
  context: StepContext,
): Promise<{ own?: Use[]; alsoFor?: 'ready' | 'plan' | undefined }> {
  try {
    const answer = await traitsOf(definition).rights?.(options.values, context);
    if (answer === undefined) return {};
    const { can, alsoFor } = isCovering(answer) ? answer : { can: answer, alsoFor: undefined };
    return { own: usesOf(can, namespace, '"rights"'), alsoFor };
  } catch (error) {
    // A placeholder need not have the shape of the value that it stands for.
    if (!options.unknown || context.signal.aborted) throw error;
    return {};
  }
}

function isCovering(rights: StepRights): rights is Extract<StepRights, { can: unknown }> {
  return isPlainObject(rights) && 'can' in rights;
}

async function isAnswering(node: Node, preview: Preview): Promise<boolean> {
  const resolved = await preview.consider(node);
  if (!resolved) return false;
  const asking = preview.withContext(node.step, { ...resolved, timeoutMs: ASK_LIMIT_MS }, (context) =>
    fullContext(context).kube.quietly().version(),
  );
  return asking.then(
    () => true,
    () => (preview.session.halted.throwIfAborted(), false),
  );
}

async function discover(
  uses: readonly Use[],
  kube: Kube,
  signal: AbortSignal,
): Promise<StepSurvey['served']> {
  const others = new Map(
    uses
      .filter(({ kind, isCrdName }) => !isCrdName && !builtInKind(kind))
      .map(({ kind }) => [spellingOf(kind), kind]),
  );
  const served: Record<string, RbacKind> = {};
  for (const [spelling, kind] of others) {
    const found = await kube.discover(kind).catch((error: unknown) => {
      // Its CRD may come with the plan.
      if (!isSlipwayError(error) || signal.aborted) throw error;
    });
    if (found)
      served[spelling] = {
        group: groupOf(found.apiVersion),
        plural: found.plural,
        namespaced: found.namespaced,
      };
  }
  return served;
}
