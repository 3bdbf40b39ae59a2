import * as v from 'valibot';
import {
  isSlipwayError,
  makeGroup,
  optional,
  rangeOption,
  versionOption,
  required,
  SlipwayError,
  type AnyDefinition,
  type Awaitable,
  type Change,
  type Condition,
  type Input,
  type Resolved,
  type Skippable,
  type Step,
  type Steps,
} from '#core';
import { describeRef, isNotYet, notYet, type Kube, type Right } from '#kube';
import { prerequisiteRef, sharedInstance } from '../session/shared-installs.ts';
import type { StepContext } from '../step/context.ts';
import { defineStep } from '../change-set/define-step.ts';
import { type StepOptions } from '../step/define.ts';
import { fullContext } from '../step/full-context.ts';
import { RIGHTS, type StepRights } from '../step/traits.ts';
import { claimPrerequisite, finishPrerequisite, isToRunAgain } from './claim.ts';
import { rightsOfDetection } from './detection-rights.ts';
import { findProviders } from './providers.ts';

/** The options of `prerequisite`: how to detect a component, and how to install it if it is missing. */
export interface PrerequisiteOptions<Found, With = unknown> {
  /**
   * Looks for it, without changing anything, and answers with what the plan needs to know of it, or with
   * `undefined`. Throw where what is there will not do. An error with the code `NOT_READY` means "look again".
   */
  detect: (context: StepContext, values: Resolved<With>) => Awaitable<Found | undefined | null | false>;
  /** Makes the steps that install it, which run only if it is missing or they have changed. `false` waits for someone else's. */
  install: (() => Steps) | false;
  /** The version that `install` installs. A higher one replaces a shared install if every user accepts it. Default: that of its one chart. */
  version?: Input<string | undefined>;
  /** The range of versions to which another plan may move it. Default: the `version` of its one chart, or else none. */
  accept?: Input<string>;
  /** Outputs for `detect`. */
  with?: With;
  /** What plans know it by, across the cluster. Default: the id, without its groups. */
  name?: string;
  /** For `role` and `job`: all that `detect` and `ready` ask of the cluster. Default: what `detect` is seen to read. */
  rights?: readonly Right[];
}

interface Detection {
  name: string;
  detect: (context: StepContext, values: unknown) => unknown;
  with?: unknown;
  installs: boolean;
  version?: string | undefined;
  accept?: string | undefined;
  rights?: readonly Right[] | undefined;
}

const SCHEMAS = {
  name: required('letters, digits, ".", "_" and "-"', v.pipe(v.string(), v.regex(/^[\w.-]{1,80}$/))),
  detect: required('a function', v.function()),
  with: optional('any value', v.unknown()),
  installs: required('true or false', v.boolean()),
  version: versionOption,
  accept: rangeOption,
  rights: optional(RIGHTS.expected, RIGHTS.schema),
};

// The command and a plan may import two copies of Slipway.
const ASKS_FOR_PREREQUISITE = Symbol.for('slipway.prerequisite');

const COMMON = {
  kind: 'prerequisite',
  options: SCHEMAS,
  cluster: 'required',
  [ASKS_FOR_PREREQUISITE]: true,
  async rights({ rights, detect, with: values = {} }: Detection, context: StepContext): Promise<StepRights> {
    if (Array.isArray(rights)) return { can: rights, alsoFor: 'ready' };
    return rightsOfDetection((watched) => detect(watched, values), context);
  },
} as const;

