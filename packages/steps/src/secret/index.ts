import {
  defineStep,
  option,
  type ApplyObjectsOptions,
  type Condition,
  type Input,
  type Inputs,
  type Output,
  type Skippable,
  type SlipwayError,
  type Step,
  type StepContext,
  type StepOptions,
} from 'slipway/define';
import { describeRef, type KubeObject } from 'slipway/kube';
import { checkKeys, KEYS_SCHEMA } from './check-keys.ts';
import { findHashes, hashKeysOf, makeHashes } from './hashes.ts';
import { dataOf, noteKeys, readHistory } from './history.ts';
import {
  asGenerated,
  decode,
  generate,
  generatedKeys,
  isFile,
  merged,
  withFiles,
  type FileKey,
  type GeneratedKey,
  type HashKey,
  type PlainKeys,
  type SecretOptions,
  type Settings,
  type Values,
} from './keys.ts';
import { toError } from './refusals.ts';
import { planRotation } from './rotation.ts';

export type { FileKey, GeneratedKey, HashKey, SecretOptions } from './keys.ts';

/** A `secret` step. */
export interface SecretStep<Yielded> extends Step<Yielded> {
  /** The old value of each key that has been replaced since the last run that succeeded. A database has that or the new one. */
  readonly previous: Output<Partial<NonNullable<Yielded>>>;
}

type SecretFactory = <Name extends string, When extends Condition = undefined>(
  id: string,
  options: Inputs<Settings> & {
    keys: Readonly<Record<Name, Input<string | GeneratedKey | FileKey> | HashKey<NoInfer<Name>>>>;
  } & StepOptions<NoInfer<Record<Name, string>>, When>,
) => SecretStep<Skippable<Record<Name, string>, When>>;

const MOST_ATTEMPTS = 5;
const GENERATED = '(generated)';

const previousOf = new WeakMap<Values, Values>();

const secretStep = defineStep<SecretOptions, Values>({
  kind: 'secret',
  options: {
    name: option.string,
    type: option.string,
    adopt: option.boolean,
    keys: KEYS_SCHEMA,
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

  validate: ({ keys = {} }, { cwd }) => checkKeys({ keys }, cwd),

  sources: ({ keys }) =>
    Object.values(keys)
      .filter(isFile)
      .map(({ file, secret }) => ({ type: 'file', path: file, secret: secret !== false })),

  async apply(options, context) {
    context.markSensitive();
    // Another plan may be generating the same keys. Whichever writes first wins, and the other reads those.
    for (let attempt = 1; ; attempt++) {
      const { plain, history, kept, previous, carry, resumed, error } = await examine(options, context);
      if (error) throw error;
      const values = await merged(plain, kept, generate);
      const data = { ...values, ...(await makeHashes(options, values, history.stored)) };
      context.conceal(decode(data));
      if (attempt === 1 && resumed.length > 0)
        context.log(`the last rotation of ${resumed.join(', ')} has not succeeded, so this run completes it`);
      if (carry) await context.record.carry(carry);
      const hashes = hashKeysOf(options).map(([name]) => name);
      const random = history.stored ? [] : [...generatedKeys(options), ...hashes];
      const ignoreFields = random.map((key) => `data.${key}`);
      try {
        const [applied] = await context.objects.apply([manifestOf(options, plain, data, context)], {
          ...rulesOf(options),
          ignoreFields,
        });
        const landed = (applied?.live?.data ?? {}) as Values;
        if (!Object.keys(data).every((key) => key in landed)) continue;
        // The hash that has landed may be of another password than the one beside it.
        if (hashes.length > 0 && random.some((key) => landed[key] !== data[key])) continue;
        if (hasGenerated(options) || history.noted.length > 0) await noteKeys(history, landed, context);
        const made = Object.fromEntries(hashes.map((key) => [key, data[key] as string]));
        return yielded(plain, { ...(await merged(plain, landed, generate)), ...made }, previous, context);
      } catch (error) {
        if (attempt === MOST_ATTEMPTS || (error as SlipwayError).code !== 'CONFLICT') throw error;
      }
    }
  },

  async read(options, context) {
    if (!context.hasCluster) return 'unknown';
    const { plain, history, previous, rotated, error } = await examine(options, context);
    const { stored } = history;
    if (!stored || !generatedKeys(options).every((key) => key in stored)) return 'absent';
    if (rotated.length > 0 || error) return 'unknown';
    const values = await merged(plain, stored, generate);
    const { kept, stale } = await findHashes(options, values, stored);
    if (stale.length > 0) return 'unknown';
    return { output: yielded(plain, { ...values, ...kept }, previous, context) };
  },

  async render(options, context) {
    const name = options.name ?? context.name;
    const stored = context.hasCluster
      ? await dataOf({ name, namespace: context.namespace }, context)
      : undefined;
    // It is left as it is, and not put into base64, so that no server takes it for a value.
    return [await previewOf(options, stored, GENERATED, context)];
  },

  async diff(options, context) {
    const { history, kept, error } = context.hasCluster ? await examine(options, context) : {};
    const manifest = await previewOf(options, kept, btoa(GENERATED), context);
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

function hasGenerated({ keys }: SecretOptions): boolean {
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
function disclose({ keys }: PlainKeys, context: StepContext): void {
  const all = Object.values(keys).map(asGenerated);
  const hidden = all.filter(({ secret }) => secret !== false).map(({ value }) => value?.toString());
  for (const { value, secret } of all)
    if (secret === false && value !== undefined && !hidden.includes(value.toString()))
      context.disclose(value.toString());
}

/** The Secret as a run would leave it, with `mark` for each value that only the run can make. */
async function previewOf(
  options: SecretOptions,
  kept: Values = {},
  mark: string,
  context: StepContext,
): Promise<KubeObject> {
  const plain = await withFiles(options, context.cwd);
  const unknown = generatedKeys(plain).filter((key) => !Object.hasOwn(kept, key));
  const all = Object.entries(await merged(plain, kept, () => ''));
  const values = Object.fromEntries(all.filter(([key]) => !unknown.includes(key)));
  const hashes = await findHashes(options, values, kept);
  const marks = Object.fromEntries([...unknown, ...hashes.stale].map((key) => [key, mark]));
  return manifestOf(options, plain, { ...Object.fromEntries(all), ...hashes.kept, ...marks }, context);
}

function manifestOf(
  options: SecretOptions,
  plain: PlainKeys,
  data: Values,
  context: StepContext,
): KubeObject {
  disclose(plain, context);
  const isKept = hasGenerated(options) || hashKeysOf(options).length > 0;
  return {
    apiVersion: 'v1',
    kind: 'Secret',
    type: options.type,
    metadata: {
      name: options.name ?? context.name,
      namespace: context.namespace,
      ...(isKept && { annotations: { 'slipway/keep': 'true' } }),
    },
    data,
  };
}

/** What the step has found in the Secret, and what it makes of that. */
async function examine(options: SecretOptions, context: StepContext) {
  const plain = await withFiles(options, context.cwd);
  const history = await readHistory(options, context);
  const { refusal, ...rotation } = planRotation(plain, history, context.rotate);
  return { plain, history, ...rotation, error: refusal && toError(refusal, history, context.id) };
}

function yielded(plain: PlainKeys, data: Values, previous: Values, context: StepContext): Values {
  disclose(plain, context);
  const values = decode(data);
  previousOf.set(values, decode(previous));
  return values;
}
