import { createHmac } from 'node:crypto';
import { isPlainObject } from '#core';
import { isBuiltInGroup, isCrd, type KubeObject } from '#kube';
import { metadataOfPart } from '../release/format.ts';
import { identityOf, isAbout, kindOf, objectsIn, subjectOf, type Answer } from './answers.ts';
import { RESTLESS, type Interests } from './interests.ts';
import { kindsIn } from './kinds-to-come.ts';

// What a release makes itself is no news to its chart. If it were, a chart that creates a Secret only where there is
// none would get a new revision in each run.

/** What a rendering has read from the cluster, for the record. It has names and keyed digests, and no content. */
export interface NotedReads {
  /** The digest of each answer, by its path. */
  readonly answers?: Readonly<Record<string, string>>;
  /** The digest of the kinds of each API version, for a chart that asks for those. */
  readonly served?: Readonly<Record<string, string>>;
  readonly apis?: Interests['apis'];
  readonly fields?: Interests['fields'];
  /** The release's own objects in the lists, and its own kinds. */
  readonly own?: readonly string[];
  /** Those of its own objects that it has looked for in vain. */
  readonly lacked?: readonly string[];
  /** The revision before, if it was rendered as an upgrade. */
  readonly after?: number | undefined;
  /** It has read what cannot be checked: a name that is a secret, or DNS. */
  readonly isUncheckable?: boolean;
}

/** Whose reads they are. */
export interface Reader {
  readonly name: string;
  readonly namespace: string;
  /** The key of the digests. */
  readonly salt: string;
}

type Lens = Pick<NotedReads, 'apis' | 'fields' | 'own'> & Reader;

const GROUP_VERSION = /^\/apis\/([^/]+\/[^/]+)$/;
/** Each run writes these. */
const BOOKKEEPING = /^(helm\.sh\/release|slipway\/)/;

/** `objects` are those of the release, its hooks included, each in its namespace. */
export function noteReads(
  answers: ReadonlyMap<string, Answer>,
  objects: readonly KubeObject[],
  { version, apis, fields }: Interests,
  reader: Reader,
): NotedReads {
  const kinds = objects.filter(isCrd).flatMap(kindsIn);
  const own = new Set(kinds.map(({ group, version: its, kind }) => `${group}/${its}/${kind}`));
  const lacked = new Set<string>();
  const discovery = answers.get('/apis')?.body;
  const isAggregated = isPlainObject(discovery) && 'items' in discovery;

  const counts = ([path, answer]: [string, Answer]): boolean => {
    const subject = subjectOf(path);
    if (!subject) {
      const apiVersion = GROUP_VERSION.exec(path)?.[1];
      if (apiVersion === undefined) return path === '/version' && version;
      // An older server is asked for each group's kinds. A newer one is only for the sake of `lookup`.
      return isAggregated ? !isBuiltInGroup(apiVersion) : isAsked(apiVersion, apis);
    }
    const kind = kindOf(subject, answers.get(subject.base));
    const found = objectsIn(answer, subject);
    const parts = objects.filter((object) => isAbout(subject, kind, object)).map(identityOf);
    const present = new Set(found.map(identityOf));
    for (const identity of parts) if (!present.has(identity)) lacked.add(identity);
    if (subject.name !== undefined) return parts.length === 0 && !found.some((one) => isPart(one, reader));
    for (const identity of parts) own.add(identity);
    return true;
  };
  const counted = [...answers].filter(counts).toSorted(([a], [b]) => (a < b ? -1 : 1));
  const lens = { ...reader, apis, fields, own: [...own] };
  const asksForKinds = apis.length > 0;
  return {
    ...(counted.length > 0 && {
      answers: Object.fromEntries(counted.map(([path, answer]) => [path, digestOf(path, answer, lens)])),
      fields,
    }),
    ...(asksForKinds && { served: servedIn(discovery, lens).digests, apis }),
    ...(own.size > 0 && (asksForKinds || counted.length > 0) && { own: lens.own }),
    ...(lacked.size > 0 && { lacked: [...lacked] }),
  };
}

/** Whether there is anything to check. */
export function hasReads({ answers, served, isUncheckable }: NotedReads): boolean {
  return Boolean(answers ?? served ?? isUncheckable);
}

