import { readFileSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import { evidenceFor, pod } from '../../../test/support/evidence.ts';
import { EXAMPLES } from '../../../test/support/examples.ts';
import { FAULTS } from '../../../test/support/faults.ts';
import { finding, listOf } from '../src/diagnosis/case/case.ts';
import { diagnose } from '../src/diagnosis/diagnose.ts';
import { Examiner } from '../src/diagnosis/examiner.ts';
import { RULES } from '../src/diagnosis/rules/table.ts';
import { readiness } from '../src/readiness/readiness.ts';

afterEach(() => vi.restoreAllMocks());

test.for(EXAMPLES.map(([evidence, expected]) => ({ evidence, expected })))(
  'an example is $expected',
  ({ evidence, expected }) => {
    const [found] = diagnose(evidence).findings;
    expect(`${found?.cause}: ${found?.summary} ${found?.hint}`).toMatch(expected);
  },
);

test('every rule finds something in a recording or in an example', () => {
  const watched = RULES.map((rule) => ({ name: rule.find.name, find: vi.spyOn(rule, 'find') }));
  for (const { name } of FAULTS) diagnose(JSON.parse(readFileSync(`test/recordings/${name}.json`, 'utf8')));
  for (const [evidence] of EXAMPLES) diagnose(evidence);
  const idle = watched.filter(({ find }) =>
    find.mock.results.every(({ value }) => listOf(value).length === 0),
  );
  expect(idle.map(({ name }) => name)).toEqual([]);
});

test('the table reads in the order of its ranks', () => {
  const ranks = RULES.map(({ rank }) => rank);
  expect(ranks).toEqual(ranks.toSorted((a, b) => a - b));
});

test.each([
  ['certain', 'hopeless'],
  ['likely', 'may-heal'],
])('what a %s rule calls hopeless is %s', (certainty, outlook) => {
  const find = (subject) => finding('evicted', 'hopeless', subject, { says: 'is lost', evidence: [] });
  const web = pod('web', 'crashed');
  const examiner = new Examiner(evidenceFor([web]), [{ on: 'pod', rank: 1, certainty, find }], readiness);
  expect(examiner.examine(web)).toMatchObject([{ outlook, rank: 1 }]);
});
