import {
  appliedClientSide,
  applyResolving,
  blockedStrategy,
  ignoreStatus,
  keepLiveValues,
  keyOf,
  keysFromStringData,
  locate,
  patchedBy,
  readLive,
  refOf,
  withoutDropped,
  withoutFields,
  type KubeObject,
} from '#kube';
import type { FullContext } from '../step/full-context.ts';
import { conflictResolverFor } from './field-memory.ts';
import { managerOf } from './ownership.ts';
import type { ObjectChange } from './propose.ts';
import type { ObjectRules } from './rules.ts';
import { withStoredVersions, withVersionsOf } from './stored-versions.ts';

/** What the server would make of a change, beside the object as it was at that moment. */
export async function dryRun(
  { object, live, decision, isStamped }: ObjectChange,
  rules: ObjectRules,
  context: FullContext,
): Promise<{ before: KubeObject | undefined; after: KubeObject }> {
  const { kube, record } = context;
  const manager = managerOf(rules, record.install);
  if (!live || decision?.action !== 'update') {
    const body = decision && 'body' in decision ? decision.body : object;
    return { before: undefined, after: await kube.apply(body, { dryRun: true, force: true, manager }) };
  }

  // A dry run takes no field over, so what needs that is put in or taken out afterwards.
  const { body, force, takesOver, reverts } = decision;
  const strategy = blockedStrategy(live, body);
  const locations = strategy ? [['spec', strategy]] : [];
  const how = { force, dryRun: true, manager };
  const tried = await applyResolving(
    kube,
    withStoredVersions(keepLiveValues(body, live, locations), live),
    how,
    conflictResolverFor({ live, reverts }, rules, context),
  ).catch(isStamped ? ignoreStatus(403) : undefined);
  // Whoever may only read goes by the stamp: nobody has touched the plan's fields.
  if (!tried) return { before: live, after: live };
  const olds = [
    takesOver ? appliedClientSide(live) : undefined,
    ...(patchedBy(live, manager).length > 0 ? (rules.partOf?.listed.get(keyOf(refOf(live))) ?? []) : []),
  ];
  const taken = [...reverts, ...keysFromStringData(live, manager).map((key) => `data.${key}`)];
  const removed = taken.filter((field) => locate(body, field).length === 0);
  // The body lacks the replicas that an autoscaler has, and the plan has not dropped those.
  const planned = { ...body, spec: body.spec && { ...object.spec, ...body.spec } };
  const after = olds.reduce<KubeObject>(
    (left, old) => withoutDropped(left, old, planned),
    withoutFields(keepLiveValues(withVersionsOf(body, tried), body, locations), removed),
  );
  // A controller may have written meanwhile, and its change is none of ours.
  const hasMoved = tried.metadata.resourceVersion !== live.metadata.resourceVersion;
  return { before: hasMoved ? await readLive(kube, refOf(live)) : live, after };
}
