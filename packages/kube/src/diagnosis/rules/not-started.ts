import { listSome } from '#core';
import type { KubeObject } from '../../objects/object.ts';
import { describeCondition, findCondition } from '../../readiness/status/conditions.ts';
import { describeEvent, finding, quote, type Case, type Finding } from '../case/case.ts';
import { containersOf } from '../case/containers.ts';
import type { Pod } from '../case/evidence.ts';
import { is } from '../case/relations.ts';
import { hasSandbox } from './before-start.ts';

/** Most pods have started by then, unless they pull an image, which a rule of its own says. */
const USUAL_SECONDS = 15;

/** Says how far a pod has got, where nothing says why it gets no further. */
export function unstartedPod(object: KubeObject, known: Case): Finding | undefined {
  const pod = object as Pod;
  if (!is(object, 'Pod') || (pod.status?.phase ?? 'Pending') !== 'Pending') return undefined;
  const containers = containersOf(pod).map(({ status }) => status.state);
  const scheduling = findCondition(pod, 'PodScheduled');
  // A pod is still pending while its init containers run, and each that ends is a step forward.
  const steps = [
    pod.metadata.creationTimestamp,
    scheduling?.lastTransitionTime,
    ...containers.map((state) => state?.terminated?.finishedAt),
  ];
  if (
    containers.some((state) => state?.running) ||
    steps.some((time) => known.secondsSince(time) < USUAL_SECONDS)
  )
    return undefined;
  const [stage, hint] = stageOf(pod, known);
  return finding('not-started', 'slow', pod, {
    says: `has not started: ${stage}`,
    hint,
    evidence: [
      describeEvent(known.eventsOf(pod).at(-1)) ?? 'It has no event.',
      scheduling && describeCondition(scheduling),
    ],
  });
}

function stageOf(pod: Pod, known: Case): [stage: string, hint: string] {
  const { nodeName, schedulerName = 'default-scheduler', volumes = [] } = pod.spec ?? {};
  if (!nodeName)
    return [`the scheduler "${schedulerName}" has given it no node`, "Read that scheduler's log."];
  const ofKubelet = `Read the kubelet's log on the node "${nodeName}"`;
  const containers = containersOf(pod);
  if (containers.length === 0 && !hasSandbox(pod, known))
    return [
      `the kubelet of the node "${nodeName}" has reported nothing of it`,
      `${ofKubelet}, and check that it runs.`,
    ];
  if (hasSandbox(pod, known)) {
    const next = containers.find(({ status }) => status.state?.waiting);
    const { reason, message } = next?.status.state?.waiting ?? {};
    const why = [reason, quote(message)].filter(Boolean).join(': ');
    return [
      `it has its volumes and its network, and the runtime has not started ${next ? `its container "${next.name}" (${why})` : 'a container'}`,
      `${ofKubelet}, and the container runtime's.`,
    ];
  }
  // The kubelet mounts the volumes first, and only those of a driver or a server can keep it waiting.
  const slow = volumes.filter(
    (one) => one.persistentVolumeClaim ?? one.ephemeral ?? one.csi ?? one.nfs ?? one.iscsi,
  );
  const names = listSome(
    slow.map(({ name }) => `"${name}"`),
    3,
  );
  return slow.length > 0
    ? [
        `the node "${nodeName}" is still attaching or mounting its volume ${names}, or making its network`,
        `${ofKubelet}, and check the volume's driver and its server. With fsGroup, a volume of many files takes long.`,
      ]
    : [
        `the node "${nodeName}" has not made its sandbox and its network`,
        `${ofKubelet}, and check the network plugin.`,
      ];
}
