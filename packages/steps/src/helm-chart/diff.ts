import { listSome, type Change } from '#core';
import {
  applyResolving,
  compare,
  contentOf,
  describeObject,
  describeRef,
  diffNamespace,
  diffObjects,
  isNotYet,
  keyOf,
  makeConflictResolver,
  refOf,
  withoutDropped,
  type DryRun,
  type KubeObject,
} from '#kube';
import { diffCrds } from './crds.ts';
import type { HelmChartOptions } from './options.ts';
import { judgeDeletions, whyStop } from './release/deletions.ts';
import { findDrift } from './release/drift.ts';
import { asPartOf } from './release/hand-over.ts';
import { hookObjectsOf, objectsOf } from './release/parts.ts';
import type { Release } from './release/release.ts';
import { deployedIn, hooksFor, type HelmRelease } from './release/storage.ts';
import { renderChart } from './render.ts';
import { hooksOf } from './rendered.ts';
import { isRepeat, Rollout } from './rollout.ts';

/** What a run would do to the release and its objects. */
export async function diffChart(release: Release, options: HelmChartOptions): Promise<Change[]> {
  const { context } = release;
  const history = context.hasCluster ? await release.history() : [];
  const [latest, deployed] = [history.at(-1), deployedIn(history)];
  const rollout = await Rollout.prepare(release, options, history);
  const around = [...(await diffNamespace(context, [])), ...(await diffCrds(rollout))];

  const isNoted = latest?.status === 'deployed' && (await rollout.isAsNoted(latest, await release.notes()));
  let obstacle: string | undefined;
  const tryOut = () =>
    rollout.tryOut(history).catch((error: unknown) => {
      // Helm cannot try a kind that is still to come, or an object that is still to be handed over.
      if (/another operation/.test(String(error)))
        obstacle = `revision ${latest?.number} is ${latest?.status}`;
      else if (/ownership metadata/.test(String(error)))
        obstacle = 'some of its objects exist, and are not part of it';
      else if (!isNotYet(error)) throw error;
      return undefined;
    });
  const next = isNoted ? latest.release : context.hasCluster ? await tryOut() : undefined;
  const objects = next
    ? await objectsOf(next, release)
    : (await renderChart(rollout, [])).filter((object) => hooksOf(object).length === 0);

  const isSame = next !== undefined && latest?.status === 'deployed' && isRepeat(next, latest.release);
  const drift = isSame ? await findDrift(objects, options, context) : undefined;
  if (drift?.length === 0)
    return [
      ...around,
      describeRelease(release, next, next, 'unchanged'),
      ...objects.map((one) => compare(one, one)),
    ];

  const deletions = deployed ? await judgeDeletions(deployed, objects, release) : [];
  const stop = whyStop(deletions);
  const note = stop
    ? `the run would stop: ${stop}`
    : drift
      ? `drift to repair: ${listSome(drift, 5)}`
      : obstacle;
  const runsHooks = !options.args?.includes('--no-hooks');
  const old = deployed ? await objectsOf(deployed.release, release) : [];
  return [
    ...around,
    {
      ...describeRelease(release, deployed?.release, next, deployed ? 'update' : 'create'),
      ...(note && { note }),
    },
    ...(await diffObjects(context, objects, options, dryRunAsHelm(release, options, next, old))),
    ...(deployed && next && runsHooks ? await diffHooks(deployed.release, next, release) : []),
    ...deletions.flatMap(({ object, live, verdict }) =>
      live && verdict === 'allow'
        ? [{ action: 'delete', object: describeObject(object), before: contentOf(live) }]
        : [],
    ),
  ];
}

/** The hooks that an upgrade would run, against those of the revision before. Helm makes each one anew. */
async function diffHooks(old: HelmRelease, next: HelmRelease, release: Release): Promise<Change[]> {
  const previous = await hookObjectsOf(old.hooks ?? [], release);
  return (await hookObjectsOf(hooksFor('upgrade', next), release)).map((hook) => {
    const before = previous.find((other) => keyOf(refOf(other)) === keyOf(refOf(hook)));
    return { ...compare(before, hook), action: before ? 'recreate' : 'create', note: 'it is a hook' };
  });
}

/** Values are left out, since nothing says which of them are secret. What they change shows in the objects. */
function describeRelease(
  { ref }: Release,
  before: HelmRelease | undefined,
  after: HelmRelease | undefined,
  action: string,
): Change {
  const { apiVersion, kind, ...metadata } = ref;
  const view = (one: HelmRelease | undefined) => ({
    apiVersion,
    kind,
    metadata,
    ...(one && { chart: `${one.chart.metadata.name} ${one.chart.metadata.version}` }),
  });
  return {
    action,
    object: describeRef(ref),
    ...(before && { before: view(before) }),
    after: view(after ?? before),
    ...(!after && { unverified: true }),
  };
}

function dryRunAsHelm(
  release: Release,
  { force, adopt }: HelmChartOptions,
  next: HelmRelease | undefined,
  old: readonly KubeObject[],
): DryRun {
  const { context } = release;
  const resolveConflicts = makeConflictResolver(context);
  const previous = new Map(old.map((object) => [keyOf(refOf(object)), object]));
  const isServerSide = next?.apply_method === 'ssa';
  const { labels, annotations } = asPartOf(release);

  return async (desired) => {
    const { metadata } = desired;
    const sent = {
      ...desired,
      metadata: {
        ...metadata,
        labels: { ...metadata.labels, ...labels },
        annotations: { ...metadata.annotations, ...annotations },
      },
    };
    const options = { manager: 'helm', dryRun: true, force: force || adopt || !isServerSide };
    const tried = await applyResolving(context.kube, sent, options, resolveConflicts);
    // Helm 3 removes what the old manifest had and the new one lacks.
    return isServerSide ? tried : withoutDropped(tried, previous.get(keyOf(refOf(desired))), sent);
  };
}
