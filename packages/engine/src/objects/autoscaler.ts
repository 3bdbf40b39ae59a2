import {
  groupKind,
  ignoreStatus,
  keyOf,
  ownersOf,
  readLive,
  refOf,
  roleOf,
  type KubeObject,
  type Situation,
} from '#kube';
import type { FullContext } from '../step/full-context.ts';
import { recallApplied } from './field-memory.ts';
import type { ObjectRules } from './rules.ts';

const AUTOSCALER = /^(HorizontalPodAutoscaler\.autoscaling|ScaledObject\.keda\.sh)$/;

interface Workload {
  readonly desired: KubeObject;
  readonly live: KubeObject;
  /** All that the step applies. */
  readonly beside: readonly KubeObject[];
}

/** Whether an autoscaler decides on a workload's replicas. Its mark on the field would outlast it. */
export async function findAutoscaler(
  { desired, live, beside }: Workload,
  rules: ObjectRules,
  context: FullContext,
): Promise<Situation['autoscaler']> {
  const [replicas, planned] = [live, desired].map(({ spec }) => spec?.replicas as number | undefined);
  if (replicas === undefined || replicas === (planned ?? 1)) return undefined;
  const roles = ownersOf(live, 'spec.replicas').map((owner) => roleOf(owner, live));
  const isByController = roles.includes('controller');
  // An autoscaler takes a person's number as it is, but never wakes a workload that has none.
  if (!isByController && !(replicas > 0 && roles.includes('person'))) return undefined;

  const { id, kube, record } = context;
  const { name, namespace } = live.metadata;
  const scalesIt = (one: KubeObject | undefined) => {
    const target = one?.spec?.scaleTargetRef as { kind?: string; name?: string } | undefined;
    return target?.name === name && (target.kind ?? 'Deployment') === live.kind;
  };
  const wanted = beside.filter((one) => AUTOSCALER.test(groupKind(one)));
  if (wanted.some((one) => one.metadata.namespace === namespace && scalesIt(one))) return 'stays';
  const named = new Set(wanted.map((one) => keyOf(refOf(one))));
  for (const one of (await record.peek()).resourcesOf(id)) {
    const isDropped = AUTOSCALER.test(groupKind(one)) && one.origin !== 'found' && !named.has(keyOf(one));
    if (isDropped && one.namespace === namespace && scalesIt(await readLive(kube, one))) return 'goes';
  }
  const isAsBefore = async () =>
    planned === undefined || (await recallApplied(context, rules))(desired, ['spec', 'replicas']);
  if (isByController && (await isAsBefore())) return 'stays';
  const others = await kube
    .quietly()
    .list('horizontalpodautoscalers', { namespace })
    .catch(ignoreStatus(403));
  return others?.some((one) => scalesIt(one)) ? 'stays' : undefined;
}
