import { count } from '#core';
import { describeObject, type KubeObject } from '../../objects/object.ts';
import { finding, firstMatch, gist, type Case, type Finding } from '../case/case.ts';
import { commandOf, type Container } from '../case/containers.ts';
import { is } from '../case/relations.ts';
import type { Subjects } from '../case/rule.ts';
import { addressesInLog, addressesInSpec, UNREACHED } from '../wiring/addresses.ts';
import { tellingOf } from '../wiring/runs.ts';
import { remarkOnOldClaim } from './stored-state.ts';

// These compare the peers that a pod names or counts with those that its workload has.

const OF_PEERS =
  /quorum|\b(peer|member|voter|master)s?\b|\b(node|replica|server|broker)s\b|leader|election|\bjoin|cluster (is )?(not|has not) |form\w* (a|the) cluster/i;
const UNIT = String.raw`(?:\w+[ -])?(?:peers|members|nodes|replicas|servers|voters|brokers|instances|votes)`;
/** How a log says how many it needs. */
const NEEDED = [
  String.raw`\b\d+ ?(?:of|out of|/) ?(\d+) ${UNIT}`,
  String.raw`\b(?:need(?:s|ed|ing)?|requires?|required|expect(?:s|ed|ing)?|waiting for|at least)[ :=]+(?:at least )?\[?(\d+)\]?(?: ${UNIT}|\s*(?:[,;)]|\.?$))`,
  String.raw`\b${UNIT}[ :=]+\d+ ?(?:of|/) ?(\d+)\b`,
  String.raw`\bquorum(?: size)?(?: of| is|[:=])? ?(\d+)\b`,
].map((source) => new RegExp(source, 'i'));
/** A variable or a flag that says so. */
const SIZE_SETTING =
  /(?<![\w.-])(-{0,2}[\w.-]{0,60}?(?:quorum(?:.size)?|bootstrap.expect|cluster.size|(?:expect(?:ed)?|min(?:imum)?|required).(?:\w+.)?(?:nodes|members|peers)))[= ]["']?(\d{1,2})\b(?!\.\d)/gi;

/** A pod of a StatefulSet has a name only if its number is within the replicas. */
export function absentPeer(subject: Subjects['container'], known: Case): Finding | undefined {
  const { pod, container } = subject;
  const lines = complaintsOf(subject, known).filter(
    (text) => OF_PEERS.test(text) || UNREACHED.test(text) || addressesInLog([{ text }]).length > 0,
  );
  const own = known.topOf(pod);
  const sets = known
    .named('StatefulSet')
    .filter(({ metadata }) => metadata.namespace === pod.metadata.namespace);
  // An init container that only waits may log nothing.
  const awaited = container.isInit && !container.ended ? addressesInSpec(container.spec) : [];
  return firstMatch(sets, (set) => {
    // A client may list servers that are yet to be added, and only a member needs them all.
    const isMember = set.metadata.uid === own.metadata.uid && lines.some((text) => OF_PEERS.test(text));
    const sources = [
      ...lines.map((text) => ['its log', text] as const),
      ...awaited.map(({ source, host }) => [source, host] as const),
      ...(isMember ? settingsOf(container) : []),
    ];
    return firstMatch(sources, ([source, text]) => {
      const absent = absentIn(text, set);
      if (absent.length === 0) return undefined;
      return finding('missing-peer', 'slow', pod, {
        says: `probably waits for ${absent.slice(0, 3).join(' and ')}, which ${source} names, and ${describeObject(set)} has only ${count(replicasOf(set), 'replica')}`,
        hint: withOldClaim('Raise the replicas, or list only the peers that exist.', subject, known),
        evidence: [source === 'its log' && `Its log: ${text}`],
      });
    });
  });
}

export function unreachableQuorum(subject: Subjects['container'], known: Case): Finding | undefined {
  const { pod, container } = subject;
  const workload = known.topOf(pod);
  const lines = complaintsOf(subject, known).filter((text) => OF_PEERS.test(text));
  const isSet = is(workload, 'StatefulSet.apps');
  if (lines.length === 0 || !(isSet || is(workload, 'Deployment.apps'))) return undefined;
  const inSettings = settingsOf(container).flatMap(([, text]) =>
    [...text.matchAll(SIZE_SETTING)].map(([, name, size]) => ({
      size: Number(size),
      by: `by its setting ${name}`,
    })),
  );
  // The pod of a Deployment that counts servers is mostly their client.
  const inLog = (isSet ? lines : []).flatMap((text) =>
    NEEDED.map((pattern) => ({ size: Number(pattern.exec(text)?.[1]), by: 'by its log' })),
  );
  const needed = [...inSettings, ...inLog].find(({ size }) => size > replicasOf(workload) && size < 100);
  if (!needed) return undefined;
  return finding('missing-peer', 'slow', pod, {
    says: `probably never gets its quorum: it needs ${needed.size} members ${needed.by}, and ${describeObject(workload)} has only ${count(replicasOf(workload), 'replica')}. Its log says: ${gist(lines[0] ?? '', 160)}`,
    hint: withOldClaim(
      `Raise the replicas to ${needed.size}, or lower the number of members that it expects.`,
      subject,
      known,
    ),
    evidence: [],
  });
}

/** A member also remembers its peers on its volume. */
function withOldClaim(hint: string, { pod }: Subjects['container'], known: Case): string {
  return [hint, remarkOnOldClaim(pod, known)].filter(Boolean).join(' ');
}

/** What tells of its trouble, and what it said last. */
function complaintsOf({ pod, container }: Subjects['container'], known: Case): string[] {
  const telling = tellingOf(pod, container, known).slice(0, container.ended ? 2 : 4);
  const last = known
    .linesOf(pod, container.name, container.ended !== undefined && container.endedPreviously)
    .slice(-1);
  return [...telling, ...last.filter(({ text }) => /quorum|wait|expect|need|\bno\b|\bnot\b/i.test(text))].map(
    ({ text }) => text,
  );
}

function settingsOf({ spec }: Container): (readonly [source: string, text: string])[] {
  const variables = (spec.env ?? []).map(
    ({ name, value = '' }) => [`its variable ${name}`, `${name}=${value}`] as const,
  );
  return [...variables, ['its command', commandOf(spec).slice(0, 10_000)]];
}

/** The pods of a StatefulSet that a text names, and that it does not have. */
function absentIn(text: string, set: KubeObject): string[] {
  const { start = 0 } = (set.spec?.ordinals ?? {}) as { start?: number };
  const name = set.metadata.name.replaceAll('.', '\\.');
  // A digit after the dot makes it a version, as in redis-7.2.
  const named = text.matchAll(new RegExp(String.raw`(?<![\w.-])${name}-(\d{1,2})(?![\w-]|\.\d)`, 'g'));
  const absent = [...named].filter(
    ([, number]) => Number(number) < start || Number(number) >= start + replicasOf(set),
  );
  return [...new Set(absent.map(([whole]) => whole))];
}

function replicasOf({ spec }: KubeObject): number {
  return Number(spec?.replicas ?? 1);
}
