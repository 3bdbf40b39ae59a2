import pLimit from 'p-limit';
import { isSlipwayError, readMemo, Secrets } from '#core';
import {
  findInstallsIn,
  INSTALL_ENTRIES,
  installOf,
  isInstalled,
  readHistory,
  readRecord,
  type Install,
  type VersionEntry,
} from '#inventory';
import type { StepContext } from '../step/context.ts';

/** One install in a cluster. A field that the cluster does not have is missing. */
export interface ListedInstall {
  readonly instance: string;
  /** The name of its plan. */
  readonly plan?: string;
  /** That of the last `up` that succeeded. */
  readonly version?: string;
  /** A version that has been begun since. */
  readonly begun?: string;
  /** Whether its last `up` or `down` has succeeded. */
  readonly ok?: boolean;
  /** When that started, in ISO 8601. */
  readonly time?: string;
  readonly description?: string;
  /** Where its record is, unless that is the default. */
  readonly stateNamespace?: string;
}

const { stateNamespace: USUAL } = installOf('any');

/** The installs that have a record in the step's cluster. Those that are removed, and prerequisites, are left out. */
export async function listInstalls(context: StepContext): Promise<ListedInstall[]> {
  const found = await findInstallsIn(context.kube, [...new Set([USUAL, context.namespace])]);
  const listed = await pLimit(8).map(found, ({ name, stateNamespace }) =>
    describeInstall({ ...installOf(name, stateNamespace), name }, context).catch((error: unknown) => {
      if (!isSlipwayError(error) || error.code !== 'RECORD_FORMAT') throw error;
      context.warn(error.message);
      return [{ instance: name }];
    }),
  );
  return listed.flat().toSorted((a, b) => a.instance.localeCompare(b.instance));
}

async function describeInstall(install: Install, { kube }: StepContext): Promise<ListedInstall[]> {
  const { entries } = await readRecord(kube, install);
  const memoOf = (step: string) => entries.find((entry) => entry.step === step)?.memo;
  if (!isInstalled(entries) || memoOf(INSTALL_ENTRIES.users) !== undefined) return [];
  const memo = memoOf(INSTALL_ENTRIES.version);
  const stored = memo === undefined ? {} : readMemo<VersionEntry>(memo, new Secrets());
  const last = (await readHistory(kube, install)).findLast(({ action }) => /^(up|down)$/.test(action));
  const fields = {
    instance: last?.instance ?? install.name,
    plan: last?.plan ?? stored.plan,
    version: stored.version,
    begun: stored.begun?.version,
    ok: last?.ok,
    time: last?.time,
    description: stored.description,
    stateNamespace: install.stateNamespace === USUAL ? undefined : install.stateNamespace,
  };
  return [JSON.parse(JSON.stringify(fields)) as ListedInstall];
}
