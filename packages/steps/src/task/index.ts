import * as v from 'valibot';
import {
  optional,
  required,
  type Awaitable,
  type Condition,
  type Resolved,
  type Skippable,
  type Step,
} from '#core';
import { defineStep, type StepContext, type StepOptions } from '#kube';

export interface TaskOptions<With, Result, Context = StepContext> {
  /** Outputs, at any depth. `run` gets their values in the same shape. */
  with?: With;
  /** It runs on every run of the plan, and once unless `retry` says otherwise. */
  run: (values: Resolved<With>, context: Context) => Awaitable<Result>;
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
  with: optional('any value', v.unknown()),
  run: required('a function', v.function()),
};

/** Runs a function of yours as a step. It yields what the function returns. */
export const task = defineStep<TaskOptions<unknown, unknown>, unknown>({
  kind: 'task',
  options: TASK_SCHEMAS,
  apply: (options, context) => options.run(valuesOf(options), context),
}) as TaskFactory<StepContext>;

/** An output that is undefined stays so, whereas no `with` at all is an empty object. */
export function valuesOf(options: { with?: unknown }): unknown {
  return 'with' in options ? options.with : {};
}
