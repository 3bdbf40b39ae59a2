import pLimit from 'p-limit';
import {
  functionOption,
  giveUpOption,
  stringOption,
  timeoutOption,
  type OptionSchemas,
  type Plan,
  type Reporter,
  type RunResult,
} from '#core';
import type { StepDiff, StepHealth } from '#engine';
import { startKit, type Kit, type KitOptions } from '#sandbox';
import { diff, status, type DiffOptions, type StatusOptions } from '../inspect.ts';
import { STAND_IN } from '../platform.ts';
import { down, run, runAction, type ActionOptions, type DownOptions, type RunOptions } from '../run.ts';
import { checkLifeCycle, type LifeCycleOptions } from './life-cycle/check.ts';
import { follow, type Running } from './running.ts';

/** The defaults of every run on a sandbox. */
interface RunDefaults {
  /** Where a plan's relative paths start, which is usually its file's folder. Default: the working directory. */
  cwd?: RunOptions['cwd'];
  /** The default for the steps' `timeout`. Default: one minute. */
  timeout?: RunOptions['timeout'];
  /** The default for the steps' `giveUpAfter`. Default: ten seconds. */
  giveUpAfter?: RunOptions['giveUpAfter'];
  /** Receives every event, as a reporter of `slipway/reporters` does. */
  onEvent?: RunOptions['onEvent'];
}

/** The options of `startSandbox`: what the cluster simulates, and defaults for its runs. */
export interface SandboxOptions extends KitOptions, RunDefaults {}

type OnSandbox<Options> = Omit<Options, 'cluster' | 'sandbox'>;

/** A cluster for a test. It takes the place of every cluster of a plan, and keeps its state between runs. */
export interface Sandbox extends Kit {
  /** Installs or upgrades a plan, as `run` does. */
  up<Outputs>(this: void, plan: Plan<Outputs>, options?: OnSandbox<RunOptions>): Running<RunResult<Outputs>>;
  /** Removes what a plan has installed. */
  down(
    this: void,
    plan: Plan<unknown>,
    options?: OnSandbox<DownOptions>,
  ): Running<RunResult<Record<never, never>>>;
  /** Runs one of a plan's actions. */
  runAction(
    this: void,
    plan: Plan<unknown>,
    name: string,
    options?: OnSandbox<ActionOptions>,
  ): Running<RunResult>;
  /** What `up` would change. */
  diff(this: void, plan: Plan<unknown>, options?: OnSandbox<DiffOptions>): Promise<StepDiff[]>;
  /** How each step is doing now, and why if it is stuck. */
  status(this: void, plan: Plan<unknown>, options?: OnSandbox<StatusOptions>): Promise<StepHealth[]>;
  /**
   * Takes a plan through diff, up, an unchanged run, status, down, up on the kept data and purge, and checks that
   * nothing is left. It resolves to the result of the first `up`, or rejects with a `LifeCycleError` that names the
   * stage and what was wrong.
   *
   * @example
   * await sandbox.checkLifeCycle(shop, { preset: 'small' });
   */
  checkLifeCycle<Checked extends Plan<unknown>>(
    this: void,
    plan: Checked,
    options?: LifeCycleOptions,
  ): Promise<RunResult<Checked extends Plan<infer Outputs> ? Outputs : never>>;
}

const SCHEMAS: OptionSchemas<RunDefaults> = {
  cwd: stringOption,
  timeout: timeoutOption,
  giveUpAfter: giveUpOption,
  onEvent: functionOption,
};

/**
 * Starts a real control plane on loopback, with a simulated node. It needs no Docker, only the programs that
 * `slipway tools install sandbox` fetches.
 *
 * @example
 * const sandbox = await startSandbox({ distro: 'talos' });
 * onTestFinished(sandbox.stop);
 * const { outputs } = await sandbox.up(shop);
 */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const { kit, conduct, onError } = await startKit(options, SCHEMAS);
  const { cwd, tools, timeout = '1m', giveUpAfter = '10s', onEvent } = options;

  const perform = <Options extends StatusOptions, Result>(
    given: Options,
    verb: (options: Options) => Promise<Result>,
  ) =>
    follow((follower) =>
      conduct((cluster, signal) =>
        verb({
          cwd,
          tools,
          timeout,
          giveUpAfter,
          ...given,
          signal: given.signal ? AbortSignal.any([given.signal, signal]) : signal,
          onEvent: toEach([follower, given.onEvent ?? onEvent], onError),
          [STAND_IN]: cluster,
        }),
      ),
    );

  // Two checks at once would each take the other's objects for its own.
  const inTurn = pLimit(1);
  const sandbox: Sandbox = {
    ...kit,
    up: (plan, given = {}) => perform(given, (all) => run(plan, all)),
    down: (plan, given = {}) => perform(given, (all) => down(plan, all)),
    runAction: (plan, name, given = {}) => perform(given, (all) => runAction(plan, name, all)),
    diff: (plan, given = {}) => perform(given, (all) => diff(plan, all)),
    status: (plan, given = {}) => perform(given, (all) => status(plan, all)),
    checkLifeCycle: (plan, given = {}) =>
      inTurn(() => checkLifeCycle(sandbox, plan, given) as Promise<RunResult<never>>),
  };
  return sandbox;
}

/** A run only warns of a reporter that throws, where a test must fail. */
function toEach(reporters: readonly (Reporter | undefined)[], onError: (error: unknown) => void): Reporter {
  return (event) => {
    try {
      for (const reporter of reporters) reporter?.(event);
    } catch (error) {
      onError(error);
    }
  };
}
