import { isSlipwayError, listSome, type Change } from '#core';
import {
  compareObjects,
  describeObject,
  describeRef,
  ignoreStatus,
  isCrd,
  isNotYet,
  isPrecious,
  keyOf,
  notYet,
  refOf,
  type KubeObject,
} from '#kube';
import { foretell, isOwner, isPartOf, releaseOf } from '#inventory';
import { diffNamespace, PlanFault, wouldStop, type Objection, type TriedChange } from '#engine';
import { withAdopt, type HelmChartOptions } from '../chart/options.ts';
import { hooksOf } from '../program/rendered.ts';
import { chartsOfKeptData } from '../release/chart-version.ts';
import { hookObjectsOf, objectsOf } from '../release/parts.ts';
import { errorFor, isOtherChart, planRelease, type Refusal } from '../release/plan-release.ts';
import { asRecovered } from '../release/recover.ts';
import type { Release } from '../release/release.ts';
import { deployedIn, hooksFor, type HelmRelease, type Revision } from '../release/storage.ts';
import { diffCrds } from '../rollout/crds.ts';
import { describeRegenerated } from '../rollout/generated-values.ts';
import { renderChart } from '../rollout/render.ts';
import { Rollout } from '../rollout/rollout.ts';
import { diffParts } from './diff-parts.ts';
import { foresee, type Foreseen } from './foresee.ts';
import { policyOf, standingOf, UNTRIED, type TryOut } from './standing.ts';

/** A chart without these renders the same in any cluster. */
const ASKS_CLUSTER = /\blookup\b|\.APIVersions/;

const BUSY = /^pending-|^uninstalling/;

