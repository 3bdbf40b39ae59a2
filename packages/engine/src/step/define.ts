import {
  makeGroup,
  callingFolder,
  makePlan,
  type Awaitable,
  type CommonOptions,
  type Condition,
  type Definition,
  type Gated,
  type Input,
  type Inputs,
  type Output,
  type Plan,
  type Resolved,
  type ScopeOptions,
  type Skippable,
  type Step,
  type Steps,
} from '#core';
import type { Cluster, DiagnosisRule, ObjectRef, ReadinessRules, Source } from '#kube';
import type { StepContext } from './context.ts';
import type { ResourceHandler } from './define-handler.ts';
import type { Desired, Outcome } from './desired.ts';
import type { StepTraits } from './traits.ts';

/** A step either says what it wants, or does the work itself. */
type Work<Options, Result> =
  | {
      /** What the step wants, as data. It changes nothing. `up`, `diff`, `render`, `status` and `down` follow from it. */
      desire(this: void, options: Options, context: StepContext): Awaitable<Desired>;
      apply?: undefined;
    }
  | (Pick<Definition<Options, Result, StepContext>, 'apply'> & { desire?: undefined });

/** A kind of step: how to do it, and how to tell that it is done. */
export type StepDefinition<Options, Result> = Omit<Definition<Options, Result, StepContext>, 'apply'> &
  Work<Options, Result> &
  StepTraits<Options, Result> & {
    /** With `desire`: makes the step's output from what has come of it. Default: it has none. */
    result?(this: void, outcome: Outcome, options: NoInfer<Options>): Result;
    /** The handlers of what it makes that is no object. */
    readonly handlers?: readonly ResourceHandler[];
    /** The function that `.map` is given to hand other steps what this one carries. The record notes how far those get. */
    readonly carries?: (result: never) => unknown;
    /**
     * The charts, URLs, files and images that it needs, for the lock file and for a bundle. An option that is not
     * known before the run is a placeholder, and a source with one in it is reported as such.
     */
    sources?(this: void, options: NoInfer<Options>, context: StepContext): Awaitable<readonly Source[]>;
    /** What it installs, where `render` would not show that. `down` reports it as kept, if it exists and is someone else's. */
    installs?(this: void, options: NoInfer<Options>, context: StepContext): Awaitable<ObjectRef | undefined>;
    /** Its work is done when a bundle is made. In the bundle it only yields what `read` gave then. */
    readonly prebuilt?: boolean;
  };

/** What every step takes. Only a step that is skipped by `when` can yield `undefined`. */
export interface StepOptions<Result, When extends Condition = undefined> extends CommonOptions<
  Result,
  When,
  Cluster | undefined,
  StepContext
> {
  /** Rules of your own that name the cause when this step is stuck. */
  diagnoses?: readonly DiagnosisRule[];
}

/** Makes steps of one kind. The options may be left out where none is required. */
export type StepFactory<Options, Result> = <When extends Condition = undefined>(
  id: string,
  ...options: OptionsArgument<Options, Inputs<Options> & StepOptions<Result, When>>
) => Step<Skippable<Result, When>>;

type OptionsArgument<Own, All> = Partial<Own> extends Own ? [options?: All] : [options: All];

/** What `group` takes: a condition, a cluster, a namespace and more, for all of its steps. */
export interface GroupOptions<When extends Condition = undefined> extends ScopeOptions<
  When,
  Cluster | undefined
> {
  /** Rules of your own that name the cause when one of its steps is stuck. */
  diagnoses?: readonly DiagnosisRule[];
}

/** Steps that run only when they are asked for, such as a backup. */
export interface Action {
  /** One line for `--help`. */
  description?: string;
  /** They run each time. The steps of the plan that they need do not run, and their outputs are read. */
  steps?: Steps;
  /** What a run of the action resolves to, and the command prints. */
  outputs?: Readonly<Record<string, unknown>>;
  notes?: PlanOptions<unknown>['notes'];
}

/** What `plan` takes. */
export interface PlanOptions<Outputs> {
  /** The product's semantic version. A lower one than is installed is refused, and another one prunes the steps that it lacks. */
  version?: string;
  /** The range of installed versions that this one can upgrade, such as `'>=2.0.0'`. Default: any. */
  upgradesFrom?: string;
  /** One line for a bundle's `--help`, and for `list`. */
  description?: string;
  /** By name, for `slipway do` and `runAction`. */
  actions?: Readonly<Record<string, Action>>;
  /** The plan has these, its outputs, and all that they depend on. */
  steps?: Steps;
  /** For steps that name none. Default: the caller's. */
  cluster?: Output<Cluster | undefined>;
  /** For steps that name none. Default: `default`. */
  namespace?: Input<string>;
  /** Where the record and the lock live. Default: `slipway`. */
  stateNamespace?: string;
  /** What a run resolves to, and the command prints. */
  outputs?: Outputs;
  /** Shown at the end of a run that succeeds, such as how to log in. Several are joined as lines. */
  notes?: Input<string | undefined> | readonly Input<string | undefined>[];
  /** Named sets of inputs, such as sizes. */
  presets?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  /** Inputs that no step uses. The others are found by themselves. */
  inputs?: Steps;
  /** Adds or replaces the readiness rule for a kind. */
  readiness?: ReadinessRules;
  /** Rules of your own that name the cause when a step is stuck. */
  diagnoses?: readonly DiagnosisRule[];
  /** Files and folders that only a task reads, for a bundle. */
  files?: readonly string[];
  /** Images that no manifest names, for a bundle. */
  images?: readonly string[];
  /** The handlers of steps that have left the plan, so that what those made can still be removed. */
  handlers?: readonly ResourceHandler[];
}

/** Names a set of steps, so that `run` or `slipway up` can install it. */
export function plan<Outputs extends object = Record<never, never>>(
  name: string,
  options: PlanOptions<Outputs>,
): Plan<Resolved<Outputs>> {
  return makePlan(name, options, { folder: callingFolder(plan) });
}

/** Gates or retargets the steps made inside `build`, as a unit. Their ids become `id/step`. */
export function group<Built, When extends Condition = undefined>(
  id: string,
  options: GroupOptions<When>,
  build: () => Built,
): Gated<Built, When> {
  return makeGroup(id, options, build) as Gated<Built, When>;
}
