import { expectTypeOf, test } from 'vitest';
import { defineStep, group, plan, type DiagnosisRule } from 'slipway';
import type { BuiltIn, KubeObject } from 'slipway/kube';
import { helmChart, kubectlApply } from 'slipway/steps';

const licence = { log: /expired/, summary: 'The licence has expired.', hint: 'Renew it.' };

test('a plan, a group, a step and a kind of step take rules', () => {
  const diagnoses = [licence, { ...licence, outlook: 'hopeless', rank: 1 }] satisfies DiagnosisRule[];
  expectTypeOf(plan('p', { diagnoses })).toHaveProperty('name');
  group('g', { diagnoses }, () => helmChart('c', { chart: './c', diagnoses }));
  kubectlApply('m', { from: './m.yaml', diagnoses });
  defineStep({ kind: 'k', diagnoses, apply() {} })('s', { diagnoses });
});

test('the subject of find follows from on', () => {
  plan('p', {
    diagnoses: [
      { on: 'pod', find: (pod) => void expectTypeOf(pod).toEqualTypeOf<BuiltIn<'Pod'>>() },
      { on: 'object', find: (object) => void expectTypeOf(object).toEqualTypeOf<KubeObject>() },
      { on: 'container', find: ({ log }) => (log.includes('x') ? { summary: 's', hint: 'h' } : undefined) },
    ],
  });
});

test('a bad rule does not compile', () => {
  expectTypeOf({ ...licence, log: 'expired' }).not.toExtend<DiagnosisRule>();
  // @ts-expect-error It has no hint.
  plan('p', { diagnoses: [{ log: /x/, summary: 's' }] });
  // @ts-expect-error There is no such subject.
  plan('p', { diagnoses: [{ on: 'node', find: () => undefined }] });
  // @ts-expect-error It may not be async.
  plan('p', { diagnoses: [{ on: 'pod', find: async () => undefined }] });
});
