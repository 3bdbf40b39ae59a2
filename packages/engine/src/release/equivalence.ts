import { isDeepStrictEqual } from 'node:util';
import { isSecret, withEncodedData, changedFields, type KubeObject } from '#kube';
import {
  areSameValues,
  isVersioned,
  objectsOf,
  renderingOf,
  type HelmRelease,
  type Revision,
  type StoredFile,
} from '#helm';
import type { NextRevision } from './next-revision.ts';
import { keyOfObject, type Release } from './release.ts';
import type { ChartSource } from './source.ts';

/** Whether `base` has the step's chart and values, although the record does not show it and the rendering differs. */
export async function isSameAs(
  base: Revision,
  rendered: NextRevision,
  source: ChartSource,
  release: Release,
): Promise<boolean> {
  const isKnown = release.isAuthorOf(base) && (await release.notes()).digest !== undefined;
  return !isKnown && release.context.rotate !== 'all' && isEquivalent(rendered, base, source, release);
}

/** Whether two revisions have the same chart, values, objects and notes. */
export function repeats(next: HelmRelease, stored: HelmRelease): boolean {
  const gist = (one: HelmRelease) => {
    const { objects, notes } = renderingOf(one);
    // Carrying a value over may move it from `stringData` to `data`.
    const encoded = objects.map((object) => (isSecret(object) ? withEncodedData(object) : object));
    return [one.chart.metadata, one.config ?? {}, encoded, notes];
  };
  return isDeepStrictEqual(gist(next), gist(stored));
}

/**
 * Whether a revision of which the record knows nothing has the chart and the values of `next`. What the chart
 * makes up anew in each rendering does not count.
 */
async function isEquivalent(
  rendered: NextRevision,
  base: Revision,
  source: ChartSource,
  release: Release,
): Promise<boolean> {
  const [{ options }, { next }, stored] = [source, rendered, base.release];
  const gist = ({ chart: { metadata, templates } }: HelmRelease) => [
    metadata.name,
    metadata.version,
    contentsOf(templates),
  ];
  if (!isDeepStrictEqual(gist(next), gist(stored))) return false;
  if (!areSameValues(next.config ?? {}, stored.config ?? {}, next.chart.values)) return false;

  const rest = ({ chart: { metadata, files, values, lock } }: HelmRelease) => [
    contentsOf(files),
    values ?? {},
    metadata.dependencies ?? [],
    lock?.digest,
  ];
  // Helm stores no subchart, so only a published version vouches for one.
  const isWholeChart =
    isDeepStrictEqual(rest(next), rest(stored)) &&
    (isVersioned(options) || ![next, stored].some(hasLocalSubcharts));
  const mayBeEdited = source.edits || options.refresh || release.isSlipways(base);
  return (isWholeChart && !mayBeEdited) || rendersAlike(rendered, stored);
}

async function rendersAlike({ next, another }: NextRevision, stored: HelmRelease): Promise<boolean> {
  const [old, own] = [stored, next].map((one) => objectsOf(one).map(({ object }) => object)) as [
    KubeObject[],
    KubeObject[],
  ];
  const differing = differences(old, own);
  if (differing.length === 0) return true;
  const generated = new Set(
    differences(
      own,
      objectsOf(await another()).map(({ object }) => object),
    ),
  );
  return differing.every((field) => generated.has(field));
}

function differences(some: readonly KubeObject[], others: readonly KubeObject[]): string[] {
  const unmatched = new Map(others.map((object) => [keyOfObject(object), object]));
  const differing = some.flatMap((object) => {
    const [name, other] = [keyOfObject(object), unmatched.get(keyOfObject(object))];
    unmatched.delete(name);
    return other ? changedFields(object, other).map(({ path }) => `${name} ${path}`) : [name];
  });
  return [...differing, ...unmatched.keys()];
}

function contentsOf(files: readonly StoredFile[] | null | undefined): Map<string, string> {
  return new Map((files ?? []).map(({ name, data }) => [name, data ?? '']));
}

function hasLocalSubcharts({ chart, manifest = '' }: HelmRelease): boolean {
  const { dependencies = [] } = chart.metadata;
  const published = dependencies.filter(
    ({ repository = '' }) => chart.lock && /^(https?|oci):/.test(repository),
  );
  const rendered = [...manifest.matchAll(/^# Source: [^/]+\/charts\/([^/]+)/gm)].map(([, name]) => name);
  return (
    published.length < dependencies.length ||
    rendered.some((one) => !published.some(({ name, alias }) => one === (alias ?? name)))
  );
}
