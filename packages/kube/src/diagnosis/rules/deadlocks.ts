import type { BuiltIn } from '../../objects/built-in-types.ts';
import { behind, finding, type Case, type Finding } from '../case/case.ts';
import { containersOf } from '../case/containers.ts';
import { is, isOutdated } from '../case/relations.ts';
import type { Inquiry, Subjects } from '../case/rule.ts';
import { listenersIn } from '../wiring/addresses.ts';
import { tellingOf } from '../wiring/runs.ts';

// What waits for what, where the spec alone shows that the wait has no end.

const PEERS =
  /quorum|\bpeers?\b|leader|election|cluster (is )?(not|has not) |enough (nodes|members|replicas)|master not discovered|\d of \d (nodes|members)/i;
/** A member that can do without its peers has got ready by then. */
const ALONE_SECONDS = { suspect: 10, stuck: 60 };

/** Under `OrderedReady`, a pod that needs a later one to get ready keeps that one from being made. */
export function waitsForLaterPod(
  { pod, container }: Subjects['container'],
  known: Case,
): Finding | undefined {
  const set = known.topOf(pod);
  const [replicas, made] = [Number(set.spec?.replicas ?? 1), known.podsOf(set).length];
  if (!is(set, 'StatefulSet.apps') || set.spec?.podManagementPolicy === 'Parallel' || made >= replicas)
    return undefined;
  const age = known.secondsSince(pod.metadata.creationTimestamp);
  const later = Array.from(
    { length: Math.min(replicas - made, 100) },
    (_, index) => `${set.metadata.name}-${made + index}`,
  );
  const line = tellingOf(pod, container, known)
    .slice(0, 3)
    .find(({ text }) => PEERS.test(text) || later.some((name) => text.includes(name)));
  if (!line || !(age > ALONE_SECONDS.suspect)) return undefined;
  return finding('ordered-start', age > ALONE_SECONDS.stuck ? 'may-heal' : 'slow', set, {
    says: `probably waits for itself: ${pod.metadata.name} needs its peers to get ready, and with podManagementPolicy: OrderedReady, ${later[0]} is made only once it is`,
    evidence: [`Its log: ${line.text}`],
  });
}

/** A rolling update keeps the old pod until the new one is ready, which the old one may prevent. */
export function rolloutDeadlock({ found }: Subjects['finding'], known: Case): Finding | undefined {
  const deployment = found.subject && known.topOf(found.subject);
  if (!deployment || !is(deployment, 'Deployment.apps')) return undefined;
  const { spec, status } = deployment as BuiltIn<'Deployment'>;
  const { maxUnavailable = '25%' } = spec?.strategy?.rollingUpdate ?? {};
  const spare =
    typeof maxUnavailable === 'number'
      ? maxUnavailable
      : Math.floor((parseInt(maxUnavailable) * (spec?.replicas ?? 1)) / 100);
  const hasOld =
    (status?.replicas ?? 0) > (status?.updatedReplicas ?? 0) && (status?.availableReplicas ?? 0) > 0;
  const why =
    found.contested && hasOld && spare === 0 && spec?.strategy?.type !== 'Recreate' && found.contested;
  if (!why) return undefined;
  const says = `cannot roll out: the new pod cannot start beside the old pod, ${why}, and the old pod goes only once the new one is ready`;
  return behind(
    found,
    finding('rollout-deadlock', 'slow', deployment, {
      says,
      evidence: [`maxUnavailable: ${maxUnavailable}`],
    }),
  );
}

/** A StatefulSet does not replace a pod that is not ready. */
export function blockedByOldPod(
  { object: set }: Subjects['object'],
  inquiry: Inquiry,
): Finding[] | undefined {
  const strategy = set.spec?.updateStrategy as { type?: string } | undefined;
  const isOrdered = set.spec?.podManagementPolicy !== 'Parallel' || strategy?.type === 'OnDelete';
  if (!is(set, 'StatefulSet.apps') || !isOrdered) return undefined;
  return inquiry
    .partsOf(set)
    .filter((pod) => isOutdated(pod, set))
    .flatMap((pod) => inquiry.examine(pod).slice(0, 1))
    .map((inner) =>
      finding('stuck-rollout', inner.outlook === 'slow' ? 'slow' : 'may-heal', set, {
        says: `does not roll out, because its old pod ${inner.object} is not ready`,
        evidence: [inner.summary, ...inner.evidence],
      }),
    );
}

/** A pod that is to run to an end, and has a container that never does. */
export function endlessContainer(
  { pod, container }: Subjects['container'],
  known: Case,
): Finding | undefined {
  const { name, status, isInit } = container;
  const since = status.state?.running?.startedAt;
  if (!(isInit || pod.spec?.restartPolicy !== 'Always') || !(known.secondsSince(since) > 10))
    return undefined;
  const done = containersOf(pod).find((one) => !one.isInit && one.status.state?.terminated?.exitCode === 0);
  const last = known.linesOf(pod, name, false).slice(-3);
  const [listener] = listenersIn(last);
  if (
    done &&
    known.secondsSince(done.ended?.finishedAt) > 10 &&
    (listenersIn(known.linesOf(pod, name, false)).length > 0 || /proxy|sidecar|envoy|agent/.test(name))
  ) {
    const says = `probably never ends: "${done.name}" has finished, but its sidecar "${name}" runs on, and a pod is done only when all its containers are`;
    return finding('never-ends', 'slow', pod, { says, evidence: [] });
  }
  if (!listener) return undefined;
  const says = `probably never ends: "${name}" is a server, which listens on port ${listener.port}, ${isInit ? 'and the pod waits for it as an init container' : 'where a command that exits is needed'}`;
  return finding('never-ends', 'slow', pod, { says, evidence: [`Its log: ${listener.source}`] });
}
