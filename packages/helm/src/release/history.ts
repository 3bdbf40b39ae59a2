import type { StoredHook } from './format.ts';
import type { Revision } from './storage.ts';

export interface ChartId {
  readonly name: string;
  readonly version: string;
}

/** A pre-release that is named after a commit is neither older nor newer than another such. */
const COMMIT = /-(.*[.-])?g?(?=\d*[a-f])[\da-f]{7,40}\b/;

/** The latest revision, unless the release has been uninstalled. */
export function presentIn(history: readonly Revision[]): Revision | undefined {
  const latest = history.at(-1);
  return latest?.status === 'uninstalled' ? undefined : latest;
}

/** A release that has none must be installed again, or its install-only hooks would never run. */
export function deployedIn(history: readonly Revision[]): Revision | undefined {
  return presentIn(history) && history.findLast(({ status }) => status === 'deployed');
}

/** The revisions whose objects may exist: the deployed one, and each attempt since. */
export function activeIn(history: readonly Revision[]): Revision[] {
  const since = deployedIn(history)?.number ?? 0;
  return history.filter(
    ({ number, status }) => number >= since && !/^(superseded|uninstalled)$/.test(status),
  );
}

/** The oldest revisions, which must go so that one more makes `most`. The deployed one stays. */
export function surplusIn(history: readonly Revision[], most: number): Revision[] {
  const deployed = deployedIn(history);
  const count = most === 0 ? 0 : Math.max(history.length + 1 - most, 0);
  return history.filter((one) => one !== deployed).slice(0, count);
}

/** The charts whose objects may be running: the deployed one, and each later one that has got past its first hooks. */
export function chartsIn(history: readonly Revision[]): ChartId[] {
  const isEarlyFailure = ({ events = [], last_run: run }: StoredHook) =>
    run?.phase === 'Failed' && events.some((event) => /^pre-(install|upgrade)$/.test(event));
  return (presentIn(history) ? activeIn(history) : [])
    .filter(({ status, release }) => status !== 'failed' || !release.hooks?.some(isEarlyFailure))
    .map(({ release: { chart } }) => ({ name: chart.metadata.name, version: chart.metadata.version }));
}

export async function isLower(version: string, other: string): Promise<boolean> {
  if (version === other) return false;
  // It is forty files, and few runs need it.
  const { coerce } = (await import('semver')).default;
  const includePrerelease = !(COMMIT.test(version) && COMMIT.test(other));
  const [a, b] = [version, other].map((text) => coerce(text, { includePrerelease, loose: true }));
  return !!a && !!b && a.compare(b) < 0;
}
