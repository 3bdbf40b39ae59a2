import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { execa } from 'execa';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { plan, render } from 'slipway';
import { helmChart } from 'slipway/steps';
import { pinSources } from '#bundle';
import { findTool } from '#core';
import { writeLockFile } from '#engine';
import { chartWith, folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { LOGIN, pushAs, REGISTRY, startRegistry } from '../support/registry.ts';
import { chartRepository } from '../support/repository.ts';
import { selfSigned, serve } from '../support/servers.ts';

const signed = (name) => resolve('test/support/signed', name);
const ARCHIVE = readFileSync(signed('demo-1.0.0.tgz'));
const SIGNATURE = readFileSync(signed('demo-1.0.0.tgz.prov'));
const indexOf = (...versions) =>
  JSON.stringify({
    apiVersion: 'v1',
    entries: {
      demo: versions.map(([version, url]) => ({ apiVersion: 'v2', name: 'demo', version, urls: [url] })),
    },
  });
const emptyCache = () => void vi.stubEnv('SLIPWAY_SOURCE_CACHE', folderWith());

beforeEach(emptyCache);
afterEach(() => void vi.unstubAllEnvs());

describe.each([
  { major: 3, helm: findTool('helm3') },
  { major: 4, helm: findTool('helm') },
])('Helm $major', ({ helm }) => {
  /** A plan's folder. `version` renders a chart there, and gives the version that it shows or else the error. */
  function project() {
    const settings = { cwd: folderWith(), tools: { helm } };
    const planOf = (options) => plan('p', { steps: [helmChart('app', options)] });
    const pin = (sources) => writeLockFile(join(settings.cwd, 'slipway.lock'), 'p', { sources });
    return {
      pin,
      async lock(options) {
        const { sources } = (await pinSources(planOf(options), settings)).lock;
        await pin(sources);
        return sources[0];
      },
      version: (options, more) =>
        render(planOf(options), { ...settings, ...more }).then(
          (rendered) => /"version":"([^"]*)"/.exec(JSON.stringify(rendered))[1],
          ({ message }) => message,
        ),
    };
  }

  async function pack(version) {
    const folder = folderWith();
    const chart = chartWith({ 'a.yaml': configMap('a', { version: '{{ .Chart.Version }}' }) }, { version });
    await execa(helm, ['package', chart, '--destination', folder]);
    return join(folder, `demo-${version}.tgz`);
  }

  test('a build is that build, however it is spelt, and whatever an older lock file pins', async () => {
    const [{ version, lock, pin }, { url: repo, publish }] = [project(), await chartRepository({ helm })];
    for (const build of ['aaa111', 'bbb222', 'ccc333']) await publish(`5.0.0+${build}`);
    const source = (wanted) => ({ repo, chart: 'demo', version: wanted });
    for (const wanted of ['5.0.0+bbb222', 'v5.0.0+bbb222', '=5.0.0+bbb222'])
      expect(await version(source(wanted))).toBe('5.0.0+bbb222');

    await pin([{ ...(await lock(source('5.0.0+aaa111'))), range: '5.0.0+ddd444' }]);
    expect(await version(source('5.0.0+ddd444'))).toMatch(/has no version 5\.0\.0\+ddd444\. It has .*bbb222/);
  });

  test("a chart is pinned by the index's version, where Chart.yaml has another", async () => {
    const [{ version, lock }, { url: repo, put }] = [project(), await chartRepository({ helm })];
    put({ 'index.yaml': indexOf(['2.3.0', 'renamed.tgz']), 'renamed.tgz': ARCHIVE });
    expect((await lock({ repo, chart: 'demo' })).version).toBe('2.3.0');
    emptyCache();
    expect(await version({ repo, chart: 'demo' }, { frozen: true })).toBe('1.0.0');
  });

  test.runIf(REGISTRY ?? process.env.SLIPWAY_REQUIRE_ALL)(
    "a registry's chart is known by its tag",
    async () => {
      const [{ version, lock, pin }, host] = [project(), await startRegistry({ isOpen: true })];
      for (const one of ['5.0.0+aaa111', '5.0.0+bbb222'])
        await execa(helm, ['push', await pack(one), `oci://${host}`, '--plain-http']);
      await pushAs('0.6.1', await pack('v0.6.1'), `${host}/demo`);
      const source = (wanted) => ({ chart: `oci://${host}/demo`, version: wanted, args: ['--plain-http'] });

      for (const wanted of ['5.0.0+bbb222', '5.0.0_bbb222'])
        expect(await version(source(wanted))).toBe('5.0.0+bbb222');
      expect(await version(source('=5.0.0+ddd444'))).toMatch(/cannot fetch.*5\.0\.0_ddd444.*not found/s);

      const pinned = await lock(source('^0.6'));
      expect(pinned.version).toBe('0.6.1');
      // The others are what an older lock file may have: the version in Chart.yaml, for which there is no tag.
      for (const stored of ['0.6.1', 'v0.6.1', '0.1.0']) {
        await pin([{ ...pinned, version: stored }]);
        emptyCache();
        expect(await version(source('^0.6'), { frozen: true })).toBe('v0.6.1');
      }
    },
  );

  test.for(['a repository', 'a URL'])(
    '--verify holds for a pinned and cached chart from %s',
    async (kind) => {
      const [{ version, lock }, { url, put, stop }] = [project(), await chartRepository({ helm })];
      put({ 'index.yaml': indexOf(['1.0.0', 'demo-1.0.0.tgz']), 'demo-1.0.0.tgz': ARCHIVE });
      const source = kind === 'a URL' ? { chart: `${url}/demo-1.0.0.tgz?a=b` } : { repo: url, chart: 'demo' };
      const trusting = (name) => ({ ...source, args: ['--verify=true', '--keyring', signed(`${name}.gpg`)] });
      await lock(source);
      expect(await version(trusting('signer'))).toMatch(/\.prov/);
      expect(await version(trusting('signer'), { offline: true })).toContain(
        'with its signature, is not in the cache',
      );

      put({ 'demo-1.0.0.tgz.prov': SIGNATURE });
      expect(await version(trusting('signer'))).toBe('1.0.0');
      expect(await version(trusting('stranger'))).toContain('unknown entity');
      stop();
      expect(await version(trusting('signer'))).toBe('1.0.0');
      expect(await version(trusting('stranger'), { offline: true })).toContain('unknown entity');
    },
  );

  test('--verify holds for an archive on this machine', async () => {
    const { version } = project();
    const source = (name) => ({
      chart: signed('demo-1.0.0.tgz'),
      args: ['--verify', `--keyring=${signed(`${name}.gpg`)}`],
    });
    expect(await version(source('signer'))).toBe('1.0.0');
    expect(await version(source('stranger'))).toMatch(/fails --verify: .*unknown entity/);
  });

  test.for([
    ['charts.test:80', 'charts.test:80'],
    ['charts.test', 'charts.test:80'],
    ['charts.test:80', 'charts.test'],
  ])('the login for %s goes to a chart at %s', async ([written, listed]) => {
    const answer = ({ url, headers }, response) =>
      headers.authorization === `Basic ${btoa(`${LOGIN.username}:${LOGIN.password}`)}`
        ? response.end(url.endsWith('.tgz') ? ARCHIVE : indexOf(['1.0.0', `http://${listed}/demo-1.0.0.tgz`]))
        : response.writeHead(401).end();
    // A test cannot listen on a default port, so the repository is also the proxy that leads to it.
    const { url, server } = await serve(answer);
    server.on('connect', (_request, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      server.emit('connection', socket);
    });
    for (const name of ['HTTP_PROXY', 'http_proxy']) vi.stubEnv(name, url);
    vi.stubEnv('SLIPWAY_INSECURE_HOSTS', 'charts.test');
    expect(await project().version({ repo: `http://${written}`, chart: 'demo', credentials: LOGIN })).toBe(
      '1.0.0',
    );
  });

  test('a dependency whose archive has another version is fetched again', async () => {
    const { url: repository, publish } = await chartRepository({ helm });
    for (const one of ['1.0.0', '2.0.0']) await publish(one);
    const dependencies = [{ name: 'demo', version: '^2', repository }];
    const chart = chartWith(
      {},
      {
        'Chart.yaml': { apiVersion: 'v2', name: 'top', version: '1.0.0', dependencies },
        'charts/demo-1.0.0.tgz': ARCHIVE,
      },
    );
    for (const kind of ['CONFIG', 'CACHE']) vi.stubEnv(`HELM_${kind}_HOME`, folderWith());
    expect(await project().version({ chart, args: ['--dependency-update'] })).toBe('2.0.0');
  });
});

