import { listSome, type Session } from '#core';
import { readInstallEntry, writeInstallEntry, type Entries } from '#inventory';

/** Who needs a prerequisite, and how far its install has come. Users are known by their ownership annotations. */
export interface Usage {
  /** Their instances. */
  readonly users: Readonly<Record<string, string>>;
  /** Nothing, where Slipway has not installed it as a prerequisite. */
  readonly state?: 'installing' | 'installed' | 'removing' | 'removed' | undefined;
  /** The range of versions that each user accepts, if it has said. */
  readonly accepts?: Readonly<Record<string, string | undefined>> | undefined;
  /** Keyed digests of how each user's plan would install it. `asked` is a change that was refused. */
  readonly recipes?: Readonly<Record<string, NotedRecipe>>;
  /** The `content`, the `settings`, the `access` and the version of the recipe that was installed last. */
  readonly installed?: string | undefined;
  readonly settings?: string | undefined;
  readonly access?: string | undefined;
  readonly version?: string | undefined;
  /** Of a plan: the user whose change of it has been begun, and has not succeeded. */
  readonly changing?: string | undefined;
  /** Of a plan: the instances that were removed without a purge, and may have data in it. */
  readonly keptFor?: Readonly<Record<string, string>>;
}

type NotedRecipe = {
  readonly [Part in 'content' | 'settings' | 'details' | 'access' | 'version' | 'asked']?: string | undefined;
};

/** A user that stands in the way of a version. */
export interface Objector {
  readonly instance: string;
  /** Nothing, if it has not said what it accepts. */
  readonly accept: string | undefined;
}

export function readUsage(entries: Entries, session: Session): Usage {
  return { users: {}, ...readInstallEntry(entries, 'users', session) };
}

export function writeUsage(entries: Entries, usage: Usage | undefined, session: Session): void {
  writeInstallEntry(
    entries,
    'users',
    JSON.parse(JSON.stringify({ ...usage })) as Record<string, unknown>,
    session,
  );
}

/** The usage of a plan's install that no longer goes with its last user. */
export function asOwnInstall({ users, accepts }: Usage): Usage | undefined {
  return Object.keys(users).length > 0 ? { users, accepts } : undefined;
}

/** Those of these users that do not accept a version. */
export async function objectorsTo(
  version: string | undefined,
  { users, accepts }: Usage,
  among: readonly string[] = Object.keys(users),
): Promise<Objector[]> {
  const objectors: Objector[] = [];
  for (const user of among) {
    const accept = accepts?.[user];
    if (accept === undefined || !(await isAccepted(version, accept)))
      objectors.push({ instance: users[user] ?? user, accept });
  }
  return objectors;
}

/** Such as `"blog" accepts only ^1.2`. */
export function describeObjectors(objectors: readonly Objector[]): string {
  const describe = ({ instance, accept }: Objector) =>
    accept === undefined
      ? `"${instance}" has not said what it accepts`
      : `"${instance}" accepts only ${accept}`;
  return listSome(objectors.map(describe), 10, ', and ');
}

/** It is forty files, and few runs need it. */
const loadSemver = async () => (await import('semver')).default;

/** What has no version is in no range but `*`. */
export async function isAccepted(version: string | undefined, range: string): Promise<boolean> {
  if (range === '*' || version === undefined) return range === '*';
  return (await loadSemver()).satisfies(version, range, { includePrerelease: true });
}

/** Negative if the first is the lower one. Nothing, if either is no version. */
export async function compareVersions(one: string | undefined, other: string | undefined) {
  if (one === undefined || other === undefined) return undefined;
  const { valid, compare } = await loadSemver();
  return valid(one) && valid(other) ? compare(one, other) : undefined;
}
