import { expect, test } from 'vitest';
import { defineStep, graph, group, plan } from 'slipway';
import { task } from 'slipway/steps';

const RULE = { log: /(a)/, summary: 's', hint: 'h' };
const step = (options) => task('t', { run: () => {}, ...options });

test.each([
  [RULE, 'must be a list of rules, but is an object'],
  [step().map(() => [RULE]), 'must be a list of rules, but is an output'],
  [[RULE, /a/], 'index 1: it must be { log, summary, hint } or { on, find }'],
  [[{ ...RULE, log: 'a' }], '"log" must be a regular expression, but is "a"'],
  [[{ log: /a/, summary: 's' }], '"hint" must be a text, but is missing'],
  [[{ ...RULE, summary: step() }], '"summary" must be a text, but is an output'],
  [[{ ...RULE, contianer: 'c' }], 'unknown option "contianer". Did you mean "container"?'],
  [[{ ...RULE, outlook: 'bad' }], '"outlook" must be "hopeless", "may-heal" or "slow", but is "bad"'],
  [[{ ...RULE, rank: NaN }], '"rank" must be a number'],
  [[{ ...RULE, hint: 'Set $2' }], 'it uses $2, and "log" has no such group'],
  [[{ ...RULE, certainty: 'likely', outlook: 'hopeless' }], 'what is only "likely" cannot be "hopeless"'],
  [[{ on: 'node', find() {} }], '"on" must be "container", "pod" or "object", but is "node"'],
  [[{ on: 'pod' }], '"find" must be a function, but is missing'],
])('bad rules are refused wherever they are given (%#)', async (diagnoses, fault) => {
  const refusalOf = (options) => graph(plan('p', options)).catch(({ message }) => message);
  const expected = (owner) => expect.stringMatching(`^${owner}: option "diagnoses" `);
  const messages = [
    await refusalOf({ steps: step(), diagnoses }),
    await refusalOf({ steps: group('g', { diagnoses }, () => step()) }),
    await refusalOf({ steps: task('own', { run: () => {}, diagnoses }) }),
  ];
  expect(messages).toEqual(['Plan "p"', 'Group "g"', 'Step "own" \\(task\\)'].map(expected));
  for (const message of messages) expect(message).toContain(fault);
  expect(() => defineStep({ kind: 'k', apply() {}, diagnoses })).toThrow(fault);
});

test('$$ is a dollar sign, and no group', async () => {
  const steps = await graph(plan('p', { steps: step({ diagnoses: [{ ...RULE, hint: '$1 costs $$5' }] }) }));
  expect(steps).toHaveLength(1);
});
