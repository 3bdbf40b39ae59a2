import { expect, test } from 'vitest';
import { defineHandler, defineStep } from 'slipway/define';
import { kubectlApply, shell, tool } from 'slipway/steps';
import { useCluster } from '../support/cluster.ts';
import { configMap, unique } from '../support/objects.ts';
import { HERE, saying, vendorSite } from '../support/vendor.ts';

const fresh = useCluster();

/** Each has an address of its own, so the cache never has it. */
const fluxAt = (site, version, says = version) =>
  tool('flux', { version, downloads: { [HERE]: site.publish(unique(), saying(says)) } });

test("a step that has run needs no tool, and its undo gets today's before anything is removed", async () => {
  const [{ install, remove, beginDown, status, diff, names }, site, calls] = [
    fresh(),
    await vendorSite(),
    [],
  ];
  const stepsWith = (flux) => {
    const call =
      (verb) =>
      async ({ name }, { $ }) =>
        void calls.push(`${verb} ${name} ${await $`flux`}`.trim());
    const name = flux.version === '3' ? 'renamed' : 'first';
    const own = shell('flux', {
      tools: [flux],
      with: { name },
      once: true,
      run: call('install'),
      undo: call('uninstall'),
    });
    return [kubectlApply('later', { objects: [configMap('later')], after: [own] })];
  };
  await install(stepsWith(fluxAt(site, '1')));
  const mirrored = stepsWith(fluxAt(site, '1'));
  for (const look of [diff, status, install]) await look(mirrored);
  expect([calls, site.requests.length]).toEqual([['install first 1'], 1]);
  await install(stepsWith(fluxAt(site, '2')));

  const lost = stepsWith(fluxAt(site, '3'));
  site.files.clear();
  expect((await beginDown(lost).ended).error.message).toMatch(
    /^Step "flux" \(shell\): flux 3: .* 404 Not Found/,
  );
  expect(await names('configmap')).toEqual(['later']);
  await remove(stepsWith(fluxAt(site, '3')));
  expect(calls).toEqual(['install first 1', 'install first 2', 'uninstall first 3']);
});

test('a step renders with its tool, and a handler removes with its own', async () => {
  const [{ install, remove, diff, kube }, site, removed] = [fresh(), await vendorSite(), []];
  const cleaner = fluxAt(site, '0');
  const handler = defineHandler({
    apiVersion: 'example.com/v1',
    kind: 'Bucket',
    tools: [cleaner],
    observe: () => ({ state: 'ready' }),
    read: () => ({}),
    apply() {},
    remove: async (_resources, { exec }) => removed.push((await exec(cleaner, [])).stdout),
  });
  const tools = Object.fromEntries(
    ['1', '2'].map((version) => [
      version,
      fluxAt(site, version, JSON.stringify(configMap('flux', { version }))),
    ]),
  );
  const flux = defineStep({
    kind: 'flux',
    handlers: [handler],
    tools: ({ version }) => [tools[version]],
    desire: async (_options, { exec }) => ({
      objects: { objects: [JSON.parse((await exec('flux', [])).stdout)] },
      resources: [handler.desire({ name: 'files', data: {} })],
    }),
  });
  await install([flux('flux', { version: '1' })]);
  const [{ changes }] = await diff([flux('flux', { version: '2' })]);
  expect(changes).toMatchObject([{ action: 'update', after: { data: { version: '2' } } }]);
  await remove([flux('flux', { version: '2' })]);
  expect([removed, await kube.get('configmap/flux')]).toEqual([['0\n'], undefined]);
});
