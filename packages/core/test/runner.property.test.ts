import { setImmediate as nextTurn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plan } from 'slipway';
import { task } from 'slipway/steps';
import { attempt } from '../../../test/support/runs.ts';

const SEED = 20_261_225;

const stepShape = fc.record({
  needs: fc.array(fc.nat(), { maxLength: 3 }),
  edge: fc.constantFrom('after', 'with', 'map'),
  turns: fc.nat(6),
  fate: fc.constantFrom('ok', 'ok', 'ok', 'ok', 'waits', 'waits', 'skips', 'fails'),
});
const scenario = fc.record({
  shapes: fc.array(stepShape, { minLength: 1, maxLength: 25, size: 'max' }),
  concurrency: fc.integer({ min: 1, max: 5 }),
  keepGoing: fc.boolean(),
  abortAtStart: fc.option(fc.nat(12), { freq: 2 }),
});

async function pass(turns) {
  for (let turn = 0; turn < turns; turn++) await nextTurn();
}

/** Runs a random graph, and records what its steps saw, apart from what the runner says. */
async function play({ shapes, concurrency, keepGoing, abortAtStart }) {
  const controller = new AbortController();
  const seen = { begun: [], early: [], late: [], done: new Set(), mostAtWork: 0 };
  const needsOf = (index) => (index === 0 ? [] : shapes[index].needs.map((need) => need % index));
  const isSettled = (index) =>
    shapes[index].fate === 'skips' ? needsOf(index).every(isSettled) : seen.done.has(index);
  let atWork = 0;
  let failed = false;
  const work = async (turns) => {
    seen.mostAtWork = Math.max(seen.mostAtWork, ++atWork);
    await pass(turns);
    atWork -= 1;
  };

  const steps = [];
  for (const [index, { edge, turns, fate }] of shapes.entries()) {
    const needs = needsOf(index).map((need) => steps[need]);
    const run = async (_, { wait }) => {
      if (!needsOf(index).every(isSettled)) seen.early.push(index);
      if (failed && !keepGoing) seen.late.push(index);
      if (seen.begun.push(index) - 1 === abortAtStart) controller.abort();
      await work(turns);
      if (fate === 'waits') await wait(() => pass(turns)).then(() => work(turns));
      if (fate === 'fails') {
        // The runner learns of it within this turn.
        setImmediate(() => (failed = true));
        throw new Error('planned');
      }
      seen.done.add(index);
    };
    const link =
      edge === 'after'
        ? { after: needs }
        : { with: edge === 'map' ? needs.map((need) => need.map(String)) : needs };
    steps.push(task(`s${index}`, { run, when: fate !== 'skips', ...link }));
  }
  const outcome = await attempt(plan('random', { steps }), {
    concurrency,
    keepGoing,
    signal: controller.signal,
    gracePeriod: '1m',
  });
  return { ...outcome, seen, needsOf, aborted: controller.signal.aborted };
}

test('on random graphs with failures and aborts, order and the limit hold, and every run ends', async () => {
  const reached = new Set();
  const holds = async (input) => {
    const { seen, statuses, events, result, needsOf, aborted } = await play(input);
    expect(seen.early).toEqual([]);
    expect(seen.late).toEqual([]);
    expect(seen.mostAtWork).toBeLessThanOrEqual(input.concurrency);
    expect(new Set(seen.begun).size).toBe(seen.begun.length);

    const finished = events.filter(({ type }) => type === 'finished').map(({ id }) => id);
    expect(finished.toSorted()).toEqual(input.shapes.map((_, index) => `s${index}`).toSorted());
    expect(events.at(-1).type).toBe('result');

    const all = Object.values(statuses);
    const wasHalted = aborted || (!input.keepGoing && all.includes('failed'));
    expect(result.ok).toBe(all.every((status) => status === 'ready' || status === 'skipped'));
    for (const index of input.shapes.keys()) {
      const status = statuses[`s${index}`];
      const isBlocked = needsOf(index).some((need) => ['failed', 'blocked'].includes(statuses[`s${need}`]));
      expect(status === 'blocked').toBe(isBlocked);
      expect(status === 'ready').toBe(seen.done.has(index));
      expect(status !== 'cancelled' || wasHalted).toBe(true);
      reached.add(status);
    }
    if (seen.mostAtWork === 5) reached.add('the limit');
  };
  await fc.assert(fc.asyncProperty(scenario, holds), { seed: SEED, numRuns: 500 });
  expect([...reached].toSorted((a, b) => a.localeCompare(b))).toEqual([
    'blocked',
    'cancelled',
    'failed',
    'ready',
    'skipped',
    'the limit',
  ]);
});
