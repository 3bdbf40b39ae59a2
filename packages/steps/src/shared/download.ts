import type { Response } from 'undici';
import { messageOf, SlipwayError, systemCodeOf, withBackoff } from '#core';
import { decodeText, LARGEST_SOURCE_BYTES } from '#kube';
import { describeUrl, httpGet, networkFault, type HttpRequest } from './http.ts';

const ATTEMPTS = 5;

class Refusal extends Error {
  readonly mayPass: boolean;

  constructor(message: string, mayPass = false) {
    super(message);
    this.mayPass = mayPass;
  }
}

/** Fetches a file, with a few retries. An error names the URL, without its credentials. */
export async function download(
  url: string,
  request: HttpRequest,
  mostBytes = LARGEST_SOURCE_BYTES,
): Promise<Buffer> {
  const { signal } = request;
  const mayPass = (error: unknown) =>
    error instanceof Refusal
      ? error.mayPass
      : !/CERT|SIGNATURE|INVALID_URL/.test(systemCodeOf(networkFault(error)) ?? '');
  try {
    return await withBackoff(() => httpGet(url, request, (response) => readBody(response, mostBytes)), {
      signal,
      firstPauseMs: 250,
      retryIf: (error, attempt) => attempt < ATTEMPTS && mayPass(error),
    });
  } catch (error) {
    signal.throwIfAborted();
    throw new SlipwayError('DOWNLOAD_FAILED', `${describeUrl(url)}: ${messageOf(networkFault(error))}.`);
  }
}

export async function downloadText(url: string, request: HttpRequest): Promise<string> {
  const text = decodeText(await download(url, request));
  if (!/^\s*<(!doctype|html|head|body)/i.test(text)) return text;
  throw new SlipwayError(
    'DOWNLOAD_FAILED',
    `${describeUrl(url)} answered with an HTML page. Use the address of the raw file.`,
  );
}

async function readBody({ ok, status, statusText, body }: Response, mostBytes: number): Promise<Buffer> {
  if (!ok)
    throw new Refusal(`the server answered ${status} ${statusText}`.trim(), status === 429 || status >= 500);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > mostBytes) throw new Refusal(`it is larger than ${mostBytes / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
