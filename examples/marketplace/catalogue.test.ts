import { afterAll, test } from 'vitest';
import { startSandbox } from 'slipway/testing';
import { catalogue } from './catalogue.ts';

const sandbox = await startSandbox({ distro: 'talos', provider: 'civo' });
afterAll(() => sandbox.stop());

test.for(catalogue)('$name goes through its whole life cycle', async ({ plan, cwd }) => {
  await sandbox.checkLifeCycle(plan, { cwd });
});
