import { expect, test } from 'vitest';
import { planWaitForPerson } from '../src/release/waits-for-person.ts';

const workload = (kind, type, state = 'pending') => ({
  live: {
    apiVersion: 'apps/v1',
    kind,
    metadata: { name: 'vault', uid: kind },
    spec: { updateStrategy: { type } },
  },
  state,
});
const vault = workload('StatefulSet', 'OnDelete');
const pod = (container = {}, phase = 'Running', uid = 'StatefulSet') => ({
  metadata: { ownerReferences: [{ uid }] },
  status: { phase, containerStatuses: [{ ready: false, state: { running: {} }, ...container }] },
});
const endedAfter = (seconds, exitCode) => ({
  lastState: {
    terminated: { exitCode, startedAt: new Date(0).toJSON(), finishedAt: new Date(seconds * 1000).toJSON() },
  },
});

test.each([
  ['its pod runs', [vault], [pod()], true],
  ['all else is ready', [vault, workload('Deployment', undefined, 'ready')], [pod()], true],
  ['one pod is unsealed', [vault], [pod({ ready: true }), pod()], true],
  ['its node has restarted', [vault], [pod(endedAfter(86_400, 255))], true],
  ["someone else's pod is pending", [vault], [pod(), pod({}, 'Pending', 'other')], true],
  ['it has no pod', [vault], [pod({}, 'Running', 'other')], false],
  ['one pod is pending', [vault], [pod(), pod({}, 'Pending')], false],
  ['a container waits to restart', [vault], [pod({ state: { waiting: {} } })], false],
  ['a container runs between two crashes', [vault], [pod(endedAfter(2, 1))], false],
  ['something else is not ready', [vault, workload('Deployment')], [pod()], false],
  ['something else is missing', [vault, { live: undefined, state: 'pending' }], [pod()], false],
  ['it rolls', [workload('StatefulSet', 'RollingUpdate')], [pod()], false],
  ['it is a DaemonSet', [workload('DaemonSet', 'OnDelete')], [pod({}, 'Running', 'DaemonSet')], false],
  ['it is ready', [{ ...vault, state: 'ready' }], [pod()], false],
])('whether a release may wait for a person if %s', (_case, sightings, pods, waits) => {
  expect(planWaitForPerson(sightings, pods)).toEqual(waits ? [vault.live] : []);
});
