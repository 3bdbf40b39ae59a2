import { randomUUID } from 'node:crypto';
import { rename, writeFile } from 'node:fs/promises';
import { basename } from 'node:path';
import * as v from 'valibot';
import { isSlipwayError, SlipwayError, sortedBy } from '#core';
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

const text = v.pipe(v.union([v.string(), v.number()]), v.transform(String));
const content = { version: v.optional(text), sha256: v.pipe(text, v.regex(/^[\da-f]{64}$/)) };
const pinSchema = v.union([
  v.object({ url: text, ...content }),
  v.object({ chart: text, repo: v.optional(text), range: v.optional(text), ...content }),
  v.object({ kustomization: text, local: v.optional(text), ...content }),
]);
const fileSchema = v.object({
  plans: v.record(
    v.string(),
    v.object({ sources: v.array(pinSchema), unpinned: v.optional(v.record(v.string(), text)) }),
  ),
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
  if (success) return new Map(Object.entries(output.plans) as [string, Lock][]);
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

/** Replaces one plan's part. The file appears whole or not at all. */
export async function writeLockFile(path: string, plan: string, lock: Lock): Promise<void> {
  const draft = `${path}.${randomUUID().slice(0, 8)}`;
  await writeFile(draft, formatLockFile((await readLockFile(path)).set(plan, lock)));
  await rename(draft, path);
}