/** The paths whose answers are no longer as noted. An API that is down has not changed. */
export async function changedReads(
  noted: NotedReads,
  ask: (path: string) => Promise<Answer>,
  reader: Reader,
): Promise<string[]> {
  const lens = { ...noted, ...reader };
  const hasChanged = async (path: string) => {
    const answer = await ask(path);
    if (path !== '/apis')
      return answer.status !== 503 && digestOf(path, answer, lens) !== noted.answers?.[path];
    const { digests, down } = servedIn(answer.body, lens);
    return Object.keys({ ...digests, ...noted.served }).some(
      (apiVersion) => !down.has(apiVersion) && digests[apiVersion] !== noted.served?.[apiVersion],
    );
  };
  const paths = [...Object.keys(noted.answers ?? {}), ...(noted.served ? ['/apis'] : [])];
  const changed = await Promise.all(paths.map(hasChanged));
  return paths.filter((_, index) => changed[index]);
}

function digestOf(path: string, answer: Answer, lens: Lens): string {
  const subject = subjectOf(path);
  if (subject) {
    const objects = objectsIn(answer, subject).filter(
      (one) => subject.name !== undefined || isOthers(one, lens),
    );
    // Helm takes what is not found for nothing, and fails on any other error.
    return keyed(
      [answer.status === 404 ? 200 : answer.status, objects.map((one) => gistOf(one, lens))],
      lens,
    );
  }
  const { gitVersion, resources = [] } = answer.body as {
    gitVersion?: string;
    resources?: { name: string; kind: string }[];
  };
  const kinds = resources.flatMap(({ name, kind }) => (name.includes('/') ? [] : kind));
  return keyed(gitVersion ?? othersAmong(kinds, path.slice('/apis/'.length), lens), lens);
}

interface Discovery {
  readonly groups?: { versions?: { groupVersion: string }[] }[];
  readonly items?: {
    metadata: { name: string };
    versions?: { version: string; freshness?: string; resources?: { responseKind?: { kind: string } }[] }[];
  }[];
}

function servedIn(discovery: unknown, lens: Lens): { digests: Record<string, string>; down: Set<string> } {
  const { groups = [], items = [] } = (discovery ?? {}) as Discovery;
  const { apis = [], own = [] } = lens;
  const [digests, down] = [{} as Record<string, string>, new Set<string>()];
  for (const { groupVersion } of groups.flatMap(({ versions = [] }) => versions))
    if (isAsked(groupVersion, apis) && !own.some((one) => one.startsWith(`${groupVersion}/`)))
      digests[groupVersion] = '';
  for (const { metadata, versions = [] } of items)
    for (const { version, freshness, resources = [] } of versions) {
      const apiVersion = `${metadata.name}/${version}`;
      const kinds = othersAmong(
        resources.flatMap(({ responseKind }) => responseKind?.kind ?? []),
        apiVersion,
        lens,
      );
      const asked = kinds.filter((kind) => apis === 'all' || apis.includes(`${apiVersion}/${kind}`));
      if (freshness === 'Stale') down.add(apiVersion);
      else if (asked.length > 0 || (kinds.length > 0 && apis !== 'all' && apis.includes(apiVersion)))
        digests[apiVersion] = keyed(asked, lens).slice(0, 8);
    }
  return { digests, down };
}

function isAsked(apiVersion: string, apis: Interests['apis']): boolean {
  return apis === 'all' || apis.some((one) => `${one}/`.startsWith(`${apiVersion}/`));
}

function othersAmong(kinds: readonly string[], apiVersion: string, { own }: Lens): string[] {
  return [...new Set(kinds)].filter((kind) => !own?.includes(`${apiVersion}/${kind}`)).toSorted();
}

function isPart({ metadata }: KubeObject, reader: Reader): boolean {
  const marks = Object.entries(metadataOfPart(reader).annotations);
  return marks.every(([key, text]) => metadata.annotations?.[key] === text);
}

function isOthers(object: KubeObject, lens: Lens): boolean {
  const { type, metadata } = object;
  const isBookkeeping =
    (typeof type === 'string' && BOOKKEEPING.test(type)) || metadata.labels?.owner === 'helm';
  return !isBookkeeping && !isPart(object, lens) && !lens.own?.includes(identityOf(object));
}

function gistOf(object: KubeObject, { fields = [] }: Lens): string {
  const without = (part: object) =>
    Object.entries(part).filter(([key]) => !RESTLESS.includes(key) || fields.includes(key));
  const { metadata, ...rest } = object;
  // A node reports that it is alive every few minutes.
  return JSON.stringify([without(metadata), without(rest)], (key, value: unknown) =>
    key === 'lastHeartbeatTime' ? undefined : value,
  );
}

function keyed(content: unknown, { salt }: Reader): string {
  return createHmac('sha256', salt).update(JSON.stringify(content)).digest('base64url').slice(0, 22);
}
