import { selects } from '../../client/selectors.ts';
import { finding, firstMatch, gist, type Case, type Finding } from '../case/case.ts';
import type { Pod, SecretFacts } from '../case/evidence.ts';
import { dataKeysOf, dependenciesOf, is, PULLING } from '../case/relations.ts';
import type { Subjects } from '../case/rule.ts';
import { addressesIn, addressesInSpec, isLoopback, type Address } from '../wiring/addresses.ts';
import { targetOf } from '../wiring/hosts.ts';
import { killOf, tellingOf } from '../wiring/runs.ts';

// What a Secret or a volume has kept from before, and a program now trips over.

export const LOGIN_REFUSED =
  /authentication (\S+ ){0,3}fail|(not accept|reject|refus)\w* (\w+ )?(password|credentials)|(password|credentials) (\S+ ){0,4}(rejected|not valid|invalid)|access denied for user|(wrong|invalid|incorrect|bad) (password|credentials)|WRONGPASS|ACCESS_REFUSED|login failed|\b401\b|unauthori[sz]ed/i;
const ABOUT_STATE =
  /version|incompatible|corrupt|not valid|cannot parse|cluster.?id|master|quorum|already (exists|initiali[sz]ed)|not empty/i;
const CREDENTIAL = /pass|secret|token|key|auth|cred/i;

export function passwordWithNewline(subject: Subjects['line'], known: Case): Finding | undefined {
  return firstMatch(passwordsOf(subject, known), ({ name, keys, facts }) => {
    const key = keys.find((one) => facts.endInNewline?.includes(one));
    const hint = 'Store it without the newline, as with "printf %s" or "echo -n".';
    return key
      ? refused(subject, `the key "${key}" of the Secret "${name}" ends in a newline`, hint)
      : undefined;
  });
}

/** A database keeps on its volume the password that it was first given. */
export function changedPassword(subject: Subjects['line'], known: Case): Finding | undefined {
  return firstMatch(passwordsOf(subject, known), ({ name, facts }) => {
    const older = claimBefore(facts, serversOf(subject, name, known), known);
    if (!older) return undefined;
    const why = `the password in the Secret "${name}" has changed since the claim "${older.metadata.name}" was made, and a database keeps its first password`;
    return refused(subject, why, 'Put the earlier password back, or change it in the database too.');
  });
}

/** A database that cannot log in to itself as it starts may end without a word. Any write to a Secret counts here. */
export function remarkOnOldPassword(
  { pod, container }: Subjects['container'],
  known: Case,
): string | undefined {
  if (!container.ended || tellingOf(pod, container, known).length > 0) return undefined;
  return credentialsOf(pod, known).flatMap(({ name, facts }) => {
    const claim = claimBefore(facts, [pod], known)?.metadata.name;
    return claim
      ? `The Secret "${name}" was written after the claim "${claim}" was made. If its password has changed, put the earlier one back.`
      : [];
  })[0];
}

function claimBefore({ writtenAt }: SecretFacts, servers: readonly Pod[], known: Case) {
  return servers
    .flatMap((server) => known.claimsOf(server))
    .find(
      ({ metadata }) => known.secondsSince(metadata.creationTimestamp) > known.secondsSince(writtenAt) + 2,
    );
}

/** The Secrets that the password may come from, if the line is about a refused login. */
function passwordsOf({ pod, line }: Subjects['line'], known: Case) {
  return LOGIN_REFUSED.test(line) ? credentialsOf(pod, known) : [];
}

function credentialsOf(pod: Pod, known: Case) {
  return secretsOf(pod).flatMap(({ ref, keys: named }) => {
    const secret = known.find(ref);
    const keys = (named.length > 0 ? named : dataKeysOf(secret)).filter((key) => CREDENTIAL.test(key));
    const facts: SecretFacts = secret?.facts ?? {};
    return keys.length > 0 ? { name: ref.name, keys, facts } : [];
  });
}

/** The pods that have refused a login with the password from a Secret. None, where there is no telling. */
function serversOf({ pod, container, line }: Subjects['line'], secret: string, known: Case): Pod[] {
  const { namespace } = pod.metadata;
  const pods = known.allOf('Pod', namespace) ?? [];
  const behindHost = ({ host }: Pick<Address, 'host'>) => {
    const { service } = targetOf(host, namespace, known) ?? {};
    const matchLabels = service?.metadata.namespace === namespace ? service?.spec?.selector : undefined;
    return isLoopback(host)
      ? [pod]
      : pods.filter((one) => matchLabels && selects({ matchLabels }, one.metadata.labels));
  };
  // A server's line names the client, as in 'app'@'10.1.0.7', and that is no Service.
  const named = addressesIn(line).filter(
    ({ host }) => !/^[\d.]+$/.test(host) || behindHost({ host }).length > 0,
  );
  if (named.length > 0) return named.flatMap(behindHost);
  if (/@\W?localhost\b/.test(line)) return [pod];

  // The server that was given the same Secret is the one whose password that is.
  const hasSecret = (one: Pod) => secretsOf(one).some(({ ref }) => ref.name === secret);
  const hosts = addressesInSpec(container.spec).filter(({ host }) => !isLoopback(host));
  const configured = hosts.flatMap(behindHost);
  if (hosts.length > 0)
    return new Set(hosts.map(({ host }) => host)).size === 1 ? configured : configured.filter(hasSecret);
  const others = pods.filter((one) => hasSecret(one) && !known.isSibling(one, pod));
  // A probe that logs in asks its own server. Any site may answer 401, so that alone points at no neighbour.
  if (
    container.spec.readinessProbe?.exec &&
    (container.status.state?.running ?? killOf(pod, container, known)) &&
    others.every((one) => known.claimsOf(one).length === 0)
  )
    return [pod];
  return /\b401\b|unauthori[sz]ed/i.test(line) ? [] : others;
}

function secretsOf(pod: Pod) {
  return dependenciesOf(pod).filter(({ ref, use }) => is(ref, 'Secret') && use !== PULLING);
}

function refused({ pod, line }: Subjects['line'], why: string, hint: string): Finding {
  const says = `is refused its login, probably because ${why}. Its log says: ${gist(line, 160)}`;
  return finding('refused-login', 'slow', pod, { says, hint, evidence: [] });
}

/** A remark for a program that complains of its state, where that is on a claim from before its workload. */
export function oldData({ pod, container, symptom }: Subjects['symptom'], known: Case): Finding | undefined {
  const last = known
    .linesOf(pod, container.name, container.ended !== undefined && container.endedPreviously)
    .at(-1);
  const lines = [tellingOf(pod, container, known)[0], last?.level === 'info' ? undefined : last];
  const remark = remarkOnOldClaim(pod, known);
  if (!remark || !lines.some((line) => ABOUT_STATE.test(line?.text ?? ''))) return undefined;
  return { ...symptom, hint: `${symptom.hint} ${remark}` };
}

export function remarkOnOldClaim(pod: Pod, known: Case): string | undefined {
  const age = known.secondsSince(known.topOf(pod).metadata.creationTimestamp);
  const claim = known
    .claimsOf(pod)
    .find(({ metadata }) => known.secondsSince(metadata.creationTimestamp) > age + 1);
  return (
    claim &&
    `Its claim "${claim.metadata.name}" is older than its workload, so that volume may have the data of an earlier install.`
  );
}
