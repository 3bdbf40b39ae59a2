import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import { helmChart, kubectlApply, waitFor } from 'slipway/steps';
import { fitToWidth } from '../../packages/cli/src/reporters/fit.ts';
import { useCluster } from '../support/cluster.ts';
import { expectedDiagnosis, FAULTS } from '../support/faults.ts';
import { chartFiles, folderWith } from '../support/files.ts';
import { deployment } from '../support/objects.ts';

const fresh = useCluster();
/** Set it to write the unit suite's recordings anew. */
const isRecording = Boolean(process.env.SLIPWAY_RECORD);

/**
 * The unit suite judges the recording of every fault. These show that the evidence is still gathered: logs, events,
 * a missing object, storage, a controller's refusal, a node, a Service, a custom resource, and Helm's hooks.
 */
const SAMPLE = new Set([
  'crash',
  'readiness-probe',
  'missing-secret',
  'missing-storage-class',
  'quota',
  'absent-node',
  'node-selector',
  'unattached-volume',
  'shared-volume',
  'selector-typo',
  'own-condition',
  'deleted-hook',
  'blocked-hook',
]);
const faults =
  isRecording || process.env.SLIPWAY_ALL_FAULTS ? FAULTS : FAULTS.filter(({ name }) => SAMPLE.has(name));

test.concurrent.for(faults)('$name is diagnosed as $cause', async (fault, { expect, onTestFinished }) => {
  const { begin, namespace, kube } = fresh();
  onTestFinished(() => kube.delete(`ns/${namespace}`));
  const objects = typeof fault.objects === 'function' ? fault.objects(namespace) : fault.objects;
  const step = fault.chart
    ? helmChart('app', { chart: folderWith(chartFiles({ 'all.yaml': objects })) })
    : kubectlApply('app', { objects });
  const [report, controller] = [folderWith(), new AbortController()];
  const isSlow = fault.outlook === 'slow';
  // What cannot heal must end the run even where giving up is turned off.
  const giveUpAfter = fault.outlook === 'hopeless' ? false : '8s';
  const running = begin([step], {
    report,
    giveUpAfter,
    validate: false,
    signal: controller.signal,
    timeout: isSlow && isRecording ? '30s' : '150s',
  });
  const expected = expectedDiagnosis(fault, expect);

  // What is merely slow would take its whole timeout, so it is the live diagnosis that is checked.
  if (isSlow && !isRecording) {
    const suspicion = await running.suspicion(fault.says);
    controller.abort();
    await running.ended;
    return expect(suspicion).toMatchObject(expected);
  }

  const { diagnosis, error, result } = await running.ended;
  expect(diagnosis, error?.message).toMatchObject(expected);
  expect(result.steps[0].otherDiagnoses).toBeUndefined();
  expect(error.message.includes('timed out after')).toBe(isSlow);
  expect(fitToWidth(error.message, 80).split('\n').length).toBeLessThanOrEqual(25);
  return isRecording && record(report, fault.name);
});

test.concurrent('an old pod that ignores SIGTERM is named while it holds up a rollout', async ({
  expect,
}) => {
  const { install, begin } = fresh();
  const web = (command) =>
    kubectlApply('web', {
      objects: [
        deployment(
          'web',
          { container: { command }, terminationGracePeriodSeconds: 12 },
          { strategy: { type: 'Recreate' } },
        ),
      ],
    });
  await install([web(['sleep', '998'])]);
  const running = begin([web(['sleep', '999'])], { giveUpAfter: '3s' });
  expect((await running.suspicion(/is still shutting down, for which it has 12s/)).cause).toBe(
    'slow-shutdown',
  );
  expect((await running.ended).statuses).toEqual({ web: 'ready' });
});

// After the others: the crash must be reported within three seconds, which takes a node that is not overloaded.
describe('a container with no probe', () => {
  test.concurrent.for(['kubectlApply', 'waitFor'])(
    'is not taken for ready by %s just before it crashes',
    async (kind, { expect }) => {
      const objects = [
        deployment('web', { container: { command: ['sh', '-c', 'echo no database; sleep 0.2; exit 1'] } }),
      ];
      const applied = kubectlApply('web', { objects, wait: kind === 'kubectlApply' });
      const step =
        kind === 'waitFor' ? waitFor('wait', { resource: 'deploy/web', after: [applied] }) : applied;
      const { diagnosis } = await fresh().attempt([step], { giveUpAfter: '8s' });
      expect(diagnosis).toMatchObject({
        cause: 'crash-loop',
        evidence: expect.arrayContaining(['| no database']),
      });
    },
  );
});

function record(report, name) {
  const [run] = readdirSync(join(report, 'evidence'));
  mkdirSync('test/recordings', { recursive: true });
  writeFileSync(
    `test/recordings/${name}.json`,
    `${readFileSync(join(report, 'evidence', run, 'app/evidence.json'), 'utf8')}\n`,
  );
}
