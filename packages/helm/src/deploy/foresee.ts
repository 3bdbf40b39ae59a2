import { isDeepStrictEqual } from 'node:util';
import { refOf, toYaml, type KubeObject } from '#kube';
import { hooksOf } from '../program/rendered.ts';
import { findScaledAway, judgeDeletions, NO_DELETIONS, type Deletions } from '../release/deletions.ts';
import { findDrift, type Drift } from '../release/drift.ts';
import { judgeHooks, vetStoredHooks, type HookRun } from '../release/hooks.ts';
import { findErasing, findReplaced, hasLeftCrds } from '../release/overwrites.ts';
import { objectsOf, place } from '../release/parts.ts';
import { planRelease, type Effects, type ReleaseDecision } from '../release/plan-release.ts';
import { deployedIn, type HelmRelease, type Revision } from '../release/storage.ts';
import { carryOver, isAmong, type Carried } from '../rollout/carry-over.ts';
import type { Field } from '../rollout/differences.ts';
import { renderingOf } from '../rollout/drafts.ts';
import { GENERATORS, regenerated } from '../rollout/generated-values.ts';
import { writeStoredChart } from '../rollout/repair.ts';
import type { Rollout } from '../rollout/rollout.ts';
import { templatedCrdsOf } from '../rollout/templated-crds.ts';
import { warnOfValues } from '../values/warnings.ts';
import { policyOf, standingOf, type TryOut } from './standing.ts';

/** What a run would do to a release, and all that was found out on the way. */
export interface Foreseen extends ReleaseDecision {
  /** What Helm is to be given. For a repair, that is not the step's chart. */
  readonly rollout: Rollout;
  /** The revision that Helm would make. A first install is not tried unless that is asked for. */
  readonly next?: HelmRelease | undefined;
  /** The record alone has shown that the chart and its values are the same. */
  readonly isNoted: boolean;
  readonly jobsHaveRun: boolean;
  readonly drift?: Drift | undefined;
  readonly carried?: Carried | undefined;
  readonly deletions: Deletions;
  readonly hooks: readonly HookRun[];
  readonly regenerated: readonly Field[];
}

/** Gathers the facts for `planRelease`, as far as it needs them. It changes nothing. */
export async function foresee(
  given: Rollout,
  history: readonly Revision[],
  tryOut: TryOut,
): Promise<Foreseen> {
  const { release, options } = given;
  const { context } = release;
  const [latest, deployed] = [history.at(-1), deployedIn(history)];
  const { state: standing, notes, base, isNoted } = await standingOf(given, history, tryOut);
  const { isSame } = standing;
  const policy = policyOf(given);
  const takesOver = policy.force || policy.adopt;

  // Without a record, or without waiting, nobody has seen how a Job ended.
  const jobsHaveRun = options.wait === false || (isSame && notes.digest === undefined);
  const mayRepair = planRelease({ ...standing, needsRepair: true }, undefined, policy).action === 'repair';
  const drift =
    base && mayRepair
      ? await findDrift(await objectsOf(base.release, release), options, context, { jobsHaveRun })
      : undefined;
  const state = { ...standing, needsRepair: standing.needsRepair || Boolean(drift?.drifted.length) };
  const known = {
    rollout: given,
    isNoted,
    jobsHaveRun,
    drift,
    deletions: NO_DELETIONS,
    hooks: [],
    regenerated: [],
  };
  const first = planRelease(state, undefined, policy);
  const isDryRun = context.record.findings().dryRun !== undefined;
  if (!isSame && !isDryRun) await warnOfValues(given);
  if (first.action === 'leave' || first.refusal || !context.hasCluster) return { ...known, ...first };

  const runsHooks = !options.args?.includes('--no-hooks');
  const stored = base && drift && runsHooks ? await vetStoredHooks('upgrade', base, release) : undefined;
  const omitted = { objects: drift?.expired ?? [], hooks: stored?.skipped ?? new Set() };
  const carried = drift ? undefined : await carryOver(given, deployed, () => tryOut(given));
  const prepared = carried?.prepared;
  const rollout =
    base && drift
      ? given.ofStored(await writeStoredChart(base, omitted, given))
      : (prepared?.rollout ?? given);
  const { next, objects } = (deployed ?? prepared) ? await tryOut(rollout) : { next: undefined, objects: [] };
  const hooks =
    stored?.runs ??
    (runsHooks
      ? await judgeHooks(await hooksToRun(rollout, next, deployed), deployed ?? latest, release)
      : []);
  const deletions = deployed
    ? await judgeDeletions(deployed, objects, release, { isUpgrade: true })
    : NO_DELETIONS;

  const effects: Effects = {
    lost: deletions.lost,
    regenerated: context.purge ? [] : (carried?.lost ?? []),
    blockedHooks: hooks.flatMap(({ object, objection }) =>
      objection ? [{ hook: refOf(object), reason: objection }] : [],
    ),
    scaledAway: await findScaledAway(objects, release, {
      force: takesOver,
      fromClient: next?.apply_method !== 'ssa',
    }),
    emptied:
      deployed && next && !drift && isEmptied(deployed.release, prepared?.revision ?? next, objects)
        ? deletions.doomed.length + deletions.lost.length
        : 0,
    dropped: deletions.doomed.flatMap(({ live }) => (live ? refOf(live) : [])),
    overwrite:
      (deployed && !takesOver
        ? await findReplaced(objects, await objectsOf(deployed.release, release), release)
        : undefined) ??
      (await findErasing(deployed ? objects : await crdsToInstall(given), release, options)),
  };
  const decision = planRelease(state, effects, policy);
  // An install that has failed or was cut off may have made its objects, and a database may have started with them.
  const earlier = deployed ?? (latest?.status.startsWith('uninstall') ? undefined : latest);
  const rendersAnew = earlier && decision.action !== 'repair' && !decision.refusal && !isDryRun;
  const generated = rendersAnew ? await findRegenerated(earlier.release, given, runsHooks) : [];
  const renewed = generated.filter((field) => !isAmong(carried?.carried ?? [], field));
  return { ...known, ...decision, rollout, next, carried, deletions, hooks, regenerated: renewed };
}

