import { expect, test } from 'vitest';
import { down, plan } from 'slipway';
import { helmChart } from 'slipway/steps';
import { useBadNetwork } from '../support/bad-network.ts';
import { HELMS } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, deployment, job, object, service, widgets } from '../support/objects.ts';
import { start } from '../support/runs.ts';

const ASKED = process.env.SLIPWAY_BAD_NETWORKS;

const hook = (events, more) => ({ annotations: { 'helm.sh/hook': events, ...more } });
const FLEETING = { 'helm.sh/hook-delete-policy': 'hook-succeeded' };

/** Each ConfigMap that is a hook stays as the proof that its event came. */
function shop(id, version) {
  const { crd, widget } = widgets({ status: false, group: `${id}.example.com` });
  const objects = [
    object('v1', 'ServiceAccount', 'web'),
    deployment('web', { container: { image: `web:${version}` } }),
    service('web'),
    widget('first', { spec: { version } }),
    configMap(`only-in-${version}`),
  ];
  const hooks = [
    job('migrate', {}, {}, hook('pre-install,pre-upgrade', FLEETING)),
    configMap('installed', {}, hook('post-install')),
    configMap('upgraded', {}, hook('post-upgrade')),
    job('drain', { serviceAccountName: 'web' }, {}, hook('pre-delete', FLEETING)),
    configMap('deleted', {}, hook('post-delete', { 'slipway/keep': 'true' })),
  ];
  const chart = chartWith({ 'objects.yaml': objects, 'hooks.yaml': hooks }, { 'crds/widgets.yaml': crd });
  return plan(id, { namespace: id, stateNamespace: `${id}-state`, steps: [helmChart('app', { chart })] });
}

const plans = new Map();
const phase = (version, options, verb) => (id, cluster, seed) => {
  const key = `${id} ${version}`;
  plans.set(key, plans.get(key) ?? shop(id, version));
  return start(
    plans.get(key),
    { cluster, tools: { helm: HELMS[seed % 2].helm }, timeout: '10m', ...options },
    verb,
  );
};
const phases = {
  install: phase(1),
  again: phase(1),
  upgrade: phase(2),
  down: phase(2, {}, down),
  purge: phase(2, { purge: true }, down),
};
const { seeds, undisturbed, lifeOf } = useBadNetwork({
  count: Number(ASKED ?? 2),
  rate: 0.05,
  phases,
  variants: HELMS.length,
});

/** What was removed on the way differs, since a hook that was cut off is cleared for the next attempt. */
const endsOf = ({ story }) =>
  Object.entries(story).map(([name, { error, kept, state }]) => ({ name, error, kept, state }));

test('undisturbed, each hook runs at its own event, and a purge leaves nothing', async () => {
  const ends = endsOf(await undisturbed());
  const configMapsIn = ({ state }) =>
    state.flatMap((line) => /^ConfigMap ID\/([\w-]+)/.exec(line)?.[1] ?? []);
  expect(ends.flatMap(({ error }) => error ?? [])).toEqual([]);
  expect(ends.map(configMapsIn)).toEqual([
    ['installed', 'only-in-1'],
    ['installed', 'only-in-1'],
    ['installed', 'only-in-2', 'upgraded'],
    ['deleted'],
    [],
  ]);
  expect(ends.at(-1).state).toEqual([]);
});

test.for(seeds)(
  'with a twentieth of its requests faulted by seed %i, a chart ends each run just the same',
  { timeout: 1_800_000 },
  async (seed) => {
    const life = await lifeOf(seed);
    const faults = Object.values(life.injected).reduce((sum, count) => sum + count);
    if (ASKED) console.log({ seed, faults, requests: life.requests });
    expect(endsOf(life)).toEqual(endsOf(await undisturbed(seed)));
    expect(faults).toBeGreaterThan(0);
  },
);
