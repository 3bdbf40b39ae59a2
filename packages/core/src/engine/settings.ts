import { resolve } from 'node:path';
import * as v from 'valibot';
import type { Reporter } from '../events/events.ts';
import type { InputSources } from '../inputs/input-values.ts';
import { toArray } from '../plain-data.ts';
import {
  booleanOption,
  durationOption,
  functionOption,
  giveUpOption,
  ID_PATTERN,
  nonEmptyString,
  optional,
  plainObject,
  stringOption,
  timeoutOption,
  wholeNumber,
} from '../plan/option-schemas.ts';
import { actionPartOf, type ActionPart, type Plan } from '../plan/plan.ts';
import type { ToolPaths } from '../process/tools.ts';
import type { OptionSchemas } from '../step/definition.ts';
import { toMilliseconds, type Duration } from '../time/duration.ts';

export interface BaseRunOptions extends InputSources {
  /** Aborts the run: waits end at once, and writes after `gracePeriod`. */
  signal?: AbortSignal;
  /** How many steps may work at once. Steps that only wait do not count. Default: 16. */
  concurrency?: number;
  /** The default for the steps' `timeout`. Default: five minutes. */
  timeout?: Duration;
  /** The default for the steps' `giveUpAfter`. Default: one minute. */
  giveUpAfter?: Duration | false;
  /** A folder in which to save the events, a page about the run, and the evidence of what failed. */
  report?: string;
  /** How long writes under way may go on after an abort. Default: two seconds. */
  gracePeriod?: Duration;
  /** After a failure, run every step that does not depend on it. */
  keepGoing?: boolean;
  /** Run only these steps or groups, and what they depend on. */
  only?: string | readonly string[];
  /** `false`: run the steps of `only` alone. The outputs of those that they depend on are read from the cluster. */
  deps?: boolean;
  /** The identity of this install, so that one plan can be installed twice. Default: the plan's name. */
  instance?: string;
  /** Where relative paths start. Default: the working directory. */
  cwd?: string;
  /** Paths of programs by name, such as `{ helm: '/opt/helm3/helm' }`. */
  tools?: ToolPaths;
  /** Receives every event. Without it, a run prints nothing. */
  onEvent?: Reporter;
}

export const RUN_SCHEMAS: OptionSchemas<BaseRunOptions> = {
  signal: optional('an AbortSignal', v.instance(AbortSignal)),
  concurrency: optional('a whole number from 1 up', v.union([wholeNumber(1), v.literal(Infinity)])),
  timeout: timeoutOption,
  giveUpAfter: giveUpOption,
  report: stringOption,
  gracePeriod: durationOption,
  keepGoing: booleanOption,
  only: optional(
    'an id, or a list of one or more',
    v.union([nonEmptyString, v.pipe(v.array(nonEmptyString), v.nonEmpty())]),
  ),
  deps: booleanOption,
  instance: optional(
    'up to 100 letters, digits, ".", "_" and "-"',
    v.pipe(v.string(), v.regex(ID_PATTERN), v.maxLength(100)),
  ),
  cwd: stringOption,
  tools: optional('an object of paths by name', v.record(v.string(), nonEmptyString)),
  onEvent: functionOption,
  inputs: optional('an object of values by name', plainObject),
  preset: stringOption,
  resetInputs: optional('a name, or a list of names', v.union([nonEmptyString, v.array(nonEmptyString)])),
  ask: functionOption,
};

export interface Settings {
  readonly concurrency: number;
  readonly timeoutMs: number;
  readonly patienceMs: number;
  readonly gracePeriodMs: number;
  readonly keepGoing: boolean;
  readonly only: readonly string[] | undefined;
  readonly withDependencies: boolean;
  /** A run of an action is one of only its steps, without their dependencies. */
  readonly action: ActionPart | undefined;
  readonly instance: string;
  readonly cwd: string;
  readonly tools: ToolPaths;
}

export function settingsFrom(options: BaseRunOptions, plan: Plan<unknown>): Settings {
  const action = actionPartOf(plan);
  const only = action ? [...action.steps].map(({ id }) => id) : options.only;
  return {
    concurrency: options.concurrency ?? 16,
    timeoutMs: toMilliseconds(options.timeout ?? '5m'),
    patienceMs: toPatienceMs(options.giveUpAfter ?? '1m'),
    gracePeriodMs: toMilliseconds(options.gracePeriod ?? '2s'),
    keepGoing: options.keepGoing ?? false,
    only: only === undefined ? undefined : toArray(only),
    withDependencies: !action && (options.deps ?? true),
    action,
    instance: options.instance ?? plan.name,
    cwd: resolve(options.cwd ?? '.'),
    tools: options.tools ?? {},
  };
}

export function toPatienceMs(giveUpAfter: Duration | false): number {
  return giveUpAfter === false ? Infinity : toMilliseconds(giveUpAfter);
}
