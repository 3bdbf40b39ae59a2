import {
  checkedGraph,
  describeInputs,
  didYouMean,
  inputsOf,
  inspectPlan,
  optionsOf,
  presetsOf,
  SlipwayError,
  toPlannedStep,
  type InputsSchema,
  type Plan,
  type PlannedStep,
  type Preview,
  type RenderedStep as Rendered,
} from '#core';
import type { KubeObject } from '#kube';
import {
  compareSources,
  diffSteps,
  masked,
  readOutputs,
  renderSteps,
  statusOfSteps,
  type StepDiff,
  type StepHealth,
} from '#engine';
import { platformFor } from './platform.ts';
import type { RunOptions } from './run.ts';

/** A cluster that is slow to answer is waited for, since these two are about the cluster. */
export const READ_LIMIT_MS = 30_000;

/** The options of `status`, and of the other functions that only look at an install. */
export type StatusOptions = Pick<
  RunOptions,
  | 'signal'
  | 'timeout'
  | 'instance'
  | 'cwd'
  | 'tools'
  | 'cluster'
  | 'onEvent'
  | 'inputs'
  | 'preset'
  | 'resetInputs'
  | 'lockFile'
  | 'frozen'
  | 'offline'
>;

/** The options of `diff`. Give those that `run` would get, to see what that run would do. */
export type DiffOptions = StatusOptions &
  Pick<
    RunOptions,
    | 'only'
    | 'deps'
    | 'rotate'
    | 'upgrade'
    | 'adopt'
    | 'allowDowngrade'
    | 'prune'
    | 'purge'
    | 'ask'
    | 'validate'
  >;

/** The options of `render`. */
export interface RenderOptions extends StatusOptions {
  /** Show secrets, which are masked otherwise. */
  reveal?: boolean;
}

/** The options of `outputs`. */
export interface OutputsOptions extends RenderOptions {
  /** Only these. Default: all. */
  names?: readonly string[];
}

/** What one step would apply. */
export type RenderedStep = Rendered<KubeObject>;

/** What `run` would change, by server-side dry run, with Secrets masked. It writes nothing, and runs no task. */
export function diff(plan: Plan<unknown>, options: DiffOptions = {}): Promise<StepDiff[]> {
  return inspectPlan(plan, { ...options, readLimitMs: READ_LIMIT_MS }, platformFor(options), (preview) =>
    compareSources(preview).then(() => diffSteps(preview)),
  );
}

/** Whether each step is ready and as the plan says, and why if it is not. It changes nothing. */
export function status(plan: Plan<unknown>, options: StatusOptions = {}): Promise<StepHealth[]> {
  return inspectPlan(
    plan,
    { ...options, readLimitMs: READ_LIMIT_MS, mayLack: true },
    // Nothing is removed. What a run with `prune` would remove is what still runs, and the plan no longer has.
    platformFor({ ...options, prune: true }),
    statusOfSteps,
  );
}

/** The objects that each step would apply. One with a placeholder gets a label that no server accepts. It changes nothing, and runs no task. */
export async function render(plan: Plan<unknown>, options: RenderOptions = {}): Promise<RenderedStep[]> {
  const steps = await inspectPlan(plan, options, platformFor(options), (preview) =>
    compareSources(preview).then(() => renderSteps(preview, options)),
  );
  return options.reveal ? steps : steps.map(masked);
}

/** The outputs of what is installed, with secrets masked unless `reveal` is set. One that is not known is left out. */
export async function outputs<Outputs>(
  plan: Plan<Outputs>,
  { names, ...options }: OutputsOptions = {},
): Promise<Partial<Outputs>> {
  const read = async (preview: Preview) => {
    const declared = Object.keys(optionsOf(plan).outputs ?? {});
    const stray = names?.find((name) => !declared.includes(name));
    if (stray !== undefined)
      throw new SlipwayError(
        'INVALID_OPTION',
        `The plan has no output "${stray}".${didYouMean(stray, declared) || ` It has: ${declared.join(', ') || 'none'}.`}`,
      );
    return readOutputs(preview, names ?? declared, options.reveal ?? false);
  };
  const readings = await inspectPlan(
    plan,
    { ...options, readLimitMs: READ_LIMIT_MS, mayLack: true },
    platformFor(options),
    read,
  );
  return Object.fromEntries(
    readings.flatMap(({ id, found }) => (found ? [[id, found.value]] : [])),
  ) as Partial<Outputs>;
}

/** A plan's inputs and presets as a JSON Schema, for a form. It touches no file and no cluster. */
export async function inputs(plan: Plan<unknown>): Promise<InputsSchema> {
  return describeInputs(
    plan.name,
    inputsOf(plan, await checkedGraph(plan, {}, platformFor({}))),
    presetsOf(plan),
  );
}

/** The steps of a plan, each after all that it needs. It touches no file and no cluster. */
export async function graph(plan: Plan<unknown>): Promise<PlannedStep[]> {
  return (await checkedGraph(plan, {}, platformFor({}))).map(toPlannedStep);
}
