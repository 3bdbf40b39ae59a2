import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { get } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { KubeObject } from 'slipway/kube';
import type { Sandbox } from 'slipway/testing';
import { idOf, isHook, isOfRelease } from './documents.ts';

interface WatchEvent {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'ERROR';
  readonly object: KubeObject;
}

/** A stretch of the cluster's history. On one etcd, resource versions order the writes of all kinds. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

// The server sends what is past at once, and then keeps the watch open for this long.
const REPLAY_SECONDS = 2;
export const OWN_OBJECTS = "the release's own objects";

export async function currentVersion({ kube }: Sandbox): Promise<number> {
  const list = await kube.request<KubeObject>('/api/v1/namespaces/default/configmaps', { limit: 1 });
  return Number(list.metadata.resourceVersion);
}

/** When each hook was created, finished and was deleted, and where the release's own objects came between. */
export async function timelineOf(
  sandbox: Sandbox,
  namespace: string,
  hooks: readonly KubeObject[],
  span: Span,
) {
  const paths = await Promise.all(hooks.map((hook) => collectionOf(sandbox, hook, namespace)));
  const collections = new Set([`/api/v1/namespaces/${namespace}/configmaps`, ...paths.flat()]);
  const replays = await Promise.all([...collections].map((path) => replay(sandbox, path, span.from)));
  const ids = new Set(hooks.map(idOf));
  const events = replays
    .flat()
    .filter((event) => versionOf(event) <= span.to)
    .filter(({ object }) => object.metadata.namespace === namespace || ids.has(idOf(object)))
    .toSorted((a, b) => versionOf(a) - versionOf(b));

  const seen = new Set<string>();
  const timeline: string[] = [];
  for (const event of events) {
    const line = describe(event, seen);
    if (line && !(line === OWN_OBJECTS && timeline.at(-1) === line)) timeline.push(line);
  }
  return timeline;
}

const versionOf = ({ object }: WatchEvent) => Number(object.metadata.resourceVersion);

function describe({ type, object }: WatchEvent, seen: Set<string>): string | undefined {
  const { uid, deletionTimestamp } = object.metadata;
  // Their order among themselves is free, so ConfigMaps that come or go stand for all of them.
  if (!isHook(object)) {
    const isOwn = object.kind === 'ConfigMap' && isOfRelease(object);
    return isOwn && type !== 'MODIFIED' ? OWN_OBJECTS : undefined;
  }
  const first = (verb: string) => {
    if (seen.has(`${verb} ${uid}`)) return undefined;
    seen.add(`${verb} ${uid}`);
    return `${verb} ${idOf(object)}`;
  };
  if (type === 'ADDED') return first('created');
  if (type === 'DELETED' || deletionTimestamp) return first('deleted');
  return seen.has(`created ${uid}`) && hasFinished(object) ? first('finished') : undefined;
}

function hasFinished({ kind, status }: KubeObject): boolean {
  const { phase = '', conditions = [] } = (status ?? {}) as {
    phase?: string;
    conditions?: { type: string }[];
  };
  if (kind === 'Pod') return ['Succeeded', 'Failed'].includes(phase);
  return kind === 'Job' && conditions.some(({ type }) => ['Complete', 'Failed'].includes(type));
}

async function collectionOf({ kube }: Sandbox, { apiVersion, kind, metadata }: KubeObject, fallback: string) {
  const served = await kube.discover({ apiVersion, kind }).catch(() => undefined);
  if (!served) return [];
  const scope = served.namespaced ? `namespaces/${metadata.namespace ?? fallback}/` : '';
  return [`/${apiVersion === 'v1' ? 'api' : 'apis'}/${apiVersion}/${scope}${served.plural}`];
}

/** The client's own watch merges changes that come close together, so this one is raw. */
async function replay(sandbox: Sandbox, path: string, from: number): Promise<WatchEvent[]> {
  const { cluster } = sandbox;
  const { clusters, users } = JSON.parse(cluster.kubeconfig);
  const request = get(
    `${cluster.server}${path}?watch=1&resourceVersion=${from}&timeoutSeconds=${REPLAY_SECONDS}`,
    {
      ca: Buffer.from(clusters[0].cluster['certificate-authority-data'], 'base64'),
      headers: { authorization: `Bearer ${users[0].user.token}` },
    },
  );
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  const body = await text(response);
  // The server's cache of a new kind is still being filled.
  if (response.statusCode === 429) return sleep(1000).then(() => replay(sandbox, path, from));
  if (response.statusCode !== 200) throw new Error(`Cannot watch ${path}: ${body}`);
  const events: WatchEvent[] = body.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  if (events.some(({ type }) => type === 'ERROR'))
    throw new Error(`Cannot watch ${path}: ${body.slice(-300)}`);
  return events;
}
