import { expect, onTestFinished, test } from 'vitest';
import { startSandbox } from 'slipway/testing';
import webApp from './plan.ts';

test('the smoke test waits until the proxy answers, and a new password rolls the app', async () => {
  const sandbox = await startSandbox({ cwd: import.meta.dirname });
  onTestFinished(sandbox.stop);
  const statuses = [404, 502, 200];
  sandbox
    .pods({ name: 'proxy' })
    .serve((_request, response) => response.writeHead(statuses.shift() ?? 200).end());
  const readWeb = () => sandbox.kube.get('deployment/web', { namespace: 'web-app' });

  const { outputs } = await sandbox.up(webApp);
  expect(statuses).toEqual([]);
  expect((await readWeb())?.spec?.template.spec?.containers[0]?.image).toBe(outputs.image);

  await sandbox.up(webApp, { rotate: 'login' });
  expect((await readWeb())?.metadata.generation).toBe(2);
});

test('a backup runs each time that it is asked for, and the install stays healthy', async () => {
  const sandbox = await startSandbox({ cwd: import.meta.dirname });
  onTestFinished(sandbox.stop);
  sandbox.pods({ name: 'proxy' }).serve((_request, response) => response.end());
  const backUp = async () => {
    await sandbox.runAction(webApp, 'backup', { inputs: { name: 'friday' } });
    return (await sandbox.kube.get('job/backup', { namespace: 'web-app' }))?.metadata.uid;
  };

  await sandbox.up(webApp);
  expect(await sandbox.kube.get('job/save', { namespace: 'web-app' })).toBeUndefined();
  expect(await backUp()).not.toBe(await backUp());
  expect((await sandbox.diff(webApp)).flatMap(({ changes }) => changes)).toEqual([]);
});