/** A first install is not tried, and its CRDs matter only where it may meet older ones. */
async function crdsToInstall(rollout: Rollout): Promise<KubeObject[]> {
  const { options, release } = rollout;
  const mayMeetAny =
    (await rollout.mayMention(/CustomResourceDefinition/)) && (options.adopt || (await hasLeftCrds(release)));
  return mayMeetAny ? (await templatedCrdsOf(rollout)).filter((crd) => hooksOf(crd).length === 0) : [];
}

async function hooksToRun(rollout: Rollout, next: HelmRelease | undefined, deployed: Revision | undefined) {
  const mayHaveHooks = next !== undefined || (await rollout.mayMention(/helm\.sh\/hook/));
  const rendering = next ? renderingOf(next) : mayHaveHooks ? await rollout.drafts.first() : undefined;
  const hooks = (rendering?.objects ?? []).filter((object) =>
    isHookFor(deployed ? 'upgrade' : 'install', object),
  );
  // Nothing says what name the server will give one of these.
  const named = hooks.filter(({ metadata }) => !('generateName' in metadata));
  return place(named.map(toYaml).join('---\n'), rollout.release);
}

function isHookFor(action: string, object: KubeObject): boolean {
  return hooksOf(object).some((event) => event.endsWith(`-${action}`));
}

/** Values may turn a whole chart off. With none, or with the same as before, it is the chart that has lost something. */
function isEmptied(deployed: HelmRelease, next: HelmRelease, objects: readonly KubeObject[]): boolean {
  const hasTemplates = ({ chart }: HelmRelease) =>
    chart.templates?.some(({ name }) => !/\/(_[^/]*|NOTES\.txt)$/.test(name));
  const values = next.config ?? {};
  const isByValues = Object.keys(values).length > 0 && !isDeepStrictEqual(values, deployed.config);
  const isBlank = objects.length === 0 && !next.hooks?.length;
  return Boolean(hasTemplates(deployed) && !hasTemplates(next)) || (isBlank && !isByValues);
}

async function findRegenerated(
  deployed: HelmRelease,
  rollout: Rollout,
  runsHooks: boolean,
): Promise<Field[]> {
  if (!(await rollout.mayMention(GENERATORS))) return [];
  const [first, second] = [await rollout.drafts.first(), await rollout.drafts.another()];
  if (!first || !second) return [];
  const isLasting = (object: KubeObject) =>
    hooksOf(object).length === 0 ||
    (runsHooks && isHookFor('upgrade', object) && /^(Secret|ConfigMap)$/.test(object.kind));
  const fields = regenerated(
    { objects: renderingOf(deployed).objects.filter(isLasting), notes: '' },
    first,
    second,
  );
  // Whatever a chart makes up may be a password, in a Secret or not.
  rollout.release.context.masking.learn(fields.flatMap(({ text }) => (/^\S{8,}$/.test(text) ? text : [])));
  return fields;
}
