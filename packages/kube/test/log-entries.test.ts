import fc from 'fast-check';
import { expect, test } from 'vitest';
import { entriesOf, LogPosition, LONGEST_LOG_LINE } from '../src/client/log-entries.ts';

async function read(...chunks) {
  const entries = [];
  for await (const entry of entriesOf(chunks)) entries.push(entry);
  return entries;
}
const NOON = BigInt(Date.UTC(2026, 0, 1, 12)) * 1_000_000n;

test.each([
  ['2026-01-01T12:00:00.000000001Z', 1n],
  ['2026-01-01T20:00:00.000000001+08:00', 1n],
  ['2026-01-01T08:30:00.5-03:30', 500_000_000n],
  ['2026-01-01T12:00:00Z', 0n],
])('reads the timestamp %s', async (stamp, nanoseconds) => {
  expect(await read(`${stamp} hello\n`)).toEqual([{ time: NOON + nanoseconds, text: 'hello' }]);
});

test('finds the same lines wherever the chunks end', async () => {
  const log = 'T a\r\nT \nT 1%\r2%\rT\nno time\nT last'.replaceAll('T', '2026-01-01T12:00:00Z');
  const texts = ['a', '', '1%', '2%', '2026-01-01T12:00:00Z', 'no time', 'last'];
  const expected = texts.map((text) => ({ time: text === 'no time' ? undefined : NOON, text }));
  for (let at = 0; at < log.length; at++)
    expect(await read(log.slice(0, at), log.slice(at))).toEqual(expected);
});

test('cuts a line that has no end in sight, and goes on with the next', async () => {
  const [long, next] = await read(...Array(6).fill('x'.repeat(2 ** 20)), '\nnext\n');
  expect([long.text.length, long.text.at(-1), next.text]).toEqual([LONGEST_LOG_LINE + 1, '…', 'next']);
});

/** Reads `log` from `start`, over connections that each break after so many lines. */
function follow(log, start, breaks) {
  const position = new LogPosition();
  return [...breaks, Infinity].flatMap((count) => {
    const since = position.rewind();
    const served = since
      ? log.filter(({ time }) => time >= BigInt(Date.parse(since)) * 1_000_000n)
      : log.slice(start);
    return served.slice(0, count).filter((entry) => position.advance(entry));
  });
}

test('a log that is taken up again has each line once', () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(0n, 0n, 1n, 400_000_000n), fc.constantFrom('a', 'b')));
  const hasEachOnce = (lines, breaks) => {
    let time = NOON;
    const log = lines.map(([step, text]) => ({ time: (time += step), text }));
    expect(follow(log, 0, breaks)).toEqual(log);
  };
  fc.assert(fc.property(steps, fc.array(fc.nat(8)), hasEachOnce), { seed: 1, numRuns: 500 });
});

test.each([
  ['that are out of order', [1, 5, 3, 4, 6], 0],
  ['of one time, of which only the last were asked for', [1, 1, 1, 1, 1], 2],
])('so has one with lines %s', (_name, times, start) => {
  const log = times.map((time, at) => ({ time: NOON + BigInt(time), text: `line ${at}` }));
  for (const count of [1, 2, 3, 4]) expect(follow(log, start, [count])).toEqual(log.slice(start));
});