/** Yields whether this run must install it. */
const claim = defineStep<Detection, boolean>({
  ...COMMON,
  publicResult: true,
  async apply(options, context) {
    const isPresent = async () =>
      (await context.retry(() => look(options, context), { if: mayPass })) !== undefined;
    // Once it is there, a plan that only waits for it is a user like any other.
    if (!options.installs) await awaitPresence(options, context);
    const full = fullContext(context);
    const detectWith = (kube: Kube) =>
      look(options, Object.create(context, { kube: { value: kube } }) as StepContext);
    const mustInstall = await claimPrerequisite(
      options,
      {
        isPresent,
        findProviders: () => context.retry(() => findProviders(detectWith, full), { if: mayPass }),
      },
      full,
    );
    context.progress(mustInstall ? 'it is missing or has changed, so its steps run' : 'it is there');
    return mustInstall;
  },
  read: async (options, context) => ({
    output:
      (await isToRunAgain(options.name, fullContext(context))) ||
      (await look(options, context)) === undefined,
  }),
  // Where it is missing, its own steps show what they would make. This only keeps its resource from being pruned.
  diff({ name }): Change[] {
    const { apiVersion, kind } = prerequisiteRef(name);
    return [
      {
        action: 'unchanged',
        object: describeRef({ kind, name }),
        after: { apiVersion, kind, metadata: { name } },
      },
    ];
  },
});

/** Yields what `detect` finds, whoever has installed it. */
const presence = defineStep<Detection, unknown>({
  ...COMMON,
  passive: true,
  async apply(options, context) {
    const found = await awaitPresence(options, context);
    await finishPrerequisite(options.name, fullContext(context));
    return found;
  },
  async read(options, context) {
    const found = await look(options, context);
    return found === undefined ? 'absent' : { output: found };
  },
});

/** The form of `prerequisite` that has `detect` and `install`. */
export function detectedPrerequisite<Found, With = Record<never, never>, When extends Condition = undefined>(
  id: string,
  options: PrerequisiteOptions<Found, With> & Omit<StepOptions<NoInfer<Found>, When>, 'once'>,
): Step<Skippable<Found, When>> {
  const { install, name = id, ...rest } = options ?? {};
  if (install !== false && typeof install !== 'function')
    throw new SlipwayError(
      'INVALID_OPTION',
      `Step "${id}" (prerequisite): option "install" must be a function that returns steps, or false.`,
    );
  const { detect, with: values, timeout, rights, version, accept, ...common } = rest;
  const scope = Object.fromEntries(
    Object.entries(common).filter(([key]) =>
      ['when', 'after', 'cluster', 'namespace', 'diagnoses'].includes(key),
    ),
  );
  const detection = {
    name,
    detect,
    with: values,
    timeout,
    rights,
    version,
    accept,
    installs: install !== false,
  } as Detection;

  const claimed = makeGroup(id, scope, () => claim('detect', detection));
  const installed = install ? makeGroup(id, { ...scope, when: claimed }, install, sharedInstance(name)) : [];
  const last = { ...common, ...detection, after: [claimed, installed] };
  return presence(id, last as never) as Step<Skippable<Found, When>>;
}

/** The name of the prerequisite that a step asks for, if it does. */
export function prerequisiteOf(
  definition: AnyDefinition,
  options: Readonly<Record<string, unknown>>,
): string | undefined {
  return ASKS_FOR_PREREQUISITE in definition ? String(options.name) : undefined;
}

function awaitPresence(options: Detection, context: StepContext): Promise<unknown> {
  const find = async () => {
    const found = await look(options, context);
    if (found !== undefined) return found;
    throw notYet(
      options.installs
        ? 'it is installed, but "detect" does not find it'
        : 'waiting for someone else to install it',
    );
  };
  return context.retry(find, { if: mayPass, pauseMs: 50 });
}

async function look({ detect, with: values = {} }: Detection, context: StepContext): Promise<unknown> {
  try {
    const found = await detect(context, values);
    return found === null || found === false ? undefined : found;
  } catch (error) {
    // It has asked for a kind that the prerequisite would bring.
    if (isNotYet(error) && (error as SlipwayError).code === 'NOT_FOUND') return undefined;
    throw error;
  }
}

function mayPass(error: unknown): boolean {
  return isNotYet(error) || (isSlipwayError(error) && error.code === 'NOT_READY');
}
