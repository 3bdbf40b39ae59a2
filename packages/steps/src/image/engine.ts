import { CommandError, SlipwayError, type StepContext, type Tool } from 'slipway/define';
import { qualifiedImage } from 'slipway/kube';
import { engineTool } from '../kind-cluster/engine.ts';
import { clip, lastLines } from '../shared/phrases.ts';
import { explainBuild, instructionIn } from './build-log.ts';
import type { ImageOptions } from './options.ts';
import { argsOf, locateSource } from './source.ts';

/** Set in the engine's environment, these would change how the engine itself works. */
const ENGINES_OWN =
  /^(PATH|HOME|TMPDIR|(DOCKER|BUILDKIT|BUILDX|BUILDAH|CONTAINERS?|XDG|LD|SSH|SSL)_.*|(HTTPS?|NO|ALL)_PROXY)$/i;

const SECRET_PREFIX = 'SLIPWAY_BUILD_SECRET_';
/** Docker's older builder knows no secrets. Other engines ignore this. */
const WITH_BUILDKIT = { DOCKER_BUILDKIT: '1' };

export function builderTool(): Tool {
  return { ...engineTool(), hint: 'Building an image needs a container engine. Install Docker or Podman' };
}

export async function isBuilt(reference: string, context: StepContext): Promise<boolean> {
  if (await succeeds(['image', 'inspect', qualifiedImage(reference)], context)) return true;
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
export function isPushed(reference: string, context: StepContext): Promise<boolean> {
  const isOnLoopback = /^(localhost|127(\.\d+){3})[:/]/.test(reference);
  return succeeds(['manifest', 'inspect', ...(isOnLoopback ? ['--insecure'] : []), reference], context);
}

export async function build(reference: string, options: ImageOptions, context: StepContext): Promise<void> {
  const paths = await locateSource(options, context.cwd);
  const { target, platform } = options;
  // Podman would put `localhost/` before a short name, so the tag is qualified.
  // Given by name alone, an argument is read from the environment, and so stays out of argv.
  const { plain: args, secret } = argsOf({ ...options, isSecret: context.isSecret });
  const flags = [
    `--tag=${qualifiedImage(reference)}`,
    `--file=${paths.dockerfile}`,
    ...args.map(([name, value]) => `--build-arg=${name}${ENGINES_OWN.test(name) ? `=${value}` : ''}`),
    ...secret.map(([name]) => `--secret=id=${name},env=${SECRET_PREFIX}${name}`),
    ...(target ? [`--target=${target}`] : []),
    ...(platform ? [`--platform=${platform}`] : []),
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
  const help = await context
    .exec(builderTool(), ['build', '--help'], { env: WITH_BUILDKIT })
    .catch((error: unknown) => {
      if (!(error instanceof CommandError)) throw error;
    });
  if (help?.stdout.includes('--secret')) return;
  throw new SlipwayError(
    'MISSING_TOOL',
    `"${name}" in option "args" is a secret, and this container engine has no build secrets. Install Docker's buildx plugin, or use Podman.`,
  );
}

export async function push(reference: string, context: StepContext): Promise<void> {
  await context.exec(builderTool(), ['push', reference]);
}

async function succeeds(args: readonly string[], { exec }: StepContext): Promise<boolean> {
  try {
    await exec(builderTool(), args);
    return true;
  } catch (error) {
    if (error instanceof CommandError) return false;
    throw error;
  }
}
