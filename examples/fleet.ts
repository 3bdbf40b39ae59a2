// One plan on many clusters, from one process: npx jiti fleet.ts CONTEXT…
// Each run has its own connections, lock and deadlines, so a cluster that is down holds up no other.
import pLimit from 'p-limit';
import { InstallError, plan, run } from 'slipway';
import { detectDistro, kubectlApply } from 'slipway/steps';

const distro = detectDistro('platform').map((found) => found.distro);
const settings = kubectlApply('settings', {
  objects: [{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'agent' }, data: { distro } }],
});
const agent = plan('agent', { namespace: 'agent', steps: [settings], outputs: { distro } });

await pLimit(20).map(process.argv.slice(2), async (context) => {
  try {
    const { outputs } = await run(agent, { cluster: { context } });
    console.log(`${context}: installed on ${outputs.distro}`);
  } catch (error) {
    if (!(error instanceof InstallError)) throw error;
    console.log(`${context}: ${error.message}`);
    process.exitCode = 1;
  }
});
