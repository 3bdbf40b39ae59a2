import { allContainers, type PodSpec } from '../scheduling/requests.ts';

// The server judges a pod only in a namespace that has its level already. These are the rules of the Pod Security
// Standards that hold in every version since 1.25, for a namespace that the plan is still to make or label.

const BASELINE_CAPABILITIES = new Set(
  'AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID SETPCAP SETUID SYS_CHROOT'.split(
    ' ',
  ),
);
const RESTRICTED_VOLUMES =
  /^(name|configMap|csi|downwardAPI|emptyDir|ephemeral|image|persistentVolumeClaim|projected|secret)$/;

type Context = NonNullable<PodSpec['containers'][number]['securityContext']>;
type Check = readonly [
  fault: string,
  isBroken: (spec: PodSpec, contexts: readonly Context[]) => boolean | undefined,
];

const BASELINE: readonly Check[] = [
  ['it shares a namespace of the host', (spec) => spec.hostNetwork || spec.hostPID || spec.hostIPC],
  ['a container is privileged', (_, contexts) => contexts.some(({ privileged }) => privileged)],
  ['it has a hostPath volume', ({ volumes }) => volumes?.some(({ hostPath }) => hostPath)],
  [
    'it has a hostPort',
    (spec) => allContainers(spec).some(({ ports }) => ports?.some(({ hostPort }) => hostPort)),
  ],
  [
    'a container adds capabilities beyond the default ones',
    (_, contexts) =>
      contexts.some(({ capabilities }) => capabilities?.add?.some((one) => !BASELINE_CAPABILITIES.has(one))),
  ],
  [
    'its seccompProfile is Unconfined',
    (spec, contexts) =>
      [spec.securityContext, ...contexts].some((one) => one?.seccompProfile?.type === 'Unconfined'),
  ],
];

const RESTRICTED: readonly Check[] = [
  [
    'a container lacks allowPrivilegeEscalation: false',
    (_, contexts) => contexts.some((one) => one.allowPrivilegeEscalation !== false),
  ],
  [
    'a container does not drop ALL capabilities, or adds another than NET_BIND_SERVICE',
    (_, contexts) =>
      contexts.some(
        ({ capabilities: { drop, add } = {} }) =>
          !drop?.includes('ALL') || add?.some((one) => one !== 'NET_BIND_SERVICE'),
      ),
  ],
  [
    'it lacks runAsNonRoot: true',
    ({ securityContext: own }, contexts) =>
      own?.runAsNonRoot === false || contexts.some((one) => !(one.runAsNonRoot ?? own?.runAsNonRoot)),
  ],
  [
    'it has runAsUser: 0',
    (spec, contexts) => [spec.securityContext, ...contexts].some((one) => one?.runAsUser === 0),
  ],
  [
    'it lacks a seccompProfile',
    (spec, contexts) => !spec.securityContext?.seccompProfile && contexts.some((one) => !one.seccompProfile),
  ],
  [
    'it has a volume of a restricted type',
    ({ volumes }) =>
      volumes?.some((volume) => Object.keys(volume).some((type) => !RESTRICTED_VOLUMES.test(type))),
  ],
];

/** Nothing, for a level that is not known, and for the pods to which later versions give more leeway. */
export function violationsOf(spec: PodSpec, labels: Readonly<Record<string, string>> = {}): string[] {
  const level = labels['pod-security.kubernetes.io/enforce'];
  const [, minor = Infinity] =
    /^v1\.(\d+)$/.exec(labels['pod-security.kubernetes.io/enforce-version'] ?? '') ?? [];
  if (Number(minor) < 25 || spec.hostUsers === false || spec.os?.name === 'windows') return [];
  const checks = level === 'restricted' ? [...BASELINE, ...RESTRICTED] : level === 'baseline' ? BASELINE : [];
  const contexts = allContainers(spec).map(({ securityContext = {} }) => securityContext);
  return checks.flatMap(([fault, isBroken]) => (isBroken(spec, contexts) ? fault : []));
}
