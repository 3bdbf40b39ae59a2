import fc from 'fast-check';
import { expect, test } from 'vitest';
import { planRotation } from '../src/secret/rotation.ts';

const keys = { made: { generate: 8 }, given: 'new' };
const NEW = btoa('new');
const decide = (situation, rotate = []) =>
  planRotation(
    { keys },
    { stored: undefined, missing: {}, carried: {}, delivery: 'none', ...situation },
    rotate,
  );
const [before, after] = [
  { made: 'A', given: NEW },
  { made: 'B', given: NEW },
];
const tried = { stored: { made: 'A', given: 'TRIED' } };

test.each([
  ['nothing is asked', { stored: before }, [], {}],
  ['there is no Secret yet', {}, 'all', { rotated: ['made'] }],
  ['all is asked', { stored: before }, 'all', { previous: { made: 'A' }, rotated: ['made'] }],
  ['a given value changes', { stored: { made: 'A', given: 'OLD' } }, [], { previous: { given: 'OLD' } }],
  ['a run was killed before it wrote the Secret', { stored: before, carried: { made: 'A' } }, [], {}],
  [
    'that run is repeated',
    { stored: before, carried: { made: 'A' } },
    ['made'],
    { previous: { made: 'A' }, rotated: ['made'] },
  ],
  [
    'a run was killed after it wrote the Secret',
    { stored: after, carried: { made: 'A' } },
    [],
    { previous: { made: 'A' } },
  ],
  ['that run is repeated', { stored: after, carried: { made: 'A' } }, ['made'], { previous: { made: 'A' } }],
  [
    'a given value is taken back',
    { ...tried, carried: { given: NEW }, delivery: 'some' },
    [],
    { previous: { given: 'TRIED' } },
  ],
  [
    'a third value comes, and nobody got the second',
    { ...tried, carried: { given: 'OLD' } },
    [],
    { previous: { given: 'OLD' } },
  ],
  [
    'everybody got the second',
    { ...tried, carried: { given: 'OLD' }, delivery: 'all' },
    [],
    { previous: { given: 'TRIED' } },
  ],
  [
    'there is no telling',
    { ...tried, carried: { given: 'OLD' }, delivery: 'some' },
    [],
    { previous: { given: 'OLD' }, refusal: { code: 'in-doubt', keys: ['given'] } },
  ],
  [
    'the user can tell',
    { ...tried, carried: { given: 'OLD' }, delivery: 'some' },
    ['given'],
    { previous: { given: 'OLD' } },
  ],
  [
    'a generated key is gone',
    { missing: { made: undefined } },
    [],
    { refusal: { code: 'lost', keys: ['made'] } },
  ],
  ['it is rotated', { missing: { made: undefined } }, 'all', { rotated: ['made'] }],
  [
    'it is rotated, and a former Secret has it',
    { missing: { made: 'A' } },
    'all',
    { previous: { made: 'A' }, rotated: ['made'] },
  ],
  [
    'its former Secret is purged',
    { missing: { made: 'A' }, purged: ['made'] },
    [],
    { previous: { made: 'A' } },
  ],
  ['a key that is gone is given', { missing: { given: 'OLD' } }, [], { previous: { given: 'OLD' } }],
])('where %s', (_name, situation, rotate, expected) => {
  const { previous, rotated, refusal } = decide(situation, rotate);
  expect({ previous, rotated, refusal }).toEqual({ previous: {}, rotated: [], ...expected });
});

test('a given key cannot be rotated', () => {
  expect(() => decide({ stored: {} }, ['given'])).toThrow(
    'it generates no key "given" to rotate. It generates: made.',
  );
});

/** How far a run gets. `telling` and `told` both end in the step that tells the database, before and after it does. */
const ENDS = ['carried', 'written', 'telling', 'told', 'delivered', 'done'];
const wish = fc.constantFrom('keep', 'rotate', 'one', 'two', 'three');
const runs = fc.array(fc.record({ wishes: fc.record({ a: wish, b: wish }), end: fc.constantFrom(...ENDS) }), {
  maxLength: 12,
  size: 'max',
});

/** Plays one run on `world`, and returns its refusal if it has one. A `down` changes none of this. */
function play(world, { wishes, end }) {
  const names = Object.keys(wishes);
  const valueOf = (key) => (/^(keep|rotate)$/.test(wishes[key]) ? undefined : wishes[key]);
  const options = {
    keys: Object.fromEntries(names.map((key) => [key, { value: valueOf(key), generate: 8 }])),
  };
  const rotate = names.filter((key) => wishes[key] === 'rotate');
  const { kept, previous, carry, refusal } = planRotation(options, { ...world, missing: {} }, rotate);
  if (refusal) return refusal;
  const reaches = (stage) => ENDS.indexOf(end) >= ENDS.indexOf(stage);

  if (carry) Object.assign(world, { carried: carry, delivery: 'none' });
  if (!reaches('written')) return undefined;
  const next = (key) => (valueOf(key) ? btoa(valueOf(key)) : (kept[key] ?? `generated ${world.made++}`));
  world.stored = Object.fromEntries(names.map((key) => [key, next(key)]));
  for (const key of names) expect([world.stored[key], previous[key]]).toContain(world.database[key]);
  if (reaches('telling') && world.delivery === 'none') world.delivery = 'some';
  if (reaches('told')) world.database = world.stored;
  if (reaches('delivered')) world.delivery = 'all';
  if (reaches('done')) world.carried = {};
  return undefined;
}

test('after any runs, the database has the value or the previous one, and a plain run ends any doubt', () => {
  const property = fc.property(runs, (sequence) => {
    const first = { a: 'first a', b: 'first b' };
    const world = { stored: first, database: first, carried: {}, delivery: 'none', made: 0 };
    let isInDoubt = false;
    for (const run of sequence) {
      const refusal = play(world, run);
      expect(refusal === undefined || isInDoubt).toBe(true);
      if (refusal) continue;
      if (['telling', 'told'].includes(run.end)) isInDoubt = true;
      if (['delivered', 'done'].includes(run.end)) isInDoubt = false;
    }
    expect(play(world, { wishes: { a: 'keep', b: 'keep' }, end: 'done' })).toBeUndefined();
  });
  fc.assert(property, { seed: 20_261_230, numRuns: 1000 });
});
