import { describe, test } from 'vitest';
import { plan } from 'slipway';
import { helmChart, kubectlApply } from 'slipway/steps';
import { failureOf } from 'slipway/testing';
import { chartWith } from '../support/files.ts';
import { workload } from '../support/objects.ts';
import { fileSandbox, freshNamespace } from '../support/sandbox.ts';

const sandbox = await fileSandbox({ giveUpAfter: '1s' });
const db = (image, spec) => workload('StatefulSet', 'db', { container: { image } }, spec);

describe.concurrent('a StatefulSet whose pod cannot start', () => {
  test.for([
    ['a manifest', (object) => kubectlApply('db', { objects: [object] })],
    ['a chart', (object) => helmChart('db', { chart: chartWith({ 'a.yaml': object }) })],
  ])('takes the corrected template of %s, and keeps the pods that run', async ([, stepFor], { expect }) => {
    const { namespace } = freshNamespace();
    const using = (image) => plan(namespace, { namespace, steps: [stepFor(db(image, { replicas: 2 }))] });
    const images = async () =>
      (await sandbox.kube.list('pods', { namespace })).map(({ spec }) => spec.containers[0].image);
    sandbox.pods({ namespace, image: 'db:typo' }).cannotStart('ErrImagePull');
    await failureOf(sandbox.up(using('db:typo')));
    await sandbox.up(using('db:1'), { giveUpAfter: '1m' });

    const { metadata } = await sandbox.kube.get('pod/db-0', { namespace });
    await failureOf(sandbox.up(using('db:typo')));
    expect(await images()).toEqual(['db:1', 'db:typo']);
    await sandbox.up(using('db:1'), { giveUpAfter: '1m' });
    expect([await images(), (await sandbox.kube.get('pod/db-0', { namespace })).metadata.uid]).toEqual([
      ['db:1', 'db:1'],
      metadata.uid,
    ]);
  });

  test('keeps that pod under OnDelete', async ({ expect }) => {
    const { namespace, applying } = freshNamespace();
    const onDelete = { updateStrategy: { type: 'OnDelete' } };
    sandbox.pods({ namespace, image: 'db:typo' }).cannotStart('ErrImagePull');
    await failureOf(sandbox.up(applying(db('db:typo', onDelete))));
    expect((await failureOf(sandbox.up(applying(db('db:1', onDelete))))).diagnosis.cause).toBe(
      'stuck-rollout',
    );
  });
});
