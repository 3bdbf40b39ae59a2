import { describe, expect, test } from 'vitest';
import { clusterFromKubeconfig } from 'slipway/kube';
import { helmChart, kubectlApply, task } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { planFile, slipway } from '../support/command.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { configMap, deployment, NOWHERE, widgets } from '../support/objects.ts';
import { proxyTo, serve } from '../support/servers.ts';

const fresh = useCluster();
const MISSPELT = deployment('last', {}, { replicsa: 2 });
const frozen = (k) => ({ ...configMap('frozen', { k }), immutable: true });
const tools = { helm: HELMS[1].helm };

/** Options whose run goes through a proxy, and the requests that pass it. */
async function watched({ kubeconfigText }) {
  const requests = [];
  const kubeconfig = await proxyTo(kubeconfigText, ({ method, url }, _response, forward) => {
    requests.push(`${method} ${url}`);
    return forward();
  });
  return { requests, cluster: clusterFromKubeconfig(kubeconfig) };
}

describe('before the first write', () => {
  const stepsOf = (version, { last = [configMap('last')], chart = [frozen('1')], ran = [] } = {}) => {
    const app = kubectlApply('app', { objects: [configMap('app', { version })] });
    const migrate = task('migrate', { after: [app], run: () => void ran.push(version) });
    return [
      kubectlApply('last', { objects: last, after: [migrate] }),
      helmChart('chart', { chart: chartWith({ 'all.yaml': chart }), after: [app] }),
    ];
  };

  test('up reports all that can never work, and writes nothing. diff lists the same', async () => {
    const cluster = fresh({ tools });
    await cluster.install(stepsOf('1'));
    const [ran, { requests, cluster: through }] = [[], await watched(cluster)];
    const steps = stepsOf('2', { last: [MISSPELT], chart: [frozen('2')], ran });
    const { statuses, result } = await cluster.attempt(steps, { cluster: through });

    expect(statuses).toEqual({ app: 'cancelled', migrate: 'cancelled', last: 'failed', chart: 'failed' });
    const errors = Object.fromEntries(result.steps.flatMap(({ id, error }) => (error ? [[id, error]] : [])));
    expect(errors).toMatchObject({
      last: { code: 'INVALID_OBJECT', message: expect.stringMatching(/last \(objects\[0\]\): .*replicsa/) },
      chart: { code: 'IMMUTABLE_FIELD', message: expect.stringContaining('recreate: true') },
    });
    expect([ran, requests.filter((one) => !/^GET|dryRun=All/.test(one))]).toEqual([[], []]);

    const foretold = (await cluster.diff(steps)).flatMap(({ id, changes }) =>
      changes.flatMap(({ refusal }) => (refusal ? `${id} ${refusal.code}` : [])),
    );
    expect(foretold.toSorted()).toEqual(['chart IMMUTABLE_FIELD', 'last INVALID_OBJECT']);
  });

  test.for([{ keepGoing: true }, { validate: false }])(
    'with %j, the steps before it still run',
    async (options) => {
      const ran = [];
      const { statuses } = await fresh({ tools }).attempt(stepsOf('1', { last: [MISSPELT], ran }), options);
      expect([statuses.app, statuses.last, ran]).toEqual(['ready', 'failed', ['1']]);
    },
  );

  test.for(HELMS)('a template that fails stops the run, on Helm $major', async ({ helm }) => {
    const cluster = fresh({ tools: { helm } });
    const chart = chartWith({ 'a.yaml': '{{ required "a host is needed" .Values.host }}' });
    const after = [task('first', { run() {} })];
    const { statuses, error } = await cluster.attempt([helmChart('chart', { chart, after })]);
    expect([statuses.first, error.code]).toEqual(['cancelled', 'INVALID_MANIFEST']);
  });

  test('what an earlier step mends is no refusal', async () => {
    const { install, kube } = fresh();
    const [narrow, wide] = [{ a: { type: 'string' } }, { a: { type: 'string' }, b: { type: 'string' } }];
    const { group, widget } = widgets();
    const stepsWith = (properties, spec, k) => {
      const { crd } = widgets({ group, properties: { spec: { type: 'object', properties } } });
      const remove = task('remove', { run: () => kube.delete('configmap/frozen') });
      return [
        kubectlApply('widget', {
          objects: [widget('w', { spec })],
          wait: false,
          after: [kubectlApply('crd', { objects: [crd] })],
        }),
        kubectlApply('map', { objects: [frozen(k)], after: [remove] }),
      ];
    };
    await install(stepsWith(narrow, { a: '' }, '1'));
    await install(stepsWith(wide, { b: '' }, '2'));
    expect((await kube.get('configmap/frozen')).data).toEqual({ k: '2' });
  });

  test('an unchanged run sends no dry run, and every run fetches a source once', async () => {
    const cluster = fresh({ tools });
    let downloads = 0;
    const { url } = await serve((_request, response) =>
      response.end(JSON.stringify(configMap('remote', {}, { labels: { n: `${Math.sign(++downloads)}` } }))),
    );
    const steps = [
      kubectlApply('m', { from: `${url}/a.json` }),
      helmChart('chart', { chart: chartWith({ 'a.yaml': configMap('a', { k: '1' }) }) }),
    ];
    await cluster.install(steps);
    const { requests, cluster: through } = await watched(cluster);
    await cluster.install(steps, { cluster: through });
    expect([downloads, requests.filter((one) => one.includes('dryRun'))]).toEqual([2, []]);
  });

  test('the command ends a diff with the refusals, and takes --no-validate', async () => {
    const { kubeconfig, namespace } = fresh();
    const source = `const first = task('first', { run() { console.log('it ran'); } });
export default plan('${namespace}', { namespace: '${namespace}', steps: kubectlApply('m', { objects: [${JSON.stringify(MISSPELT)}], after: [first] }) });`;
    const cwd = folderWith({ 'plan.ts': planFile(source) });
    const output = async (...args) =>
      (await slipway([...args, 'plan.ts', '--kubeconfig', kubeconfig], { cwd })).stdout;
    expect(await output('diff')).toMatch(
      /would stop before any change, because of:\n {2}m: Deployment\S+ .*replicsa.*\n\n2 to create\.$/,
    );
    expect(
      [await output('up'), await output('up', '--no-validate')].map((text) => text.includes('it ran')),
    ).toEqual([false, true]);
  });
});

test('a failure starts with its cause, and names the step that makes what is missing', async () => {
  const { attempt } = fresh();
  const web = kubectlApply('web', {
    objects: [
      deployment('web', { ...NOWHERE, container: { envFrom: [{ configMapRef: { name: 'settings' } }] } }),
    ],
  });
  const { error, diagnosis } = await attempt(
    [kubectlApply('config', { objects: [configMap('settings')], after: [web] })],
    { giveUpAfter: '5s', validate: false },
  );
  expect(diagnosis).toMatchObject({
    cause: 'step-order',
    hint: expect.stringContaining('add "config" to this step'),
  });
  expect(error.message.split('\n')[0]).toMatch(
    /^Step "web" \(kubectlApply\) failed: Pod\S+ needs the ConfigMap "settings", which the step "config" makes/,
  );
});
