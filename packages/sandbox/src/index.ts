export { COMPONENTS } from './components.ts';
export { SANDBOX_MODE, sandboxCluster } from './sandbox-cluster.ts';
export { startSandbox } from './sandbox.ts';
