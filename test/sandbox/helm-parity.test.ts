import { afterAll, describe, expect, test } from 'vitest';
import { HELMS } from '../support/cluster.ts';
import { chartWith } from '../support/files.ts';
import { configMap, hook, unique } from '../support/objects.ts';
import { appChart, dataChart, hooksChart } from '../support/parity/charts.ts';
import { compare, startPair } from '../support/parity/compare.ts';

const pair = await startPair();
afterAll(() => pair.stop());

/** The comparison of a scenario that Helm plays to its end, with no difference but the known ones. */
async function alike(scenario) {
  const comparison = await compare(pair, scenario);
  expect(comparison.helmError).toBeUndefined();
  expect(comparison.unexpected).toEqual([]);
  return { ...comparison, after: comparison.snapshots.slipway };
}

const statusesIn = ({ releases }) => Object.values(releases).map(({ info }) => info.status);

/** What is left of the fields and objects that the app has only with `extra`. */
function extrasIn({ objects }) {
  const { data, metadata } = objects['ConfigMap/settings'];
  const { priorityClassName, containers } = objects['Deployment/web'].spec.template.spec;
  const variable = containers[0].env.find(({ name }) => name === 'EXTRA');
  return [
    data.extra,
    metadata.labels.extra,
    priorityClassName,
    variable,
    objects['ConfigMap/dropped'],
  ].filter(Boolean).length;
}

describe.concurrent.each(HELMS)('beside Helm $major', ({ helm }) => {
  test('hooks run in the same order, and are deleted at the same moments', async () => {
    const [by, chart] = ['slipway', hooksChart()];
    const { after } = await alike({
      name: unique(),
      helm,
      stages: [
        { by, action: 'install', chart },
        { by, action: 'upgrade', chart, values: { round: 2 } },
        { by, action: 'rollback', chart, values: { fail: 'post' } },
        { by, action: 'failed upgrade', chart, values: { fail: 'pre' } },
        { by, action: 'uninstall' },
      ],
    });
    expect(after[0].timeline.split('\n').slice(0, 17)).toEqual([
      'created Pod/negative',
      'finished Pod/negative',
      'created ConfigMap/a-succeeded',
      'created ConfigMap/on-pre-install',
      expect.stringMatching(/^created ClusterRole\//),
      'created Secret/tie-a',
      'created ConfigMap/tie-a',
      'created ServiceAccount/tie-b',
      'created Job/migrate',
      'finished Job/migrate',
      'created ConfigMap/nine',
      'created ConfigMap/ten',
      'deleted Job/migrate',
      'deleted ConfigMap/a-succeeded',
      "the release's own objects",
      'created ConfigMap/a-succeeded',
      'created Pod/b-succeeded',
    ]);
    expect(after[2].timeline).toMatch(/deleted Job\/fails.*on-pre-rollback.*on-post-rollback/s);
    expect(after[4].timeline).toMatch(/created ConfigMap\/on-pre-delete.*created ConfigMap\/on-post-delete/s);
  });

  test('an app has the same objects and revisions, from its install to its removal', async () => {
    const name = unique();
    const [by, chart] = ['slipway', appChart(name, { kept: true })];
    const { after } = await alike({
      name,
      helm,
      stages: [
        { by, action: 'install', chart },
        { by, action: 'upgrade', chart, values: { size: 2, extra: false } },
        { by, action: 'rollback', chart, values: { size: 3, fail: true } },
        { by, action: 'failed upgrade', chart, values: { size: 4, extra: false, fail: true } },
        { by, action: 'upgrade', chart, values: { size: 2, extra: null } },
        { by, action: 'uninstall' },
      ],
    });
    expect(after.slice(0, 5).map(extrasIn)).toEqual([5, 0, 0, 0, 0]);
    expect(after[1].objects['ConfigMap/settings'].data).toMatchObject({
      first: '1',
      mode: 'upgrade',
      revision: '2',
    });
    expect(statusesIn(after[3]).slice(3)).toEqual(['deployed', 'failed']);
    expect(Object.keys(after[5].objects).toSorted()).toEqual([
      'ConfigMap/dropped-but-kept',
      'ConfigMap/kept',
      `CustomResourceDefinition/widgets.${name}.example.com`,
    ]);
  });

  test("Helm reads, tests, upgrades, rolls back and uninstalls Slipway's release", async () => {
    const name = unique();
    const chart = appChart(name);
    const { after } = await alike({
      name,
      helm,
      stages: [
        { by: 'slipway', action: 'install', chart },
        { by: 'slipway', action: 'upgrade', chart, values: { size: 2 } },
        { by: 'helm', action: 'inspect' },
        { by: 'helm', action: 'test' },
        { by: 'helm', action: 'upgrade', chart, values: { size: 3, extra: false } },
        { by: 'helm', action: 'rollback to', revision: 1 },
        { by: 'helm', action: 'uninstall' },
      ],
    });
    expect(after[2].printed.join()).toContain('Revision 2 has the size 2.');
    expect(after[3].timeline).toBe('created Pod/check\nfinished Pod/check');
    expect(after.slice(3, 6).map(extrasIn)).toEqual([5, 0, 5]);
    expect(statusesIn(after[6])).toEqual([]);
  });

  test("Slipway goes on from Helm's release, and each removes the fields that the other has written", async () => {
    const name = unique();
    const chart = appChart(name);
    const { after } = await alike({
      name,
      helm,
      stages: [
        { by: 'helm', action: 'install', chart },
        { by: 'slipway', action: 'upgrade', chart, values: { size: 2, extra: false } },
        { by: 'helm', action: 'upgrade', chart, values: { size: 3, extra: true } },
        { by: 'slipway', action: 'rollback', chart, values: { size: 1, extra: false, fail: true } },
        { by: 'slipway', action: 'upgrade', chart, values: { size: 2, extra: false } },
        { by: 'slipway', action: 'uninstall' },
      ],
    });
    expect(after.slice(0, 5).map(extrasIn)).toEqual([5, 0, 5, 5, 0]);
  });

  test('a password that Helm draws anew stays, and a claim that Helm deletes is kept', async () => {
    const chart = dataChart();
    const { known } = await alike({
      name: unique(),
      helm,
      stages: [
        { by: 'slipway', action: 'install', chart },
        { by: 'slipway', action: 'upgrade', chart, values: { round: 2 } },
        { by: 'slipway', action: 'uninstall' },
      ],
    });
    expect(known).toEqual(expect.arrayContaining(['generated values stay', 'data is kept']));
  });
});

test.concurrent('the comparison finds a planted difference in an object, in the hooks and in a release', async () => {
  const chart = chartWith({
    'all.yaml': [configMap('settings', { a: '1' }), configMap('first', {}, hook('pre-install'))],
  });
  const { unexpected } = await compare(pair, {
    name: unique(),
    helm: HELMS[1].helm,
    stages: [{ by: 'slipway', action: 'install', chart }],
    options: { args: ['--no-hooks'], transform: (object) => void (object.data.a = '2') },
  });
  expect(unexpected).toEqual(
    expect.arrayContaining([
      'stage 1, install by slipway: objects > ConfigMap/settings > data > a: Helm has "1", Slipway has "2"',
      expect.stringContaining('timeline: Helm has "created ConfigMap/first'),
      expect.stringMatching(/releases > \S+\.v1 > manifest: /),
      expect.stringMatching(/releases > \S+\.v1 > hooks > 0 > last_run > phase: Helm has "Succeeded"/),
    ]),
  );
});
