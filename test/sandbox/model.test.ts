import fc from 'fast-check';
import { afterAll, test } from 'vitest';
import { ignoreStatus } from '#kube';
import { HELMS, useCluster } from '../support/cluster.ts';
import { command, COMMANDS, upping } from '../support/model/commands.ts';
import { draftWith, NAMES, PLACES } from '../support/model/plans.ts';
import { openWorld } from '../support/model/world.ts';

const SEQUENCES = Number(process.env.SLIPWAY_SEQUENCES ?? 4);
const SEED = Number(process.env.SLIPWAY_SEED ?? 20_261_229);

const fresh = useCluster();
const tally = {};
afterAll(() => process.env.SLIPWAY_SEQUENCES && console.log(tally));

const things = (most) =>
  fc.dictionary(
    fc.constantFrom(...NAMES),
    fc.record({ place: fc.constantFrom(...PLACES), value: fc.constant(0) }),
    {
      minKeys: most - 2,
      maxKeys: most,
    },
  );
const sequence = fc.noBias(
  fc.tuple(things(6), things(2), fc.commands(COMMANDS, { maxCommands: 16, size: 'max' })),
);
/** Each of these has found a fault, but for the last, which reinstalls a chart's database. */
const TELLING_SEEDS = [20_261_244, 20_261_261, 20_261_266, 20_261_316, 20_261_330, 20_261_390, 20_261_407];
const seeds = Array.from({ length: SEQUENCES }, (_, index) => SEED + index);
const rounds = [...new Set([...seeds, ...(process.env.SLIPWAY_SEED ? [] : TELLING_SEEDS)])].map((seed) => ({
  seed,
  ...HELMS[seed % 2],
}));

test.concurrent.for(rounds)(
  'the sequence $seed keeps every promise, on Helm $major',
  { timeout: 900_000 },
  async ({ seed, helm }, { expect, onTestFinished }) => {
    const [[one, two, commands]] = fc.sample(sequence, { seed, numRuns: 1 });
    const drafts = {
      one: draftWith(structuredClone(one), 'app'),
      two: draftWith(structuredClone(two), 'other'),
    };
    const model = { drafts, expect, tally, born: new Map(), log: [JSON.stringify({ one, two })] };
    const real = await openWorld(fresh(), helm, onTestFinished);
    const up = command('up', { instance: 'one' }, upping);
    // Shrinking would take minutes, so a failure shows every command up to it.
    await fc
      .asyncModelRun(() => ({ model, real }), [up, ...commands, up])
      .catch((error) => {
        throw Object.assign(error, { message: `${error.message}\n${model.log.join('\n')}` });
      });
    expect(model.log.length).toBeGreaterThan(2);
    for (const name of [...real.namespaces, `${real.id}-state`])
      await real.kube.delete(`ns/${name}`).catch(ignoreStatus(409));
  },
);
