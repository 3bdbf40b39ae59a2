import { isDeepStrictEqual } from 'node:util';
import { dataOf, fieldsOf, isConfiguration, keyOf, keysFromStringData, refOf, type KubeObject } from '#kube';
import { editOf, rewrittenKeys, type Edit } from '../restart/edits.ts';
import { findOutdated } from '../restart/outdated.ts';
import { canRoll } from '../restart/pods.ts';
import { needsRestart, restart } from '../restart/roll.ts';
import type { FullContext } from '../step/full-context.ts';
import type { Applied } from './commit-one.ts';
import type { ObjectChange } from './propose.ts';

/** What a change has done to a ConfigMap or a Secret that is now `after`. */
export function editBy(
  change: ObjectChange,
  after: KubeObject | undefined,
  manager: string,
): Edit | undefined {
  const { live, known } = change;
  return editOf(live, after, {
    wasDeleted: known?.applied !== undefined,
    rewritten: rewrittenBy(change, manager),
  });
}

export function rewrittenBy({ live, known, decision, isStamped }: ObjectChange, manager: string): string[] {
  return live && known?.applied && decision?.action === 'update' && !isStamped
    ? rewrittenKeys(live, decision.body, manager)
    : [];
}

/** What a change is about to do to one. */
export function expectedEdit(change: ObjectChange, manager: string): Edit | undefined {
  const { object, live, decision, isStamped, isSettled } = change;
  if (!isConfiguration(object) || isStamped || isSettled || !decision || !('body' in decision))
    return undefined;
  const ours = live?.metadata.managedFields?.filter((entry) => entry.manager?.startsWith(manager)) ?? [];
  const going = new Set([
    ...[...ours.flatMap(fieldsOf), ...('reverts' in decision ? decision.reverts : [])].map((field) =>
      field.replace(/^(data|binaryData)\./, ''),
    ),
    ...(live ? keysFromStringData(live, manager) : []),
  ]);
  const staying = Object.entries(live ? dataOf(live) : {}).filter(([key]) => !going.has(key));
  const { apiVersion, kind, metadata } = decision.body;
  const data = { ...Object.fromEntries(staying), ...dataOf(decision.body) };
  return editBy(change, { apiVersion, kind, metadata, data }, manager);
}

/** Rolls those of the applied workloads whose pods have read an old value, unless the apply has done that. */
export async function restartOutdated(
  results: readonly (readonly [ObjectChange, Applied])[],
  context: FullContext,
): Promise<Applied[]> {
  const mayNeedIt = ([{ live: before }, { live }]: readonly [ObjectChange, Applied]) =>
    before && live && canRoll(live) && isDeepStrictEqual(before.spec?.template, live.spec?.template);
  const isDue = context.record.runState().restarts !== false && results.some(mayNeedIt);
  const outdated = new Map(
    (isDue ? await findOutdated(context) : []).map((one) => [keyOf(one.workload), one]),
  );
  // What has changed since this step began may also have outdated the steps that it needs.
  if (outdated.size > 0) await context.wait(() => context.restarts?.beforeStep(context.id));
  return Promise.all(
    results.map(async (result) => {
      const [, applied] = result;
      const found = mayNeedIt(result) && outdated.get(keyOf(refOf(applied.desired)));
      if (!found || !needsRestart(applied.live as KubeObject, found)) return applied;
      return { ...applied, live: (await restart(found, context)) ?? applied.live, action: 'configured' };
    }),
  );
}
