import { expect, test } from 'vitest';
import { helmChart } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { configMap } from '../support/objects.ts';
import { chartRepository } from '../support/repository.ts';

const cluster = useCluster();

/** A repository in which one version is published again and again, each time with another edition. */
async function publishing(version) {
  const [subject, repository] = [cluster(), await chartRepository()];
  const steps = (values) => [helmChart('app', { repo: repository.url, chart: 'demo', version, values })];
  return {
    ...subject,
    repository,
    steps,
    publish: (edition, more = '') =>
      repository.publish(version, {
        'a.yaml': `${more}\n${JSON.stringify(configMap('app', { edition, size: '{{ .Values.size }}' }))}`,
      }),
    async editionAfter(values, options) {
      await subject.install(steps(values), options);
      return (await subject.kube.get('cm/app')).data.edition;
    },
  };
}

test('a release version is fetched whenever its release is to change, and only then', async () => {
  const { publish, editionAfter, repository, steps, diff, attempt, remove } = await publishing('1.0.0');
  await publish('first', '{{ if eq .Values.size "huge" }}{{ fail "too large" }}{{ end }}');
  expect(await editionAfter({ size: 'small' })).toBe('first');

  await publish('second');
  repository.requests.length = 0;
  expect([await editionAfter({ size: 'small' }), repository.requests]).toEqual(['first', []]);
  // The cached chart does not render with this.
  expect(await editionAfter({ size: 'huge' })).toBe('second');
  expect(repository.requests).toEqual(['/index.yaml', '/demo-1.0.0.tgz']);

  await publish('third');
  expect(JSON.stringify(await diff(steps({ size: 'large' })))).toContain('third');
  await publish('fourth');
  expect(await editionAfter({ size: 'large' })).toBe('fourth');

  await publish('fifth');
  await remove();
  expect(await editionAfter({ size: 'large' })).toBe('fifth');

  repository.stop();
  expect((await attempt(steps({ size: 'small' }))).error.message).toMatch(/cannot fetch.*--offline/s);
  expect(await editionAfter({ size: 'small' }, { offline: true })).toBe('fifth');
});

test('a version that may move is fetched in each run, and upgraded only when it has', async () => {
  const { publish, editionAfter, kube } = await publishing('v0.0.0-latest');
  await publish('first');
  await editionAfter();
  await publish('second');
  expect([await editionAfter(), await editionAfter()]).toEqual(['second', 'second']);
  const stored = (await kube.list('secrets')).filter(({ type }) => type === 'helm.sh/release.v1');
  expect(stored).toHaveLength(2);
});
