import {
  checkedGraph,
  previewPlan,
  runPlan,
  toPlannedStep,
  type BaseRunOptions,
  type Plan,
  type PlannedStep,
  type RenderedStep as Rendered,
  type RunResult,
} from '#core';
import { kubernetes, maskSecretData, type KubeObject, type KubernetesOptions } from '#kube';
import { SANDBOX_MODE } from '#sandbox';

export interface RunOptions extends BaseRunOptions, KubernetesOptions {
  /** Put a throw-away sandbox in place of each cluster. Tasks still run on this machine. */
  sandbox?: boolean;
}

export interface RenderOptions extends Pick<
  RunOptions,
  'signal' | 'timeout' | 'instance' | 'cwd' | 'tools' | 'cluster' | 'onEvent'
> {
  /** Show secrets, which are masked otherwise. */
  reveal?: boolean;
}

/** What one step would apply. */
export type RenderedStep = Rendered<KubeObject>;

/**
 * Installs a plan. It resolves when every step is ready or skipped, and rejects with an `InstallError`
 * otherwise. It prints nothing, never exits the process, and leaves no handle open.
 */
export function run<Outputs>(plan: Plan<Outputs>, options: RunOptions = {}): Promise<RunResult<Outputs>> {
  return runPlan(plan, options, kubernetes(options, options.sandbox ? SANDBOX_MODE : undefined));
}

/** The objects that each step would apply. It changes nothing, and runs no task. */
export async function render(plan: Plan<unknown>, options: RenderOptions = {}): Promise<RenderedStep[]> {
  const steps = (await previewPlan(plan, options, kubernetes(options))) as RenderedStep[];
  return options.reveal
    ? steps
    : steps.map((step) => ({ ...step, objects: step.objects.map(maskSecretData) }));
}

/** The steps of a plan, each after all that it needs. It touches no file and no cluster. */
export async function graph(plan: Plan<unknown>): Promise<PlannedStep[]> {
  return (await checkedGraph(plan, {}, kubernetes({}))).map(toPlannedStep);
}
