import { randomUUID } from 'node:crypto';
import { refOf, type Manifest } from '#kube';
import { containersOf, type Pod, type Trouble } from './trouble.ts';

/** What a kubelet would say of a trouble that the pod's status does not show. */
export function eventAbout(pod: Pod, trouble: Trouble, now: string): Manifest | undefined {
  const { image, readinessProbe } = containersOf(pod).find(({ name }) => name === trouble.container) ?? {};
  const event = (type: string, reason: string, message: string) => ({
    apiVersion: 'v1',
    kind: 'Event',
    metadata: { name: randomUUID(), namespace: pod.metadata.namespace },
    involvedObject: {
      ...refOf(pod),
      uid: pod.metadata.uid,
      fieldPath: `spec.containers{${trouble.container}}`,
    },
    source: { component: 'kubelet' },
    lastTimestamp: now,
    type,
    reason,
    message,
  });
  if (trouble.is === 'pulling') return event('Normal', 'Pulling', `Pulling image "${image}"`);
  if (trouble.is === 'unready' && readinessProbe)
    return event('Warning', 'Unhealthy', 'Readiness probe failed: connection refused');
  return undefined;
}
