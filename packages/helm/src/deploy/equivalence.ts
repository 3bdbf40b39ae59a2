import { isDeepStrictEqual } from 'node:util';
import { changedFields, keyOf, refOf, type KubeObject } from '#kube';
import { isVersioned } from '../chart/source.ts';
import { objectsOf } from '../release/parts.ts';
import type { HelmRelease, Revision, StoredFile } from '../release/storage.ts';
import { areSameValues } from '../values/compare-values.ts';
import type { Rollout } from '../rollout/rollout.ts';

/**
 * Whether a revision of which the record knows nothing has the chart and the values of `next`. What the chart
 * makes up anew in each rendering does not count.
 */
export async function isEquivalent(next: HelmRelease, base: Revision, rollout: Rollout): Promise<boolean> {
  const { options, release } = rollout;
  const stored = base.release;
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
  const mayBeEdited =
    options.transform || options.refresh || release.isSlipways(base) || (await release.context.relocation());
  return (isWholeChart && !mayBeEdited) || rendersAlike(next, stored, rollout);
}

async function rendersAlike(next: HelmRelease, stored: HelmRelease, { release, drafts }: Rollout) {
  const differing = differences(await objectsOf(stored, release), await objectsOf(next, release));
  if (differing.length === 0) return true;
  const [first, second] = [await drafts.first(), await drafts.another()];
  const generated = new Set(first && second ? differences(first.objects, second.objects) : []);
  return differing.every((field) => generated.has(field));
}

function differences(some: readonly KubeObject[], others: readonly KubeObject[]): string[] {
  const unmatched = new Map(others.map((object) => [keyOf(refOf(object)), object]));
  const differing = some.flatMap((object) => {
    const other = unmatched.get(keyOf(refOf(object)));
    unmatched.delete(keyOf(refOf(object)));
    // A draft has not been placed in a namespace.
    const name = `${object.kind}/${object.metadata.name}`;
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
