import { join, resolve } from 'node:path';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { toMilliseconds } from '#core';
import { LOCK_FILE } from '#engine';
import { BUNDLE } from '#platform';
import type { StatusOptions } from '#sdk';
import type { LoadedPlan } from './load-plan.ts';
import { collect, gatherInputs, withInputFlags, type InputFlags } from '../inputs/gather.ts';

export const PLAN_ARGUMENT = [
  '<plan>',
  'a TypeScript or JavaScript file whose default export is a plan',
] as const;

export interface ClusterFlags {
  readonly context?: string;
  readonly kubeContext?: string;
  readonly kubeconfig?: string;
}

/** What every command that may touch a cluster takes. */
export interface PlanFlags extends ClusterFlags, InputFlags {
  readonly instance?: string;
  readonly timeout?: number;
  readonly cwd?: string;
  readonly frozen?: boolean;
  readonly offline?: boolean;
}

export function withClusterFlags(command: Command): Command {
  return command
    .option('--context <name>', 'the context to use where no plan names a cluster', notEmpty)
    .addOption(new Option('--kube-context <name>').argParser(notEmpty).conflicts('context').hideHelp())
    .option('--kubeconfig <path>', 'the kubeconfig to use there', notEmpty);
}

export function withPlanFlags(command: Command): Command {
  return withSurveyFlags(withClusterFlags(command)).option(
    '--instance <name>',
    "the identity of this install (default: the plan's name)",
  );
}

/** For a command that needs the plan's charts and manifests. */
export function withSourceFlags(command: Command): Command {
  return command
    .option('--frozen', 'refuse a chart, URL or kustomization that is not in the lock file')
    .option('--offline', 'take those from the cache alone');
}

/** What every command that evaluates a plan takes, with a cluster or without. */
export function withSurveyFlags(command: Command): Command {
  return withInputFlags(command)
    .argument(...PLAN_ARGUMENT)
    .option('--timeout <duration>', 'the default timeout of each step (default: 5m)', parseTimeout)
    .option('--cwd <folder>', "where relative paths start (default: the plan's folder)");
}

/** What `up` and `diff` share. */
export interface ChangeFlags {
  readonly only?: string[];
  readonly deps?: boolean;
  readonly rotate?: string[];
  readonly upgrade?: boolean;
  readonly adopt?: boolean;
  readonly allowDowngrade?: boolean;
  readonly prune?: boolean;
}

export function withChangeFlags(command: Command): Command {
  return withSourceFlags(command)
    .option('--only <id>', 'just this step or group, and what it depends on (repeatable)', collect)
    .option('--no-deps', 'with --only: leave out what it depends on, and read the outputs of that')
    .option(
      '--rotate <step[.key]>',
      'generate this anew: a step, a Secret or an output (repeatable)',
      collect,
    )
    .option('--upgrade', 'move charts that have no version to their newest one')
    .option('--adopt', 'take over the objects and releases that exist already')
    .option('--allow-downgrade', 'allow going to a lower version of the plan or of a chart')
    .option('--prune', 'remove what a dropped step, or an old release or namespace, has left');
}

export function toChangeOptions(flags: ChangeFlags): ChangeFlags {
  const { only, deps, rotate, upgrade, adopt, allowDowngrade, prune } = flags;
  return { only, deps, rotate, upgrade, adopt, allowDowngrade, prune };
}

export function toCluster({ context, kubeContext, kubeconfig }: ClusterFlags): StatusOptions['cluster'] {
  // A path on the command line starts at the shell's folder, not at the plan's.
  return { context: context ?? kubeContext, kubeconfig: kubeconfig && resolve(kubeconfig) };
}

export async function toRunOptions(flags: PlanFlags, { folder, bundle }: LoadedPlan): Promise<StatusOptions> {
  const { instance, timeout, cwd = folder, frozen, offline } = flags;
  return {
    cluster: toCluster(flags),
    instance,
    timeout,
    cwd,
    lockFile: join(folder, LOCK_FILE),
    frozen,
    offline,
    ...(bundle && { [BUNDLE]: bundle }),
    ...(await gatherInputs(flags)),
  };
}

export function parseDuration(value: string): number {
  try {
    return toMilliseconds(value === '0' ? 0 : value);
  } catch {
    throw new InvalidArgumentError('Write a duration with its unit, such as 30s or 1m30s.');
  }
}

export function parseCount(value: string): number {
  if (/^[1-9]\d*$/.test(value)) return Number(value);
  throw new InvalidArgumentError('Write a whole number from 1 up.');
}

function parseTimeout(value: string): number {
  const ms = parseDuration(value);
  if (ms > 0) return ms;
  throw new InvalidArgumentError('A timeout must be above zero.');
}

/** `--context "$UNSET"` must not mean the current context. */
function notEmpty(value: string): string {
  if (value !== '') return value;
  throw new InvalidArgumentError('It is empty.');
}
