import { basename, join } from 'node:path';
import { describe, inject, test } from 'vitest';
import { clusterFromKubeconfig } from 'slipway/kube';
import { casesIn, tryCase } from '../support/stuck.ts';
import { holdTimeouts } from '../support/timeouts.ts';

const { SLIPWAY_SHARED } = process.env;
const folders = SLIPWAY_SHARED ? ['stuck', 'stuck-more'].map((name) => join(SLIPWAY_SHARED, name)) : [];
const cases = folders
  .flatMap((folder) => casesIn(folder))
  .map((file, index) => ({
    file,
    timeout: 50_000 + index,
    name: basename(file, '.yaml'),
  }));

describe.skipIf(!SLIPWAY_SHARED)('an install from a public report', () => {
  test.concurrent.for(cases)(
    '$name fails, and its first line is the root cause',
    async ({ file, timeout }, { expect }) => {
      // A busy node takes its time to show the fault. Once it is named, the answer has to last.
      const expire = holdTimeouts(timeout);
      const cluster = clusterFromKubeconfig(inject('kubeconfig'));
      const { error, diagnosis, unmet } = await tryCase(file, cluster, { giveUpAfter: '15s', timeout }, () =>
        expire(20_000),
      );
      expect(unmet, error).toEqual([]);
      expect(error.split('\n')[0]).toContain(diagnosis.summary);
    },
  );
});
