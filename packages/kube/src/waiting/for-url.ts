import { stripVTControlCharacters } from 'node:util';
import { clip, DeadlineError, messageOf, poll, SlipwayError, toMilliseconds, withTimeLimit } from '#core';
import type { Waiter } from '../diagnosis/waiter.ts';
import { describeUrl, httpGet, networkFault } from '../sources/http.ts';
import { observeFunction, type Observation, type WaitForOptions } from './goals.ts';
import { Stability } from './stability.ts';

/** What a URL answered. */
export interface UrlResponse {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  /** As text, up to 1 MiB. */
  readonly body: string;
}

const REQUEST_LIMIT_MS = 10_000;
const MOST_BODY_BYTES = 2 ** 20;
const QUOTED_CHARACTERS = 200;

type UrlWait = WaitForOptions & { url: string };

export async function waitForUrl(options: UrlWait, context: Waiter): Promise<unknown> {
  const stability = new Stability(toMilliseconds(options.stableFor ?? 0), context);
  // The body is left out of the progress, since one with a request's id in it would be news at each look.
  let body: string | undefined;
  const look = async () => {
    const observation = await observeUrl(options, context);
    ({ body } = observation);
    return stability.consider(observation);
  };
  try {
    return (await poll(look, { signal: context.signal, longestPauseMs: 1000 })).value;
  } catch (error) {
    if (!(error instanceof DeadlineError)) throw error;
    const last = context.lastProgress() ?? `${describeUrl(options.url)} does not answer`;
    throw new SlipwayError('NOT_READY', `${error.message}: ${last}${quoteBody(body, context)}`);
  }
}

export async function lookForUrl(options: UrlWait, context: Waiter): Promise<{ output: unknown } | 'absent'> {
  const observation = await observeUrl(options, context);
  if (observation.state === 'met') return { output: observation.value };
  if ('message' in observation) context.progress(observation.message + quoteBody(observation.body, context));
  return 'absent';
}

/** It is masked before it is cut or changed, since a part of a secret would no longer be recognised. */
function quoteBody(body: string | undefined, { masking }: Waiter): string {
  if (!body) return '';
  masking.recognise(body);
  const text = masking
    .scrub(stripVTControlCharacters(masking.scrub(body)))
    .replaceAll(/[\s\p{Cc}\p{Cf}]+/gu, ' ')
    .trim();
  return text && `. Its body starts: ${clip(text, QUOTED_CHARACTERS)}`;
}

/** One that is not met comes with the body of the answer. */
async function observeUrl(
  { url, until }: UrlWait,
  context: Waiter,
): Promise<Observation & { body?: string }> {
  const label = describeUrl(url);
  let response: UrlResponse;
  try {
    response = await withTimeLimit(REQUEST_LIMIT_MS, (signal) => fetchResponse(url, signal), context.signal);
  } catch (error) {
    context.signal.throwIfAborted();
    return { state: 'pending', message: `${label} does not answer: ${messageOf(networkFault(error))}` };
  }
  const message = `${label} answers ${response.status}`;
  const observation: Observation =
    typeof until === 'function'
      ? await observeFunction(until, response, message)
      : response.status < 300
        ? { state: 'met', value: response }
        : { state: 'pending', message };
  return observation.state === 'met' ? observation : { ...observation, body: response.body };
}

function fetchResponse(url: string, signal: AbortSignal): Promise<UrlResponse> {
  return httpGet(url, { signal }, async ({ status, headers, body }) => {
    let bytes = Buffer.alloc(0);
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      bytes = Buffer.concat([bytes, chunk]);
      if (bytes.length >= MOST_BODY_BYTES) break;
    }
    return {
      status,
      headers: Object.fromEntries(headers),
      body: bytes.subarray(0, MOST_BODY_BYTES).toString(),
    };
  });
}
