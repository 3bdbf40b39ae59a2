// Usage: stuck.ts [FOLDER or FILE…]. Installs the cases of bench/stuck on kind, and counts those whose root cause is named.
import { basename, join } from 'node:path';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { plan, run } from 'slipway';
import { kindCluster, task } from 'slipway/steps';
import { casesIn, tryCase } from '../test/support/stuck.ts';

const { SLIPWAY_REPORTS: reports, SLIPWAY_KEEP: keep } = process.env;
const CLUSTER = 'slipway-stuck';
const AT_ONCE = 10;
const VOLUMES = 40;

const kind = kindCluster(CLUSTER, { images: ['busybox:stable', 'node:slim'] });
// A cluster with no registry has no provisioner, and its kube-proxy may not spread traffic.
const prepared = task('prepare', {
  async run(_values, { kube }) {
    await kube.patch('deployment/coredns', { spec: { replicas: 1 } }, { namespace: 'kube-system' });
    for (let index = 0; index < VOLUMES; index++) {
      const name = `spare-${Date.now()}-${index}`;
      const hostPath = { path: `/var/spare/${name}`, type: 'DirectoryOrCreate' };
      const spec = {
        storageClassName: 'standard',
        capacity: { storage: '100Gi' },
        accessModes: ['ReadWriteOnce'],
        hostPath,
      };
      await kube.create({ apiVersion: 'v1', kind: 'PersistentVolume', metadata: { name }, spec });
    }
  },
});
const setUp = plan('stuck', { cluster: kind, steps: [prepared], outputs: { kind } });
const { outputs } = await run(setUp);

try {
  const given = process.argv.length > 2 ? process.argv.slice(2) : ['bench/stuck/round-13'];
  const files = given.flatMap((path) => (path.endsWith('.yaml') ? path : casesIn(path)));
  let refused = 0;
  const verdicts = await pLimit(AT_ONCE).map(files, async (file) => {
    const name = basename(file, '.yaml');
    const { error, unmet, isRefused } = await tryCase(file, outputs.kind, {
      giveUpAfter: '20s',
      report: reports && join(reports, name),
    });
    const verdict = error === undefined ? 'installs' : unmet.length === 0 ? 'right' : 'wrong';
    if (isRefused) refused++;
    console.log(
      `${verdict} ${name}${isRefused ? ', before any change' : ''}${error ? `\n  ${error.split('\n')[0]}` : ''}`,
    );
    if (verdict === 'wrong') console.log(`  It lacks: ${unmet.join(', ')}`);
    return verdict;
  });
  const counted = (wanted: string) => verdicts.filter((one) => one === wanted).length;
  console.log(
    `${counted('right')} are right, ${counted('wrong')} are wrong, and ${counted('installs')} do not hang. ${refused} are refused before any change.`,
  );
} finally {
  // The cases' records are still in the cluster, so `down` would keep it.
  if (!keep) await execa('kind', ['delete', 'cluster', `--name=${CLUSTER}`]);
}
