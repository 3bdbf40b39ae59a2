import { randomUUID } from 'node:crypto';
import { chmod, readlink, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import * as v from 'valibot';
import {
  isPlainObject,
  isSlipwayError,
  messageOf,
  SlipwayError,
  sortedBy,
  systemCodeOf,
  withBackoff,
} from '#core';
import { parseLeavingText, readText, toYaml } from '#kube';
import { keyOfSource, type Identity } from './identity.ts';

export const LOCK_FILE = 'slipway.lock';

/** A source, and the content that it had when it was locked. */
export type Pin = Identity & { readonly version?: string; readonly sha256: string };

/** What the lock file says of one plan. */
export interface Lock {
  readonly sources: readonly Pin[];
  /** Why a step has sources that are not listed, by its id. */
  readonly unpinned?: Readonly<Record<string, string>>;
}

const FORMAT = '1';
const HEADER = '# Written by "slipway lock". It pins what the plans in this folder download.\n';

/** A turn takes milliseconds, and that of a killed process ends after 10 s. */
const LONGEST_WAIT_MS = 60_000;

const text = v.pipe(v.union([v.string(), v.number()]), v.transform(String));
const content = { version: v.optional(text), sha256: v.pipe(text, v.regex(/^[\da-f]{64}$/)) };
const pinSchema = v.union([
  v.object({ url: text, ...content }),
  v.object({ chart: text, repo: v.optional(text), range: v.optional(text), ...content }),
  v.object({ kustomization: text, local: v.optional(text), ...content }),
]);
/** `v.record` would drop the names "prototype" and "constructor". */
const byName = <Schema extends v.GenericSchema>(schema: Schema) =>
  v.pipe(
    v.custom<object>(isPlainObject),
    v.transform((entries) => new Map(Object.entries(entries))),
    v.map(v.string(), schema),
  );
const unpinnedSchema = v.pipe(
  byName(text),
  v.transform((reasons) => Object.fromEntries(reasons)),
);
const fileSchema = v.object({
  plans: byName(v.object({ sources: v.array(pinSchema), unpinned: v.optional(unpinnedSchema) })),
});

/** The plans of one folder share the file. It is empty where there is none. */
export async function readLockFile(path: string): Promise<Map<string, Lock>> {
  const name = basename(path);
  const written = await readText(path, name).catch((error: unknown) => {
    if (!isSlipwayError(error) || error.code !== 'MISSING_FILE') throw error;
  });
  if (written === undefined) return new Map();
  const refuse = (fault: string) => new SlipwayError('INVALID_PLAN', `${name} ${fault}.`);
  if (/^<{7}/m.test(written)) throw refuse('has a merge conflict. Keep either side, and run "slipway lock"');
  const [document] = parseLeavingText(written, name) as ({ format?: string | number } | undefined)[];
  if (document?.format !== undefined && String(document.format) !== FORMAT)
    throw refuse(
      `has format ${document.format}, and this Slipway knows format ${FORMAT}. A newer Slipway wrote it: upgrade this one`,
    );
  const { success, output, issues } = v.safeParse(fileSchema, document);
  if (success) return output.plans;
  throw refuse(
    `is damaged at "${v.getDotPath(issues[0]) ?? 'its start'}". Restore it, or delete it and run "slipway lock"`,
  );
}

function formatLockFile(plans: ReadonlyMap<string, Lock>): string {
  const entries = sortedBy(plans, ([name]) => name).map(([name, { sources, unpinned = {} }]) => {
    const reasons = sortedBy(Object.entries(unpinned), ([id]) => id);
    return [
      name,
      {
        sources: sortedBy(sources, keyOfSource),
        ...(reasons.length > 0 && { unpinned: Object.fromEntries(reasons) }),
      },
    ];
  });
  return HEADER + toYaml({ format: Number(FORMAT), plans: Object.fromEntries(entries) as object });
}

/** Replaces one plan's part. Those who write to one file take turns, also through different links to it. */
export async function writeLockFile(path: string, plan: string, lock: Lock): Promise<void> {
  const { lock: takeTurn } = await import('proper-lockfile');
  try {
    const target = await targetOf(path);
    const endTurn = await withBackoff(() => takeTurn(target, { realpath: false }), {
      signal: AbortSignal.timeout(LONGEST_WAIT_MS),
      firstPauseMs: 10,
      retryIf: (error) => systemCodeOf(error) === 'ELOCKED',
    });
    try {
      await replaceFile(target, formatLockFile((await readLockFile(path)).set(plan, lock)));
    } finally {
      await endTurn();
    }
  } catch (error) {
    if (isSlipwayError(error)) throw error;
    throw new SlipwayError('INVALID_PLAN', `${basename(path)} cannot be written: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** Where a path leads, even if that file does not exist yet. */
async function targetOf(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (systemCodeOf(error) !== 'ENOENT') throw error;
    const folder = await realpath(dirname(path));
    const link = await readlink(path).catch(() => undefined);
    return link === undefined ? resolve(folder, basename(path)) : targetOf(resolve(folder, link));
  }
}

/** The file appears whole or not at all, with the mode that it had. */
async function replaceFile(path: string, written: string): Promise<void> {
  const old = await stat(path).catch(() => undefined);
  // A new file would part from its hard links.
  if (old && old.nlink > 1) return writeFile(path, written);
  const draft = `${path}.${randomUUID().slice(0, 8)}`;
  try {
    await writeFile(draft, written);
    if (old) await chmod(draft, old.mode);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}
