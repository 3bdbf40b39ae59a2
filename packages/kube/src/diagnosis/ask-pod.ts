import { addAbortSignal } from 'node:stream';
import { clip } from '#core';
import { connectionOf } from '../client/kube-client.ts';
import type { Kube } from '../client/kube.ts';
import type { Answer, Pod } from './case/evidence.ts';

export const ANSWER_LIMIT_MS = 6000;
const MOST_BODY_BYTES = 500;

export interface PodRequest {
  readonly scheme: string;
  readonly port: number;
  readonly path: string;
}

/** Sends a GET to a pod through the API server, once. Nothing, where no answer of the pod's own comes. */
export async function askPod(
  kube: Kube,
  pod: Pod,
  { scheme, port, path }: PodRequest,
  lifetime: AbortSignal,
): Promise<Answer | undefined> {
  const { transport } = await connectionOf(kube);
  const signal = AbortSignal.any([lifetime, AbortSignal.timeout(ANSWER_LIMIT_MS)]);
  // A path with dots in it must not lead out of the pod's proxy.
  const { pathname, search } = new URL(`http://pod/${path.replace(/^\/+/, '')}`);
  const startedAt = performance.now();
  try {
    const response = await transport.relay(
      { path: proxyPath(pod, scheme, port) + pathname + search },
      signal,
    );
    const tookMs = performance.now() - startedAt;
    const [chunk = ''] = (await addAbortSignal(signal, response).take(1).toArray()) as Buffer[];
    // The mark of the cut lets masking find a secret that it has split.
    const body = clip(chunk.toString(), MOST_BODY_BYTES);
    return /"kind": ?"Status"/.test(body) ? undefined : { status: response.statusCode ?? 0, body, tookMs };
  } catch {
    return undefined;
  }
}

export function proxyPath({ metadata }: Pod, scheme: string, port: number): string {
  return `/api/v1/namespaces/${metadata.namespace}/pods/${scheme.toLowerCase()}:${metadata.name}:${port}/proxy`;
}
