import pLimit from 'p-limit';
import * as v from 'valibot';
import {
  defineStep,
  option,
  SlipwayError,
  type Change,
  type Condition,
  type HandledResource,
  type Input,
  type Inputs,
  type Output,
  type Skippable,
  type Step,
  type StepContext,
  type StepOptions,
} from 'slipway/define';
import {
  compareObjects,
  describeRef,
  groupKind,
  isNotYet,
  PATCH_MANAGERS,
  refOf,
  type KubeObject,
  type ObjectOf,
  type ResourceSpec,
  type Selector,
} from 'slipway/kube';
import { isPlainObject, plainObject } from '../shared/schemas.ts';
import { validateWait, WAIT_FOR_SCHEMAS } from '../wait-for/options.ts';
import { describeField, fieldName, hasPatch, leavesOf, type PatchedField, type Path } from './fields.ts';
import { fieldHandler, PATCH_VERBS, patchObject } from './undo.ts';

export { fieldHandler } from './undo.ts';

interface Changes {
  /** A JSON merge patch: maps are merged, a list is replaced, and `null` deletes. */
  merge?: object;
  /** Short for those of `merge.metadata`. */
  labels?: Readonly<Record<string, string | null>>;
  annotations?: Readonly<Record<string, string | null>>;
}

/** The options of `patch`: which objects to change, and how. */
export interface PatchOptions extends Changes {
  resource: ResourceSpec;
  selector?: Selector;
  all?: boolean;
}

type PatchFactory = <const Spec extends ResourceSpec, When extends Condition = undefined>(
  id: string,
  options: {
    /** `'kind/name'` as kubectl spells it, a `resource<T>()`, or `'kind'` with `selector` or `all`. */
    resource: Spec | Output<Spec>;
    selector?: Input<Selector>;
    all?: true;
  } & Inputs<Changes> &
    StepOptions<NoInfer<ObjectOf<Spec>[]>, When>,
) => Step<Skippable<ObjectOf<Spec>[], When>>;

const texts = option.optional(
  'an object of strings, with null to delete one',
  v.record(v.string(), v.nullish(v.string())),
);
const { resource, selector, all } = WAIT_FOR_SCHEMAS;
const PARALLEL_REQUESTS = 16;
const AS_PATCH = { manager: PATCH_MANAGERS.patching };

/** Changes fields of objects that it does not own, once they exist, and yields those. `down` puts the fields back. */
export const patch = defineStep<PatchOptions, KubeObject[]>({
  kind: 'patch',
  options: {
    resource,
    selector,
    all,
    merge: option.optional('an object', plainObject),
    labels: texts,
    annotations: texts,
  },
  cluster: 'required',
  windDown: '40s',
  handlers: [fieldHandler],
  rights: ({ resource }) => [{ resource, verbs: PATCH_VERBS }],

  validate(options, { given }) {
    if (!given.has('resource')) throw new SlipwayError('INVALID_OPTION', 'it needs the option "resource".');
    validateWait(options, given as ReadonlySet<'resource'>);
    if (!given.has('merge') && !given.has('labels') && !given.has('annotations'))
      throw new SlipwayError('INVALID_OPTION', 'it needs one of the options merge, labels, annotations.');
  },

  async apply(options, context) {
    const targets = listOf(await context.waitFor({ ...options, until: 'exists' }));
    const merge = mergeOf(options, targets, context);
    context.progress(`patching ${targets.length} object${targets.length === 1 ? '' : 's'}`);
    const forEach = <T>(work: (live: KubeObject) => Promise<T>) => {
      const named = (live: KubeObject) =>
        work(live).catch((error: unknown) => {
          if (isNotYet(error) || context.signal.aborted || !(error instanceof SlipwayError)) throw error;
          throw new SlipwayError(error.code, `${describeRef(refOf(live))}: ${error.message}`, {
            cause: error,
          });
        });
      return context.untilAccepted(() => pLimit(PARALLEL_REQUESTS).map(targets, named));
    };
    await fieldHandler.record((await forEach((live) => fieldsOf(live, merge, context))).flat(), context);
    return forEach(async (live) => {
      const patched = await patchObject(live, merge, AS_PATCH, context);
      const { action, object } = compareObjects(live, patched);
      if (action !== 'unchanged') context.record.changed(action, object);
      return patched;
    });
  },

  async read(options, context) {
    const targets = await findNow(options, context);
    const merge = mergeOf(options, targets, context);
    const patched = await pLimit(PARALLEL_REQUESTS).map(targets, (live) => hasPatch(live, merge, context));
    return targets.length > 0 && patched.every(Boolean) ? { output: targets } : 'absent';
  },

  async diff(options, context) {
    const targets = context.hasCluster ? await findNow(options, context) : [];
    const merge = mergeOf(options, targets, context);
    const label = labelOf(options.resource);
    if (targets.length === 0)
      return [
        { action: 'update', object: label, after: merge, unverified: true, note: 'it does not exist yet' },
      ];
    const changes = await pLimit(PARALLEL_REQUESTS).map(targets, async (live): Promise<Change[]> => [
      compareObjects(live, await context.kube.patch(refOf(live), merge, { ...AS_PATCH, dryRun: true })),
      // These say which fields are still the step's. The object's own change shows their values.
      ...leavesOf(merge).map(([path]) => fieldHandler.unchanged(fieldName(live, path))),
    ]);
    return changes.flat();
  },
}) as PatchFactory;

