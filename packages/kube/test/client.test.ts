import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { DeadlineError, sharedController } from '#core';
import { findOccupants } from '../../inventory/src/removal/occupants.ts';
import { SharedWatch } from '../src/client/shared-watch.ts';
import { connectionError, responseError } from '../src/connection/api-error.ts';
import { retryAfterMs, warningsIn } from '../src/connection/headers.ts';
import { Health } from '../src/connection/health.ts';
import { Pace } from '../src/connection/pace.ts';

const refusal = (status, headers = {}, message = 'no') =>
  responseError(status, JSON.stringify({ message }), headers);
const reset = () => connectionError(new Error('socket hang up'), 'https://api');
const AN_HOUR = { 'retry-after': '3600' };

afterEach(() => vi.useRealTimers());

test.each([
  ['299 - "one"', ['one']],
  ['299 - "a, \\"b\\"", 299 agent "c" "Sat, 25 Aug 2012 23:34:45 GMT", 299 - "d"', ['a, "b"', 'c', 'd']],
  ['110 cache "Response is Stale"', []],
  [Buffer.from('299 - "größer"').toString('latin1'), ['größer']],
])('the header Warning: %s', (warning, expected) => {
  expect(warningsIn({ headers: { warning } })).toEqual(expected);
});

test.each([
  ['2', 2000],
  ['Thu, 01 Jan 2026 00:00:05 GMT', 5000],
  ['Wed, 31 Dec 2025 00:00:00 GMT', 0],
  ['99999999999', 86_400_000],
  ['-1', 0],
  ['soon', 0],
  [undefined, 0],
])('Retry-After: %s is %i ms', (header, ms) => {
  vi.useFakeTimers({ now: Date.UTC(2026, 0, 1) });
  expect(retryAfterMs(header)).toBe(ms);
});

test('a damaged TLS record and a starting admission plugin pass, and a bad certificate does not', () => {
  const tls = (code, message) => connectionError(Object.assign(new Error(message), { code }), 'https://api');
  const errors = [
    tls('ERR_SSL_DECRYPTION_FAILED_OR_BAD_RECORD_MAC', 'decryption failed or bad record mac'),
    refusal(403, {}, 'pods "p" is forbidden: not yet ready to handle request'),
    tls('CERT_HAS_EXPIRED', 'certificate has expired'),
  ];
  expect(errors.map(({ retry }) => retry)).toEqual(['request', 'request', 'never']);
});

describe('the pace of requests', () => {
  /** Queues many stand-in requests. `settle` ends some, and resolves to how many are then in flight. */
  function load() {
    const [pace, caller, inFlight] = [new Pace(), sharedController(), []];
    const request = () => new Promise((resolve, reject) => inFlight.push({ resolve, reject }));
    for (let count = 0; count < 500; count++) pace.run(request, caller.signal).catch(() => {});
    const settle = async (count, error) => {
      await nextTurn();
      for (const { resolve, reject } of inFlight.splice(0, count)) (error ? reject : resolve)(error);
      await nextTurn();
      return inFlight.length;
    };
    return { settle, caller };
  }

  test('stops altogether while all are told to wait, then goes on at half, and recovers', async () => {
    const { settle, caller } = load();
    expect(await settle(0)).toBe(32);
    expect(await settle(32, refusal(429, AN_HOUR))).toBe(0);
    caller.abort();
    expect([await settle(0), await settle(4), await settle(20), await settle(32)]).toEqual([16, 20, 32, 32]);
  });

  test('halves with each round of 429s, down to two, and not for other faults', async () => {
    const { settle, caller } = load();
    caller.abort();
    const rounds = [await settle(32, refusal(500))];
    while (rounds.length < 6) rounds.push(await settle(32, refusal(429)));
    expect(rounds).toEqual([32, 16, 8, 4, 2, 2]);
  });
});

test('a watch that is told to wait is not followed by a list at once', async () => {
  const page = { metadata: { resourceVersion: '1' }, items: [] };
  const standIn = (error) => ({ send: vi.fn(async () => page), open: () => Promise.reject(error) });
  const [told, untold] = [standIn(refusal(429, AN_HOUR)), standIn(refusal(500))];
  const resource = { apiVersion: 'v1', kind: 'Pod', plural: 'pods' };
  const stops = [told, untold].map((one) => new SharedWatch(one, { resource }).subscribe({ update() {} }));
  await expect.poll(() => untold.send.mock.calls.length).toBeGreaterThan(2);
  expect(told.send).toHaveBeenCalledOnce();
  for (const stop of stops) stop();
});

describe("a server's health", () => {
  test('is asked about once for all, and only after a sign of a restart', async () => {
    const ask = vi.fn(async () => 'ok');
    const health = new Health('https://api', ask);
    for (const status of [403, 429, 500]) health.note(refusal(status));
    expect(health.confirm()).toBeUndefined();
    health.note(reset());
    await Promise.all([health.confirm(), health.confirm()]);
    expect([ask.mock.calls.length, health.confirm()]).toEqual([1, undefined]);
  });

  test('holds requests up only once where it never says that it is ready', async () => {
    vi.useFakeTimers();
    const health = new Health('https://api', () => Promise.reject(refusal(403)));
    health.note(reset());
    await expect(health.confirm()).rejects.toThrow('https://api is not ready (403 from /readyz)');
    vi.advanceTimersByTime(30_000);
    await health.confirm();
    health.note(reset());
    expect(health.confirm()).toBeUndefined();
  });

  test('is blamed for a deadline during an outage, and not for one fault', () => {
    const [health, deadline] = [new Health('https://api'), new DeadlineError('timed out')];
    health.note(reset());
    expect(health.explain(deadline)).toBe(deadline);
    health.note(reset());
    health.note(reset());
    expect(health.explain(deadline).message).toBe('timed out: https://api does not answer: socket hang up');
    health.note();
    expect(health.explain(deadline)).toBe(deadline);
  });
});

test('an outage during the look into a namespace does not keep it from being purged', async () => {
  vi.useFakeTimers();
  let isDown = true;
  const standIn = (signal) => ({
    quietly: () => standIn(signal),
    withSignal: standIn,
    request: async () => (isDown = false),
    list: async () => [],
    discoverAll: () =>
      new Promise((resolve, reject) => {
        if (isDown) signal.addEventListener('abort', () => reject(signal.reason));
        else resolve([]);
      }),
  });
  const namespace = { apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'n' } };
  const finding = findOccupants(namespace, { kube: standIn(), signal: new AbortController().signal });
  await vi.runAllTimersAsync();
  expect([await finding, isDown]).toEqual([undefined, false]);
});
