import { describeObject } from '../../objects/object.ts';
import { finding, gist, type Case, type Finding } from '../case/case.ts';
import type { Pod } from '../case/evidence.ts';
import type { Subjects } from '../case/rule.ts';
import { tellingOf } from '../wiring/runs.ts';
import { volumeOf } from '../wiring/mounts.ts';

const LOCK_HELD =
  /\block(s|ed|file)?\b.*\b(held|another|already|in use|unavailable|busy)|\b(is|are) (already )?locked|(another|other) \w*\s?(process|instance|server).*\b(lock|running|using)|(acquire|obtain|get|hold|take).* lock|(unable to|could ?n[o']t|can(no|')t|failed to) f?lock|in use by|(?<!address )(?<!port )already in use|\w(InUse|Locked|Lock\w*Exception)\b|resource temporarily unavailable/i;
/** Such a lock is in a database or in the API server, or is on a port. */
const NO_FILE = /migrat|advisory|leader|\blease|\bbind\b|\blisten|EADDR|\bport\b/i;

/** Two pods have one volume, and the program allows only one at a time. */
export function sharedVolume(subject: Subjects['symptom'], known: Case): Finding | undefined {
  const { pod, container } = subject;
  const line = lockedOutBy(subject, known);
  const own = storesOf(pod, [container.spec]);
  const [rival] = (line ? (known.allOf('Pod', pod.metadata.namespace) ?? []) : [])
    .filter(({ metadata }) => metadata.uid !== pod.metadata.uid)
    .filter(({ status }) => status?.containerStatuses?.some(({ state }) => state?.running))
    .flatMap((other) => {
      const shared = own.find(({ id }) =>
        storesOf(other, other.spec?.containers).some((one) => one.id === id),
      );
      return shared ? { other, volume: shared.name } : [];
    });
  if (!line || !rival) return undefined;
  const [who, hint] = relationOf(rival.other, pod, known);
  return finding('shared-volume', 'slow', pod, {
    says: `shares ${rival.volume} with ${who} ${describeObject(rival.other)}, which probably has the lock on it. Its log says: ${gist(line, 200)}`,
    hint,
    evidence: [],
    contested: known.isSibling(rival.other, pod)
      ? `which probably has the lock on ${rival.volume}`
      : undefined,
  });
}

/** Where the other pods cannot be listed, it is enough to explain a rollout that waits for itself. */
export function heldLock(subject: Subjects['symptom'], known: Case): Finding | undefined {
  return !known.allOf('Pod', subject.pod.metadata.namespace) && lockedOutBy(subject, known)
    ? { ...subject.symptom, contested: 'which probably has the lock on their volume' }
    : undefined;
}

/** The line in which a container with a lasting volume says that something else has its files. */
export function lockedOutBy({ pod, container }: Subjects['container'], known: Case): string | undefined {
  if (storesOf(pod, [container.spec]).length === 0) return undefined;
  const last = known
    .linesOf(pod, container.name, container.ended !== undefined && container.endedPreviously)
    .slice(-3);
  return [...tellingOf(pod, container, known).slice(0, 3), ...last]
    .map(({ text }) => text)
    .find((text) => LOCK_HELD.test(text) && !NO_FILE.test(text));
}

function relationOf(other: Pod, pod: Pod, known: Case): [who: string, hint: string] {
  if (!known.isSibling(other, pod))
    return ['the other pod', 'Give each its own volume, or stop the other pod.'];
  const ownerOf = ({ metadata }: Pod) => metadata.ownerReferences?.[0]?.uid;
  return ownerOf(other) === ownerOf(pod)
    ? [
        'the other replica',
        "Run one replica, or give each its own claim with a StatefulSet's volumeClaimTemplates.",
      ]
    : ['the old pod', 'Use the strategy Recreate, so that the old pod goes first.'];
}

/** What these containers write to that outlasts their pod. Two with one `id` are the same folder. */
function storesOf(pod: Pod, containers: readonly Subjects['container']['container']['spec'][] = []) {
  return containers
    .flatMap(({ volumeMounts = [] }) => volumeMounts)
    .filter(({ readOnly, subPathExpr }) => !readOnly && !subPathExpr)
    .flatMap(({ name, subPath = '' }) => {
      const { persistentVolumeClaim: claim, hostPath, nfs } = volumeOf(pod, name) ?? {};
      const store =
        (claim && `the claim "${claim.claimName}"`) ??
        (hostPath && `the folder ${hostPath.path} of the node "${pod.spec?.nodeName}"`) ??
        (nfs && `the share ${nfs.server}:${nfs.path}`);
      return store ? { name: store, id: `${store} ${subPath}` } : [];
    });
}
