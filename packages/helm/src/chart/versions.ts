import type { ChartSource } from '#kube';

type Versioned = Pick<ChartSource, 'chart' | 'repo' | 'version' | 'installed'>;

const ONE_VERSION = /^=?\s*v?(\d+\.\d+\.\d+)(-[\w.-]+?)?(?:[+_]([\w.-]+))?$/;

export function isInRegistry({ chart, repo }: Versioned): boolean {
  return (repo ?? chart).startsWith('oci://');
}

/** The tag or the digest that ends a reference such as `oci://host/app:1.0.0`. */
export function tagOf(chart: string): string | undefined {
  return /[:@]([^/]*)$/.exec(chart.replace(/^[\w+]+:\/\/[^/]*/, ''))?.[1];
}

/**
 * What a source names. A `digest` cannot change. A `release` is not meant to, though it may be published again.
 * A `prerelease`, such as `0.0.0-latest`, often moves. A `range` is anything else.
 */
export function kindOfVersion(source: Versioned): 'digest' | 'release' | 'prerelease' | 'range' {
  const tag = tagOf(source.chart);
  if (tag?.includes('sha256:')) return 'digest';
  const [, core, prerelease] = partsOf(source.version ?? tag ?? source.installed);
  if (core === undefined) return 'range';
  return prerelease !== undefined || core === '0.0.0' ? 'prerelease' : 'release';
}

export function namesBuild(version: string | undefined): version is string {
  return partsOf(version)[3] !== undefined;
}

/** Helm ignores what follows the `+`, unless its index has just the text that it was given. */
export function isOtherBuild(wanted: string | undefined, found: string | undefined): boolean {
  return namesBuild(wanted) && partsOf(wanted).slice(1).join() !== partsOf(found).slice(1).join();
}

/**
 * The versions to ask for, best first. A registry knows only tags. A release has the version of Chart.yaml instead,
 * and so has a lock file of the first releases. That may be `v1.0.0` under the tag `1.0.0`, or something else again.
 */
export function versionsToTry(source: Versioned, pinned?: string): (string | undefined)[] {
  if (tagOf(source.chart) !== undefined) return [source.version];
  const remembered = pinned ?? (source.version === undefined ? source.installed : undefined);
  if (!isInRegistry(source)) return [remembered ?? source.version];
  // With "=", Helm would search the tags, and take any build.
  const own = namesBuild(source.version)
    ? source.version.replace(/^=\s*/, '').replace('_', '+')
    : source.version;
  if (remembered === undefined) return [own];
  const respelt = remembered.startsWith('v') ? remembered.slice(1) : `v${remembered}`;
  return [...new Set([remembered, respelt, own])];
}

function partsOf(version = ''): readonly (string | undefined)[] {
  return ONE_VERSION.exec(version.trim()) ?? [];
}
