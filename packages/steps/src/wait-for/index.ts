import {
  defineStep,
  type Condition,
  type Duration,
  type Input,
  type Output,
  type Skippable,
  type Step,
  type StepContext,
  type StepOptions,
} from 'slipway/define';
import type { Goal, ObjectOf, ResourceSpec, Selector, UrlResponse, WaitForOptions } from 'slipway/kube';
import { validateWait, WAIT_FOR_SCHEMAS } from './options.ts';

export type { UrlResponse };

/** What ends a wait: any result of `until` but these. */
type Answer<Returned> = Exclude<Awaited<Returned>, undefined | null | false | void>;

/** One object where the resource is named, and a list where `selector` or `all` picks them. */
type Subject<Spec, Many> = [Many] extends [undefined] ? ObjectOf<Spec> : ObjectOf<Spec>[];

type Yield<Subject, Returned, Keyword> = [Returned] extends [never]
  ? [Keyword] extends ['deleted']
    ? undefined
    : Subject
  : Answer<Returned>;

interface Timing {
  /** The goal must hold for this long without a break. */
  stableFor?: Input<Duration>;
}

interface ObjectWaitOptions<Spec, Picks, Every, Returned, Keyword> extends Timing {
  /** `'kind/name'` as kubectl spells it, a `resource<T>()`, or `'kind'` with `selector` or `all`. */
  resource: Spec | Output<Spec>;
  /** Wait on every match, and for at least one. */
  selector?: Picks;
  /** Wait on every object of the kind, and for at least one. */
  all?: Every;
  /** Default: `'ready'`. A function ends the wait with its first result other than `undefined`, `null` or `false`. */
  until?: Keyword | Input<Goal> | ((subject: NoInfer<Subject<Spec, Picks | Every>>) => Returned);
}

interface UrlWaitOptions<Returned> extends Timing {
  url: Input<string>;
  /** Default: a status of 2xx. */
  until?: 'ready' | ((response: UrlResponse) => Returned);
}

interface WaitFor {
  <Returned = never, When extends Condition = undefined>(
    id: string,
    options: UrlWaitOptions<Returned> & StepOptions<NoInfer<Yield<UrlResponse, Returned, 'ready'>>, When>,
  ): Step<Skippable<Yield<UrlResponse, Returned, 'ready'>, When>>;
  <
    const Spec extends ResourceSpec,
    Picks extends Input<Selector> | undefined = undefined,
    Every extends true | undefined = undefined,
    Returned = never,
    Keyword extends 'ready' | 'exists' | 'deleted' = 'ready',
    When extends Condition = undefined,
  >(
    id: string,
    options: ObjectWaitOptions<Spec, Picks, Every, Returned, Keyword> &
      StepOptions<NoInfer<Yield<Subject<Spec, Picks | Every>, Returned, Keyword>>, When>,
  ): Step<Skippable<Yield<Subject<Spec, Picks | Every>, Returned, Keyword>, When>>;
}

const shared = {
  kind: 'waitFor',
  options: WAIT_FOR_SCHEMAS,
  passive: true,
  windDown: '40s',
  validate: (options: WaitForOptions, { given }: { given: ReadonlySet<keyof WaitForOptions> }) =>
    validateWait(options, given),
  rights: ({ resource }: WaitForOptions) =>
    resource === undefined ? [] : [{ resource, verbs: ['get', 'list', 'watch'] }],
  apply: (options: WaitForOptions, context: StepContext) => context.waitFor(options),
};

const onUrl = defineStep<WaitForOptions, unknown>({
  ...shared,
  // Unlike a `read`, this is not asked before a run, when the URL may only hang.
  recheck: async (options, { lookFor }) => (await lookFor(options)) !== 'absent',
});
const onObjects = defineStep<WaitForOptions, unknown>({
  ...shared,
  cluster: 'required',
  read: (options, { lookFor }) => lookFor(options),
});

/** Waits for objects, which need not exist yet, or for a URL. It yields the object, or what `until` returned. */
export const waitFor = ((id: string, options?: WaitForOptions) =>
  (options?.url === undefined ? onObjects : onUrl)(id, options)) as WaitFor;
