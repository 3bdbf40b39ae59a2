import { findCondition, ignoreStatus, type BuiltIn, type Kube } from '#kube';

export const NODE = 'sandbox';
const CAPACITY = { cpu: '1000', memory: '4Ti', pods: '10000', 'ephemeral-storage': '100Ti' };

type Pod = BuiltIn<'Pod'>;

export async function registerNode(kube: Kube): Promise<void> {
  const { gitVersion } = await kube.request<{ gitVersion: string }>('/version');
  const architecture = process.arch === 'arm64' ? 'arm64' : 'amd64';
  const now = new Date().toISOString();
  await kube.create({
    apiVersion: 'v1',
    kind: 'Node',
    metadata: {
      name: NODE,
      labels: {
        'kubernetes.io/hostname': NODE,
        'kubernetes.io/os': 'linux',
        'kubernetes.io/arch': architecture,
      },
    },
    spec: { providerID: `slipway-sandbox://${NODE}` },
    status: {
      capacity: CAPACITY,
      allocatable: CAPACITY,
      addresses: [{ type: 'InternalIP', address: '127.0.0.1' }],
      nodeInfo: {
        kubeletVersion: gitVersion,
        osImage: 'Slipway sandbox',
        operatingSystem: 'linux',
        architecture,
      },
      conditions: [
        {
          type: 'Ready',
          status: 'True',
          reason: 'Simulated',
          lastHeartbeatTime: now,
          lastTransitionTime: now,
        },
      ],
    },
  });
}

/** Plays the kubelet until the client's signal aborts: pods get ready, and those that run to an end succeed. */
export async function simulatePods(kube: Kube): Promise<void> {
  let addresses = 0;
  const advance = async (pod: Pod) => {
    const { name, namespace, uid, deletionTimestamp } = pod.metadata;
    if (deletionTimestamp) {
      if (!pod.metadata.deletionGracePeriodSeconds) return;
      await kube.delete(`pod/${name}`, { namespace, uid, gracePeriodSeconds: 0 });
    } else if (!findCondition(pod, 'Ready')) {
      addresses += 1;
      const status = statusOf(pod, `10.244.${Math.floor(addresses / 250) % 250}.${(addresses % 250) + 2}`);
      // With its UID, the patch cannot land on a successor of the same name.
      await kube
        .patch(`pod/${name}`, { metadata: { uid }, status }, { namespace, subresource: 'status' })
        .catch(ignoreStatus(404, 409, 422));
    }
  };
  await kube.watch(
    'pods',
    { allNamespaces: true, fieldSelector: `spec.nodeName=${NODE}` },
    async ({ objects }) => {
      await Promise.all(objects.map(advance));
      return undefined;
    },
  );
}

function statusOf({ spec }: Pod, address: string) {
  const now = new Date().toISOString();
  const finishes = spec?.restartPolicy !== 'Always';
  const containerStatus = ({ name, image = '' }: { name: string; image?: string }, done: boolean) => ({
    name,
    image,
    imageID: '',
    ready: !done,
    started: !done,
    restartCount: 0,
    state: done
      ? { terminated: { exitCode: 0, reason: 'Completed', startedAt: now, finishedAt: now } }
      : { running: { startedAt: now } },
  });
  const condition = (type: string, holds = true) => ({
    type,
    status: holds ? 'True' : 'False',
    lastTransitionTime: now,
  });
  return {
    phase: finishes ? 'Succeeded' : 'Running',
    startTime: now,
    hostIP: '127.0.0.1',
    podIP: address,
    podIPs: [{ ip: address }],
    conditions: [
      condition('PodScheduled'),
      condition('Initialized'),
      condition('ContainersReady', !finishes),
      condition('Ready', !finishes),
    ],
    initContainerStatuses: spec?.initContainers?.map((one) =>
      containerStatus(one, finishes || one.restartPolicy !== 'Always'),
    ),
    containerStatuses: spec?.containers.map((one) => containerStatus(one, finishes)),
  };
}
