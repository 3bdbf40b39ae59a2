import { finding, firstMatch, gist, type Case, type Finding } from '../case/case.ts';
import type { SecretFacts } from '../case/evidence.ts';
import { dataKeysOf, dependenciesOf, is, PULLING } from '../case/relations.ts';
import type { Subjects } from '../case/rule.ts';
import { tellingOf } from '../wiring/hosts.ts';

// What a Secret or a volume has kept from before, and a program now trips over.

export const LOGIN_REFUSED =
  /authentication fail|access denied for user|(wrong|invalid|incorrect|bad) (password|credentials)|WRONGPASS|ACCESS_REFUSED|login failed|\b401\b|unauthori[sz]ed/i;
const ABOUT_STATE =
  /version|incompatible|corrupt|not valid|cannot parse|cluster.?id|master|quorum|already (exists|initiali[sz]ed)|not empty/i;
const LOCK_HELD =
  /\block(ed|file)?\b.*\b(held|another|already|in use|unavailable)|(another|other) (process|instance).*\b(lock|running|using)|(acquire|obtain|get).* lock|resource temporarily unavailable/i;
const CREDENTIAL = /pass|secret|token|key|auth|cred/i;

/** Follows a refused login to the Secret that the password comes from. */
export function refusedLogin({ pod, line }: Subjects['line'], known: Case): Finding | undefined {
  if (!LOGIN_REFUSED.test(line)) return undefined;
  const uses = dependenciesOf(pod).filter(({ ref, use }) => is(ref, 'Secret') && use !== PULLING);
  const claims = known.allOf('PersistentVolumeClaim', pod.metadata.namespace) ?? [];
  const found = (says: string, hint: string) =>
    finding('refused-login', 'slow', pod, {
      says: `is refused its login, probably because ${says}. Its log says: ${gist(line, 160)}`,
      hint,
      evidence: [],
    });

  return firstMatch(uses, ({ ref, keys }) => {
    const secret = known.find(ref);
    const { endInNewline, writtenAt }: SecretFacts = secret?.facts ?? {};
    const used = (keys.length > 0 ? keys : dataKeysOf(secret)).filter((key) => CREDENTIAL.test(key));
    const key = used.find((one) => endInNewline?.includes(one));
    if (key)
      return found(
        `the key "${key}" of the Secret "${ref.name}" ends in a newline`,
        'Store it without the newline, as with "printf %s" or "echo -n".',
      );
    const older = claims.find(
      ({ metadata }) => known.secondsSince(metadata.creationTimestamp) > known.secondsSince(writtenAt) + 2,
    );
    if (used.length === 0 || !older) return undefined;
    const says = `the password in the Secret "${ref.name}" has changed since the claim "${older.metadata.name}" was made, and a database keeps its first password`;
    return found(says, 'Put the earlier password back, or change it in the database too.');
  });
}

/** A remark for a program that complains of its state, where that is on a claim from before its workload. */
export function oldData({ pod, container, symptom }: Subjects['symptom'], known: Case): Finding | undefined {
  const last = known
    .linesOf(pod, container.name, container.ended !== undefined && container.endedPreviously)
    .at(-1);
  const lines = [tellingOf(pod, container, known)[0], last?.level === 'info' ? undefined : last];
  const age = known.secondsSince(known.topOf(pod).metadata.creationTimestamp);
  const claim = known
    .claimsOf(pod)
    .find(({ metadata }) => known.secondsSince(metadata.creationTimestamp) > age + 1);
  if (!claim || !lines.some((line) => ABOUT_STATE.test(line?.text ?? ''))) return undefined;
  const remark = `Its claim "${claim.metadata.name}" is older than its workload, so that volume may have the data of an earlier install.`;
  return { ...symptom, hint: `${symptom.hint} ${remark}` };
}

export function heldLock({ pod, container, symptom }: Subjects['symptom'], known: Case): Finding | undefined {
  const first = tellingOf(pod, container, known).find(({ isTrouble }) => isTrouble);
  const sharesVolume = pod.spec?.volumes?.some((one) => one.persistentVolumeClaim ?? one.hostPath);
  return sharesVolume && first && LOCK_HELD.test(first.text)
    ? { ...symptom, contested: 'which probably has the lock on their volume' }
    : undefined;
}
