// Redpanda in CI. One pod of three hung in its postStart hook. Old FailedMount warnings and an exit code
// 137 misled for weeks, and nobody had the earlier logs. Run it with --report to keep them.
import { plan } from 'slipway';
import { helmChart } from 'slipway/steps';

const redpanda = helmChart('redpanda', { chart: './stand-ins/redpanda', timeout: '75s' });

export default plan('redpanda', { namespace: 'redpanda', steps: [redpanda] });
