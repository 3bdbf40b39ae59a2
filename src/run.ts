import {
  checkedGraph,
  conduct,
  forAction,
  resolveInputs,
  runPlan,
  SlipwayError,
  withActions,
  type Awaitable,
  type BaseRunOptions,
  type Plan,
  type RunResult,
} from '#core';
import { orphanInstall, uninstall, type KubernetesOptions, type Removal } from '#engine';
import { platformFor } from './platform.ts';

/** The options of `run`. All are optional. */
export interface RunOptions extends BaseRunOptions, KubernetesOptions {
  /** Put a throw-away sandbox in place of each cluster. Tasks still run on this machine. */
  sandbox?: boolean;
}

/** These say what `up` is to change, and make no sense for anything else. */
export const ONLY_FOR_UP = [
  'sandbox',
  'upgrade',
  'adopt',
  'allowDowngrade',
  'prune',
  'confirmPrune',
  'only',
  'deps',
  'rotate',
  'validate',
] as const;

/** The options of `runAction`: those of `run` that apply to an action. */
export type ActionOptions = Omit<RunOptions, (typeof ONLY_FOR_UP)[number]>;

/** The options of `down`: those of `run` that apply to a removal, `orphan` and `confirm`. */
export interface DownOptions extends ActionOptions {
  /** Forget the install, and leave all that it has made running. It does not go with `purge`. */
  orphan?: boolean;
  /** Asked once, before anything is removed. Without it, nobody is asked. */
  confirm?: (removal: Removal) => Awaitable<boolean>;
}

/**
 * Installs a plan, or brings it up to date. It resolves when every step is ready or skipped, and rejects with
 * an `InstallError` otherwise. It prints nothing, never exits the process, and leaves no handle open.
 */
export function run<Outputs>(plan: Plan<Outputs>, options: RunOptions = {}): Promise<RunResult<Outputs>> {
  return runPlan(plan, options, platformFor(options));
}

/** Runs one of a plan's actions on its install, under the lock. It resolves to the action's outputs, and rejects as `run` does. */
export async function runAction(
  plan: Plan<unknown>,
  name: string,
  options: ActionOptions = {},
): Promise<RunResult> {
  const platform = { ...platformFor(options), refused: ONLY_FOR_UP };
  await checkedGraph(plan, {}, platform);
  return runPlan(forAction(plan, name), options, platform);
}

/** Removes what a plan has installed, in reverse, and waits until it is gone. It rejects as `run` does. */
export function down(
  plan: Plan<unknown>,
  { confirm, orphan = false, ...options }: DownOptions = {},
): Promise<RunResult<Record<never, never>>> {
  const platform = { ...platformFor(options), refused: ONLY_FOR_UP };
  // An action's step may have an undo too.
  return conduct(withActions(plan), options, platform, async (removal) => {
    if (typeof orphan !== 'boolean')
      throw new SlipwayError('INVALID_OPTION', 'Run: option "orphan" must be true or false.');
    if (orphan && options.purge)
      throw new SlipwayError(
        'INVALID_OPTION',
        '--orphan leaves everything, and --purge deletes everything. Pass only one.',
      );
    // Inputs matter only where they lead to a cluster.
    await resolveInputs(removal.nodes, removal.session, { ...options, ask: undefined, mayLack: true });
    await (orphan ? orphanInstall : uninstall)(removal, confirm);
  });
}
