import {
  describeValue,
  isPlan,
  SlipwayError,
  type Condition,
  type Input,
  type Plan,
  type Skippable,
  type Step,
} from '#core';
import { detectedPrerequisite, type PrerequisiteOptions } from '../prerequisite/prerequisite.ts';
import type { StepOptions } from '../step/define.ts';
import { neededPlan } from './step.ts';

/** The options of `prerequisite` for another plan. */
export interface PlanPrerequisiteOptions<Outputs> {
  /** Its relative paths start in the folder of its own file. */
  plan: Plan<Outputs>;
  /** For its first install. One that is there already is used with the inputs that it has. */
  preset?: Input<string | undefined>;
  /** As `preset`, which they override. */
  inputs?: Input<Readonly<Record<string, unknown>>>;
  /** The range of its versions that suit this plan. Nobody moves it out of that. Default: any. */
  accept?: Input<string>;
  /** Which install of the plan is meant. Default: the plan's name. */
  instance?: string;
}

/** The other plan's steps have timeouts of their own. */
const NO_LIMIT = '24h';

/**
 * Another plan that this one needs. It uses that plan's install, or makes it once, however many plans ask at the same
 * moment, and yields its outputs. `down` removes it with the last of them, unless it was installed by its own plan.
 *
 * @example
 * const db = prerequisite('db', { plan: mariadb, preset: '5GB' });
 */
export function prerequisite<Outputs, When extends Condition = undefined>(
  id: string,
  options: PlanPrerequisiteOptions<Outputs> &
    Omit<StepOptions<NoInfer<Outputs>, When>, 'once' | 'namespace' | 'diagnoses'>,
): Step<Skippable<Outputs, When>>;
/**
 * Something that several plans need. It uses what `detect` finds, and otherwise installs it once, however many plans
 * ask at the same moment. `down` removes it with the last of them, and only if Slipway installed it.
 */
export function prerequisite<Found, With = Record<never, never>, When extends Condition = undefined>(
  id: string,
  options: PrerequisiteOptions<Found, With> & Omit<StepOptions<NoInfer<Found>, When>, 'once'>,
): Step<Skippable<Found, When>>;
export function prerequisite(id: string, options: object): Step<unknown> {
  if (!Object.hasOwn(options ?? {}, 'plan')) return detectedPrerequisite(id, options as never);
  const { plan, ...rest } = options as PlanPrerequisiteOptions<unknown> & StepOptions<unknown, undefined>;
  const refuse = (fault: string) =>
    new SlipwayError('INVALID_OPTION', `Step "${id}" (prerequisite): ${fault}.`);
  if (!isPlan(plan)) throw refuse(`option "plan" must be what plan() returns, but is ${describeValue(plan)}`);
  const stray = ['detect', 'install', 'namespace', 'diagnoses', 'once'].find((name) => name in rest);
  if (stray)
    throw refuse(`option "${stray}" does not go with "plan", which says itself what is installed, and where`);
  const { instance = plan.name, timeout } = rest;
  if (typeof instance !== 'string')
    throw refuse(`option "instance" must be a string, but is ${describeValue(instance)}`);
  return neededPlan(id, {
    ...rest,
    plan: () => plan,
    instance,
    limit: timeout,
    timeout: timeout ?? NO_LIMIT,
  });
}