/** Each field that the patch sets, with what to put back. */
async function fieldsOf(
  live: KubeObject,
  merge: object,
  context: StepContext,
): Promise<HandledResource<PatchedField>[]> {
  const tried = await context.kube.patch(refOf(live), merge, { ...AS_PATCH, dryRun: true });
  const describe = async ([path]: [Path, unknown]) => {
    const name = fieldName(live, path);
    return {
      ...name,
      data: describeField({ live, tried, merge }, path, await fieldHandler.find(name, context)),
    };
  };
  return Promise.all(leavesOf(merge).map(describe));
}

function mergeOf(
  { merge = {}, labels, annotations, resource }: PatchOptions,
  [target]: readonly KubeObject[],
  { conceal }: StepContext,
): object {
  const { metadata } = merge as { metadata?: unknown };
  const own = isPlainObject(metadata) ? metadata : {};
  const joined = (name: string, more: object | undefined) =>
    more && { [name]: { ...(own[name] as object), ...more } };
  const all = {
    ...merge,
    metadata: { ...own, ...joined('labels', labels), ...joined('annotations', annotations) },
  };
  // As on the wire, where a key whose output is undefined is left out.
  const sent = JSON.parse(JSON.stringify(all)) as KubeObject;
  const isSecret = target ? groupKind(target) === 'Secret' : /^secrets?(\/|$)/i.test(labelOf(resource));
  return isSecret ? asStored(sent, conceal) : sent;
}

/** A patch to a Secret, without `stringData`, which cannot be read back and so not be put back. */
function asStored({ stringData, ...patch }: KubeObject, conceal: StepContext['conceal']): object {
  const recode = (map: unknown, from: BufferEncoding, to: BufferEncoding) =>
    Object.entries(isPlainObject(map) ? map : {}).map(
      ([key, value]) =>
        [key, typeof value === 'string' ? Buffer.from(value, from).toString(to) : value] as const,
    );
  const data = { ...(patch.data as object), ...Object.fromEntries(recode(stringData, 'utf8', 'base64')) };
  conceal([Object.values(data), recode(data, 'base64', 'utf8').map(([, value]) => value)]);
  return isPlainObject(stringData) ? { ...patch, data } : patch;
}

function labelOf(spec: ResourceSpec): string {
  return typeof spec === 'string' ? spec : spec.kind;
}

async function findNow(options: PatchOptions, context: StepContext): Promise<KubeObject[]> {
  const found = await context.lookFor({ ...options, until: 'exists' });
  return found === 'absent' ? [] : listOf(found.output);
}

function listOf(found: unknown): KubeObject[] {
  return [found].flat() as KubeObject[];
}