/** What a run would do to the release and its objects. */
export async function diffChart(release: Release, written: HelmChartOptions): Promise<TriedChange[]> {
  const { context } = release;
  const options = withAdopt(written, context);
  const history = context.hasCluster ? asRecovered(await release.history()) : [];
  const [latest, deployed] = [history.at(-1), deployedIn(history)?.release];
  if (context.record.findings().dryRun?.hasPlaceholders)
    return tryWithPlaceholders(release, options, history);
  const given = await Rollout.prepare(release, options, history);
  const isDryRun = context.record.findings().dryRun !== undefined;
  if (isDryRun && latest?.status === 'deployed' && (await isAsLastRun(latest, given))) return [];
  const isBusy = BUSY.test(latest?.status ?? '');
  if (isDryRun && isBusy) throw notYet('another operation on it comes first');
  // A release goes with its namespace, so what it has now is no objection.
  const home =
    isDryRun && latest && (await context.kube.get(`namespace/${context.namespace}`).catch(ignoreStatus(403)));
  if (home && home.metadata.deletionTimestamp) throw notYet('its namespace is terminating');
  const around = [...(await diffNamespace(context)), ...(await diffCrds(given))];
  const old = deployed ? await objectsOf(deployed, release) : [];

  let obstacle: string | undefined;
  const noteObstacle = (error: unknown) => {
    // Helm cannot try a kind that is still to come, or an object that is still to be handed over.
    if (/another operation/.test(String(error))) obstacle = `revision ${latest?.number} is ${latest?.status}`;
    else if (/ownership metadata/.test(String(error)))
      obstacle = 'some of its objects exist, and are not part of it';
    // A fault of the network must not make someone else's release seem to differ.
    else if (!isNotYet(error) || (isDryRun && error.code === 'UNREACHABLE')) throw error;
    return undefined;
  };
  const tried = new Map<Rollout, Awaited<ReturnType<TryOut>>>();
  const tryOut: TryOut = async (rollout) => {
    const known = tried.get(rollout);
    if (known) return known;
    const render = async () => (await renderChart(rollout, [])).filter((one) => hooksOf(one).length === 0);
    const isNew = (crd: Change) => crd.action === 'create' && isCrd(crd.after as KubeObject);
    const early = around.some(isNew) ? await render().catch(() => undefined) : undefined;
    // Helm takes seconds to find that it cannot try those.
    const mayTry = context.hasCluster && !(early && (await hasKindToCome(early, context)));
    const next = mayTry ? await rollout.tryOut(history).catch(noteObstacle) : undefined;
    const objects = next ? await objectsOf(next, release) : (early ?? (await render()));
    tried.set(rollout, { next, objects });
    return { next, objects };
  };

  const blame = async (error: unknown): Promise<never> => {
    const isTheCharts =
      isSlipwayError(error) &&
      /^(INVALID_MANIFEST|REMOVED_API)$/.test(error.code) &&
      !(await given.mayMention(ASKS_CLUSTER));
    throw isTheCharts ? new PlanFault(error.code, error.message) : error;
  };
  const foreseen = await foresee(given, history, tryOut).catch(blame);
  if (foreseen.action === 'leave') {
    const unchanged = (one: KubeObject) => ({
      ...compareObjects(one, one),
      note: foreseen.drift?.edits.get(one),
    });
    return [...around, describeRelease(release, deployed, deployed, 'unchanged'), ...old.map(unchanged)];
  }
  // Its objects may have someone else's secrets in them, which this one could not mask.
  if (/^(shared|foreign|values)$/.test(foreseen.refusal?.code ?? '') && !isBusy) {
    const refused = { note: noteOn(foreseen, release), objection: objectionOf(foreseen, release) };
    return [...around, { ...describeRelease(release, deployed, deployed, 'update'), ...refused }];
  }
  const { next, objects } = await tryOut(foreseen.rollout).catch(blame);
  const note = [obstacle, noteOn(foreseen, release)].filter(Boolean).join('; ');
  const { carried } = foreseen;
  const parts = await diffParts(
    carried && !carried.prepared ? objects.map(carried.apply) : objects,
    { old, isServerSide: next?.apply_method === 'ssa' },
    options,
    release,
  );
  // What another step of this install has made is handed over to the release.
  const isForeign = ({ before }: Change) =>
    before &&
    !isPartOf(before as KubeObject, release.ref) &&
    !isOwner(context.record.install, before as KubeObject);
  const known = new Set(old.map((object) => keyOf(refOf(object))));
  const taken = (next || options.adopt ? [] : parts.filter(isForeign))
    .map(({ before }) => before as KubeObject)
    .filter((live) => !known.has(keyOf(refOf(live))));
  const runsHooks = !options.args?.includes('--no-hooks');
  return [
    ...around,
    {
      ...describeRelease(release, deployed, next, deployed ? 'update' : 'create'),
      ...(note && { note }),
      objection: isBusy ? undefined : (objectionOf(foreseen, release) ?? objectionToTaken(taken, release)),
    },
    ...parts.map((change) => (latest?.status === 'uninstalling' ? afterUninstall(change, release) : change)),
    ...(deployed && next && runsHooks ? await diffHooks(deployed, next, foreseen, release) : []),
    ...foreseen.deletions.doomed.flatMap((one) => foretell(one, context)),
  ];
}

/** Before its values are known, a step can still be refused for its chart, or for a value that it leaves out. */
async function tryWithPlaceholders(
  release: Release,
  options: HelmChartOptions,
  history: readonly Revision[],
): Promise<TriedChange[]> {
  const isBusy = BUSY.test(history.at(-1)?.status ?? '');
  if (isBusy || (history.length === 0 && (await chartsOfKeptData(release)).length === 0)) return [];
  const rollout = await Rollout.prepare(release, options, history);
  const { state } = await standingOf(rollout, history, UNTRIED);
  const objection = objectionOf(planRelease(state, undefined, policyOf(rollout)), release);
  return objection ? [{ ...describeRelease(release, undefined, undefined, 'update'), objection }] : [];
}

