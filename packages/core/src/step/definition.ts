import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { Awaitable } from '../plain-data.ts';
import type { Tool } from '../process/tools.ts';
import type { Duration } from '../time/duration.ts';
import type { Change } from './change.ts';
import type { BaseContext } from './context.ts';

/** A Standard Schema (zod, valibot, …) for each option. An option is required unless its schema takes `undefined`. */
export type OptionSchemas<Options = Record<string, unknown>> = {
  readonly [Name in keyof Options]-?: StandardSchemaV1;
};

/**
 * What `read` found: the step's output, that it has not been installed, or that there is no telling. An output
 * that is known before its step has run comes with what is `missing`, for `status`.
 */
export type Reading<Result> =
  | { readonly output: Result; readonly missing?: string | undefined }
  | 'absent'
  | 'unknown';

/** What a step's `validate` and `tools` get beside the options. It has no cluster. */
export interface ValidationContext<Options> {
  /** The step's id, without its groups. */
  readonly name: string;
  /** Where relative paths start. */
  readonly cwd: string;
  /** A sandbox takes the place of every cluster. */
  readonly sandbox: boolean;
  /** The options that were given, including those whose values are not known yet. */
  readonly given: ReadonlySet<keyof Options>;
  /** The options that hold a sensitive value. */
  readonly sensitive: ReadonlySet<keyof Options>;
  /** Whether a string or a number from the options holds a secret. */
  isSecret(this: void, value: unknown): boolean;
  /** The path of a program: from a setting, PATH or Slipway's cache. */
  tool(this: void, tool: Tool): string;
}

/** A kind of step. */
export interface Definition<Options, Result, Context = BaseContext> {
  /** Names the kind in messages, such as `'helmChart'`. */
  readonly kind: string;
  /** A schema for each option. With it, unknown and ill-typed options are refused. Values are not converted. */
  readonly options?: OptionSchemas<NoInfer<Options>>;
  /**
   * Throws when the options cannot work. It is called before the run with the options that hold no
   * output, and, if there are others, with all of them when the step starts.
   */
  validate?(
    options: Partial<NoInfer<Options>>,
    context: ValidationContext<NoInfer<Options>>,
  ): Awaitable<void>;
  /** Programs that must be there before the run changes anything. */
  readonly tools?:
    | readonly Tool[]
    | ((options: Partial<NoInfer<Options>>, context: ValidationContext<NoInfer<Options>>) => readonly Tool[]);
  /** Does the work. It must be safe to call on every run. */
  apply(options: Options, context: Context): Awaitable<Result>;
  /** Asked after `apply`, with backoff, until it answers true. It may also wait by itself. */
  ready?(result: NoInfer<Result>, context: Context, options: NoInfer<Options>): Awaitable<boolean>;
  /** Finds the step's output without changing anything. `diff`, `status` and `render` use it in place of `apply`. */
  read?(options: NoInfer<Options>, context: Context): Awaitable<Reading<NoInfer<Result>>>;
  /** The objects that `apply` would send, found without changing anything. */
  render?(this: void, options: NoInfer<Options>, context: Context): Awaitable<readonly object[]>;
  /** What `apply` would change, found without changing anything. Default: what `render` gives, compared with the cluster. */
  diff?(this: void, options: NoInfer<Options>, context: Context): Awaitable<readonly Change[]>;
  /**
   * `up` calls `diff` before the run's first write, and changes nothing if that shows what can never work. It is
   * for a step whose `diff` names all that it changes, and whose `apply` does nothing else.
   */
  readonly dryRun?: boolean;
  /**
   * Undoes `apply`, for `down` and `--prune`. It gets the options and the result as they were recorded. There
   * is no result if `apply` never finished.
   */
  destroy?(
    this: void,
    options: NoInfer<Options>,
    context: Context,
    result: NoInfer<Result> | undefined,
  ): Awaitable<unknown>;
  /** Called once the step has failed, with a fresh timeout. A sentence that it returns is added to the error. */
  rollback?(options: NoInfer<Options>, context: Context): Awaitable<string | undefined>;
  /**
   * `'required'`: the cluster is checked before the run. `'optional'`, the default: it is looked for on
   * first use. `'provides'`: the step yields a cluster, and runs on none. `'none'`: it runs on none, and
   * so does not wait for one.
   */
  readonly cluster?: 'required' | 'optional' | 'provides' | 'none';
  /** For a step that provides a cluster: which of the caller's settings it honours, such as `'context'`. */
  callerSettings?(given: ReadonlySet<keyof NoInfer<Options>>): readonly string[];
  /** The step only reads and waits, so it takes no slot of `concurrency`, and a failure elsewhere cancels it. */
  readonly passive?: boolean;
  /** A passive step that, if it depends on no write, comes before every step that writes to its cluster. */
  readonly gate?: boolean;
  /**
   * Picks, from the options as they are written, the parts whose stored value the step keeps while they are
   * `undefined`. An optional secret input that stands only there is not read back when it is left out.
   */
  keptIfUndefined?(options: Readonly<Record<string, unknown>>): readonly unknown[];
  /** The result is not derived from secrets in the options, so it does not inherit their mark. */
  readonly publicResult?: boolean;
  /** How long the step may take to clean up, or to explain itself, once its signal aborts. Default: 100 ms. */
  readonly windDown?: Duration;
}

export type AnyDefinition = Definition<Record<string, unknown>, unknown>;

export function runsOnNoCluster({ cluster }: Pick<AnyDefinition, 'cluster'>): boolean {
  return cluster === 'provides' || cluster === 'none';
}
