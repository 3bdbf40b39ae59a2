import { isDeepStrictEqual } from 'node:util';
import { isPlainObject, messageOf } from '#core';
import { parseLeavingText, parseYaml, type KubeObject } from '#kube';
import { OUTDATED_RELEASE } from '../program/errors.ts';
import { parseFlags, readsFiles } from '../program/args.ts';
import { chartsOfKeptData, findDowngrade, type ChartId } from '../release/chart-version.ts';
import {
  errorFor,
  isOtherChart,
  planRelease,
  type ReleasePolicy,
  type ReleaseState,
} from '../release/plan-release.ts';
import type { Notes } from '../release/release.ts';
import { deployedIn, presentIn, type HelmRelease, type Revision } from '../release/storage.ts';
import type { Rollout } from '../rollout/rollout.ts';
import { readChartTexts } from '../values/chart-texts.ts';
import { droppedValues } from '../values/compare-values.ts';
import { keysSetBy } from '../values/warnings.ts';
import { isEquivalent } from './equivalence.ts';

/** Has Helm try a revision. A preview does without one that Helm cannot try yet, and has only its objects. */
export type TryOut = (rollout: Rollout) => Promise<{ next?: HelmRelease; objects: readonly KubeObject[] }>;

/** How a release stands to the step, before anyone has looked at its objects. */
export interface Standing {
  readonly state: ReleaseState;
  readonly notes: Notes;
  /** The revision that the step's may be the same as. */
  readonly base: Revision | undefined;
  /** The record alone has shown that the chart and its values are the same. */
  readonly isNoted: boolean;
}

/** Helm cannot try the revision before something is mended, and nothing may be before the release is ours to change. */
const TO_BE_MENDED = /no matches for kind|ownership metadata/;

export const UNTRIED: TryOut = async () => ({ objects: [] });

/** Throws where the step may not change the release at all. It comes before the chart's CRDs are written. */
export async function admit(rollout: Rollout, history: readonly Revision[]): Promise<void> {
  const { release } = rollout;
  const present = presentIn(history);
  const isOursAlone = !present || (release.isOwned(present) && release.otherOwners(present).length === 0);
  const tryOut: TryOut = async () => {
    const next = await rollout.tryOut(history).catch((error: unknown) => {
      if (![TO_BE_MENDED, OUTDATED_RELEASE].some((one) => one.test(messageOf(error)))) throw error;
    });
    return { ...(next && { next }), objects: [] };
  };
  const { state } = await standingOf(rollout, history, isOursAlone ? UNTRIED : tryOut);
  const { refusal } = planRelease(state, undefined, policyOf(rollout));
  if (refusal) throw errorFor(refusal, release.name);
}

export function policyOf({ options, release: { context } }: Rollout): ReleasePolicy {
  const { prune, allowDowngrade } = context;
  return { adopt: options.adopt, force: options.force, prune, allowDowngrade };
}

export async function standingOf(
  rollout: Rollout,
  history: readonly Revision[],
  tryOut: TryOut,
): Promise<Standing> {
  const { release } = rollout;
  const { hasCluster } = release.context;
  const [latest, present, deployed] = [history.at(-1), presentIn(history), deployedIn(history)];
  const notes = hasCluster ? await release.notes() : {};
  const isInRepair =
    latest !== deployed && notes.repair !== undefined && (latest?.number ?? 0) <= notes.repair;
  const base = latest === deployed || isInRepair ? deployed : undefined;
  const isNoted = base !== undefined && (await rollout.isAsNoted(base, notes));
  const sharers = present ? release.otherOwners(present) : [];
  const theirs = present && !release.isOwned(present) ? (deployed ?? present).release : undefined;

  const hasPast = !isNoted && hasCluster && (present || (await chartsOfKeptData(release)).length > 0);
  const wanted = hasPast ? await chartIdOf(rollout) : undefined;
  const has = theirs && { name: theirs.chart.metadata.name, version: theirs.chart.metadata.version };
  // Whatever Helm would find wrong with the chart, it is not why the step stops.
  const isRuledOut =
    has && isOtherChart({ chart: has, wanted }) && !rollout.options.adopt && !rollout.options.force;
  const next = !isNoted && (base || theirs) && !isRuledOut ? (await tryOut(rollout)).next : undefined;
  const isSame = isNoted || (!!base && !!next && (await isSameAs(base, next, notes, rollout)));

  const state: ReleaseState = {
    isDeployed: deployed !== undefined,
    isSame,
    needsRepair: isInRepair,
    sharers,
    theirs: has && {
      chart: has,
      wanted,
      dropped: isSame ? [] : findDropped(theirs, next, rollout),
    },
    downgrade: wanted && !isSame ? await findDowngrade(wanted, history, release) : undefined,
  };
  return { state, notes, base, isNoted };
}

async function isSameAs(base: Revision, next: HelmRelease, notes: Notes, rollout: Rollout): Promise<boolean> {
  if (isRepeat(next, base.release)) return true;
  const isKnown = rollout.release.isAuthorOf(base) && notes.digest !== undefined;
  return !isKnown && isEquivalent(next, base, rollout);
}

function findDropped(stored: HelmRelease, next: HelmRelease | undefined, { options, values }: Rollout) {
  // Only Helm can tell which values such flags give.
  const isUnread = parseFlags(options.args).some(
    (flag) => readsFiles(flag) || /reuse-values|^--set-(json|literal)$/.test(flag.name),
  );
  if (!next && isUnread) return [];
  const given = [...values.flatMap((text) => parseYaml(text, 'the values')), ...keysSetBy(options.args)];
  return droppedValues(stored.config, [...given, next?.config ?? {}], (next ?? stored).chart.values);
}

const chartIds = new WeakMap<Rollout, Promise<ChartId | undefined>>();

/** Nothing, for a chart that cannot be read. Helm says what is wrong with that. */
function chartIdOf(rollout: Rollout): Promise<ChartId | undefined> {
  const read = async () => {
    const text = (await readChartTexts(rollout.chart)).files.get('Chart.yaml') ?? '';
    const [metadata] = parseLeavingText(text, 'Chart.yaml');
    const { name, version } = isPlainObject(metadata) ? metadata : {};
    return typeof name === 'string' && typeof version === 'string' ? { name, version } : undefined;
  };
  const id = chartIds.get(rollout) ?? read().catch(() => undefined);
  chartIds.set(rollout, id);
  return id;
}

/** Whether a new revision would only repeat one. */
function isRepeat(next: HelmRelease, current: HelmRelease): boolean {
  const gist = ({ chart, config, manifest, hooks = [], info }: HelmRelease) => [
    chart.metadata,
    config ?? {},
    manifest ?? '',
    hooks.map((hook) => hook.manifest.trim()),
    info.notes ?? '',
  ];
  return isDeepStrictEqual(gist(next), gist(current));
}
