import { expect, inject, test } from 'vitest';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { useCluster } from '../support/cluster.ts';
import { eventsIn, slipway } from '../support/command.ts';
import { folderWith } from '../support/files.ts';

const fresh = useCluster();

test('the quickstart installs with real containers, and a purge leaves the cluster, which it did not make', async () => {
  // On the suite's cluster, since the developer may have a quickstart cluster of their own.
  const file = join(folderWith(), 'plan.ts');
  cpSync('examples/quickstart', join(file, '..'), { recursive: true });
  writeFileSync(file, readFileSync(file, 'utf8').replace('slipway-quickstart', inject('kindName')));

  const { steps, outputs, ok } = eventsIn((await slipway(['up', file, '--json'])).stdout).at(-1);
  expect([ok, outputs.distro]).toEqual([true, 'kind']);
  expect(new Set(steps.map(({ kind }) => kind))).toEqual(
    new Set(['kindCluster', 'detectDistro', 'kubectlApply', 'waitFor', 'helmChart']),
  );
  const { kube } = fresh();
  expect(await kube.request('/api/v1/namespaces/shop/services/shop:80/proxy/')).toMatch(
    /^Hello from kind\. The database is at http:\/\/10\.[\d.]+:5432/,
  );

  const removal = eventsIn((await slipway(['down', file, '--purge', '--yes', '--json'])).stdout).at(-1);
  expect([removal.ok, removal.kept.map(({ reason }) => reason), await kube.get('ns/shop')]).toEqual([
    true,
    ['the install "set-up" made it'],
    undefined,
  ]);
});
