import { describeObject, type KubeObject } from '../../objects/object.ts';
import { behind, finding, quote, type Case, type Finding, type Outlook } from '../case/case.ts';
import type { Pod } from '../case/evidence.ts';
import { templateOf } from '../case/relations.ts';
import { isFault, type Inquiry } from '../case/rule.ts';
import { OPERATOR_KINDS } from '../wiring/operators.ts';
import { hasSandbox } from './before-start.ts';

// A pod's claim is bound, and its volume has yet to reach the node. The kubelet says so only after minutes.

/** An attacher that runs marks a new attachment at once. One that is still being elected takes some seconds more. */
const UNTOUCHED_SECONDS = { suspect: 5, stuck: 60 };
/** These are in the name of any driver. */
const COMMON_WORD = /^(csi|com|org|io|k8s|storage|driver|plugin|sigs|kubernetes)$/;

export function unattachedVolume(pod: Pod, inquiry: Inquiry): Finding | undefined {
  const { attachment, claim } = unattachedOf(pod, inquiry) ?? {};
  if (!attachment) return undefined;
  const { metadata, spec, status } = attachment;
  const age = inquiry.secondsSince(metadata.creationTimestamp);
  const found = (outlook: Outlook, why: string, hint: string) =>
    finding('volume-attach', outlook, pod, {
      says: `waits for the volume of its claim "${claim}" to be attached to the node "${spec.nodeName}"${why}`,
      hint,
      key: spec.source.persistentVolumeName,
      evidence: [`${describeObject(attachment)}: attached is false, attacher is ${spec.attacher}`],
    });

  const error = status?.attachError?.message?.replace(/^rpc error: code = \w+ desc = /, '');
  // A cloud's disk can take minutes to move between nodes, and its driver reports each try.
  if (error)
    return found(
      'slow',
      `, and the driver "${spec.attacher}" says: ${quote(error, 200)}`,
      'Correct what the driver says.',
    );
  if (!(age > UNTOUCHED_SECONDS.suspect)) return undefined;
  if (metadata.finalizers?.length)
    return found(
      'slow',
      `, and the driver "${spec.attacher}" is still at it`,
      "If it only needs time, raise the timeout. Otherwise read the log of the driver's attacher.",
    );

  const attachers = attachersOf(spec.attacher, inquiry);
  const idle = attachers.find((one) => one.spec?.replicas === 0);
  const why = idle ? `, since ${describeObject(idle)} has 0 replicas` : ', so probably none runs';
  const untouched = found(
    age > UNTOUCHED_SECONDS.stuck ? 'may-heal' : 'slow',
    `: no attacher of the driver "${spec.attacher}" has taken up its VolumeAttachment${why}`,
    "Run the driver's csi-attacher. If its volumes need no attaching, set attachRequired: false in its CSIDriver.",
  );
  const [broken] = attachers.flatMap((one) => inquiry.examine(one)).filter(isFault);
  return broken ? behind(untouched, broken) : untouched;
}

/** The bound volumes of a pod that has had a node for some seconds, and has got no further. */
export function awaitedVolumesOf(pod: Pod, known: Case): { claim: string; volume: string }[] {
  const isWaiting = pod.spec?.nodeName && pod.status?.phase === 'Pending' && !hasSandbox(pod, known);
  if (!isWaiting || !(known.secondsSince(pod.metadata.creationTimestamp) > 3)) return [];
  return known
    .claimsOf(pod)
    .flatMap(({ metadata, spec }) =>
      typeof spec?.volumeName === 'string' ? { claim: metadata.name, volume: spec.volumeName } : [],
    );
}

export function unattachedOf(pod: Pod, known: Case) {
  const open = (known.allOf('VolumeAttachment') ?? []).filter(
    ({ spec, status }) => spec.nodeName === pod.spec?.nodeName && !status?.attached,
  );
  return awaitedVolumesOf(pod, known).flatMap(({ claim, volume }) => {
    const attachment = open.find(({ spec }) => spec.source.persistentVolumeName === volume);
    return attachment ? { claim, attachment } : [];
  })[0];
}

/** No field ties an attacher to its driver, so these are the workloads with one that are called most like it. */
export function attachersOf(driver: string, known: Case): KubeObject[] {
  const words = driver.split(/[.-]/).filter((word) => !COMMON_WORD.test(word));
  const scored = OPERATOR_KINDS.flatMap((kind) => known.named(kind)).flatMap((workload) => {
    const { containers = [] } = templateOf(workload)?.spec ?? {};
    if (!containers.some(({ name, image }) => /attacher/.test(`${name} ${image}`))) return [];
    const isNamed = JSON.stringify(workload.spec).includes(driver);
    return {
      workload,
      score: isNamed ? Infinity : words.filter((word) => workload.metadata.name.includes(word)).length,
    };
  });
  const best = Math.max(1, ...scored.map(({ score }) => score));
  return scored.filter(({ score }) => score === best).map(({ workload }) => workload);
}
