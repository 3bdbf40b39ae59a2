import { readMemo, Secrets } from '#core';
import { keyOf } from '#kube';
import {
  INSTALL_ENTRIES,
  installOf,
  isInstalled,
  isStep,
  type Install,
  type PastRun,
  type StoredEntry,
  type VersionEntry,
} from '#inventory';
import { isPrerequisite, providersIn, sharedInstance } from '../session/shared-installs.ts';
import type { Usage } from '../session/usage.ts';

/** One install in a cluster. A field that the cluster does not have is missing. */
export interface ListedInstall {
  /** That of a prerequisite is `prerequisite/NAME`. */
  readonly instance: string;
  /** The name of its plan. */
  readonly plan?: string;
  /** That of the last `up` that succeeded. */
  readonly version?: string;
  /** A version that has been begun since. */
  readonly begun?: string;
  /** `running`: a run has its lock. `interrupted`: its last run was cut off. `removed`: only what `down` has kept is left. */
  readonly state?: 'running' | 'interrupted' | 'removed';
  /** Whether its last `up` or `down` has succeeded. */
  readonly ok?: boolean;
  /** When that started, in ISO 8601. */
  readonly time?: string;
  /** The instances of the installs that have it as a prerequisite. */
  readonly neededBy: readonly string[];
  readonly description?: string;
  /** Where its record is, unless that is the default. */
  readonly stateNamespace?: string;
}

/** What a cluster has of one install. */
export interface InstallFacts {
  readonly install: Install;
  /** Missing where the record cannot be read. */
  readonly entries: readonly StoredEntry[] | undefined;
  readonly history: readonly PastRun[];
  readonly isLocked: boolean;
  /** Its instance, as the annotation on its state namespace has it. */
  readonly annotated?: string | undefined;
}

const { stateNamespace: USUAL } = installOf('any');

/** One row for each install of which anything is left, by instance. */
export function summariseInstalls(all: readonly InstallFacts[]): ListedInstall[] {
  const holdingsOf = ({ entries = [] }: InstallFacts) => entries.flatMap(({ holdings }) => holdings);
  const needsOf = (facts: InstallFacts) => holdingsOf(facts).filter(isPrerequisite);
  // A record's name is a digest of such an instance, so only its users know that.
  const prerequisites = new Map(
    all.flatMap(needsOf).map(({ name }) => [installOf(sharedInstance(name)).name, sharedInstance(name)]),
  );
  const instanceOf = ({ install, history, annotated }: InstallFacts) =>
    history.at(-1)?.instance ?? prerequisites.get(install.name) ?? annotated ?? install.name;
  const providers = all.map((user) => ({ user, keys: needsOf(user).flatMap(providersIn).map(keyOf) }));

  const rows = all.flatMap((facts): ListedInstall[] => {
    const { install, entries, history, isLocked } = facts;
    if (entries && !entries.some(isStep) && !(isLocked && entries.length > 0)) return [];
    const stored = contentOf<VersionEntry>(entries, INSTALL_ENTRIES.version);
    const usage = contentOf<Usage>(entries, INSTALL_ENTRIES.users);
    const last = history.findLast(({ action }) => action === 'up' || action === 'down');
    const own = new Set(holdingsOf(facts).flatMap((one) => (one.origin === 'found' ? [] : keyOf(one))));
    const finders = providers.filter(({ user, keys }) => user !== facts && keys.some((key) => own.has(key)));
    const users = [...Object.values(usage.users ?? {}), ...finders.map(({ user }) => instanceOf(user))];

    // A prerequisite has no history of its own.
    const isUnfinished = last
      ? last.error?.code === 'UNFINISHED'
      : /^(installing|removing)$/.test(usage.state ?? '');
    const ok = last?.ok ?? (usage.state && !isUnfinished);
    const isRemoved = entries !== undefined && !isInstalled(entries);
    const fields = {
      instance: instanceOf(facts),
      plan: last?.plan ?? stored.plan,
      version: stored.version ?? (stored.begun ? undefined : usage.version),
      begun: stored.begun?.version,
      state: isLocked ? 'running' : isUnfinished ? 'interrupted' : isRemoved ? 'removed' : undefined,
      ok: isLocked && isUnfinished ? undefined : ok,
      time: last?.time,
      neededBy: [...new Set(users)].toSorted(),
      description: stored.description,
      stateNamespace: install.stateNamespace === USUAL ? undefined : install.stateNamespace,
    };
    return [JSON.parse(JSON.stringify(fields)) as ListedInstall];
  });
  const orderOf = ({ instance, stateNamespace = '' }: ListedInstall) => `${instance} ${stateNamespace}`;
  return rows.toSorted((a, b) => orderOf(a).localeCompare(orderOf(b)));
}

function contentOf<Content>(entries: readonly StoredEntry[] | undefined, name: string): Partial<Content> {
  const memo = entries?.find(({ step }) => step === name)?.memo;
  return memo === undefined ? {} : readMemo<Partial<Content>>(memo, new Secrets());
}
