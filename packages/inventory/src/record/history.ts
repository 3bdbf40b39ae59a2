import { gunzipSync, gzipSync } from 'node:zlib';
import { messageOf, SlipwayError, type Failure } from '#core';
import { hasStatus, resource, type BuiltIn, type Kube } from '#kube';
import type { Install } from '../ownership/install.ts';

/** One run that has changed an install, or has failed at it. */
export interface PastRun {
  /** When it started, in ISO 8601. */
  readonly time: string;
  /** Or the name of one of the plan's actions. */
  readonly action: 'up' | 'down' | (string & {});
  /** The plan's name. Like the next two, it may be missing from an older run. */
  readonly plan?: string;
  readonly instance?: string;
  /** The plan's version, if it has one. */
  readonly version?: string;
  /** The cluster's name for the user, and the login and the machine that the run was started on. */
  readonly actor: string;
  readonly ok: boolean;
  readonly durationMs: number;
  /** The first hundred. `id` is the step's. */
  readonly changes: readonly { readonly id: string; readonly action: string; readonly object: string }[];
  /** How many there were in all. */
  readonly changeCount: number;
  /** Its code is `UNFINISHED` for a run that is under way, or was killed. */
  readonly error?: Failure;
}

export const MOST_RUNS = 50;
export const MOST_CHANGES = 100;

const FORMAT = '1';
const FORMAT_LABEL = 'slipway/format';

/** Oldest first. The history is a Secret beside the record, and no part of it: nothing is decided by it. */
export async function readHistory(kube: Kube, install: Install): Promise<PastRun[]> {
  return runsIn(await kube.get(historyOf(install)));
}

/** Adds a run, or replaces an earlier account of it. */
export async function writeHistory(kube: Kube, install: Install, run: PastRun): Promise<void> {
  const { name, namespace, ...kind } = historyOf(install);
  const live = await kube.get(historyOf(install));
  const others = runsIn(live).filter(({ time, actor }) => time !== run.time || actor !== run.actor);
  const runs = gzipSync(JSON.stringify([...others, run].slice(-MOST_RUNS))).toString('base64');
  const labels = { 'slipway/history': install.name, [FORMAT_LABEL]: FORMAT };
  // No object has version 1, so of two runs that write at once, one is refused.
  const metadata = { name, namespace, labels, resourceVersion: live?.metadata.resourceVersion ?? '1' };
  try {
    await kube.apply({ ...kind, type: 'slipway/history', metadata, data: { runs } }, { force: true });
  } catch (error) {
    if (!hasStatus(error, 409)) throw error;
    await writeHistory(kube, install, run);
  }
}

export function historyOf({ name, stateNamespace }: Install) {
  const ref = {
    apiVersion: 'v1',
    kind: 'Secret',
    name: `slipway.${name}.history`,
    namespace: stateNamespace,
  };
  return resource<BuiltIn<'Secret'>>(ref);
}

function runsIn(secret: BuiltIn<'Secret'> | undefined): PastRun[] {
  if (!secret) return [];
  const { namespace, name, labels = {} } = secret.metadata;
  if (labels[FORMAT_LABEL] !== FORMAT)
    throw new SlipwayError(
      'RECORD_FORMAT',
      `the history has format ${labels[FORMAT_LABEL]}, and this Slipway knows format ${FORMAT}. A newer Slipway wrote it: upgrade this one.`,
    );
  try {
    return JSON.parse(gunzipSync(Buffer.from(secret.data?.runs ?? '', 'base64')).toString()) as PastRun[];
  } catch (error) {
    throw new SlipwayError(
      'RECORD_FORMAT',
      `the history is damaged (${messageOf(error)}). Delete the Secret ${namespace}/${name} to start a new one.`,
    );
  }
}
