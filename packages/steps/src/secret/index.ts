import * as v from 'valibot';
import {
  defineStep,
  option,
  SlipwayError,
  type ApplyObjectsOptions,
  type Condition,
  type Input,
  type Inputs,
  type Output,
  type Skippable,
  type Step,
  type StepContext,
  type StepOptions,
} from 'slipway/define';
import { describeRef, type KubeObject } from 'slipway/kube';
import { wholeNumber } from '../shared/schemas.ts';
import { dataOf, noteKeys, readHistory } from './history.ts';
import {
  asGenerated,
  decode,
  generate,
  generatedKeys,
  merged,
  type GeneratedKey,
  type SecretOptions,
  type Settings,
  type Values,
} from './keys.ts';
import { toError } from './refusals.ts';
import { planRotation } from './rotation.ts';

export type { GeneratedKey, SecretOptions } from './keys.ts';

/** A `secret` step. */
export interface SecretStep<Yielded> extends Step<Yielded> {
  /** The old value of each key that has been replaced since the last run that succeeded. A database has that or the new one. */
  readonly previous: Output<Partial<NonNullable<Yielded>>>;
}

type SecretFactory = <Name extends string, When extends Condition = undefined>(
  id: string,
  options: Inputs<Settings> & { keys: Readonly<Record<Name, Input<string | GeneratedKey>>> } & StepOptions<
      NoInfer<Record<Name, string>>,
      When
    >,
) => SecretStep<Skippable<Record<Name, string>, When>>;

const MOST_ATTEMPTS = 5;
const GENERATED = '(generated)';

const generated = v.strictObject({
  value: v.optional(v.unknown()),
  secret: v.optional(v.boolean()),
  generate: v.optional(v.union([v.pipe(wholeNumber(1), v.maxValue(65_536)), v.function()])),
});

const previousOf = new WeakMap<Values, Values>();

const secretStep = defineStep<SecretOptions, Values>({
  kind: 'secret',
  options: {
    name: option.string,
    type: option.string,
    adopt: option.boolean,
    // The schema leaves the values to `validate`, since its message would quote one.
    keys: option.required(
      'an object of values or { value, generate, secret } by key',
      v.record(
        v.pipe(v.string(), v.regex(/^[-.\w]+$/)),
        v.lazy((key) => (typeof key === 'object' ? generated : v.unknown())),
      ),
    ),
  },
  cluster: 'required',
  dryRun: true,
  rotates: true,
  generates: ({ name, keys = {} }) => ({ name, keys: generatedKeys({ keys }), others: Object.keys(keys) }),
  types: false,
  carries: previousIn,

  keptIfUndefined: ({ keys }) =>
    Object.values((keys ?? {}) as SecretOptions['keys']).flatMap((key) =>
      asGenerated(key)?.generate === undefined ? [] : [asGenerated(key).value],
    ),

  validate({ keys = {} }) {
    for (const [name, key] of Object.entries(keys)) {
      const { value, generate, secret } = asGenerated(key);
      if (secret === false && generate !== undefined)
        throw new SlipwayError(
          'INVALID_OPTION',
          `option "keys": "${name}" is generated, so it cannot have "secret: false".`,
        );
      if (typeof value === 'string' || (value === undefined && generate !== undefined)) continue;
      const fault =
        value === undefined
          ? 'has no value, and no "generate"'
          : `must be a string, but is of type ${typeof value}`;
      throw new SlipwayError('INVALID_OPTION', `option "keys": "${name}" ${fault}.`);
    }
  },

  async apply(options, context) {
    context.markSensitive();
    // Another plan may be generating the same keys. Whichever writes first wins, and the other reads those.
    for (let attempt = 1; ; attempt++) {
      const { history, kept, previous, carry, resumed, error } = await examine(options, context);
      if (error) throw error;
      const data = await merged(options, kept, generate);
      context.conceal(decode(data));
      if (attempt === 1 && resumed.length > 0)
        context.log(`the last rotation of ${resumed.join(', ')} has not succeeded, so this run completes it`);
      if (carry) await context.record.carry(carry);
      const ignoreFields = history.stored ? [] : generatedKeys(options).map((key) => `data.${key}`);
      try {
        const [applied] = await context.objects.apply([manifestOf(options, data, context)], {
          ...rulesOf(options),
          ignoreFields,
        });
        const landed = (applied?.live?.data ?? {}) as Values;
        if (!Object.keys(data).every((key) => key in landed)) continue;
        if (isPrecious(options) || history.noted.length > 0) await noteKeys(history, landed, context);
        return yielded(options, { stored: landed, previous }, context);
      } catch (error) {
        if (attempt === MOST_ATTEMPTS || (error as SlipwayError).code !== 'CONFLICT') throw error;
      }
    }
  },

  async read(options, context) {
    if (!context.hasCluster) return 'unknown';
    const { history, previous, rotated, error } = await examine(options, context);
    const { stored } = history;
    if (!stored || !generatedKeys(options).every((key) => key in stored)) return 'absent';
    if (rotated.length > 0 || error) return 'unknown';
    return { output: await yielded(options, { stored, previous }, context) };
  },

  async render(options, context) {
    const name = options.name ?? context.name;
    const stored = context.hasCluster
      ? await dataOf({ name, namespace: context.namespace }, context)
      : undefined;
    // It is left as it is, and not put into base64, so that no server takes it for a value.
    const unknown = Object.fromEntries(generatedKeys(options).map((key) => [key, GENERATED]));
    return [manifestOf(options, await merged(options, { ...unknown, ...stored }, generate), context)];
  },

  async diff(options, context) {
    const { history, kept, error } = context.hasCluster ? await examine(options, context) : {};
    const manifest = manifestOf(options, await merged(options, kept, () => GENERATED), context);
    const changes = await context.objects.diff([manifest], rulesOf(options));
    if (!history || !error) return changes;
    const object = describeRef(history.secret);
    const change = changes.find((one) => one.object === object) ?? { object };
    const note = `the run would stop: ${error.message.replace(/\.$/, '')}`;
    const refusal = { code: error.code, message: error.message };
    return [
      ...changes.filter((one) => one !== change),
      { ...change, action: history.stored ? 'update' : 'create', note, refusal },
    ];
  },
});

