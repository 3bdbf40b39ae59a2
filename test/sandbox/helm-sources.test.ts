import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { helmChart } from 'slipway/steps';
import { HELMS, useCluster } from '../support/cluster.ts';
import { chartWith, folderWith } from '../support/files.ts';
import { configMap } from '../support/objects.ts';
import { LOGIN, pushAs, REGISTRY, startRegistry } from '../support/registry.ts';
import { chartRepository } from '../support/repository.ts';
import { selfSigned, serve } from '../support/servers.ts';

const cluster = useCluster();
afterEach(() => void vi.unstubAllEnvs());

describe.each(HELMS)('Helm $major', ({ helm }) => {
  function fresh() {
    // The user's own Helm settings, which must stay as they are.
    const home = folderWith();
    for (const kind of ['CONFIG', 'CACHE', 'DATA']) vi.stubEnv(`HELM_${kind}_HOME`, home);
    const subject = cluster({ tools: { helm } });
    const versionFrom = async (options, runOptions) => {
      await subject.install([helmChart('app', options)], runOptions);
      return (await subject.kube.get('cm/app')).data.version;
    };
    return { ...subject, home, versionFrom };
  }

  async function pack(version, folder = folderWith()) {
    const chart = chartWith(
      { 'a.yaml': configMap('{{ .Release.Name }}', { version: '{{ .Chart.Version }}' }) },
      { version },
    );
    await execa(helm, ['package', chart, '--destination', folder]);
    return join(folder, `demo-${version}.tgz`);
  }

  async function repository(login) {
    const made = await chartRepository({ helm, login });
    await made.publish('1.0.0');
    return made;
  }

  test('an archive', async () => {
    expect(await fresh().versionFrom({ chart: await pack('1.2.3') })).toBe('1.2.3');
  });

  test('an HTTP repository: a chart with no version stays where it is until an upgrade is asked for', async () => {
    const { versionFrom } = fresh();
    const { url: repo, publish } = await repository();
    expect(await versionFrom({ repo, chart: 'demo' })).toBe('1.0.0');
    await publish('2.0.0');
    expect(await versionFrom({ repo, chart: 'demo' })).toBe('1.0.0');
    expect(await versionFrom({ repo, chart: 'demo' }, { upgrade: true })).toBe('2.0.0');
    expect(await versionFrom({ repo, chart: 'demo', version: '^1' }, { allowDowngrade: true })).toBe('1.0.0');
  });

  test("parallel steps share a repository, and leave the user's list and cache alone", async () => {
    const { install, home } = fresh();
    const { url: repo } = await repository();
    const { result } = await install(
      ['a', 'b', 'c', 'd'].map((id) => helmChart(id, { repo, chart: 'demo' })),
    );
    expect(result.steps.map(({ status }) => status)).toEqual(['ready', 'ready', 'ready', 'ready']);
    expect(readdirSync(home)).toEqual([]);
  });

  test('a repository and a URL with credentials, and clear errors without them', async () => {
    const { versionFrom, attempt } = fresh();
    const { url: repo } = await repository(LOGIN);
    expect(await versionFrom({ repo, chart: 'demo', credentials: LOGIN })).toBe('1.0.0');
    expect(await versionFrom({ chart: `${repo}/demo-1.0.0.tgz`, credentials: LOGIN })).toBe('1.0.0');

    const errorFrom = async (options) =>
      (await attempt([helmChart('app', { repo, chart: 'demo', ...options })])).error.message;
    expect(await errorFrom({})).toMatch(/cannot fetch "demo" from http:.*401/);
    expect(await errorFrom({ credentials: LOGIN, version: '9.9.9' })).toMatch(/cannot fetch "demo".*9\.9\.9/);
  });

  /** A Helm that notes its arguments. */
  function watched() {
    const folder = folderWith({ helm: `#!/bin/sh\necho "$@" >>"$0.argv"\nexec '${helm}' "$@"\n` });
    return {
      tools: { helm: join(folder, 'helm') },
      argv: () => readFileSync(join(folder, 'helm.argv'), 'utf8'),
    };
  }

  /** A repository whose index names its chart by a whole address. It notes the logins that it is sent. */
  async function repositoryAt(addressOf, options) {
    const [archive, logins] = [readFileSync(await pack('1.0.0')), []];
    const { url } = await serve((request, response) => {
      logins.push(atob(request.headers.authorization?.slice('Basic '.length) ?? ''));
      const demo = [{ apiVersion: 'v2', name: 'demo', version: '1.0.0', urls: [addressOf(url)] }];
      response.end(
        request.url.endsWith('.tgz') ? archive : JSON.stringify({ apiVersion: 'v1', entries: { demo } }),
      );
    }, options);
    return { url, logins };
  }

  test("a token in a repository's address is sent as a login, shows in no argv, and gets no other token's chart", async () => {
    const [{ versionFrom }, { tools, argv }] = [fresh(), watched()];
    const { url, logins } = await repositoryAt((own) => `${own}/demo-1.0.0.tgz`);
    for (const login of ['t0ken-one', 't0ken-two', 't0ken-three:x-oauth-basic']) {
      await versionFrom(
        { repo: url.replace('//', `//${login}@`), chart: 'demo', version: '1.0.0' },
        { tools },
      );
      expect(logins.splice(0)).toEqual(Array(2).fill(login.includes(':') ? login : `${login}:`));
    }
    expect(argv()).not.toContain('t0ken');
  });

  test("Helm's flags for a certificate reach the repository", async () => {
    const [{ versionFrom, attempt }, tls] = [fresh(), await selfSigned()];
    const { url: repo } = await repositoryAt(() => 'demo-1.0.0.tgz', { tls });
    const source = { repo, chart: 'demo', refresh: true, credentials: LOGIN };
    expect((await attempt([helmChart('app', source)])).error.message).toMatch(
      /cannot be reached.*certificate/,
    );
    const authority = join(folderWith({ 'ca.pem': tls.cert }), 'ca.pem');
    for (const args of [['--ca-file', authority], ['--insecure-skip-tls-verify']])
      expect(await versionFrom({ ...source, args })).toBe('1.0.0');
  });

  test('Helm is stopped from passing a login on over plain HTTP', async () => {
    const { url: repo } = await repositoryAt(() => 'http://charts.invalid/demo-1.0.0.tgz');
    const { error } = await fresh().attempt([
      helmChart('app', { repo, chart: 'demo', credentials: LOGIN, args: ['--pass-credentials'] }),
    ]);
    expect(error.message).toContain('the login for charts.invalid would go over plain HTTP');
  });

  test.runIf(REGISTRY ?? process.env.SLIPWAY_REQUIRE_ALL)(
    "a registry's chart with no version stays at its tag, though Chart.yaml has a v",
    async () => {
      const [{ versionFrom }, host] = [fresh(), await startRegistry({ isOpen: true })];
      await pushAs('0.6.1', await pack('v0.6.1'), `${host}/demo`);
      const source = { chart: `oci://${host}/demo`, args: ['--plain-http'] };
      expect(await versionFrom(source)).toBe('v0.6.1');
      await pushAs('0.7.0', await pack('v0.7.0'), `${host}/demo`);
      vi.stubEnv('SLIPWAY_SOURCE_CACHE', folderWith());
      expect(await versionFrom(source)).toBe('v0.6.1');
    },
  );

  test.runIf(REGISTRY ?? process.env.SLIPWAY_REQUIRE_ALL)(
    "an OCI registry, by credentials or by the user's own login",
    async () => {
      const { versionFrom, attempt, home } = fresh();
      const host = await startRegistry();
      const logIn = (env) =>
        execa(
          helm,
          ['registry', 'login', host, '--plain-http', '--username', LOGIN.username, '--password-stdin'],
          { input: LOGIN.password, env },
        );
      const publisher = { HELM_REGISTRY_CONFIG: join(folderWith(), 'config.json') };
      await logIn(publisher);
      for (const version of ['1.0.0', '2.0.0'])
        await execa(helm, ['push', await pack(version), `oci://${host}/charts`, '--plain-http'], {
          env: publisher,
        });

      const source = { chart: `oci://${host}/charts/demo`, args: ['--plain-http'] };
      expect((await attempt([helmChart('app', source)])).error.code).toBe('DOWNLOAD_FAILED');
      expect(await versionFrom({ ...source, version: '1.0.0', credentials: LOGIN })).toBe('1.0.0');
      const { tools, argv } = watched();
      const chart = source.chart.replace('//', '//shipper:open%20sesame@');
      expect(await versionFrom({ ...source, chart, version: '1.0.0' }, { tools })).toBe('1.0.0');
      expect(argv()).not.toMatch(/shipper|sesame/);
      expect(readdirSync(home)).toEqual([]);
      await logIn({});
      expect(await versionFrom(source)).toBe('1.0.0');
      expect(
        await versionFrom({ ...source, repo: `oci://${host}/charts`, chart: 'demo', upgrade: true }),
      ).toBe('2.0.0');
    },
  );
});
