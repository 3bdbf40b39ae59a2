import * as v from 'valibot';
import {
  defineStep,
  option,
  type Awaitable,
  type Condition,
  type Resolved,
  type Skippable,
  type Step,
  type StepContext,
  type StepDefinition,
  type StepOptions,
} from 'slipway/define';

export interface TaskOptions<With, Result, Context = StepContext> {
  /** Outputs, at any depth. `run` gets their values in the same shape. */
  with?: With;
  /** It runs on every run of the plan unless `once` is set, and is not repeated unless `retry` is. */
  run: (values: Resolved<With>, context: Context) => Awaitable<Result>;
  /**
   * Takes it back, for `down` and when the step is turned off, with the values and the result that were recorded. It must be safe to repeat.
   * Delete data only if `context.purge` is set. Otherwise call `context.kept`, and the task still counts as done.
   */
  undo?: (
    values: Resolved<With>,
    context: Context,
    result: NoInfer<Result> | undefined,
  ) => Awaitable<unknown>;
}

export type TaskFactory<Context, Extra = unknown> = <
  With = Record<never, never>,
  Result = void,
  When extends Condition = undefined,
>(
  id: string,
  options: TaskOptions<With, Result, Context> & Extra & StepOptions<NoInfer<Result>, When>,
) => Step<Skippable<Result, When>>;

export const TASK_SCHEMAS = {
  with: option.optional('any value', v.unknown()),
  run: option.required('a function', v.function()),
  undo: option.function,
};

/** Makes a kind of step whose `run` and `undo` are called through `call`. */
export function defineTask<Context, Extra>(
  definition: Omit<
    StepDefinition<TaskOptions<unknown, unknown, Context> & Extra, unknown>,
    'apply' | 'desire'
  >,
  call: (action: (context: Context) => unknown, options: Extra, context: StepContext) => unknown,
): TaskFactory<Context, Extra> {
  type Options = TaskOptions<unknown, unknown, Context> & Extra;
  const apply = (options: Options, context: StepContext) =>
    call((own) => options.run(valuesOf(options), own), options, context);
  const destroy = (options: Options, context: StepContext, result: unknown) =>
    call((own) => options.undo?.(valuesOf(options), own, result), options, context);
  // Only a step that can be undone is recorded, so that a plan of plain tasks needs no cluster.
  const [plain, undoable] = [
    defineStep({ ...definition, apply }),
    defineStep({ ...definition, apply, destroy }),
  ];
  const make = (id: string, options?: { undo?: unknown }) =>
    (options?.undo === undefined ? plain : undoable)(id, options as never);
  return make as TaskFactory<Context, Extra>;
}

/** Runs a function of yours as a step. It yields what the function returns. */
export const task = defineTask<StepContext, unknown>(
  { kind: 'task', options: TASK_SCHEMAS },
  (action, _options, context) => action(context),
);

/** An output that is undefined stays so, whereas no `with` at all is an empty object. */
function valuesOf(options: { with?: unknown }): unknown {
  return 'with' in options ? options.with : {};
}
