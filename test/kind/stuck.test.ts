import { basename, join } from 'node:path';
import { describe, inject, test } from 'vitest';
import { clusterFromKubeconfig } from 'slipway/kube';
import { casesIn, tryCase } from '../support/stuck.ts';

const { SLIPWAY_SHARED } = process.env;
const folders = SLIPWAY_SHARED ? ['stuck', 'stuck-more'].map((name) => join(SLIPWAY_SHARED, name)) : [];
const cases = folders
  .flatMap((folder) => casesIn(folder))
  .map((file) => ({
    file,
    name: basename(file, '.yaml'),
  }));

describe.skipIf(!SLIPWAY_SHARED)('an install from a public report', () => {
  test.concurrent.for(cases)(
    '$name fails, and its first line is the root cause',
    async ({ file }, { expect }) => {
      const { error, diagnosis, unmet } = await tryCase(file, clusterFromKubeconfig(inject('kubeconfig')), {
        giveUpAfter: '15s',
      });
      expect(unmet, error).toEqual([]);
      expect(error.split('\n')[0]).toContain(diagnosis.summary);
    },
  );
});
