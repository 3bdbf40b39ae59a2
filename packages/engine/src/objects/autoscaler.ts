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

/** Whether the controller that has scaled a workload still decides. Its mark on the field outlasts it. */
export async function findAutoscaler(
  { desired, live, beside }: Workload,
  rules: ObjectRules,
  context: FullContext,
): Promise<Situation['autoscaler']> {
  const [replicas, planned] = [live.spec?.replicas, desired.spec?.replicas];
  if (replicas === undefined || replicas === (planned ?? 1)) return undefined;
  if (!ownersOf(live, 'spec.replicas').some((owner) => roleOf(owner, live) === 'controller'))
    return undefined;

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
  if (planned === undefined || (await recallApplied(context, rules))(desired, ['spec', 'replicas']))
    return 'stays';
  const others = await kube
    .quietly()
    .list('horizontalpodautoscalers', { namespace })
    .catch(ignoreStatus(403));
  return others?.some((one) => scalesIt(one)) ? 'stays' : undefined;
}
