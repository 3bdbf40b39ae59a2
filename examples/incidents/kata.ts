// Kata on OpenShift. A KataConfig leads to a MachineConfigPool and a DaemonSet that appear late, the
// operator logs an error that it then retries, and discovery is throttled for seconds.
import { group, plan } from 'slipway';
import { detectDistro, helmChart, kubectlApply, waitFor } from 'slipway/steps';

const isOpenShift = detectDistro('platform').map(({ distro }) => distro === 'openshift');

const kata = group('kata', { when: isOpenShift }, () => {
  const operator = helmChart('operator', { chart: './stand-ins/controller', values: { role: 'kata' } });
  const config = kubectlApply('config', {
    objects: [
      { apiVersion: 'kataconfiguration.openshift.io/v1', kind: 'KataConfig', metadata: { name: 'kata' } },
    ],
    after: [operator],
    // The real one reboots every node.
    timeout: '1h',
  });
  const late = { after: [operator], timeout: '1h' };
  const pool = waitFor('pool', {
    resource: 'machineconfigpool.machineconfiguration.openshift.io/kata-oc',
    ...late,
  });
  const monitor = waitFor('monitor', { resource: 'daemonset/kata-monitor', ...late });
  return [config, pool, monitor];
});

export default plan('kata', { namespace: 'kata', steps: kata });
