import type { BuiltIn } from '../objects/built-in-types.ts';
import type { KubeObject } from '../objects/object.ts';
import { describeCondition, findCondition } from './status/conditions.ts';
import { failed, pending, ready, readyBut, type Readiness } from './status/verdict.ts';
import {
  daemonSetReadiness,
  deploymentReadiness,
  jobReadiness,
  podReadiness,
  replicaSetReadiness,
  statefulSetReadiness,
} from './workloads.ts';

/** The built-in kinds that have a status to wait for. The others are ready once they exist. */
export const BUILT_IN_RULES: Readonly<Record<string, (object: never) => Readiness>> = {
  'APIService.apiregistration.k8s.io': conditionIsTrue('Available'),
  'CustomResourceDefinition.apiextensions.k8s.io': crdReadiness,
  'DaemonSet.apps': daemonSetReadiness,
  'Deployment.apps': deploymentReadiness,
  'Job.batch': jobReadiness,
  'ReplicaSet.apps': replicaSetReadiness,
  'StatefulSet.apps': statefulSetReadiness,
  Node: conditionIsTrue('Ready'),
  PersistentVolume: volumeReadiness,
  PersistentVolumeClaim: claimReadiness,
  Pod: podReadiness,
  ReplicationController: replicaSetReadiness,
  Service: serviceReadiness,
};

function conditionIsTrue(type: string) {
  return (object: Pick<KubeObject, 'metadata'> & { status?: unknown }): Readiness => {
    const condition = findCondition(object, type);
    if (!condition) return pending(`it has no ${type} condition yet`);
    return condition.status === 'True' ? ready(type.toLowerCase()) : pending(describeCondition(condition));
  };
}

function crdReadiness(crd: BuiltIn<'CustomResourceDefinition'>): Readiness {
  const names = findCondition(crd, 'NamesAccepted');
  return names?.status === 'False' ? failed(describeCondition(names)) : conditionIsTrue('Established')(crd);
}

function claimReadiness({ status }: BuiltIn<'PersistentVolumeClaim'>): Readiness {
  if (status?.phase === 'Lost') return failed('its volume is lost');
  return status?.phase === 'Bound' ? ready('bound') : pending('not bound to a volume');
}

function volumeReadiness({ status }: BuiltIn<'PersistentVolume'>): Readiness {
  const { phase = 'Pending', message = 'the volume failed' } = status ?? {};
  if (phase === 'Failed') return failed(message);
  return (phase === 'Pending' ? pending : ready)(phase.toLowerCase());
}

function serviceReadiness({ spec, status }: BuiltIn<'Service'>): Readiness {
  // Only the cluster can tell whether one is to come.
  const lacksAddress = spec?.type === 'LoadBalancer' && !status?.loadBalancer?.ingress?.length;
  return lacksAddress ? readyBut('its load balancer has no address yet') : ready('exists');
}
