import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { isPlainObject } from '#core';
import { ApiError, connectionOf, isCrd, type KubeObject } from '#kube';
import type { RenderHost } from '../program/host.ts';
import { kindOf, refusal, subjectOf, withEdits, type Answer, type ObjectEdits } from './answers.ts';
import { withKindsOf } from './kinds-to-come.ts';
import { changedReads, type NotedReads, type Reader } from './noted-reads.ts';

// Helm reads the cluster through Slipway, on loopback. So it can write nothing, a fault of the network is retried
// as any other, and what a chart looks up is known: to be masked, and to tell when a rendering is out of date.

const AGGREGATED = 'application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList';

/** How the view differs from the cluster. */
export interface ViewOptions extends ObjectEdits {
  /** CRDs that will be there when the chart's objects are applied. */
  readonly toCome?: readonly KubeObject[];
  /** What to answer in place of a Secret. Nothing means that it is missing. */
  readonly replace?: (secret: KubeObject) => KubeObject | undefined;
}

/** What Helm has read through a view. */
export interface Reads {
  readonly secrets: KubeObject[];
  /** By their path. */
  readonly answers: Map<string, Answer>;
}

/** Serves the view while `command` runs, which gets the environment that leads Helm there. */
export async function withClusterView<T>(
  host: RenderHost,
  options: ViewOptions,
  reads: Reads,
  command: (env: Record<string, string>) => Promise<T>,
): Promise<T> {
  // Only the owner of the kubeconfig learns this, so no other user of the machine can read through the view.
  const key = `/${randomUUID()}`;
  let failure: { error: unknown } | undefined;
  const serve = async ({ method, url = '' }: IncomingMessage): Promise<Answer> => {
    if (method !== 'GET' || !url.startsWith(`${key}/`)) return refusal(403, 'this view only reads');
    const path = url.slice(key.length).replace(/[?&]timeout=\w+$/, '');
    const answer = await ask(path, options, host);
    reads.answers.set(path, answer);
    return withSecrets(answer, (secret) => {
      reads.secrets.push(secret);
      return options.replace ? options.replace(secret) : secret;
    });
  };
  const server = createServer((request, response) => {
    const give = ({ status, body }: Answer) => {
      const isAggregated = isPlainObject(body) && body.kind === 'APIGroupDiscoveryList';
      response.writeHead(status, { 'content-type': isAggregated ? AGGREGATED : 'application/json' });
      response.end(JSON.stringify(body));
    };
    serve(request).then(give, (error: unknown) => {
      failure ??= { error };
      give(refusal(400, 'the cluster did not answer'));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const folder = host.makeFolder();
    const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}${key}`;
    await writeFile(join(folder, 'kubeconfig'), kubeconfigFor(address), { mode: 0o600 });
    const result = await command({ KUBECONFIG: join(folder, 'kubeconfig'), KUBECACHEDIR: folder });
    // Helm passes over some failures of discovery, and would render for a cluster without those kinds.
    if (!failure) return result;
  } catch (error) {
    failure ??= { error };
  } finally {
    server.closeAllConnections();
    server.close();
  }
  throw failure.error;
}

/** Whether the cluster would still give Helm these answers. */
export async function isCurrent(
  { answers }: Reads,
  options: ViewOptions,
  host: RenderHost,
): Promise<boolean> {
  const isSame = async ([path, answer]: [string, Answer]) =>
    isDeepStrictEqual(await ask(path, options, host), answer);
  return (await Promise.all([...answers].map(isSame))).every(Boolean);
}

/** The paths of the noted reads that would have another answer now. */
export function findChangedReads(
  noted: NotedReads,
  edits: ObjectEdits,
  reader: Omit<Reader, 'namespace'>,
  host: RenderHost,
): Promise<string[]> {
  return changedReads(noted, (path) => ask(path, edits, host), { ...reader, namespace: host.namespace });
}

/** What the view answers, with its Secrets as they are. */
async function ask(path: string, options: ViewOptions, host: RenderHost): Promise<Answer> {
  const [answer, subject] = [await askCluster(path, options, host), subjectOf(path)];
  if (!subject || !(options.planned?.length || options.hidden?.length)) return answer;
  const kind = kindOf(subject, await askCluster(subject.base, options, host));
  return kind === undefined ? answer : withEdits(answer, subject, kind, options);
}

async function askCluster(
  path: string,
  { toCome = [], planned = [] }: ViewOptions,
  host: RenderHost,
): Promise<Answer> {
  const { transport } = await connectionOf(host.kube);
  const accept = /^\/apis?$/.test(path) ? `${AGGREGATED},application/json` : undefined;
  // An aggregated API that is down is Helm's to pass over.
  const onFault = ({ status }: ApiError) => status !== 503 || !/^\/apis\/[^/]+\/[^/]+$/.test(path);
  const answer = await transport.send({ path, accept }, { signal: host.signal, onFault }).then(
    (body) => ({ status: 200, body }),
    (error: unknown) => {
      if (!(error instanceof ApiError) || error.status < 400 || error.status === 401) throw error;
      return refusal(error.status, error.message, error.reason);
    },
  );
  const body = withKindsOf(
    [...toCome, ...planned.filter(isCrd)],
    path,
    answer.status === 200 ? answer.body : undefined,
  );
  return body === undefined ? answer : { status: 200, body };
}

function withSecrets(answer: Answer, pass: (secret: KubeObject) => KubeObject | undefined): Answer {
  const body = answer.body as KubeObject & { items?: KubeObject[] };
  if (body.apiVersion !== 'v1') return answer;
  if (body.kind === 'SecretList') {
    const items = body.items?.flatMap((item) => pass({ ...item, apiVersion: 'v1', kind: 'Secret' }) ?? []);
    return { ...answer, body: { ...body, items } };
  }
  const passed = body.kind === 'Secret' ? pass(body) : body;
  return passed ? { ...answer, body: passed } : refusal(404, 'not found', 'NotFound');
}

function kubeconfigFor(server: string): string {
  return JSON.stringify({
    clusters: [{ name: 'view', cluster: { server } }],
    contexts: [{ name: 'view', context: { cluster: 'view' } }],
    'current-context': 'view',
  });
}
