import type { BuiltIn } from '../objects/built-in-types.ts';
import { groupKind, type KubeObject } from '../objects/object.ts';
import { describeCondition, findCondition, STALE } from './status/conditions.ts';
import { failed, pending, ready, readyBut, type Readiness } from './status/verdict.ts';

export function deploymentReadiness(deployment: BuiltIn<'Deployment'>): Readiness {
  if (isUnobserved(deployment)) return pending(STALE);
  const wanted = deployment.spec?.replicas ?? 1;
  const { replicas = 0, updatedReplicas = 0, availableReplicas = 0 } = deployment.status ?? {};
  // Until the old pods are gone, the available ones may all be old.
  if (updatedReplicas === wanted && replicas === wanted && availableReplicas >= wanted) {
    return ready(wanted === 0 ? 'scaled to zero' : `${wanted} of ${wanted} pods are available`);
  }
  if (deployment.spec?.paused) return readyBut('it is paused, so its rollout is not waited for');

  const progressing = findCondition(deployment, 'Progressing');
  if (progressing?.reason === 'ProgressDeadlineExceeded') return failed(describeCondition(progressing));
  const refusal = findCondition(deployment, 'ReplicaFailure');
  if (refusal?.status === 'True') return pending(describeCondition(refusal));
  if (updatedReplicas < wanted) return pending(`${updatedReplicas} of ${wanted} pods are updated`);
  if (replicas > updatedReplicas)
    return pending(`${replicas - updatedReplicas} of ${replicas} pods are still old`);
  if (replicas > wanted) return pending(`${replicas} pods are being scaled down to ${wanted}`);
  const { minReadySeconds } = deployment.spec ?? {};
  const isOnProbation = minReadySeconds && deployment.status?.readyReplicas === wanted;
  return pending(
    isOnProbation
      ? `its pods must stay ready for ${minReadySeconds}s (minReadySeconds)`
      : `${availableReplicas} of ${wanted} pods are available`,
  );
}

export function statefulSetReadiness(set: BuiltIn<'StatefulSet'>): Readiness {
  if (isUnobserved(set)) return pending(STALE);
  const wanted = set.spec?.replicas ?? 1;
  const {
    replicas = 0,
    readyReplicas = 0,
    updatedReplicas = 0,
    availableReplicas = readyReplicas,
  } = set.status ?? {};
  if (availableReplicas < wanted) return pending(`${availableReplicas} of ${wanted} pods are ready`);
  if (replicas > wanted) return pending(`${replicas} pods are being scaled down to ${wanted}`);

  // OnDelete and a partition leave old pods on purpose, so the revisions never converge.
  const strategy = set.spec?.updateStrategy;
  if (strategy?.type === 'OnDelete' && updatedReplicas < wanted) return keepsOldPods(updatedReplicas, wanted);
  const toUpdate = wanted - (strategy?.rollingUpdate?.partition ?? 0);
  if (updatedReplicas < toUpdate) return pending(`${updatedReplicas} of ${toUpdate} pods are updated`);
  return ready(`${wanted} of ${wanted} pods are ready`);
}

export function daemonSetReadiness(set: BuiltIn<'DaemonSet'>): Readiness {
  if (isUnobserved(set)) return pending(STALE);
  const {
    desiredNumberScheduled: wanted = 0,
    updatedNumberScheduled = 0,
    numberAvailable = 0,
  } = set.status ?? {};
  if (wanted === 0) return readyBut('it matches no node, so it runs no pod');
  if (set.spec?.updateStrategy?.type !== 'OnDelete' && updatedNumberScheduled < wanted) {
    return pending(`${updatedNumberScheduled} of ${wanted} pods are updated`);
  }
  const tally = `${numberAvailable} of ${wanted} pods are available`;
  if (numberAvailable < wanted) return pending(tally);
  return updatedNumberScheduled < wanted ? keepsOldPods(updatedNumberScheduled, wanted) : ready(tally);
}

