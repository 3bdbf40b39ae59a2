import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll } from 'vitest';
import { startSandbox } from '#sandbox';
import { startFaultProxy } from '../../packages/sandbox/src/faults/proxy.ts';
import { observerOf } from './install-state.ts';

/** How many installs share each restart of the API server. */
const BATCH = 10;
const FIRST_SEED = Number(process.env.SLIPWAY_SEED ?? 1);

/**
 * Takes an install through its life once undisturbed, and once for each seed behind a fault proxy, in a sandbox
 * of this file's own.
 *
 * - `phases` maps a name to `(id, cluster, seed) => start(…)`. See `observerOf` for what `id` must be part of.
 * - `variants` is how many ways the phases have, by the seed's remainder. Each has its own undisturbed life.
 * - `restartsIn` names the phases in which the API server is killed and started again.
 * - `summarise(outcome)` picks what to compare of a run, besides its steps and what it removed and kept.
 *
 * `lifeOf(seed)` and `undisturbed(seed)` resolve to `{ story, injected, requests, restarts }`. A story has, for each
 * phase, what the run reported and what the cluster then held.
 */
export function useBadNetwork({
  count,
  rate,
  phases,
  variants = 1,
  restartsIn = [],
  summarise = ({ outputs }) => outputs,
}) {
  const seeds = Array.from({ length: count }, (_, index) => FIRST_SEED + index);
  let sandbox;
  beforeAll(async () => void (sandbox = await startSandbox()));
  afterAll(() => sandbox?.stop());

  async function begin(seed, share) {
    const id = `net-${share ? 's' : 'u'}${String(seed).padStart(6, '0')}`;
    const proxy = await startFaultProxy(sandbox.cluster, { seed, rate: share });
    return { id, seed, proxy, story: {}, costs: {}, restarts: 0, ...observerOf(sandbox.kube, id) };
  }

  async function play(life, phase) {
    const { id, seed, proxy, anonymous } = life;
    const before = proxy.requests;
    const running = phases[phase](id, proxy.cluster, seed);
    life.progress = () =>
      running.events.some(({ type }) => type === 'started') ? proxy.requests - before : 0;
    const outcome = await running.ended;
    life.progress = undefined;
    life.costs[phase] = proxy.requests - before;
    const { error, statuses, removed, kept, warnings, events } = outcome;
    const locks = events.filter(({ type }) => type === 'lock');
    const reported = { error: error?.message, statuses, removed: removed.toSorted(), kept, warnings, locks };
    life.story[phase] = JSON.parse(anonymous(JSON.stringify({ ...reported, summary: summarise(outcome) })));
    life.story[phase].state = await life.stateAfter(phase);
  }

  /** A run gives a cluster that is down from the outset only seconds, so this waits until each has begun. */
  async function restartAfter(requests, lives) {
    const underWay = () => lives.filter(({ progress }) => progress);
    const isDue = () => {
      const counts = underWay().map(({ progress }) => progress());
      return counts.length === 0 || (Math.min(...counts) > 0 && Math.max(...counts) >= requests);
    };
    while (!isDue()) await sleep(5);
    for (const life of underWay()) life.restarts += 1;
    await sandbox.stopApiServer();
    await sandbox.startApiServer();
  }

  /** The installs of a batch go through each phase together, so that a restart finds them all under way. */
  async function playAll(batch, share, costs) {
    const lives = await Promise.all(batch.map((seed) => begin(seed, share)));
    const percents = fc.sample(fc.noBias(fc.integer({ min: 15, max: 85 })), { seed: batch[0], numRuns: 20 });
    try {
      for (const [index, phase] of Object.keys(phases).entries()) {
        await Promise.all([
          ...lives.map((life) => play(life, phase)),
          costs && restartsIn.includes(phase) && restartAfter((costs[phase] * percents[index]) / 100, lives),
        ]);
      }
    } finally {
      await Promise.all(lives.map(({ proxy }) => proxy.stop()));
    }
    return lives.map((life) => ({ ...life, injected: life.proxy.injected, requests: life.proxy.requests }));
  }

  let references;
  const undisturbed = async (seed = 0) =>
    (await (references ??= playAll([...Array(variants).keys()], 0)))[seed % variants];
  const batches = [];
  let queue = Promise.resolve();

  async function lifeOf(seed) {
    const index = seeds.indexOf(seed);
    const first = index - (index % BATCH);
    const playBatch = async () =>
      playAll(seeds.slice(first, first + BATCH), rate, (await undisturbed()).costs);
    batches[first] ??= queue = queue.then(playBatch, playBatch);
    return (await batches[first])[index - first];
  }

  return { seeds, undisturbed, lifeOf };
}
