import { afterAll, expect, test } from 'vitest';
import { failureOf, startSandbox } from 'slipway/testing';
import blog from './apps/blog.ts';
import wiki from './apps/wiki.ts';

// Each app has a namespace of its own, so one sandbox serves every test.
const sandbox = await startSandbox({ distro: 'talos', provider: 'civo', webhooks: true });
afterAll(() => sandbox.stop());

async function containerOf(app: string) {
  const deployment = await sandbox.kube.get(`deployment/${app}`, { namespace: app });
  return deployment?.spec?.template.spec?.containers[0];
}

test('an upgrade keeps the title and the generated password', async () => {
  const installed = await sandbox.up(wiki, { inputs: { title: 'Notes' } });
  const upgraded = await sandbox.up(wiki, { preset: 'large' });

  expect(upgraded.outputs.adminPassword).toBe(installed.outputs.adminPassword);
  expect(await containerOf('wiki')).toMatchObject({
    env: expect.arrayContaining([{ name: 'TITLE', value: 'Notes' }]),
    resources: { requests: { memory: '128Mi' } },
  });
});

test("an upgrade that the cluster's policy denies leaves the app as it was", async () => {
  await sandbox.webhook('budget.example.com', {
    on: 'deployments',
    namespace: 'blog',
    deny: ({ spec }) =>
      spec?.template.spec?.containers[0]?.resources?.requests?.memory !== '32Mi' && 'over budget',
  });
  await sandbox.up(blog);

  const { step, message } = await failureOf(sandbox.up(blog, { preset: 'large' }));
  expect([step, message]).toEqual(['blog', expect.stringContaining('over budget')]);
  expect((await containerOf('blog'))?.resources?.requests).toEqual({ memory: '32Mi' });
});
