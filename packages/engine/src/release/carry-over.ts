import { changedKeys, isSecret, type KubeObject } from '#kube';
import {
  activeIn,
  BCRYPT,
  deployedIn,
  editRelease,
  eventsOf,
  generatedIn,
  hookObjectsOf,
  mayRegenerate,
  plainTextOf,
  planCarryOver,
  presentIn,
  renderingOf,
  runsToEnd,
  withFields,
  type Field,
  type HelmRelease,
  type Revision,
} from '#helm';
import { claimsAtStake, secretsIn, type OldSecret } from './old-secrets.ts';
import { partsOf } from './parts.ts';
import { keyOfObject, type Release } from './release.ts';
import type { ChartSource } from './source.ts';

/** A revision with the values that the chart has generated before. */
export interface Carried {
  readonly next: HelmRelease;
  /** Generated anew all the same, since their old values cannot be carried over. */
  readonly lost: readonly Field[];
  readonly renewed: readonly Field[];
}

/** `another` renders the same values once more, which shows what is generated. It is called only if that may matter. */
export async function carryOver(
  next: HelmRelease,
  another: () => Promise<HelmRelease>,
  { history, source, release }: { history: readonly Revision[]; source: ChartSource; release: Release },
): Promise<Carried> {
  const asRendered = { next, lost: [], renewed: [] };
  const deployed = deployedIn(history);
  const attempts = presentIn(history) ? activeIn(history) : [];
  const claims = await claimsAtStake(
    source,
    { isDeployed: !!deployed, isBegun: attempts.length > 0 },
    release,
  );
  if (!claims) return asRendered;

  const stored = await Promise.all(attempts.map((one) => lastingObjectsOf(one.release, release)));
  const base = (deployed ? stored[0] : stored.at(-1)) ?? [];
  const secrets = await secretsIn(await lastingObjectsOf(next, release), base, claims, source, release);
  // A failed attempt that has written new values is gone on from, so that a certificate and its copies still fit.
  const begun = deployed && stored.slice(1).findLast((objects) => hasWrittenSecret(objects, base, secrets));
  const olds = new Map((begun ?? base).map((object) => [keyOfObject(object), object]));
  for (const { object, old } of secrets) {
    const isUnwritten =
      begun &&
      old &&
      hasSameData(olds.get(keyOfObject(object)), old) === false &&
      base.some((one) => hasSameData(one, old));
    if (isUnwritten) continue;
    if (old) olds.set(keyOfObject(object), old);
    else olds.delete(keyOfObject(object));
  }

  const [rendering, previous] = [renderingOf(next), [...olds.values()]];
  const missed = secrets.flatMap(({ object, isMissed }) => (isMissed ? object : []));
  if (missed.length === 0 && !mayRegenerate(rendering, previous, next.config)) return asRendered;
  const second = renderingOf(await another());
  const { apply, applyToText, carried, lost, renewed } = planCarryOver(rendering, second, previous, {
    now: Date.now(),
    values: [next.config, next.chart.values],
  });
  const drawn = generatedIn({ objects: missed, notes: '' }, second).map(({ field }) => field);
  // Whatever a chart makes up may be a password, in a Secret or not.
  const edited = await editRelease(next, ({ object }) => [apply(object)]);
  const generated = [rendering, renderingOf(edited)].flatMap((one) => generatedIn(one, second));
  release.context.masking.learn(
    generated.flatMap(({ field: { text } }) => (/^\S{8,}$/.test(text) ? text : [])),
  );
  const { notes } = next.info;
  return {
    next:
      carried.length > 0
        ? withFields(edited, { info: { ...next.info, notes: notes && applyToText(notes) } })
        : next,
    lost: [...lost, ...drawn.filter((field) => !plainTextOf(field).match(BCRYPT))],
    renewed,
  };
}

/** A hook's Job is meant to be new each time. */
async function lastingObjectsOf(stored: HelmRelease, release: Release): Promise<KubeObject[]> {
  const items = [...(await partsOf(stored, release)), ...(await release.place(hookObjectsOf(stored.hooks)))];
  return items.flatMap(({ object }) => (eventsOf(object).length > 0 && runsToEnd(object) ? [] : object));
}

function hasWrittenSecret(
  attempt: readonly KubeObject[],
  base: readonly KubeObject[],
  secrets: readonly OldSecret[],
) {
  const has = (objects: readonly KubeObject[], live: KubeObject) =>
    objects.some((one) => hasSameData(one, live));
  return secrets.some(({ live }) => live && has(attempt, live) && !has(base, live));
}

function hasSameData(one: KubeObject | undefined, secret: KubeObject): boolean | undefined {
  return (
    one && isSecret(one) && keyOfObject(one) === keyOfObject(secret) && changedKeys(secret, one).length === 0
  );
}
