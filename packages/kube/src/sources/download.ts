import { createHash } from 'node:crypto';
import type { Response } from 'undici';
import {
  formatDuration,
  isSlipwayError,
  messageOf,
  SlipwayError,
  systemCodeOf,
  withBackoff,
  withTimeLimit,
} from '#core';
import { LARGEST_SOURCE_BYTES } from '../manifests/limits.ts';
import { decodeText } from '../manifests/read-text.ts';
import { describeUrl, httpGet, networkFault, type HttpRequest, type PinnedUrl } from './http.ts';
import { assertMayLogIn } from './logins.ts';
import { urlSource, type Fetching } from './source.ts';

export interface DownloadLimits {
  readonly bytes: number;
  /** For all attempts together. */
  readonly ms: number;
}

/** The time ends before a step's default timeout, so that the error names the download. */
const SOURCE_LIMITS: DownloadLimits = { bytes: LARGEST_SOURCE_BYTES, ms: 4 * 60_000 };
export const PROGRAM_LIMITS: DownloadLimits = { bytes: 512 * 2 ** 20, ms: 20 * 60_000 };
const ATTEMPTS = 5;

class Refusal extends Error {
  /** How long to wait before asking again, or `false` if that cannot help. */
  readonly retry: number | false;

  constructor(message: string, retry: number | false = false) {
    super(message);
    this.retry = retry;
  }
}

/** Fetches a file, with a few retries. An error names the URL, without its credentials. */
export async function download(
  location: string | PinnedUrl,
  request: HttpRequest,
  limits = SOURCE_LIMITS,
): Promise<Buffer> {
  const { url, sha256 } = typeof location === 'string' ? { url: location, sha256: undefined } : location;
  const { signal, credentials } = request;
  assertMayLogIn(url, credentials);
  const fetchAll = (limit: AbortSignal) =>
    withBackoff(() => httpGet(url, { ...request, signal: limit }, (response) => readBody(response, limits)), {
      signal: limit,
      firstPauseMs: 250,
      retryIf: (error, attempt) => attempt < ATTEMPTS && retryAfter(networkFault(error)),
    }).catch((error: unknown) => {
      signal.throwIfAborted();
      const fault = limit.aborted
        ? `it took longer than ${formatDuration(limits.ms)}`
        : messageOf(networkFault(error));
      throw new SlipwayError('DOWNLOAD_FAILED', `${describeUrl(url)}: ${fault.replace(/\.$/, '')}.`);
    });
  const bytes = await withTimeLimit(limits.ms, fetchAll, signal);
  if (sha256 !== undefined) assertDigest(bytes, sha256, describeUrl(url));
  return bytes;
}

export async function downloadText(location: string | PinnedUrl, { fetch }: Fetching): Promise<string> {
  const bytes = await fetch(urlSource(location));
  assertNoPage(bytes, location);
  try {
    return decodeText(bytes);
  } catch (error) {
    throw new SlipwayError(
      'DOWNLOAD_FAILED',
      `${describeUrl(location)} cannot be read: ${messageOf(error)}.`,
    );
  }
}

/** A login form, or a forge's view of a file, comes with the status 200. */
export function assertNoPage(bytes: Buffer, location: string | PinnedUrl): void {
  if (!/^\s*<(!doctype|!--|\?xml|html|head|body)/i.test(bytes.toString('utf8', 0, 1024))) return;
  throw new SlipwayError(
    'DOWNLOAD_FAILED',
    `${describeUrl(location)} answered with an HTML page. Use the address of the raw file.`,
  );
}

export function assertDigest(bytes: Buffer, expected: string, subject: string): void {
  const actual = createHash('sha256').update(bytes).digest('hex');
  if (actual === expected.toLowerCase()) return;
  throw new SlipwayError(
    'DOWNLOAD_FAILED',
    `${subject} has the SHA-256 ${actual}, but ${expected} was expected.`,
  );
}

function retryAfter(fault: unknown): number | boolean {
  if (fault instanceof Refusal) return fault.retry;
  const isLasting =
    /CERT|SIGNATURE|INVALID_URL/.test(systemCodeOf(fault) ?? '') ||
    /^(redirect count|bad port|URL scheme)/.test(messageOf(fault));
  return !isLasting && !isSlipwayError(fault);
}

async function readBody(response: Response, limits: DownloadLimits): Promise<Buffer> {
  const { ok, status, statusText, headers, body } = response;
  if (!ok) {
    const pauseMs = (Number(headers.get('retry-after')) || 0) * 1000;
    const mayPass = (status === 408 || status === 429 || status >= 500) && pauseMs < limits.ms;
    throw new Refusal(`the server answered ${status} ${statusText}`.trim(), mayPass && pauseMs);
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  // This counts what has been unpacked, which may be a thousand times what was sent.
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > limits.bytes) throw new Refusal(`it is larger than ${limits.bytes / 2 ** 20} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
