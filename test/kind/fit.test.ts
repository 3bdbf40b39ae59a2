import { test } from 'vitest';
import { kubectlApply } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { FAULTS } from '../support/faults.ts';
import { deployment, PROBED } from '../support/objects.ts';

const fresh = useCluster();
const FORESEEN =
  /^(missing-(secret|config-map|key|claim|storage-class)|service-account|priority-class|node-selector|too-much-cpu|invalid-pod)$/;

test.concurrent.for(FAULTS.filter(({ name }) => FORESEEN.test(name)))(
  '$name is refused before any change, with the cause that the wait finds',
  async ({ objects, cause }, { expect }) => {
    const { attempt, kube, namespace } = fresh();
    const { diagnosis, started } = await attempt([kubectlApply('app', { objects })], { timeout: '20s' });
    expect([diagnosis?.cause, started]).toEqual([cause, []]);
    expect(await kube.get(`namespace/${namespace}`)).toBeUndefined();
  },
);

test.concurrent('an upgrade whose new pod cannot start beside the old one is refused, until the old one goes first', async ({
  expect,
  onTestFinished,
}) => {
  const { attempt, install, kube, namespace } = fresh();
  onTestFinished(() => kube.delete(`ns/${namespace}`));
  const web = (seconds, strategy) => {
    const container = {
      ...PROBED,
      command: ['sleep', seconds],
      ports: [{ containerPort: 80, hostPort: 18_427 }],
    };
    return [kubectlApply('web', { objects: [deployment('web', { container }, { strategy })] })];
  };
  await install(web('998'));
  const { diagnosis, started } = await attempt(web('999'));
  expect([diagnosis.cause, started]).toEqual(['rollout-deadlock', []]);
  expect(diagnosis.summary).toContain('its host port 18427 is taken by Pod/');
  expect((await install(web('999', { type: 'Recreate' }))).warnings).toEqual([]);
});
