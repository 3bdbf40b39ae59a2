import { isSlipwayError, listSome, SlipwayError } from '#core';
import {
  conflictOverPorts,
  describeFixedChanges,
  describeObject,
  describeRepeat,
  FIXED_IN_STATEFUL_SET,
  groupKind,
  hasPorts,
  movedPorts,
  PORT_CLASH,
  readLive,
  refOf,
  repeatedVariables,
  type Kube,
  type KubeObject,
} from '#kube';
import { RECREATE_HINT } from '#engine';
import { hookObjectsOf, objectsOf } from '../release/parts.ts';
import type { Release } from '../release/release.ts';
import { TOO_LARGE_TO_STORE, tooLarge } from '../release/size.ts';
import type { HelmRelease, Revision } from '../release/storage.ts';
import type { Rollout } from '../rollout/rollout.ts';

type Explain = (object: KubeObject, kube: Kube) => Promise<string | undefined>;

/** Refusals whose text lacks the field or the object at fault, and how to find that in each object. */
const EXPLANATIONS: readonly (readonly [RegExp, Explain])[] = [
  [FIXED_IN_STATEFUL_SET, explainFixedFields],
  [PORT_CLASH, explainPorts],
  [/doesn't match \$setElementOrder list/, async (object) => describeRepeats(object)],
];

/** Rethrows a failure of Helm, with what the revision that it tried can tell. */
export async function explainFailure(
  error: unknown,
  rollout: Rollout,
  history: readonly Revision[],
): Promise<never> {
  if (!isSlipwayError(error)) throw error;
  if (TOO_LARGE_TO_STORE.test(error.message)) throw tooLarge(await rollout.tryOut(history));
  const [pattern, explain] = EXPLANATIONS.find(([one]) => one.test(error.message)) ?? [];
  const lines = explain ? await explainEach(explain, rollout.release).catch(() => []) : [];
  if (lines.length === 0) throw error;
  throw new SlipwayError(pattern === PORT_CLASH ? 'CONFLICT' : error.code, listSome(lines, 3, '\n'));
}

/** Helm 3 creates such an object, but a later patch fails, or drops the variable altogether. */
export async function warnOfRepeats(made: HelmRelease, release: Release): Promise<void> {
  if (made.apply_method === 'ssa') return;
  const hooks = await hookObjectsOf(made.hooks ?? [], release);
  for (const object of [...(await objectsOf(made, release)), ...hooks]) {
    const repeats = describeRepeats(object);
    if (repeats) release.context.warn(`${describeObject(object)}: ${repeats}`);
  }
}

async function explainEach(explain: Explain, release: Release): Promise<string[]> {
  const failed = (await release.history()).at(-1);
  const lines: string[] = [];
  for (const object of failed ? await objectsOf(failed.release, release) : []) {
    const text = await explain(object, release.context.kube);
    if (text) lines.push(`${describeObject(object)}: ${text}`);
  }
  return lines;
}

async function explainFixedFields(object: KubeObject, kube: Kube): Promise<string | undefined> {
  const live = groupKind(object) === 'StatefulSet.apps' ? await readLive(kube, refOf(object)) : undefined;
  const changes = live && describeFixedChanges(live, object);
  return changes && `${changes}. ${RECREATE_HINT}`;
}

async function explainPorts(object: KubeObject, kube: Kube): Promise<string | undefined> {
  const live = hasPorts(object) ? await readLive(kube, refOf(object)) : undefined;
  return live && conflictOverPorts(live, movedPorts(live, object), 'helm')?.message;
}

function describeRepeats(object: KubeObject): string | undefined {
  return listSome(repeatedVariables(object).map(describeRepeat), 3, '; ') || undefined;
}
