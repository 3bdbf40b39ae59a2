import { listSome, SlipwayError, type Installed } from '#core';
import type { VersionEntry } from '#inventory';

interface Wanted {
  readonly name: string;
  readonly version?: string | undefined;
  readonly upgradesFrom?: string | undefined;
}

export type VersionRefusal =
  | { readonly code: 'lower'; readonly installed: string }
  | { readonly code: 'lower-than-begun'; readonly begun: NonNullable<VersionEntry['begun']> }
  /** `first` is the lowest version of the range above the installed one, if there is one. */
  | { readonly code: 'jump'; readonly from: string | undefined; readonly first: string | undefined };

export interface VersionDecision extends Installed {
  /** A successful run changes what the record says of the version. */
  readonly moves: boolean;
  /** The plan is another version of what is installed, so a step that it lacks was dropped on purpose. */
  readonly prunesSteps: boolean;
  /** The plan's version is no lower than one that was begun, and takes its place. */
  readonly leads: boolean;
  readonly refusal?: VersionRefusal | undefined;
}

export const UNVERSIONED: VersionDecision = {
  version: undefined,
  isUpgrade: false,
  moves: false,
  prunesSteps: false,
  leads: false,
};

/** What has no version comes before all that has one. */
const NONE = '0.0.0';

/** Decides what a run of the plan means for the installed version. */
export async function planVersion(
  stored: VersionEntry,
  wanted: Wanted,
  { allowDowngrade = false } = {},
): Promise<VersionDecision> {
  const { version, begun, predates } = stored;
  if ((wanted.version ?? version ?? begun) === undefined) return UNVERSIONED;
  // It is forty files, and few runs need it.
  const semver = (await import('semver')).default;
  const isBelow = (one: string | undefined, other: string | undefined) =>
    other !== undefined && (one === undefined || semver.lt(one, other));
  const target = wanted.version;

  const findRefusal = (): VersionRefusal | undefined => {
    if (begun && isBelow(target, begun.version) && isBelow(version, begun.version))
      return allowDowngrade ? undefined : { code: 'lower-than-begun', begun };
    if (version !== undefined && isBelow(target, version))
      return allowDowngrade ? undefined : { code: 'lower', installed: version };
    // A first install that has failed may have written data too.
    const from = version ?? (predates ? NONE : begun?.version);
    const { upgradesFrom: range } = wanted;
    if (from === undefined || range === undefined || !isBelow(from, target)) return undefined;
    if (semver.satisfies(from, range, { includePrerelease: true })) return undefined;
    const starts = range.split('||').flatMap((part) => semver.minVersion(part)?.version ?? []);
    const [first] = semver.sort(starts.filter((one) => isBelow(from, one) && isBelow(one, target)));
    return { code: 'jump', from: predates ? undefined : from, first };
  };

  const moves = target !== version || begun !== undefined;
  const earlier = [version, begun?.version].filter((one) => one !== undefined);
  return {
    version,
    isUpgrade: (version !== undefined || predates === true) && isBelow(version, target),
    moves,
    prunesSteps:
      stored.plan === wanted.name && earlier.some((one) => target === undefined || semver.neq(one, target)),
    leads: target !== undefined && !isBelow(target, begun?.version),
    refusal: findRefusal(),
  };
}

export function describeRefusal(
  refusal: VersionRefusal,
  { name, version, upgradesFrom }: Wanted,
): SlipwayError {
  const own = version === undefined ? 'this one has no version' : `this is ${version}`;
  const flag = 'Pass --allow-downgrade to go back. That leaves the data as it is.';
  if (refusal.code === 'lower')
    return new SlipwayError(
      'DOWNGRADE',
      `${name} ${refusal.installed} is installed, and ${own}. An older version may not be able to read the data of a newer one. ${flag}`,
    );
  if (refusal.code === 'lower-than-begun') {
    const { version: begun, steps } = refusal.begun;
    const ran =
      steps.length > 0
        ? `These steps of ${begun} have run, and may have changed the data: ${listSome(steps, 20)}.`
        : 'It may have changed the data.';
    return new SlipwayError(
      'DOWNGRADE',
      `${name} ${begun} was begun and has not succeeded, and ${own}. ${ran} ${flag}`,
    );
  }
  const { from, first } = refusal;
  const installed =
    from === undefined ? `The installed ${name} has no version` : `${name} ${from} is installed`;
  return new SlipwayError(
    'WRONG_VERSION',
    `${installed}, and ${version} upgrades only from ${upgradesFrom}.${first ? ` Install ${first} first.` : ''}`,
  );
}

/** Such as `2.0.0 → 3.0.0`. */
export function describeMove({ version, begun, predates }: VersionEntry, to: string | undefined): string {
  const none = 'no version';
  const from = version ?? (predates ? none : undefined);
  const start =
    begun && begun.version !== to ? `${from ? `${from} and ` : ''}an unfinished ${begun.version}` : from;
  return start === undefined ? (to ?? none) : `${start} → ${to ?? none}`;
}
