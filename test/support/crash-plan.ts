import { join } from 'node:path';
import { plan } from 'slipway';
import { helmChart, kubectlApply, task } from 'slipway/steps';
import { configMap, deployment, object, statefulSet, widgets } from './objects.ts';

/**
 * Two versions of one install. The second drops an object and a step, moves an object, renames a step, recreates
 * an object and upgrades a chart. Every name that is not in its namespaces holds `id`.
 */
export function crashPlan(id, version, charts) {
  const isNew = version === 2;
  const { crd, widget } = widgets({ status: false, group: `${id}.example.com` });
  const role = object('rbac.authorization.k8s.io/v1', 'ClusterRole', id, { rules: [] });
  const base = kubectlApply(isNew ? 'foundation' : 'base', {
    recreate: true,
    objects: [
      crd,
      role,
      { ...configMap('frozen', { version: `${version}` }), immutable: true },
      ...(isNew ? [configMap('added')] : [configMap('dropped'), configMap('moved')]),
    ],
  });
  const app = helmChart('app', { chart: join(charts, `v${version}`), after: base });
  const data = kubectlApply('data', {
    namespace: `${id}-data`,
    after: base,
    objects: [statefulSet('db'), widget('w'), ...(isNew ? [configMap('moved', {}, { namespace: id })] : [])],
  });
  const seed = task('seed', {
    once: true,
    after: app,
    run: (_, { kube }) => kube.apply(configMap('seeded')).then(() => {}),
    undo: (_, { kube }) => kube.delete('cm/seeded'),
  });
  const extra = isNew ? [] : [kubectlApply('extra', { objects: [deployment('extra')], after: app })];
  return plan(id, { namespace: id, stateNamespace: `${id}-state`, steps: [data, seed, extra] });
}
