import { helmChart, kubectlApply } from 'slipway/steps';
import { chartWith } from './files.ts';

/** The ways to install objects, which must all keep the same promises. */
export const WAYS = [
  { way: 'a manifest', stepOf: (objects, options) => kubectlApply('app', { objects, ...options }) },
  {
    way: 'a chart',
    isChart: true,
    stepOf: (objects, options) => helmChart('app', { chart: chartWith({ 'all.yaml': objects }), ...options }),
  },
];

/** What a diff would do, by object, without the test's namespace. */
export const actionsIn = (steps) =>
  Object.fromEntries(
    steps.flatMap(({ changes }) =>
      changes.map(({ object, action }) => [object.replace(/\/t-\w+\//, '/'), action]),
    ),
  );

export const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }, object) => ({
  ...object,
  metadata: { ...object.metadata, ownerReferences: [{ apiVersion, kind, name, uid }] },
});