/** Whether neither the step has changed since its last run, nor anyone else the release. */
async function isAsLastRun(latest: Revision, { release, digest }: Rollout): Promise<boolean> {
  const notes = await release.notes();
  const isUntouched = release.isAuthorOf(latest) || notes.deployedAt === latest.release.info.last_deployed;
  return notes.digest === digest && isUntouched;
}

async function hasKindToCome(objects: readonly KubeObject[], { kube }: Release['context']): Promise<boolean> {
  const isToCome = (object: KubeObject) => kube.discover(object).then(() => false, isNotYet);
  return (await Promise.all(objects.map(isToCome))).includes(true);
}

/** An uninstall that was cut off is finished first, so what is left of the release is made anew. Data stays. */
function afterUninstall(change: TriedChange, { ref }: Release): TriedChange {
  const live = change.before as KubeObject | undefined;
  if (!live || !isPartOf(live, ref) || isPrecious(live)) return change;
  return { ...change, action: 'recreate', note: 'the release is being uninstalled', objection: undefined };
}

function objectionOf({ refusal }: Pick<Foreseen, 'refusal'>, release: Release): Objection | undefined {
  if (!refusal) return undefined;
  const { code, message } = errorFor(refusal, release.name);
  return { code, message, ...basisOf(refusal, release) };
}

function basisOf(refusal: Refusal, { ref }: Release): Omit<Objection, 'code' | 'message'> {
  switch (refusal.code) {
    case 'emptied':
      return { restsOn: 'plan' };
    case 'downgrade':
      return { restsOn: 'flags', ignoresPlaceholders: true };
    case 'overwrite':
      return {
        restsOn: 'object',
        objects: [refusal.object, ...('users' in refusal.why ? refusal.why.users : [])],
      };
    case 'shared':
      return { restsOn: 'object', objects: [ref] };
    case 'foreign':
      return {
        restsOn: 'object',
        objects: [ref],
        ignoresPlaceholders: isOtherChart(refusal) || refusal.dropped.length > 0,
      };
    case 'values':
      return { restsOn: 'object', objects: [ref], ignoresPlaceholders: true };
    case 'other-chart':
      return { restsOn: 'object', objects: [ref, ...refusal.objects] };
    case 'data':
    case 'keys':
    case 'hook':
    case 'scaled-away':
      return { restsOn: 'object' };
  }
}

function objectionToTaken(taken: readonly KubeObject[], { name }: Release): Objection | undefined {
  if (taken.length === 0) return undefined;
  const names = taken.map((live) => {
    const other = releaseOf(live);
    return describeObject(live) + (other ? ` (part of ${describeRef(other)})` : '');
  });
  const message = `the chart names what exists already, and is not part of release "${name}": ${listSome(names, 5)}. Set "adopt: true" to make it part of the release.`;
  return { code: 'CONFLICT', message, restsOn: 'object', objects: taken.map(refOf) };
}

function noteOn({ refusal, drift, regenerated }: Foreseen, { name }: Release): string | undefined {
  if (refusal) return wouldStop(errorFor(refusal, name));
  if (drift) return `drift to repair: ${listSome(drift.drifted.map(describeObject), 5)}`;
  return regenerated.length > 0 ? describeRegenerated(regenerated) : undefined;
}

/** The hooks that an upgrade would run, against those of the revision before. Helm makes each one anew. */
async function diffHooks(
  old: HelmRelease,
  next: HelmRelease,
  { hooks }: Foreseen,
  release: Release,
): Promise<TriedChange[]> {
  const previous = await hookObjectsOf(old.hooks ?? [], release);
  return (await hookObjectsOf(hooksFor('upgrade', next), release)).map((hook) => {
    const before = previous.find((other) => keyOf(refOf(other)) === keyOf(refOf(hook)));
    const exists = hooks.some(({ object, doomed }) => doomed && keyOf(refOf(object)) === keyOf(refOf(hook)));
    return { ...compareObjects(before, hook), action: exists ? 'recreate' : 'create', note: 'it is a hook' };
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
