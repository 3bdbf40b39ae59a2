import { delimiter, join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { folderWith } from '../support/files.ts';
import { ownSandbox } from '../support/sandbox.ts';
import { serve } from '../support/servers.ts';

test('the fleet example installs on three sandboxes at once, while a fourth cluster never answers', async () => {
  const names = ['one', 'two', 'three'];
  const sandboxes = await Promise.all(names.map((name) => ownSandbox({ name })));
  const { url, server } = await serve(() => {});
  const dead = {
    contexts: [{ name: 'dead', context: { cluster: 'dead' } }],
    clusters: [{ name: 'dead', cluster: { server: url } }],
  };
  const kubeconfigs = [join(folderWith({ dead }), 'dead'), ...sandboxes.map(({ kubeconfig }) => kubeconfig)];
  const contexts = ['dead', ...names];
  const env = { KUBECONFIG: kubeconfigs.join(delimiter) };

  const fleet = execa(resolve('node_modules/.bin/jiti'), ['examples/fleet.ts', ...contexts], {
    env,
    reject: false,
  });
  const lines = [];
  for await (const line of fleet) {
    // Only now does the dead one's run get to know that it is dead.
    if (lines.push(line) === names.length) server.close().closeAllConnections();
  }
  expect(lines.slice(0, 3).toSorted()).toEqual(
    names.map((name) => `${name}: installed on sandbox`).toSorted(),
  );
  expect([lines.slice(3), (await fleet).exitCode]).toEqual([
    [expect.stringMatching(/^dead: .*does not answer/)],
    1,
  ]);
  for (const { kube } of sandboxes)
    expect((await kube.get('cm/agent', { namespace: 'agent' })).data).toEqual({ distro: 'sandbox' });
});
