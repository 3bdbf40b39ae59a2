import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished } from 'vitest';
import which from 'which';
import { folderWith } from './files.ts';
import { engine } from './kind.ts';
import { freePort } from './servers.ts';

/** The reference OCI registry, under Debian's name for it or its own. */
export const REGISTRY =
  which.sync('docker-registry', { nothrow: true }) ?? which.sync('registry', { nothrow: true });

export const LOGIN = { username: 'shipper', password: 'open sesame' };
const HTPASSWD = 'shipper:$2b$04$Jc5u7wkAdCqJdk/iJYJnje4xJtDNKG1A1BMALpT279Gwd7Tn4f0Py';

/** A real registry on loopback that asks for a login, unless it is open. Resolves to its host and port. `onStop` is given a way to stop it early. */
export async function startRegistry({ isOpen = false, address = '127.0.0.1', onStop = () => {} } = {}) {
  const host = `${address}:${await freePort()}`;
  const storage = { filesystem: { rootdirectory: folderWith() } };
  const cwd = folderWith({
    htpasswd: HTPASSWD,
    'config.yml': {
      version: '0.1',
      storage,
      http: { addr: host },
      ...(!isOpen && { auth: { htpasswd: { realm: 'test', path: 'htpasswd' } } }),
    },
  });
  const registry = execa(REGISTRY, ['serve', join(cwd, 'config.yml')], {
    cwd,
    reject: false,
    stdio: 'ignore',
  });
  const stop = async () => {
    registry.kill('SIGKILL');
    await registry;
  };
  onTestFinished(stop);
  onStop(stop);
  await expect.poll(async () => (await fetch(`http://${host}/v2/`)).status).toBe(isOpen ? 200 : 401);
  return host;
}

/** An empty registry on the network of kind's nodes, which a node is told has no TLS. */
export async function registryFor(node, options) {
  const { stdout: address } = await engine(
    'inspect',
    '--format={{.NetworkSettings.Networks.kind.Gateway}}',
    node,
  );
  const host = await startRegistry({ ...options, address });
  const script = `mkdir -p "$0" && echo '[host."http://${host}"]' >"$0/hosts.toml"`;
  await engine('exec', node, 'sh', '-c', script, `/etc/containerd/certs.d/${host}`);
  return host;
}

/** Puts a chart's archive in an open registry under any tag, as ORAS does. `helm push` takes only the chart's version. */
export async function pushAs(tag, archive, name) {
  const base = `http://${name.replace('/', '/v2/')}`;
  const upload = async (type, body) => {
    const digest = `sha256:${createHash('sha256').update(body).digest('hex')}`;
    const { headers } = await fetch(`${base}/blobs/uploads/`, { method: 'POST' });
    await fetch(`${headers.get('location')}&digest=${digest}`, { method: 'PUT', body });
    return { mediaType: `application/vnd.cncf.helm.${type}`, digest, size: body.length };
  };
  const config = await upload('config.v1+json', '{}');
  const layers = [await upload('chart.content.v1.tar+gzip', readFileSync(archive))];
  const { status } = await fetch(`${base}/manifests/${tag}`, {
    method: 'PUT',
    headers: { 'content-type': 'application/vnd.oci.image.manifest.v1+json' },
    body: JSON.stringify({ schemaVersion: 2, config, layers }),
  });
  expect(status).toBe(201);
}
