import { symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { defineStep, group, plan, report, runAction, sensitive, status } from 'slipway';
import { helmChart, kubectlApply, waitFor } from 'slipway/steps';
import { failureOf } from 'slipway/testing';
import { bareMachine, bundleOf, canBundle, filesInReport } from '../support/bundle.ts';
import { planFile } from '../support/command.ts';
import { chartWith, folderWith } from '../support/files.ts';
import {
  configMap,
  deployment,
  hook,
  job,
  object,
  PROBED,
  secretWith,
  unique,
  widgets,
} from '../support/objects.ts';
import { fileSandbox } from '../support/sandbox.ts';

const sandbox = await fileSandbox({ giveUpAfter: '2s' });
const LOG = 'FATAL licence gold has expired';
const LICENCE = {
  log: /licence (\S+) has expired/,
  summary: 'The licence $1 has expired.',
  hint: 'Renew it.',
  outlook: 'hopeless',
};
const FOUND = { cause: 'own-rule', summary: 'The licence gold has expired.', hint: 'Renew it.' };
const diagnoses = [LICENCE];
const web = deployment('web', { container: PROBED });

/** A plan whose pods all crash. */
function crashing(steps, options = {}, log = LOG) {
  const namespace = unique();
  sandbox.pods({ namespace }).crash({ log });
  return plan(namespace, { namespace, steps, ...options });
}
const diagnosisOf = async (broken) => (await failureOf(sandbox.up(broken))).diagnosis;
const app = defineStep({ kind: 'app', diagnoses, desire: () => ({ objects: [web] }) });

test.concurrent.for([
  ['a plan', () => crashing(kubectlApply('m', { objects: [web] }), { diagnoses })],
  ['a group', () => crashing(group('g', { diagnoses }, () => kubectlApply('m', { objects: [web] })))],
  ['a kind of step', () => crashing(app('a'))],
  ['a chart', () => crashing(helmChart('c', { chart: chartWith([web]), diagnoses }))],
  [
    'a wait',
    () =>
      crashing(
        waitFor('w', {
          resource: 'deploy/web',
          diagnoses,
          after: kubectlApply('m', { objects: [web], wait: false }),
        }),
      ),
  ],
])('the rule of %s names the cause', async ([, make], { expect }) => {
  expect(await diagnosisOf(make())).toMatchObject(FOUND);
});

test("a hook's log is matched", async () => {
  const chart = chartWith([job('seed', {}, { backoffLimit: 0 }, hook('pre-install'))]);
  expect(await diagnosisOf(crashing(helmChart('c', { chart, diagnoses })))).toMatchObject({
    ...FOUND,
    summary: `${FOUND.summary} It holds up the release, as a pre-install hook.`,
  });
});

test("the log of a custom resource's operator is matched, although the resource has a pod", async () => {
  const { crd, widget } = widgets({ status: false });
  const namespace = unique();
  const on = (steps) => plan(unique(), { namespace, steps });
  const operator = deployment('widget-operator', { container: PROBED });
  sandbox.pods({ namespace, name: 'widget-operator' }).neverReady({ log: LOG });
  const pending = widget('w', { status: { phase: 'Pending' } });
  await sandbox.up(on(kubectlApply('set-up', { objects: [crd, operator, pending], wait: false })));
  const { apiVersion, kind, metadata } = await sandbox.kube.get({ ...pending, name: 'w', namespace });
  const ownerReferences = [{ apiVersion, kind, name: 'w', uid: metadata.uid }];
  await sandbox.kube.create(
    object('v1', 'Pod', 'part', { metadata: { namespace, ownerReferences }, spec: web.spec.template.spec }),
  );
  const waiting = waitFor('w', { resource: `${crd.metadata.name}/w`, diagnoses });
  expect(await diagnosisOf(on(waiting))).toMatchObject({ ...FOUND, object: `Widget/${namespace}/w` });
});

test("a step's rule comes before its kind's and the plan's", async () => {
  const [own, ofPlan] = ['step', 'plan'].map((cause) => [{ ...LICENCE, cause }]);
  expect((await diagnosisOf(crashing(app('a', { diagnoses: own }), { diagnoses: ofPlan }))).cause).toBe(
    'step',
  );
});

test("an action has the plan's rules, and its failed Job need not be deleted", async () => {
  const steps = kubectlApply('backup', { objects: [job('backup', {}, { backoffLimit: 0 })] });
  const failing = async (options) => {
    const broken = crashing(kubectlApply('m', { objects: [configMap('c')] }), {
      actions: { backup: { steps } },
      ...options,
    });
    await sandbox.up(broken);
    return (await failureOf(runAction(broken, 'backup', { cluster: sandbox.cluster }))).diagnosis;
  };
  expect(await failing({ diagnoses })).toMatchObject(FOUND);
  expect(await failing({})).toMatchObject({
    cause: 'job-failed',
    hint: expect.stringContaining('is made anew'),
  });
});

test('a rule that throws only warns', async () => {
  const find = () => JSON.parse('{');
  const running = sandbox.up(
    crashing(kubectlApply('m', { objects: [web], diagnoses: [{ on: 'pod', find }] })),
  );
  const failure = failureOf(running);
  await running.reports(/a rule of "diagnoses" has failed on Pod/);
  expect((await failure).diagnosis.cause).toBe('crash-loop');
});

test("status and the report use a step's rule, and a secret in a group stays masked", async () => {
  const key = 'k3y-0f-the-cust0mer';
  const reader = deployment('web', {
    container: { ...PROBED, envFrom: [{ secretRef: { name: 'licence' } }] },
  });
  const objects = [secretWith('licence', { key: sensitive(key) }), reader];
  const broken = crashing(kubectlApply('m', { objects, diagnoses }), {}, `FATAL licence ${key} has expired`);
  const masked = 'The licence [redacted] has expired.';

  const { diagnosis, message } = await failureOf(sandbox.up(broken));
  const steps = await status(broken, { cluster: sandbox.cluster });
  const out = join(folderWith(), 'report.tar.gz');
  await report(broken, { cluster: sandbox.cluster, out });
  const files = await filesInReport(out);

  expect([diagnosis.summary, steps[0].diagnosis.summary]).toEqual([masked, masked]);
  expect(files['index.html']).toContain('Renew it.');
  expect(JSON.stringify([message, diagnosis, steps, files])).not.toContain(key);
});

test.runIf(canBundle)("a vendor's rule goes into its bundle, and is only for its own step", async () => {
  const namespace = unique();
  sandbox.pods({ namespace }).crash({ log: LOG });
  const cwd = folderWith({
    'web.yaml': web,
    'other.yaml': deployment('other', { container: PROBED }),
    'plan.ts': planFile(`const diagnoses = [{ ...${JSON.stringify(LICENCE)}, log: ${LICENCE.log} }];
      const other = kubectlApply('other', { from: './other.yaml', wait: false });
      export default plan('${namespace}', {
        namespace: '${namespace}',
        steps: kubectlApply('web', { from: './web.yaml', diagnoses, after: other }),
      });`),
  });
  symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
  const { file } = await bundleOf(cwd);
  const machine = bareMachine({
    KUBECONFIG: join(folderWith({ config: sandbox.cluster.kubeconfig }), 'config'),
  });

  const { all } = await machine(file, ['up'], { all: true });
  expect(all).toMatch(/failed: The licence gold has expired\.\n[^]*\n +Hint: Renew it\.\n/);
  const { stdout } = await machine(file, ['doctor', '--json']);
  expect(stdout.split('\n').map((line) => JSON.parse(line))).toMatchObject([
    { ...FOUND, object: expect.stringContaining('/web-') },
    {
      cause: 'crash-loop',
      object: expect.stringContaining('/other-'),
      hint: expect.stringContaining('For the vendor'),
    },
  ]);
});
