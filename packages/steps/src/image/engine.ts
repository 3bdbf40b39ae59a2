import { CommandError, SlipwayError, type StepContext, type Tool } from 'slipway/define';
import { qualifiedImage } from 'slipway/kube';
import { engineTool } from '../kind-cluster/engine.ts';
import { clip, lastLines } from '../shared/phrases.ts';
import { explainBuild, instructionIn } from './build-log.ts';
import type { IgnoreReader } from './ignore-list.ts';
import type { ImageOptions } from './options.ts';
import { argsOf, locateSource } from './source.ts';

/** Set in the engine's environment, these would change how the engine itself works. */
const ENGINES_OWN =
  /^(PATH|HOME|TMPDIR|(DOCKER|BUILDKIT|BUILDX|BUILDAH|CONTAINERS?|XDG|LD|SSH|SSL)_.*|(HTTPS?|NO|ALL)_PROXY)$/i;

const SECRET_PREFIX = 'SLIPWAY_BUILD_SECRET_';
/** Docker's older builder knows no secrets. Other engines ignore this. */
const WITH_BUILDKIT = { DOCKER_BUILDKIT: '1' };

/** Podman says this of a manifest that it has fetched. Its own images have no other sort. */
const SINGLE_IMAGE = 'Treating single images as manifest lists is not implemented';
/** Docker takes a registry on loopback to be insecure, and so does kind's recipe for one. */
const ON_LOOPBACK = /^(localhost|127(\.\d+){3})[:/]/;

export function isPodman(): boolean {
  return engineTool().name === 'podman';
}

export function builderTool(): Tool {
  return { ...engineTool(), hint: 'Building an image needs a container engine. Install Docker or Podman' };
}

export async function isBuilt(reference: string, context: StepContext): Promise<boolean> {
  if (!(await failureOf(['image', 'inspect', qualifiedImage(reference)], context))) return true;
  await context.exec(builderTool(), ['version']).catch((error: unknown) => {
    if (!(error instanceof CommandError)) throw error;
    throw new SlipwayError(
      'NO_ENGINE',
      `the container engine does not answer. Start it, or try --sandbox. It said: ${lastLines(error.stderr, 2)}`,
    );
  });
  return false;
}

/** Where the engine cannot tell, the image counts as missing. To push it again does no harm. */
export async function isPushed(reference: string, context: StepContext): Promise<boolean> {
  const flags = ON_LOOPBACK.test(reference) ? ['--insecure'] : [];
  const failure = await failureOf(['manifest', 'inspect', ...flags, reference], context);
  return !failure || failure.stderr.includes(SINGLE_IMAGE);
}

export function ignoreReaderFor(options: ImageOptions, context: StepContext): IgnoreReader {
  return {
    dialect: isPodman() ? 'podman' : 'docker',
    // Of all builders, only Docker's older one lacks this flag.
    readsOwnList: async () =>
      context.sandbox || ((await buildHelp(options, context))?.includes('--secret') ?? true),
  };
}

/** `platform` is what the tag stands for. `isChosen`: it is not just the engine's own. */
export async function build(
  reference: string,
  options: ImageOptions,
  { platform, isChosen }: { platform: string; isChosen: boolean },
  context: StepContext,
): Promise<void> {
  const paths = await locateSource(options, context.cwd);
  const { target } = options;
  // A builder of buildx may run in a container or on another machine. It then keeps the image, and has its own platform.
  const isBuildx = (await buildHelp(options, context))?.includes('--load') ?? false;
  // Podman would put `localhost/` before a short name, so the tag is qualified.
  // Given by name alone, an argument is read from the environment, and so stays out of argv.
  const { plain: args, secret } = argsOf({ ...options, isSecret: context.isSecret });
  const flags = [
    `--tag=${qualifiedImage(reference)}`,
    `--file=${paths.dockerfile}`,
    ...args.map(([name, value]) => `--build-arg=${name}${ENGINES_OWN.test(name) ? `=${value}` : ''}`),
    ...secret.map(([name]) => `--secret=id=${name},env=${SECRET_PREFIX}${name}`),
    ...(target ? [`--target=${target}`] : []),
    ...(isChosen || isBuildx ? [`--platform=${platform}`] : []),
    ...(isBuildx ? ['--load'] : []),
  ];
  const env = {
    ...Object.fromEntries(args.filter(([name]) => !ENGINES_OWN.test(name))),
    ...Object.fromEntries(secret.map(([name, value]) => [SECRET_PREFIX + name, value])),
    ...(secret.length > 0 && WITH_BUILDKIT),
    BUILDKIT_PROGRESS: 'plain',
  };

  const output: string[] = [];
  const onLine = (line: string) => {
    output.push(line);
    const instruction = instructionIn(line);
    if (instruction) context.progress(clip(instruction, 200));
  };
  try {
    await context.exec(builderTool(), ['build', ...flags, paths.context], {
      env,
      onStdout: onLine,
      onStderr: onLine,
    });
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    context.saveEvidence?.('build.log', output.join('\n'));
    throw new CommandError(explainBuild(output), error.stderr);
  }
}

/** Refuses a secret among the arguments where the engine could pass it only as one that stays in the image. */
export async function assertTakesSecrets(options: ImageOptions, context: StepContext): Promise<void> {
  const name = argsOf({ ...options, isSecret: context.isSecret }).secret[0]?.[0];
  if (name === undefined) return;
  if ((await buildHelp(options, context))?.includes('--secret')) return;
  throw new SlipwayError(
    'MISSING_TOOL',
    `"${name}" in option "args" is a secret, and this container engine has no build secrets. Install Docker's buildx plugin, or use Podman.`,
  );
}

export async function push(reference: string, context: StepContext): Promise<void> {
  const flags = isPodman() && ON_LOOPBACK.test(reference) ? ['--tls-verify=false'] : [];
  await context.exec(builderTool(), ['push', ...flags, reference]);
}

/** Gives a built image a further name, under which it can be pushed. */
export async function tag(built: string, reference: string, context: StepContext): Promise<void> {
  await context.exec(builderTool(), ['tag', qualifiedImage(built), reference]);
}

/** The flags of the builder that would build this image. Nothing where there is none. */
function buildHelp(options: ImageOptions, context: StepContext): Promise<string | undefined> {
  const hasSecrets = argsOf({ ...options, isSecret: context.isSecret }).secret.length > 0;
  return askEngine(['build', '--help'], context, hasSecrets ? WITH_BUILDKIT : {});
}

/** What the engine prints, asked once in a step. Nothing if it is not installed, or fails. */
export async function askEngine(
  args: readonly string[],
  context: StepContext,
  env: Readonly<Record<string, string>> = {},
): Promise<string | undefined> {
  const ask = async () => (await context.exec(builderTool(), args, { env })).stdout;
  try {
    return await context.lasting(args.join(' '), ask);
  } catch (error) {
    if (error instanceof CommandError || (error instanceof SlipwayError && error.code === 'MISSING_TOOL'))
      return undefined;
    throw error;
  }
}

async function failureOf(args: readonly string[], { exec }: StepContext): Promise<CommandError | undefined> {
  try {
    await exec(builderTool(), args);
    return undefined;
  } catch (error) {
    if (error instanceof CommandError) return error;
    throw error;
  }
}