describe('a chart at a URL', () => {
  const fetched = (options, cwd) =>
    render(plan('p', { steps: [helmChart('app', options)] }), { cwd }).then(
      (rendered) => JSON.stringify(rendered).includes('"version":"1.0.0"'),
      ({ message }) => message,
    );

  test("takes Helm's flags for TLS", async () => {
    const [own, client] = [await selfSigned(), await selfSigned('client')];
    const tls = { ...own, ca: client.cert, requestCert: true, rejectUnauthorized: false };
    const { url } = await serve(
      ({ socket }, response) =>
        socket.getPeerX509Certificate() ? response.end(ARCHIVE) : response.writeHead(403).end(),
      { tls },
    );
    const cwd = folderWith({ 'ca.pem': own.cert, 'me.pem': client.cert, 'me.key': client.key });
    const withFlags = (...args) => fetched({ chart: `${url}/demo.tgz`, args }, cwd);
    const me = ['--cert-file=me.pem', '--key-file', 'me.key'];
    expect(await withFlags(...me)).toMatch(/self.signed certificate/);
    expect(await withFlags('--ca-file', 'ca.pem')).toContain('403 Forbidden');
    expect(await withFlags('--ca-file', 'ca.pem', ...me)).toBe(true);
    expect(await withFlags('--insecure-skip-tls-verify', ...me)).toBe(true);
    expect(await withFlags('--ca-file', 'lost.pem')).toMatch(/"lost\.pem" .* does not exist/);
  });

  test.for([
    ['only labelled so', ARCHIVE],
    ['compressed once more', gzipSync(ARCHIVE)],
  ])('may have Content-Encoding: gzip, and be %s', async ([, body]) => {
    const { url } = await serve((_request, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(body),
    );
    const sha256 = /sha256:(\w+)/.exec(SIGNATURE)[1];
    expect(await fetched({ chart: `${url}/demo.tgz`, sha256 })).toBe(true);
  });

  test('is followed through redirects, with its login only for its own origin', async () => {
    const logins = [];
    const noting = (answer) => (request, response) => {
      logins.push('authorization' in request.headers);
      answer(request.url, response);
    };
    const store = await serve(noting((_path, response) => response.end(ARCHIVE)));
    const { url } = await serve(
      noting((path, response) =>
        response.writeHead(302, { location: path === '/a' ? '/b' : store.url }).end(),
      ),
    );
    expect([await fetched({ chart: `${url}/a`, credentials: LOGIN }), logins]).toEqual([
      true,
      [true, true, false],
    ]);
  });
});
