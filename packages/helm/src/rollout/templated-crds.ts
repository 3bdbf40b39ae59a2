import { SlipwayError } from '#core';
import {
  awaitObjects,
  describeObject,
  isCrd,
  readLive,
  refOf,
  transformObject,
  withMetadata,
  type BuiltIn,
  type KubeObject,
} from '#kube';
import { isPartOf } from '#inventory';
import { hooksOf, objectsIn } from '../program/rendered.ts';
import { asPartOf } from '../release/hand-over.ts';
import { findErasing } from '../release/overwrites.ts';
import { errorFor } from '../release/plan-release.ts';
import type { Rollout } from './rollout.ts';

/**
 * Helm looks up every kind before it creates anything, so it cannot install a CRD and its resource from one chart's
 * templates. This applies such CRDs first, as part of the release. It resolves to whether there were any.
 */
export async function applyTemplatedCrds(refusal: string, rollout: Rollout): Promise<boolean> {
  const { release, options } = rollout;
  const { kube, record } = release.context;
  const missing = [...refusal.matchAll(/no matches for kind "([^"]+)" in version "([^"]+)"/g)].map(
    ([, kind, apiVersion]) => `${apiVersion}/${kind}`,
  );
  const isNeeded = (crd: KubeObject) => kindsOf(crd).some((kind) => missing.includes(kind));
  if (missing.length === 0) return false;

  const needed = (await templatedCrdsOf(rollout)).filter(isNeeded);
  // Helm could not try the revision, so nobody has yet asked what these would erase.
  const erasing = await findErasing(needed, release, options);
  if (erasing) throw errorFor({ code: 'overwrite', ...erasing }, release.name);

  const applied: KubeObject[] = [];
  for (const crd of needed) {
    const ref = { ...refOf(crd), namespace: undefined };
    const live = await readLive(kube, ref);
    // It only takes a moment more to be served, or to go.
    if (live && (live.metadata.deletionTimestamp || isNeeded(live))) continue;
    if (hooksOf(crd).length > 0) {
      // A resource that is a hook too is looked up only when its turn comes.
      if (!/unable to build kubernetes objects from/.test(refusal)) continue;
      throw refusalFor(
        crd,
        "as a hook, which runs after Helm has looked for that kind. Move it to the chart's crds/ folder",
      );
    }
    if (live && !isPartOf(live, release.ref) && !options.adopt)
      throw refusalFor(
        crd,
        'but the cluster has another, which is not part of the release. Set "adopt: true" to replace that',
      );

    await record.add([{ ...ref, origin: 'release', parent: release.ref }], {
      dropped: true,
    });
    const { labels, annotations } = asPartOf(release);
    const body = withMetadata(crd, {
      namespace: undefined,
      labels: { ...crd.metadata.labels, ...labels },
      annotations: { ...crd.metadata.annotations, ...annotations },
    });
    applied.push(await kube.apply(body, { manager: 'helm', force: true }));
  }
  await awaitObjects(release.context, applied);
  return applied.length > 0;
}

/** A step may wait long for a kind that another step brings, and the chart is rendered only once for that. */
const found = new WeakMap<Rollout, KubeObject[]>();

export async function templatedCrdsOf(rollout: Rollout): Promise<KubeObject[]> {
  const known = found.get(rollout);
  if (known) return known;
  const mayHaveAny = await rollout.mayMention(/CustomResourceDefinition/);
  // Helm's refusal stands where the chart renders only against a cluster.
  const manifest = mayHaveAny ? await rollout.template([]).catch(() => undefined) : '';
  if (manifest === undefined) return [];
  const crds: KubeObject[] = [];
  for (const item of objectsIn(manifest).filter(({ object }) => isCrd(object))) {
    const transform = hooksOf(item.object).length === 0 ? rollout.options.transform : undefined;
    crds.push(...(await transformObject(item, transform)).map(({ object }) => object));
  }
  found.set(rollout, crds);
  return crds;
}

function kindsOf(crd: KubeObject): string[] {
  const {
    group,
    names,
    versions = [],
  } = (crd.spec ?? {}) as Partial<BuiltIn<'CustomResourceDefinition'>['spec']>;
  return versions.filter(({ served }) => served).map(({ name }) => `${group}/${name}/${names?.kind}`);
}

function refusalFor(crd: KubeObject, rest: string): SlipwayError {
  return new SlipwayError(
    'INVALID_MANIFEST',
    `the chart itself holds the CRD that its objects need, ${describeObject(crd)}, ${rest}.`,
  );
}
