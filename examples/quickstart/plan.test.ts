import { expect, onTestFinished, test } from 'vitest';
import { failureOf, startSandbox } from 'slipway/testing';
import quickstart from './plan.ts';

const cwd = import.meta.dirname;
const namespace = 'shop';

test('the shop waits for its database, learns its address, and goes without a trace', async () => {
  const sandbox = await startSandbox({ cwd, distro: 'k3s' });
  onTestFinished(sandbox.stop);
  const database = sandbox.pods({ name: 'database' }).slow();

  const installing = sandbox.up(quickstart);
  await installing.reports('Deployment/shop/database');
  expect(await sandbox.kube.get('deployment/shop', { namespace })).toBeUndefined();
  database.recover();
  expect((await installing).outputs.distro).toBe('k3s');

  const service = await sandbox.kube.get('service/database', { namespace });
  const shop = await sandbox.kube.get('deployment/shop', { namespace });
  expect(shop?.spec?.template.spec?.containers[0]?.env).toEqual([
    { name: 'GREETING', value: 'Hello from k3s' },
    { name: 'DATABASE_URL', value: `http://${service?.spec?.clusterIP}:5432` },
  ]);
  expect((await sandbox.diff(quickstart)).flatMap(({ changes }) => changes)).toEqual([]);

  await sandbox.down(quickstart);
  expect(await sandbox.kube.list('deployments', { namespace })).toEqual([]);
});

test('a database that crashes is named, with its log', async () => {
  const sandbox = await startSandbox({ cwd, giveUpAfter: '1s' });
  onTestFinished(sandbox.stop);
  sandbox.pods({ name: 'database' }).crash({ log: 'FATAL: no space left on device' });

  const { step, diagnosis } = await failureOf(sandbox.up(quickstart));
  expect([step, diagnosis?.cause]).toEqual(['database', 'crash-loop']);
  expect(diagnosis?.evidence).toContain('| FATAL: no space left on device');
});
