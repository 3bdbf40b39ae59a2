import {
  defineStep,
  option,
  SlipwayError,
  type Change,
  type StepContext,
  type StepFactory,
} from 'slipway/define';
import { qualifiedImage } from 'slipway/kube';
import { loadImages } from '../kind-cluster/load-images.ts';
import { findKindCluster, isOnEveryNode } from '../kind-cluster/node-images.ts';
import { isPlainObject } from '../shared/schemas.ts';
import {
  assertTakesSecrets,
  build,
  builderTool,
  ignoreReaderFor,
  isBuilt,
  isPushed,
  push,
  tag,
} from './engine.ts';
import { IMAGE_NAME, IMAGE_NAME_RULE, IMAGE_SCHEMAS, type ImageOptions } from './options.ts';
import { assertFitsNodes, chosenPlatform, platformOf } from './platform.ts';
import { checkSecretArgs } from './secrets.ts';
import { digestOfSource, locateSource } from './source.ts';

export type { ImageOptions };

interface Delivery {
  reference: string;
  registry?: string | undefined;
  platform?: string;
}

const BUILD_SUFFIX = '.build';
/** The build takes all other options. */
const FOR_DELIVERY = ['cluster', 'namespace', 'ready'];
const FOR_BOTH = ['registry', 'platform', 'when', 'timeout', 'retry'];

const buildStep = defineStep<ImageOptions, string>({
  kind: 'imageBuild',
  options: IMAGE_SCHEMAS,
  cluster: 'none',
  publicResult: true,
  prebuilt: true,
  forPlatform: (options, platform) => ({ ...options, platform: options.platform ?? platform }),
  sources: async (options, context) => [{ type: 'image', reference: await referenceOf(options, context) }],
  tools: (_options, { sandbox }) => (sandbox ? [] : [builderTool()]),

  async validate(options, { name, given, cwd, isSecret }) {
    if (!given.has('name') && !IMAGE_NAME.test(nameIn(name)))
      throw new SlipwayError(
        'INVALID_OPTION',
        `its id is no image name (${IMAGE_NAME_RULE}). Set the option "name".`,
      );
    const { context } = options;
    if (context === undefined || given.has('dockerfile') !== 'dockerfile' in options) return;
    await locateSource({ ...options, context }, cwd);
    await checkSecretArgs({ ...options, context, isSecret }, cwd);
  },

  async apply(options, context) {
    const reference = await referenceOf(options, context);
    if (context.sandbox) context.progress('nothing is built for a sandbox');
    else if (await needsBuild(reference, options, context)) {
      await assertTakesSecrets(options, context);
      const isChosen = chosenPlatform(options) !== undefined;
      await build(reference, options, { platform: await platformOf(options, context), isChosen }, context);
      context.progress(`built ${reference}`);
    } else context.progress(`${reference} is up to date`);
    return reference;
  },

  async read(options, context) {
    const output = await referenceOf(options, context);
    // The reference is known without an engine too.
    return {
      output,
      missing: (await needsBuild(output, options, context).catch(() => true))
        ? `${output} is not built`
        : undefined,
    };
  },

  async diff(options, context) {
    const reference = await referenceOf(options, context);
    if (!(await needsBuild(reference, options, context))) return [];
    await assertTakesSecrets(options, context);
    return [changeOf(reference, 'it would be built')];
  },
});

const deliveryStep = defineStep<Delivery, string>({
  kind: 'image',
  options: { reference: option.string, registry: option.string, platform: option.string },
  cluster: 'required',
  publicResult: true,
  prebuilt: true,
  rights: () => [],

  async apply(given, context) {
    const delivery = withLocalRegistry(given, context);
    const { reference, registry } = delivery;
    if (registry) await assertFitsNodes(delivery, context);
    if (await isDelivered(delivery, context)) return reference;
    context.progress(`${registry ? 'pushing' : 'loading'} ${reference}`);
    if (reference !== given.reference) await tag(given.reference, reference, context);
    if (registry) await push(reference, context);
    else await loadImages((await kindOf(context)).name, [qualifiedImage(reference)], context);
    context.record.changed('create', `Image/${reference}`);
    return reference;
  },

  async read(given, context) {
    const delivery = withLocalRegistry(given, context);
    const missing = `${delivery.reference} is not ${delivery.registry ? 'in its registry' : 'on every node'}`;
    return {
      output: delivery.reference,
      missing: context.hasCluster && (await isDelivered(delivery, context)) ? undefined : missing,
    };
  },

  async diff(given, context) {
    const delivery = withLocalRegistry(given, context);
    if (delivery.registry && context.hasCluster) await assertFitsNodes(delivery, context);
    const note = `it would be ${delivery.registry ? 'pushed' : context.hasCluster ? 'loaded into kind' : 'loaded into kind, or pushed to its registry'}`;
    return context.hasCluster && (await isDelivered(delivery, context))
      ? []
      : [changeOf(delivery.reference, note)];
  },
});

/**
 * Builds an image, and loads it into kind or pushes it. It yields a reference whose tag is a digest of the source.
 * The build is a step of its own, `ID.build`, which does not wait for the cluster.
 */
export const image = ((id: string, options?: Record<string, unknown>) => {
  // The step says what is wrong with these.
  if (typeof id !== 'string' || !isPlainObject(options)) return buildStep(id, options as never);
  const pick = (isWanted: (name: string) => boolean) =>
    Object.fromEntries(Object.entries(options).filter(([name]) => isWanted(name)));
  const reference = buildStep(id + BUILD_SUFFIX, pick((name) => !FOR_DELIVERY.includes(name)) as never);
  return deliveryStep(id, { ...pick((name) => [...FOR_DELIVERY, ...FOR_BOTH].includes(name)), reference });
}) as unknown as StepFactory<ImageOptions, string>;

function nameIn(buildId: string): string {
  return buildId.slice(0, -BUILD_SUFFIX.length);
}

async function referenceOf(options: ImageOptions, context: StepContext): Promise<string> {
  const { registry, name = nameIn(context.name) } = options;
  const recipe = { ...options, platform: await platformOf(options, context), isSecret: context.isSecret };
  const digest = await digestOfSource(recipe, ignoreReaderFor(options, context), context.cwd, context.signal);
  return `${registry ? `${registry.replace(/\/$/, '')}/` : ''}${name}:${digest}`;
}

async function needsBuild(
  reference: string,
  { registry }: ImageOptions,
  context: StepContext,
): Promise<boolean> {
  if (context.sandbox || (await isBuilt(reference, context))) return false;
  return !registry || !(await isPushed(reference, context));
}

/** An image with no registry of its own goes to its cluster's. The build does not know of that, so it need not wait. */
function withLocalRegistry(delivery: Delivery, { cluster }: StepContext): Delivery {
  const registry = cluster?.registry?.host;
  if (delivery.registry || !registry) return delivery;
  return { ...delivery, registry, reference: `${registry}/${delivery.reference}` };
}

async function isDelivered({ reference, registry }: Delivery, context: StepContext): Promise<boolean> {
  if (context.sandbox) return true;
  return registry
    ? isPushed(reference, context)
    : isOnEveryNode(qualifiedImage(reference), (await kindOf(context)).nodes, context);
}

async function kindOf(context: StepContext) {
  const found = await findKindCluster(context);
  if (found) return found;
  const { name } = await context.kube.cluster();
  throw new SlipwayError(
    'INVALID_OPTION',
    `the cluster "${name}" is not kind, so the image cannot be loaded into it. Set the option "registry".`,
  );
}

function changeOf(reference: string, note: string): Change {
  return { action: 'create', object: `Image/${reference}`, note };
}
