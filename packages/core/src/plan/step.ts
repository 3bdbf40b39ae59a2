import * as v from 'valibot';
import { SlipwayError, withPrefix } from '../errors.ts';
import type { Input } from '../output/input.ts';
import { isOutput, originsOf, outputsIn, OutputValue, type Output } from '../output/output.ts';
import { isPlainObject, mapLeaves, type Awaitable } from '../plain-data.ts';
import type { AnyDefinition } from '../step/definition.ts';
import { currentScopes } from '../step/scope.ts';
import { describeStep, type CommonName, type StepSpec } from '../step/spec.ts';
import { describeValue } from '../text/phrases.ts';
import type { Duration } from '../time/duration.ts';
import { diagnosesOption } from './diagnoses-option.ts';
import {
  booleanOption,
  functionOption,
  giveUpOption,
  ID_PATTERN,
  namespaceOption,
  optional,
  stepsOption,
  timeoutOption,
  wholeNumber,
} from './option-schemas.ts';

/** An immutable description of work, and the output of its result. Making one does nothing. */
export interface Step<out T> extends Output<T> {
  /** Its id in the plan, such as `'edge/gateway'` inside the group `edge`. */
  readonly id: string;
  readonly kind: string;
}

/** Steps, alone or in lists and objects of any depth, such as what a group returns. */
export type Steps = Output<unknown> | readonly Steps[] | { readonly [name: string]: Steps };

/** What `when` takes: a boolean, or the output of one. `false` skips the step. */
export type Condition = boolean | Output<boolean> | undefined;

/** `T`, and also `undefined` where `when` can skip the step. */
export type Skippable<T, When extends Condition> = [When] extends [true | undefined] ? T : T | undefined;

/** What both a step and a group take. */
export interface ScopeOptions<When extends Condition, Target> {
  /** Start only after these, without using their results. */
  after?: Steps;
  /** Skip when false. What depends on a skipped step still runs, and sees `undefined`. */
  when?: When;
  /** Default: the group's, then the plan's, then the caller's. */
  cluster?: Output<Target>;
  /** Default: the group's, then the plan's, then `default`. */
  namespace?: Input<string>;
}

/** When and how often a step's action is repeated after a failure. */
export interface Retry {
  /** How many times to try in all. */
  attempts: number;
  /** Try again only when this answers true. */
  if?: (error: Error) => Awaitable<boolean>;
}

/** What every step takes. */
export interface CommonOptions<Result, When extends Condition, Target, Context> extends ScopeOptions<
  When,
  Target
> {
  /** Covers every attempt and readiness, but not time in the queue. Default: five minutes. */
  timeout?: Input<Duration>;
  /** Fail once what the step is stuck on has not healed, and nothing in the run has moved, for this long. */
  giveUpAfter?: Input<Duration | false>;
  /** Repeat the action when it fails. */
  retry?: Input<Retry>;
  /** Asked with backoff until it answers true, after the step's own readiness. The action is not repeated. */
  ready?: (result: Result, context: Context) => Awaitable<boolean | undefined>;
  /** Keep the result in the record, and run again only when the values of the options change. */
  once?: boolean;
}

export const SCOPE_SCHEMAS = {
  after: stepsOption,
  when: optional('true, false or an output of either', v.union([v.boolean(), v.custom(isOutput)])),
  cluster: optional(
    'a cluster step, such as existingCluster("prod", { context: "prod" })',
    v.custom(isOutput),
  ),
  namespace: namespaceOption,
  diagnoses: diagnosesOption,
};

export const COMMON_SCHEMAS = {
  ...SCOPE_SCHEMAS,
  timeout: timeoutOption,
  giveUpAfter: giveUpOption,
  retry: optional(
    '{ attempts, if }, with one attempt or more',
    v.strictObject({
      attempts: v.union([wholeNumber(1), v.literal(Infinity)]),
      if: v.optional(v.function()),
    }),
  ),
  ready: functionOption,
  once: booleanOption,
} satisfies Record<CommonName, unknown>;

class StepValue<T> extends OutputValue<T> implements Step<T> {
  readonly id: string;
  readonly kind: string;

  constructor(step: StepSpec) {
    super({ from: 'step', step });
    this.id = step.id;
    this.kind = step.definition.kind;
  }
}

export function makeStep<T>(definition: AnyDefinition, name: unknown, options: unknown = {}): Step<T> {
  assertId(name, `${definition.kind}()`);
  const scopes = currentScopes();
  const id = scopes.reduceRight((inner, scope) => `${scope.name}/${inner}`, name);
  const [own, common]: [Record<string, unknown>, Record<string, unknown>] = [{}, {}];
  const copy = copyOptions(options, describeStep({ id, definition }));
  const outputs: Output<unknown>[] = [];
  let isLiteral = true;
  for (const key of Object.keys(copy)) {
    const isCommon = Object.hasOwn(COMMON_SCHEMAS, key);
    (isCommon ? common : own)[key] = copy[key];
    for (const output of outputsIn(copy[key])) {
      outputs.push(output);
      isLiteral &&= isCommon;
    }
  }
  const uses = originsOf(outputs);
  return Object.freeze(new StepValue<T>({ id, name, definition, own, common, uses, isLiteral, scopes }));
}

export function assertId(id: unknown, caller: string): asserts id is string {
  if (typeof id === 'string' && ID_PATTERN.test(id)) return;
  throw new SlipwayError(
    'INVALID_PLAN',
    `${caller} takes an id first, made of letters, digits, ".", "_" and "-", but got ${describeValue(id)}.`,
  );
}

/** A copy, so that changing the caller's object later changes nothing. */
export function copyOptions(options: unknown, owner: string): Record<string, unknown> {
  if (!isPlainObject(options)) {
    const came = isOutput(options) ? 'an output' : describeValue(options);
    throw new SlipwayError(
      'INVALID_OPTION',
      `${owner}: its options must be a plain object, but are ${came}.`,
    );
  }
  try {
    return mapLeaves(options, (leaf) => leaf) as Record<string, unknown>;
  } catch (error) {
    throw withPrefix(owner, error);
  }
}
