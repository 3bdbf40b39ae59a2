import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import http from 'node:http';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { bareMachine, bundleOf, canBundle } from '../support/bundle.ts';
import { useCluster } from '../support/cluster.ts';
import { eventsIn, planFile, slipway } from '../support/command.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { deployment, hook, job, widgets } from '../support/objects.ts';
import { canRun } from '../support/programs.ts';
import { LOGIN, REGISTRY, startRegistry } from '../support/registry.ts';
import { serve } from '../support/servers.ts';

const cluster = useCluster();
const MIB = 2 ** 20;

/** An operator's chart that names an image in each of the ways that charts do. */
function operatorIn(namespace, host, pinned = `${host}/init:1`) {
  const { crd, widget } = widgets({ status: false });
  const container = {
    image: `${host}/operator:1`,
    args: [`--reloader-image=${host}/argument:1`, '--docs=example.com/guide'],
    env: [{ name: 'RELATED_IMAGE_AGENT', value: `${host}/variable:1` }],
  };
  const chart = chartWith({
    'all.yaml': [
      deployment(
        'operator',
        { container, initContainers: [{ name: 'init', image: pinned }] },
        { replicas: 0 },
      ),
      job('migrate', { container: { image: `${host}/hook:1` } }, {}, hook('pre-install')),
    ],
  });
  const resource = widget('w', {
    spec: { image: `${host}/custom:1`, sidecar: { image: { repository: `${host}/split`, tag: '1' } } },
  });
  const steps = `helmChart('operator', { chart: new URL(${JSON.stringify(`../${chart.split('/').at(-1)}`)}, import.meta.url).pathname }),
    kubectlApply('widget', { objects: ${JSON.stringify([crd, resource])} }),
    kubectlApply('off', { when: false, objects: [${JSON.stringify(job('off', { container: { image: `${host}/off:1` } }))}] })`;
  const cwd = folderWith({
    'plan.ts': planFile(
      `export default plan('${namespace}', { namespace: '${namespace}', images: ['${host}/declared:1'], steps: [${steps}] });`,
    ),
  });
  return { cwd, kind: { apiVersion: resource.apiVersion, kind: 'Widget' } };
}

const NAMES = ['argument', 'custom', 'declared', 'hook', 'init', 'off', 'operator', 'split', 'variable'];

test('images lists what the rendered plan uses, under any condition', async () => {
  const { cwd } = operatorIn('listed', 'registry.example.com');
  const { stdout } = await slipway(['images', 'plan.ts'], { cwd, reject: true });
  expect(stdout.split('\n')).toEqual(NAMES.map((name) => `registry.example.com/${name}:1`));
});

test.runIf(canBundle && REGISTRY && canRun('crane'))(
  'a bundle pushes its images once, and points every pod at the copies',
  { timeout: 400_000 },
  async () => {
    const { namespace, kubeconfig, kube } = cluster();
    let stopSource;
    const source = await startRegistry({ isOpen: true, onStop: (stop) => (stopSource = stop) });
    const layers = folderWith({
      shared: randomBytes(8 * MIB),
      ...Object.fromEntries(NAMES.map((name) => [name, name])),
    });
    const crane = async (...args) => (await execa('crane', args, { cwd: layers })).stdout;
    for (const name of ['shared', ...NAMES])
      await execa('tar', ['-cf', `${name}.tar`, name], { cwd: layers });
    for (const name of NAMES)
      await crane('append', '-f', 'shared.tar', '-f', `${name}.tar`, '-t', `${source}/${name}:1`);
    const digests = {};
    for (const name of NAMES) digests[name] = await crane('digest', `${source}/${name}:1`);
    const { cwd, kind } = operatorIn(namespace, source, `${source}/init:1@${digests.init}`);

    const { file } = await bundleOf(cwd, ['--images']);
    await stopSource();
    const { stdout: listing } = await execa('sh', [
      '-c',
      'tail -c +$((4097 + $(grep -aom1 "head -c [0-9]* | (cd" "$0" | tr -dc 0-9))) "$0" | tar -tv',
      file,
    ]);
    expect(listing.match(/ \d{7,} /g)).toHaveLength(1);
    expect(listing).toMatch(/ oci-layout\n.* index\.json\n/);
    expect(statSync(file).size).toBeGreaterThan(8 * MIB);

    const target = await startRegistry();
    const uploads = [];
    const { url } = await serve((request, response) => {
      const { method, headers } = request;
      if (/^(POST|PATCH|PUT)$/.test(method)) uploads.push(request.url);
      const onward = http.request(`http://${target}${request.url}`, { method, headers });
      request.pipe(
        onward.on('response', (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers))),
      );
    });
    const { host } = new URL(url);
    const run = bareMachine({ KUBECONFIG: kubeconfig });
    const said = async (args, env) => (await run(file, args, { all: true, env })).all;
    expect(await said(['up'])).toContain(
      'is not kind, so the images cannot be loaded into it. Pass --registry',
    );
    expect(await said(['up', `--registry=${url}`])).toContain('with no scheme');
    expect(await said(['up', `--registry=${host}/team`])).toContain('and --registry-username for a user');
    expect(await kube.get(`namespace/${namespace}`)).toBeUndefined();

    const auth = btoa(`${LOGIN.username}:${LOGIN.password}`);
    const env = { DOCKER_CONFIG: folderWith({ 'config.json': { auths: { [host]: { auth } } } }) };
    const repository = (name) => `${host}/team/${source.replace(':', '-')}/${name}`;
    const copy = (name) => `${repository(name)}:1@${digests[name]}`;
    const events = eventsIn(
      (await run(file, ['up', `--registry=${host}/team`, '--json'], { env, reject: true })).stdout,
    );
    const told = events.filter(
      ({ type, id }) => type === 'warning' || (type === 'progress' && id === 'bundle.images'),
    );
    expect(told.map(({ message }) => message)).toEqual([
      `asking ${host}/team which images it has`,
      ...told.slice(1, -2).map(() => expect.stringMatching(/^pushing \[#*-+\] \d+ of 73 MiB$/)),
      `pushing [${'#'.repeat(20)}] 73 of 73 MiB`,
      `9 images of 9 pushed to ${host}/team`,
    ]);

    const {
      containers: [main],
      initContainers: [init],
    } = (await kube.get('deployment/operator')).spec.template.spec;
    const [widget] = await kube.list(kind);
    const migration = (await kube.get('job/migrate')).spec.template.spec.containers[0];
    expect([
      main.image,
      init.image,
      main.args,
      main.env[0].value,
      migration.image,
      widget.spec.image,
    ]).toEqual([
      copy('operator'),
      copy('init'),
      [`--reloader-image=${copy('argument')}`, '--docs=example.com/guide'],
      copy('variable'),
      copy('hook'),
      copy('custom'),
    ]);
    expect(widget.spec.sidecar.image).toEqual({ repository: repository('split'), tag: `1@${digests.split}` });
    await execa('crane', ['validate', `--remote=${init.image}`], { env });

    // The registry is recorded.
    uploads.length = 0;
    expect((await run(file, ['diff', '--exit-code'], { env })).exitCode).toBe(0);
    expect([await said(['up'], env), uploads]).toEqual([expect.stringContaining('0 images of 9 pushed'), []]);
    expect((await kube.get('deployment/operator')).metadata.generation).toBe(1);

    const removal = await slipway(['down', 'plan.ts', '--yes'], { cwd, env: { KUBECONFIG: kubeconfig } });
    expect([removal.exitCode, await kube.list('deployments')]).toEqual([0, []]);
  },
);
