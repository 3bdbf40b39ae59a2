import { expect, test } from 'vitest';
import { plan, run } from 'slipway';
import { defineStep } from 'slipway/define';
import { kubectlApply, prerequisite } from 'slipway/steps';
import { deployment } from '../../../test/support/objects.ts';

const MIB = 2 ** 20;
const asking = (id, mib, options) =>
  kubectlApply(id, {
    objects: [deployment(id, { container: { resources: { requests: { memory: `${mib}Mi` } } } })],
    ...options,
  });

/** What a step that makes the plan's cluster is told. */
async function requestsOf(steps) {
  let requests;
  const cluster = defineStep({
    kind: 'cluster',
    cluster: 'provides',
    async apply(_options, { memoryRequests }) {
      requests = await memoryRequests();
      throw new Error('no further');
    },
  })('dev');
  await expect(run(plan('app', { cluster, steps }))).rejects.toThrow('no further');
  return { expected: requests.expected / MIB, least: requests.least / MIB };
}

test('a new cluster is told what the steps that are sure to run request', async () => {
  expect(await requestsOf([asking('web', 100), asking('off', 50, { when: false })])).toEqual({
    expected: 100,
    least: 100,
  });
});

test('each plan that is a prerequisite counts once, and makes nothing certain', async () => {
  const database = plan('database', { steps: [asking('db', 200), asking('off', 50, { when: false })] });
  const db = prerequisite('db', { plan: database });
  const queue = prerequisite('queue', {
    plan: plan('queue', { steps: asking('queue', 400, { after: db }) }),
  });
  expect(await requestsOf([asking('web', 100), db, queue])).toEqual({ expected: 700, least: 0 });
});
