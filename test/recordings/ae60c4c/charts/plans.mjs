import { plan, sensitive } from 'slipway';
import { helmChart, secret } from 'slipway/steps';

const pre = 'pre-install,pre-upgrade';
const post = 'post-install,post-upgrade';

const chart = (id, values, { extra = true }, options) =>
  helmChart(id, { chart: './chart', values: { colour: 'blue', extra, ...values }, crds: 'skip', ...options });

const STEPS = {
  finished: (given) => [
    chart('plain', { web: true, data: true, hooks: { pre, post, last: 'pre-delete' } }, given, { crds: undefined }),
    chart('edited', { web: true, token: sensitive('token-0ld-4711'), hooks: { pre } }, given, {
      transform: (object) => ({ ...object, metadata: { ...object.metadata, labels: { team: 'shop' } } }),
      restartOn: [secret('login', { keys: { password: { generate: 24 } } })],
      ignoreFields: ['spec.replicas'],
    }),
    ...(given.helm === 3 ? [chart('sloppy', { web: true, sloppy: given.extra ?? true }, given)] : []),
  ],
  // The first run had `isFirst`. The second was killed while each release was in a hook.
  killed: ({ isFirst, ...given }) => [
    ...(isFirst ? [] : [chart('installing', { hooks: { post } }, given)]),
    chart('upgrading', { colour: isFirst ? 'red' : 'blue', hooks: { post } }, given),
    chart('repairing', { token: sensitive('token-0ld-4711'), hooks: { post } }, given),
    chart('returning', { colour: isFirst ? 'red' : 'blue', hooks: { post, back: 'post-rollback' } }, given, {
      rollbackOnFailure: true,
    }),
  ],
  leaving: (given) => [chart('leaving', { hooks: { last: 'pre-delete' } }, given)],
};

/** `extra: false` drops some fields, and mends what only Helm 3 accepts. */
export function planOf(scene, given) {
  const name = `${scene}-${given.helm}`;
  return plan(name, { namespace: name, steps: STEPS[scene](given) });
}