/** Keeps values in a Secret, and yields them. Those that it generates stay the same until they are rotated. */
export const secret = ((id: string, options: SecretOptions) => {
  const step = secretStep(id, options);
  const previous = step.map(previousIn);
  return Object.freeze(Object.create(step, { previous: { value: previous } }) as SecretStep<Values>);
}) as SecretFactory;

/** A step that is skipped yields nothing, and the map has no such key. */
function previousIn(values: Values): Values {
  return previousOf.get(values) ?? {};
}

function isPrecious({ keys }: SecretOptions): boolean {
  return Object.values(keys).some((key) => asGenerated(key).generate !== undefined);
}

/** The step sets only the keys that it names, and leaves the others to whoever put them there. */
function rulesOf(options: SecretOptions): ApplyObjectsOptions {
  const givenKeys = Object.keys(options.keys).filter(
    (name) => asGenerated(options.keys[name]).generate === undefined,
  );
  return { adopt: options.adopt, givenKeys };
}

/** A text that is also the value of a secret key stays hidden. */
function disclose({ keys }: SecretOptions, context: StepContext): void {
  const all = Object.values(keys).map(asGenerated);
  for (const { value } of all)
    if (value !== undefined && all.every((other) => other.value !== value || other.secret === false))
      context.disclose(value);
}

function manifestOf(options: SecretOptions, data: Values, context: StepContext): KubeObject {
  disclose(options, context);
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    type: options.type,
    metadata: {
      name: options.name ?? context.name,
      namespace: context.namespace,
      ...(isPrecious(options) && { annotations: { 'slipway/keep': 'true' } }),
    },
    data,
  };
}

/** What the step has found in the Secret, and what it makes of that. */
async function examine(options: SecretOptions, context: StepContext) {
  const history = await readHistory(options, context);
  const { refusal, ...rotation } = planRotation(options, history, context.rotate);
  return { history, ...rotation, error: refusal && toError(refusal, history, context.id) };
}

async function yielded(
  options: SecretOptions,
  { stored, previous }: { stored: Values; previous: Values },
  context: StepContext,
): Promise<Values> {
  disclose(options, context);
  const values = decode(await merged(options, stored, generate));
  previousOf.set(values, decode(previous));
  return values;
}
