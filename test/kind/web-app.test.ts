import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, inject, test } from 'vitest';
import { connect, diff, down, history, logs, status } from 'slipway';
import { helmChart } from 'slipway/steps';
import webApp from '../../examples/web-app/plan.ts';
import { useCluster } from '../support/cluster.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { engine } from '../support/kind.ts';
import { secretWith } from '../support/objects.ts';
import { start, succeeded } from '../support/runs.ts';
import { buildPublicImages, canBuildWebApp, PUBLIC_IMAGES, spareVolume } from '../support/web-app.ts';

const fresh = useCluster();
const namespace = 'web-app';

beforeAll(async () => {
  if (!canBuildWebApp) return undefined;
  const removeImages = await buildPublicImages();
  await execa('kind', ['load', 'docker-image', '--name', inject('kindName'), ...PUBLIC_IMAGES.slice(1)]);
  // Two for the example, and one for the chart.
  await Promise.all(
    [spareVolume(), spareVolume(), spareVolume()].map((volume) => fresh().kube.create(volume)),
  );
  return removeImages;
});

test
  .runIf(canBuildWebApp)
  .concurrent(
    'a note outlives an upgrade, a new password, and down and up',
    { timeout: 600_000 },
    async ({ expect, onTestFinished }) => {
      const { kube, kubeconfig } = fresh();
      const cwd = folderWith();
      cpSync('examples/web-app', cwd, { recursive: true });
      const options = { cwd, cluster: { kubeconfig } };
      const up = async (more) => {
        const outcome = await succeeded(start(webApp, { ...options, ...more }).ended);
        onTestFinished(() => engine('rmi', outcome.outputs.image).catch(() => {}));
        return outcome;
      };
      // The proxy learns of a new pod a moment after the cluster does.
      const notes = (request) =>
        connect(webApp, async ({ tunnel }) => (await fetch(`${tunnel.url}/notes`, request)).json(), options);
      const podOf = async (app) =>
        (await kube.list('pods', { namespace, selector: { app } })).find(
          ({ metadata }) => !metadata.deletionTimestamp,
        ).metadata.uid;
      const password = async () => atob((await kube.get('secret/login', { namespace })).data.password);

      await up();
      const note = "it's kept";
      expect(await notes({ method: 'POST', body: note })).toEqual({ version: '2', notes: [note] });
      expect(
        (await status(webApp, options)).flatMap(({ id, state }) =>
          state === 'ready' ? [] : `${id} ${state}`,
        ),
      ).toEqual([expect.stringMatching(/^tell-db /), 'save skipped']);

      const [db, proxy] = [await podOf('db'), await podOf('proxy')];
      const server = join(cwd, 'app/server.cjs');
      writeFileSync(server, readFileSync(server, 'utf8').replace("VERSION = '2'", "VERSION = '3'"));
      const foretold = (await diff(webApp, options)).flatMap(({ changes }) =>
        changes.map(({ action, object }) => `${action} ${object.replace(/:.*/, '')}`),
      );
      expect(foretold.toSorted()).toEqual([
        'create Image/web-image',
        'create Image/web-image',
        'recreate Job/web-app/migrate',
        'update Deployment/web-app/web',
      ]);
      await up();
      await expect.poll(notes).toEqual({ version: '3', notes: [note] });
      expect([await podOf('db'), await podOf('proxy')]).toEqual([db, proxy]);

      const old = await password();
      const rotation = await up({ rotate: 'login' });
      expect(await password()).not.toBe(old);
      expect(rotation.warnings).toEqual([]);
      await expect.poll(notes).toEqual({ version: '3', notes: [note] });
      const withOld = [
        'sh',
        '-c',
        'PGPASSWORD=$(cat) psql --host=127.0.0.1 --username=postgres --command=""',
      ];
      expect(
        (await kube.exec('statefulset/db', withOld, { namespace, input: old, reject: false })).stderr,
      ).toContain('password authentication failed');

      await succeeded(start(webApp, options, down).ended);
      expect(await kube.list('deployments', { namespace })).toEqual([]);
      await up();
      await expect.poll(notes).toEqual({ version: '3', notes: [note] });

      const lines = [];
      await logs(webApp, { ...options, step: 'web', onLine: ({ line }) => lines.push(line) });
      expect(lines).toContain('version 3 listens on port 8080');
      expect((await history(webApp, options)).map(({ action, ok }) => [action, ok])).toEqual(
        ['up', 'up', 'up', 'down', 'up'].map((action) => [action, true]),
      );
      await succeeded(start(webApp, options, down).ended);
    },
  );

test
  .runIf(canBuildWebApp)
  .concurrent(
    "PostgreSQL takes a chart's generated password after down and up, and has its rows",
    { timeout: 600_000 },
    async ({ expect }) => {
      const { install, remove, kube, names } = fresh();
      const chart = chartWith({
        'login.yaml': secretWith('login', { password: '{{ randAlphaNum 24 }}' }),
        'db.yaml': readFileSync('examples/web-app/k8s/db.yaml', 'utf8'),
      });
      const steps = [helmChart('db', { chart })];
      // Over TCP, the server asks for the password that its volume was made with. The pod has that of the Secret.
      const script = 'PGPASSWORD=$POSTGRES_PASSWORD psql --host=127.0.0.1 --username=postgres -At';
      const sql = async (input) =>
        (await kube.exec('statefulset/db', ['sh', '-c', script], { input })).stdout;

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
