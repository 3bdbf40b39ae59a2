import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { lstat, mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { listSome, messageOf, systemCodeOf } from '#core';
import { fileNameOf, FORMAT, splitHeader, withHeader } from './header.ts';
import type { StepTypes } from './type-steps.ts';

const TYPES_FOLDER = 'slipway-types';

export type Saved = { readonly id: string; readonly path: string } & (
  | { readonly action: 'written' | 'unchanged' | 'removed' }
  /** What a check finds in place of `written` and `removed`. */
  | { readonly action: 'missing' | 'changed' | 'left over' }
  | { readonly action: 'refused'; readonly reason: string }
);

type Typed = Extract<StepTypes, { state: 'typed' }>;

/**
 * Writes a file for each typed step beside the plan, and removes those that it wrote for steps that have no types
 * any more. A step that could not be typed keeps its file. With `check`, it only says what is stale.
 */
export async function saveTypes(
  steps: readonly StepTypes[],
  planFile: string,
  { check = false } = {},
): Promise<Saved[]> {
  const folder = join(dirname(planFile), TYPES_FOLDER);
  const saved = await removeStale(steps, folder, basename(planFile), check);
  const owners = new Map<string, string>();
  for (const step of steps.filter((one) => one.state === 'typed')) {
    const [{ id }, path] = [step, join(folder, fileNameOf(step.id))];
    const twin = owners.get(path.toLowerCase());
    owners.set(path.toLowerCase(), twin ?? id);
    try {
      if (twin !== undefined)
        throw new Error(`only its case sets it apart from the file of the step "${twin}".`);
      saved.push({ id, path, action: await save(step, path, planFile, check) });
    } catch (error) {
      saved.push({ id, path, action: 'refused', reason: messageOf(error) });
    }
  }
  return saved;
}

async function save({ id, module, gaps }: Typed, path: string, planFile: string, check: boolean) {
  const { code, resources } = module;
  const plan = basename(planFile);
  const found = await readOwn(path);
  if (found === 'foreign')
    throw new Error('it does not start with the header that this version of Slipway writes. Move it away.');
  if (found) {
    const { header } = found;
    const isShared = header.plan !== plan && existsSync(join(dirname(planFile), header.plan));
    if (found.code === code && (isShared || header.plan === plan)) return 'unchanged';
    if (isShared)
      throw new Error(`it holds the types of a step of ${header.plan}. Give one of the two another id.`);
    // A plan that imports one of these would no longer load.
    const lost = gaps.length > 0 ? header.resources.filter((name) => !resources.includes(name)) : [];
    if (lost.length > 0) throw new Error(`it would lose ${listSome(lost, 3)}. Delete it, if that is meant.`);
  }
  if (check) return found ? 'changed' : 'missing';

  await mkdir(dirname(path), { recursive: true });
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  try {
    await writeFile(draft, withHeader({ format: FORMAT, plan, step: id, resources }, code));
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
  return 'written';
}

async function removeStale(
  steps: readonly StepTypes[],
  folder: string,
  plan: string,
  check: boolean,
): Promise<Saved[]> {
  const kept = new Set(steps.filter(({ state }) => state !== 'empty').map(({ id }) => fileNameOf(id)));
  const removed: Saved[] = [];
  for (const name of (await readdir(folder).catch((): string[] => [])).toSorted()) {
    const path = join(folder, name);
    const found =
      kept.has(name) || !name.endsWith('.ts') ? undefined : await readOwn(path).catch(() => undefined);
    // Under another name, it is a copy that somebody has made.
    if (typeof found !== 'object' || found.header.plan !== plan || fileNameOf(found.header.step) !== name)
      continue;
    if (!check) await rm(path);
    removed.push({ id: found.header.step, path, action: check ? 'left over' : 'removed' });
  }
  return removed;
}

async function readOwn(path: string): Promise<ReturnType<typeof splitHeader> | 'foreign'> {
  try {
    return ((await lstat(path)).isFile() && splitHeader(await readFile(path, 'utf8'))) || 'foreign';
  } catch (error) {
    if (systemCodeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}
