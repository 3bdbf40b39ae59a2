import { createHash, type Hash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { lstat, readdir, readlink, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { SlipwayError } from 'slipway/define';
import { judge, mayHoldSent, readIgnoreList, ROOT, type IgnoreReader, type Verdict } from './ignore-list.ts';
import type { ImageOptions } from './options.ts';

const TAG_LENGTH = 16;

export interface Recipe extends Pick<
  ImageOptions,
  'context' | 'dockerfile' | 'args' | 'target' | 'platform'
> {
  /** Says which of the arguments are secrets. */
  readonly isSecret?: (value: unknown) => boolean;
}

type Argument = [name: string, value: string];

/** The absolute paths of the context and the Dockerfile. It throws if either is missing. */
export async function locateSource(
  { context, dockerfile = join(context, 'Dockerfile') }: Recipe,
  cwd: string,
) {
  const paths = { context: resolve(cwd, context), dockerfile: resolve(cwd, dockerfile) };
  const look = (path: string) => stat(path).catch(() => undefined);
  if (!(await look(paths.context))?.isDirectory())
    throw new SlipwayError('MISSING_FILE', `the context "${context}" is no folder (${paths.context}).`);
  if ((await look(paths.dockerfile))?.isFile()) return paths;
  const inContext = join(context, dockerfile);
  const hint = (await look(resolve(cwd, inContext))) ? ` Did you mean "${inContext}"?` : '';
  throw new SlipwayError(
    'MISSING_FILE',
    `the Dockerfile "${dockerfile}" does not exist (${paths.dockerfile}).${hint}`,
  );
}

/** A digest of all that the engine builds from. It is the same on any machine, whatever the files' times and owners. */
export async function digestOfSource(
  recipe: Recipe & { readonly platform: string },
  reader: IgnoreReader,
  cwd: string,
  signal?: AbortSignal,
): Promise<string> {
  const { context, dockerfile } = await locateSource(recipe, cwd);
  // Whoever sees the tag could test guesses at a secret's value, so only its name counts.
  const { plain, secret } = argsOf(recipe);
  const args = [...plain, ...secret.map(([name]) => [name])];
  const hash = createHash('sha256').update(JSON.stringify([args, recipe.target, recipe.platform]));
  await addFile(hash, dockerfile, signal);

  const patterns = await readIgnoreList({ context, dockerfile }, reader);
  const addFolder = async (folder: string, above: Verdict) => {
    for (const child of (await readdir(join(context, folder))).toSorted()) {
      signal?.throwIfAborted();
      const name = folder ? `${folder}/${child}` : child;
      const [path, verdict] = [join(context, name), judge(patterns, name, above)];
      if (!mayHoldSent(patterns, name, verdict)) continue;
      const found = await lstat(path);
      if (verdict.isSent) {
        const sort = found.isSymbolicLink()
          ? await readlink(path)
          : [found.isFile(), (found.mode & 0o100) > 0];
        hash.update(JSON.stringify([name, sort]));
        if (found.isFile()) await addFile(hash, path, signal);
      }
      if (found.isDirectory()) await addFolder(name, verdict);
    }
  };
  await addFolder('', ROOT);
  return hash.digest('hex').slice(0, TAG_LENGTH);
}

/** In a fixed order, and without those whose output is undefined. */
export function argsOf({ args = {}, isSecret }: Recipe): { plain: Argument[]; secret: Argument[] } {
  const given = Object.keys(args).filter((name) => args[name] !== undefined);
  const pick = (wantsSecret: boolean) =>
    given
      .filter((name) => (isSecret?.(args[name]) ?? false) === wantsSecret)
      .toSorted()
      .map((name): Argument => [name, String(args[name])]);
  return { plain: pick(false), secret: pick(true) };
}

async function addFile(hash: Hash, path: string, signal?: AbortSignal): Promise<void> {
  const own = createHash('sha256');
  for await (const chunk of createReadStream(path, { signal })) own.update(chunk as Buffer);
  hash.update(own.digest());
}