function keepsOldPods(updated: number, wanted: number): Readiness {
  return readyBut(
    `${wanted - updated} of ${wanted} pods keep the old version until you delete them, since its updateStrategy is OnDelete`,
  );
}

/** How many pods a workload leaves on an older version, until a person deletes them or lets its rollout go on. */
export function countOldPods(object: KubeObject): number {
  if (groupKind(object) === 'Deployment.apps') {
    const { replicas = 0, updatedReplicas = 0 } = (object as BuiltIn<'Deployment'>).status ?? {};
    return replicas - updatedReplicas;
  }
  if (groupKind(object) === 'DaemonSet.apps') {
    const { desiredNumberScheduled = 0, updatedNumberScheduled = 0 } =
      (object as BuiltIn<'DaemonSet'>).status ?? {};
    return desiredNumberScheduled - updatedNumberScheduled;
  }
  if (groupKind(object) !== 'StatefulSet.apps') return 0;
  const { spec, status } = object as BuiltIn<'StatefulSet'>;
  return (spec?.replicas ?? 1) - (status?.updatedReplicas ?? 0);
}

export function replicaSetReadiness(
  set: BuiltIn<'ReplicaSet'> | BuiltIn<'ReplicationController'>,
): Readiness {
  if (isUnobserved(set)) return pending(STALE);
  const wanted = set.spec?.replicas ?? 1;
  const { replicas = 0, availableReplicas = 0 } = set.status ?? {};
  const refusal = findCondition(set, 'ReplicaFailure');
  if (refusal?.status === 'True') return pending(describeCondition(refusal));
  if (replicas > wanted) return pending(`${replicas} pods are being scaled down to ${wanted}`);
  return (availableReplicas < wanted ? pending : ready)(
    `${availableReplicas} of ${wanted} pods are available`,
  );
}

export function jobReadiness(job: BuiltIn<'Job'>): Readiness {
  // A pod that failed is not a Job that failed: it may have tries left.
  const failure = findCondition(job, 'Failed');
  if (failure?.status === 'True') return failed(describeCondition(failure));
  if (findCondition(job, 'Complete')?.status === 'True') return ready('complete');
  if (job.spec?.suspend) return readyBut('it is suspended, so it is not waited for');
  const { succeeded = 0, failed: failures = 0 } = job.status ?? {};
  const tally = `${succeeded} of ${job.spec?.completions ?? 1} pods have completed`;
  return pending(failures > 0 ? `${tally}, and ${failures} failed` : tally);
}

export function podReadiness(pod: BuiltIn<'Pod'>): Readiness {
  const {
    phase = 'Pending',
    reason,
    message,
    initContainerStatuses = [],
    containerStatuses = [],
  } = pod.status ?? {};
  const containers = [...initContainerStatuses, ...containerStatuses];
  if (phase === 'Succeeded') return ready('completed');
  if (phase === 'Failed') {
    const crashed = containers.find(({ state }) => state?.terminated?.exitCode);
    const exit = crashed && `container "${crashed.name}" exited with ${crashed.state?.terminated?.exitCode}`;
    return failed(message ?? reason ?? exit ?? 'the pod failed');
  }
  if (findCondition(pod, 'Ready')?.status === 'True') return ready('running');

  const scheduled = findCondition(pod, 'PodScheduled');
  if (scheduled?.status === 'False') return pending(describeCondition(scheduled));
  const waiting = containers.find(({ state }) => state?.waiting?.reason);
  if (waiting) return pending(`container "${waiting.name}" is waiting: ${waiting.state?.waiting?.reason}`);
  return pending(phase === 'Running' ? 'running, but not ready' : phase.toLowerCase());
}

/** Before its controller has written any status, every count is zero and proves nothing. */
function isUnobserved(workload: {
  metadata?: { generation?: number };
  status?: { observedGeneration?: number };
}) {
  const observed = workload.status?.observedGeneration;
  const generation = workload.metadata?.generation;
  return generation === undefined ? !workload.status : Number(observed ?? 0) < generation;
}
