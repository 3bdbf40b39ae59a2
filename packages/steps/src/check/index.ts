import * as v from 'valibot';
import {
  defineStep,
  option,
  SlipwayError,
  type Awaitable,
  type OptionSchemas,
  type StepContext,
  type StepFactory,
  type StepRights,
} from 'slipway/define';
import { nonEmptyString } from '../shared/schemas.ts';

/** The options of `check`. */
export interface CheckOptions {
  /** A boolean, usually an output. */
  that: boolean;
  /** What to tell the user when it is false. */
  message: string;
}

/** Stops the run unless something holds. If it depends on no write, it runs before anything changes in its cluster. */
export const check = defineStep<CheckOptions>({
  kind: 'check',
  options: {
    that: option.required('true or false', v.boolean()),
    message: option.required('a sentence', nonEmptyString),
  },
  rights: () => [],
  ...asCheck(({ that, message }: CheckOptions) => (that ? undefined : message)),
});

export interface Explained {
  /** Added to the error, such as why it is needed. */
  message?: string;
}

/** Makes a check of the cluster. `findFault` answers with what is wrong, if anything is. */
export function defineCheck<Options extends object>(
  kind: string,
  options: OptionSchemas<Options>,
  findFault: (options: Options, context: StepContext) => Promise<string | undefined>,
  rights: (options: Options) => StepRights | undefined = () => [],
): StepFactory<Options & Explained, void> {
  return defineStep<Options & Explained>({
    kind,
    options: { ...options, message: option.string } as OptionSchemas<Options & Explained>,
    cluster: 'required',
    rights,
    ...asCheck(async (given: Options & Explained, context) => {
      const fault = await findFault(given, context);
      return fault && [fault, given.message].filter(Boolean).join(' ');
    }),
  });
}

function asCheck<Options>(
  findFault: (options: Options, context: StepContext) => Awaitable<string | undefined>,
) {
  const apply = async (options: Options, context: StepContext) => {
    const fault = await findFault(options, context);
    if (fault) throw new SlipwayError('CHECK_FAILED', fault);
  };
  const read = async (options: Options, context: StepContext) => {
    const fault = await findFault(options, context);
    if (!fault) return { output: undefined };
    context.progress(fault);
    return 'absent' as const;
  };
  return { passive: true, gate: true, publicResult: true, apply, read };
}
