import { readFileSync } from 'node:fs';
import { execa } from 'execa';
import { expect, inject, onTestFinished, test } from 'vitest';
import { helmChart } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { secretWith } from '../support/objects.ts';
import { buildPublicImages, canBuildWebApp, spareVolume } from '../support/web-app.ts';

const { install, remove, kube, names } = useCluster()();

test.runIf(canBuildWebApp)(
  "PostgreSQL takes a chart's generated password after down and up, and has its rows",
  { timeout: 600_000 },
  async () => {
    onTestFinished(await buildPublicImages(['postgres:18']));
    await execa('kind', ['load', 'docker-image', '--name', inject('kindName'), 'postgres:18']);
    await kube.create(spareVolume());
    const chart = chartWith({
      'login.yaml': secretWith('login', { password: '{{ randAlphaNum 24 }}' }),
      'db.yaml': readFileSync('examples/web-app/k8s/db.yaml', 'utf8'),
    });
    const steps = [helmChart('db', { chart })];
    // Over TCP, the server asks for the password that its volume was made with. The pod has that of the Secret.
    const script = 'PGPASSWORD=$POSTGRES_PASSWORD psql --host=127.0.0.1 --username=postgres -At';
    const sql = async (input) => (await kube.exec('statefulset/db', ['sh', '-c', script], { input })).stdout;

    await install(steps);
    await sql("create table notes as select 'kept' as text");
    await expect(
      kube.exec('statefulset/db', ['sh', '-c', `POSTGRES_PASSWORD=other; ${script}`], { input: '' }),
    ).rejects.toThrow('password authentication failed');
    const { kept } = await remove();
    expect([await names('pods'), kept['Secret/login']]).toEqual([[], expect.stringContaining('data-db-0')]);

    await install(steps);
    expect((await sql('select text from notes')).trim()).toBe('kept');
    expect((await remove([], { purge: true })).removed).toEqual(
      expect.arrayContaining(['Secret/login', 'PersistentVolumeClaim/data-db-0']),
    );
  },
);
