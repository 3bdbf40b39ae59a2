import { listSome } from '#core';
import { kindRef } from '../../objects/built-in-kinds.ts';
import type { ObjectRef } from '../../objects/object.ts';
import { describeCondition, findCondition } from '../../readiness/status/conditions.ts';
import { describeEvent, finding, firstTimeOf, quote, type Case, type Finding } from '../case/case.ts';
import { containersOf } from '../case/containers.ts';
import { listKey, type Pod } from '../case/evidence.ts';
import { insteadOf } from '../case/near-objects.ts';
import { dataKeysOf, dependenciesOf } from '../case/relations.ts';

// What keeps a pod from starting any container.

/** Where `missingDependency` finds nothing missing, such a complaint of the kubelet's has been overtaken. */
export const ABOUT_DEPENDENCY =
  /(secret|configmap) "[^"]*" not found|non-existent \w+ key|failed to sync \w+ cache/;
/** A busy server may refuse a node the token or a volume of a pod that it has only just been given. The kubelet tries again. */
export const NEW_ON_NODE = /volume "kube-api-access-|no relationship found/;
const CATCH_UP_SECONDS = 30;

const MISSING_CAUSES = {
  Secret: 'missing-secret',
  ConfigMap: 'missing-config-map',
  PersistentVolumeClaim: 'missing-claim',
} as const;

export function rejectedPod(pod: Pod): Finding | undefined {
  const { phase, reason, message } = pod.status ?? {};
  if (phase !== 'Failed' || !reason) return undefined;
  const evidence = [`${reason}: ${message}`];
  if (reason === 'Evicted')
    return finding('evicted', 'may-heal', pod, { says: `was evicted: ${quote(message)}`, evidence });
  const says = `was refused by its node: ${quote(message)}`;
  return finding('node-rejected', reason === 'SysctlForbidden' ? 'hopeless' : 'may-heal', pod, {
    says,
    evidence,
  });
}

export function troubledNode(pod: Pod, known: Case): Finding | undefined {
  const name = pod.spec?.nodeName;
  if (!name) return undefined;
  const ref = { ...kindRef('Node'), name };
  const node = known.find(ref);
  const condition = node && findCondition(node, 'Ready');
  if (!known.isMissing(ref) && (!condition || condition.status === 'True')) return undefined;
  const says = `is bound to the node "${name}", which ${condition ? 'is not ready' : 'does not exist'}`;
  return finding('node-not-ready', 'may-heal', pod, {
    says,
    key: name,
    evidence: [condition ? describeCondition(condition) : `spec.nodeName: ${name}`],
  });
}

export function missingDependency(pod: Pod, known: Case): Finding | undefined {
  // A container that runs has what it needs, whatever has become of that since.
  const waiting = containersOf(pod).filter(({ status, ended }) => status.state?.waiting && !ended);
  if (pod.status?.phase !== 'Pending' && waiting.length === 0) return undefined;
  const complaints = [
    ...known.eventsOf(pod).map(describeEvent),
    ...waiting.map(({ status }) => status.state?.waiting?.message),
  ];

  for (const { ref, keys, use, optional } of dependenciesOf(pod)) {
    const { kind, name } = ref as ObjectRef & { kind: keyof typeof MISSING_CAUSES };
    const found = known.find(ref);
    const complaint = complaints.findLast((text) =>
      text?.includes(`${kind.toLowerCase()} "${name}" not found`),
    );
    // Without the right to read it, the kubelet's word must do.
    if (!optional && (known.isMissing(ref) || (!found && complaint))) {
      const says = `needs the ${kind} "${name}" for ${use}, and there is none${insteadOf(name, known.evidence.names?.[listKey(kind, ref.namespace)] ?? [])}`;
      return finding(MISSING_CAUSES[kind], 'may-heal', pod, {
        says,
        key: `${ref.namespace}/${name}`,
        missing: ref,
        evidence: [complaint ?? `${kind} "${name}" was not found`],
      });
    }
    const present = dataKeysOf(found);
    const lacking = found && !optional && keys.find((key) => !present.includes(key));
    if (lacking) {
      const says = `needs the key "${lacking}" of the ${kind} "${name}" for ${use}, and there is none${present.length > 0 ? `. It has ${listSome(present, 4)}` : ''}`;
      return finding('missing-key', 'may-heal', pod, {
        says,
        key: `${ref.namespace}/${name}/${lacking}`,
        evidence: [`Its keys are: ${listSome(present, 10) || 'none'}`],
      });
    }
  }
  return undefined;
}

export function failedSetUp(pod: Pod, known: Case): Finding | undefined {
  const event = known.lastEvent(
    pod,
    /^(FailedMount|FailedAttachVolume|FailedMapVolume|FailedCreatePodSandBox|NetworkNotReady):/,
  );
  // Once the pod has its sandbox, every warning about mounts and networks has been overtaken.
  if (hasSandbox(pod, known) || !event || ABOUT_DEPENDENCY.test(event.message ?? '')) return undefined;
  const lasted = known.secondsSince(firstTimeOf(event));
  if (NEW_ON_NODE.test(event.message ?? '') && !(lasted > CATCH_UP_SECONDS)) return undefined;

  const why = quote(
    event.message
      ?.replace(/^.*(rpc error: code = \w+ desc = |SetUp failed for volume "[^"]*" : )/s, '')
      .replaceAll(/ "?[\da-f]{64}"?/g, ''),
  );
  const evidence = [describeEvent(event)];
  if (!/Mount|Volume/.test(event.reason ?? ''))
    return finding('pod-sandbox', 'may-heal', pod, {
      says: `cannot get its sandbox or network: ${why}`,
      evidence,
    });
  const volume = /volume "([^"]*)"/.exec(event.message ?? '')?.[1];
  // A cloud's disk can take minutes to move between nodes.
  const isLate = event.reason === 'FailedAttachVolume' || event.message?.includes('no relationship found');
  const outlook = isLate ? 'slow' : 'may-heal';
  return finding('volume-mount', outlook, pod, {
    says: `cannot mount ${volume ? `its volume "${volume}"` : 'a volume'}: ${why}`,
    evidence,
    ...(event.message?.includes('Multi-Attach') && {
      contested: 'which has its volume on another node',
      hint: 'Only one node at a time can have this volume. Stop the other pod, give each pod its own claim, or use ReadWriteMany.',
    }),
  });
}

export function hasSandbox(pod: Pod, known: Case): boolean {
  return (
    findCondition(pod, 'PodReadyToStartContainers')?.status === 'True' ||
    known.lastEvent(pod, /^(Pulling|Pulled|Created|Started):/) !== undefined
  );
}
