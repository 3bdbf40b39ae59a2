import pLimit from 'p-limit';
import { count, groupBy, type Diagnosis } from '#core';
import { PARALLEL_REQUESTS } from '../client/read-live.ts';
import { CAUSES } from '../diagnosis/case/causes.ts';
import { hintForReader } from '../diagnosis/case/customer-hints.ts';
import { describeObject, groupKind, type KindRef, type KubeObject } from '../objects/object.ts';
import { checkAdmission } from './admission.ts';
import { checkClaims, newClaims } from './claims.ts';
import type { Concern, Scene } from './concern.ts';
import { checkNodes } from './nodes.ts';
import { Planned, type PlannedChange, type PlannedStep } from './planned.ts';
import { checkQuotas } from './quotas.ts';
import { checkReferences } from './references.ts';
import { tryPod } from './try-pod.ts';
import { checkVersions } from './versions.ts';
import { makesPods, workloadOf } from './workloads.ts';

/** Why an object of the plan is not going to work in the cluster. */
export interface Misfit {
  readonly step: PlannedStep;
  readonly change: PlannedChange;
  readonly diagnosis: Diagnosis;
  /** A sentence on what may still mend it. Without one, the cluster and the plan's objects leave no way. */
  readonly doubt: string | undefined;
}

/** Each dry run passes through every webhook. Further pods are judged by the namespace's rules alone. */
const MOST_DRY_RUNS = 50;

/** Whether a change is one that is checked. */
export function mayMisfit({ action, after, unserved }: PlannedChange): boolean {
  const object = after as Partial<KubeObject> | undefined;
  if (!object?.apiVersion || /^(unchanged|keep)$/.test(action)) return false;
  const kind = object as KindRef;
  return unserved !== undefined || makesPods(kind) || groupKind(kind) === 'PersistentVolumeClaim';
}

/** What will not work of the pods and claims that the `checked` steps would make. It changes nothing. */
export async function checkFit(
  steps: readonly PlannedStep[],
  cluster: Omit<Scene, 'planned'>,
): Promise<Misfit[]> {
  const scene = { ...cluster, planned: new Planned(steps) };
  const limit = pLimit(PARALLEL_REQUESTS);
  const asked = scene.planned.entries.filter(
    ({ step, change }) => step.state === 'checked' && !change.isUnchecked,
  );
  const found = await limit.map(
    asked.filter(({ object }) => makesPods(object)),
    (entry) => workloadOf(entry, scene.view),
  );
  const workloads = found.filter((one) => one !== undefined);

  const [tried, claims, ofReferences] = await Promise.all([
    limit.map(workloads, (workload, index) => tryPod(workload, index < MOST_DRY_RUNS, scene)),
    newClaims(workloads, scene),
    checkReferences(workloads, scene),
  ]);
  const others = await Promise.all([
    Promise.all(tried.map(async (one) => (await checkAdmission(one, scene)) ?? [])),
    checkQuotas(tried, claims, scene),
    checkClaims(claims, scene),
    checkNodes(tried, scene),
  ]);

  const unawaited = new Set(workloads.flatMap(({ entry, isAwaited }) => (isAwaited ? [] : entry)));
  const misfits = await Promise.all(
    [...checkVersions(asked, scene), ...ofReferences, ...others.flat(2)].map(async (concern) => ({
      concern,
      doubt: unawaited.has(concern.entry)
        ? 'The step does not wait for its pods.'
        : await doubtOf(concern, scene),
    })),
  );
  const alike = groupBy(misfits, ({ concern: { entry, cause, key }, doubt }) =>
    JSON.stringify([entry.step.id, cause, key ?? entry.index, doubt]),
  );
  return [...alike.values()].map(([{ concern, doubt }, ...rest]) => ({
    step: concern.entry.step,
    change: concern.entry.change,
    diagnosis: diagnosisOf(
      concern,
      new Set(rest.map((one) => one.concern.entry).filter((one) => one !== concern.entry)).size,
    ),
    doubt,
  }));
}

async function doubtOf({ entry, doubts }: Concern, scene: Scene): Promise<string | undefined> {
  for (const doubt of doubts) {
    const found = typeof doubt === 'function' ? await doubt(entry, scene) : doubt;
    if (found) return found;
  }
  return undefined;
}

function diagnosisOf(
  { entry, cause, says, hint = CAUSES[cause], evidence = [] }: Concern,
  more: number,
): Diagnosis {
  const object = describeObject(entry.object);
  const summary = `${object} ${says.replace(/\.$/, '')}.${more > 0 ? ` The same goes for ${count(more, 'more object')}.` : ''}`;
  return { cause, object, summary, evidence, hint: hintForReader(cause, hint) };
}
