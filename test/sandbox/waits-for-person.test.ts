import { describe, test } from 'vitest';
import { helmChart } from 'slipway/steps';
import { failureOf } from 'slipway/testing';
import { chartWith } from '../support/files.ts';
import { deployment, NOWHERE, PROBED, workload } from '../support/objects.ts';
import { fileSandbox, freshNamespace } from '../support/sandbox.ts';

const sandbox = await fileSandbox();
/** A pod that runs may yet get ready, so only the timeout ends the wait. */
const LIMIT = { timeout: '20s' };
const VAULT = workload(
  'StatefulSet',
  'vault',
  { container: PROBED },
  { updateStrategy: { type: 'OnDelete' } },
);

function sealed(...beside) {
  const { namespace, planOf } = freshNamespace();
  const chart = chartWith({ 'all.yaml': [VAULT, ...beside] });
  const revisions = () => sandbox.kube.list('secrets', { namespace, selector: 'owner=helm' });
  return {
    pods: sandbox.pods({ namespace, name: 'vault' }).neverReady({ log: 'Vault is sealed' }),
    up: (options) => sandbox.up(planOf([helmChart('vault', { chart, rollbackOnFailure: true, ...options })])),
    history: async () => (await revisions()).map(({ metadata }) => metadata.labels.status),
  };
}

describe.concurrent('an OnDelete StatefulSet whose pods run', () => {
  test.for([
    [undefined, ['deployed'], ['deployed']],
    ['helm', ['failed'], ['failed', 'deployed']],
  ])(
    'is not rolled back with wait: %s, and the next run after unsealing succeeds',
    async ([wait, first, last], { expect }) => {
      const { pods, up, history } = sealed();
      const { result } = await failureOf(up({ wait, ...LIMIT }));
      expect(await history()).toEqual(first);
      expect(result.error.message).toMatch(
        /The release stays, .*\/vault run, .* set "wait: false" on the step\./,
      );
      pods.recover();
      await up({ wait });
      expect(await history()).toEqual(last);
    },
  );

  test('is installed with wait: false', async ({ expect }) => {
    const { up, history } = sealed();
    await up({ wait: false });
    await up({ wait: false });
    expect(await history()).toEqual(['deployed']);
  });

  test('does not save a release in which something else fails', async ({ expect }) => {
    const { up, history } = sealed(deployment('web', NOWHERE));
    const { result } = await failureOf(up(LIMIT));
    expect([result.error.message, await history()]).toEqual([
      expect.stringContaining('has been uninstalled'),
      [],
    ]);
  });
});
