import { createReadStream, existsSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { useCluster } from '../support/cluster.ts';
import { slipway } from '../support/command.ts';
import { chartFiles, folderWith, writeFiles } from '../support/files.ts';
import { configMap, deployment } from '../support/objects.ts';
import { LOGIN, REGISTRY, startRegistry } from '../support/registry.ts';
import { serve } from '../support/servers.ts';
import { canRun } from '../support/programs.ts';
import { newKey } from '../support/sops.ts';

const cluster = useCluster();

/** Its pods change with any value, and with the way in which a number is printed. */
const CHART = chartFiles({
  'web.yaml': JSON.stringify(
    deployment('{{ .Release.Name }}', {
      container: {
        env: [
          { name: 'ALL', value: 'ALL_VALUES' },
          { name: 'BYTES', value: '{{ .Values.bytes }}' },
        ],
      },
    }),
  ).replace('"ALL_VALUES"', '{{ toJson .Values | toJson }}'),
});

/** A stand-in for the plugin helm-secrets, which helmfile needs for `sync`. It runs the real sops. */
const SECRETS_PLUGIN = {
  'plugins/secrets/plugin.yaml': 'name: secrets\nversion: 4.0.0\ncommand: $HELM_PLUGIN_DIR/run\n',
  'plugins/secrets/run': '#!/bin/sh\nexec sops --decrypt "$2"\n',
};

async function privateRepository(chart) {
  const folder = folderWith();
  await execa('helm', ['package', chart, '--destination', folder]);
  await execa('helm', ['repo', 'index', folder]);
  const { url } = await serve(({ url: name, headers }, response) => {
    if (headers.authorization !== `Basic ${btoa('reader:Rep0-Passw0rd')}`) response.writeHead(401).end();
    else if (existsSync(join(folder, name))) createReadStream(join(folder, name)).pipe(response);
    else response.writeHead(404).end();
  });
  return url;
}

describe.runIf(canRun('helmfile', 'sops', 'age-keygen')).concurrent('from a helmfile', () => {
  test('the first up takes over what helmfile has installed, and restarts no pod', async () => {
    const { namespace, kube, kubeconfig, kubeconfigText } = cluster();
    const age = await newKey();
    const cwd = folderWith(
      Object.fromEntries(Object.entries(CHART).map(([name, file]) => [`chart/${name}`, file])),
    );
    writeFiles(cwd, {
      'helmfile.yaml.gotmpl': `environments:
  prod:
    kubeContext: ${JSON.parse(kubeconfigText)['current-context']}
    values: [{ domain: example.com, extra: { enabled: false } }]
    secrets: [prod.yaml]
---
repositories:
  - { name: private, url: "${await privateRepository(join(cwd, 'chart'))}", username: reader, password: Rep0-Passw0rd }
helmfiles: [base/helmfile.yaml]
releases:
  - name: web
    namespace: ${namespace}
    chart: private/demo
    version: 1.0.0
    needs: [db]
    values: [{ early: inline, both: { a: 1, b: 2 } }, web.yaml, web.yaml.gotmpl, { apiToken: Inl1ne-T0ken }]
    set:
      - { name: bytes, value: 10485760 }
      - { name: 'hosts[1].name', value: 'a,b{c}' }
      - { name: 'ports[1]', value: 80 }
      - { name: 'notes.a\\.b/c', value: "true" }
      - { name: list, values: [1, "007", x] }
      - { name: script, file: web.yaml }
    setString: [{ name: tag, value: 12 }]
  - { name: db, namespace: ${namespace}, chart: ./chart, values: [{ password: Overr1dden }], secrets: [db.yaml] }
  - { name: extra, namespace: ${namespace}, chart: ./chart, condition: extra.enabled }
`,
      'base/helmfile.yaml': `environments: { prod: {} }\n---\nreleases: [{ name: base, namespace: ${namespace}, chart: ../chart, values: [v.yaml] }]`,
      'base/v.yaml': 'on: off',
      'web.yaml': 'early: file\nboth: { b: 3 }\nhosts: [{ name: first }, { name: second, tls: true }]\n',
      'web.yaml.gotmpl': `host: {{ .Release.Name }}.{{ .Values.domain }}
debug: yes
debug: no
near: {{ readFile "base/v.yaml" | quote }}
since: 2020-01-02
url: db://app:{{ .Values.db.word }}@db:{{ .Values.db.port }}
port: {{ .Values.db.port }}
encoded: {{ .Values.db.word | b64enc }}
{{ if .Values.tls }}tls: required{{ end }}
`,
      'prod.yaml': await age.encrypt(
        's.yaml',
        'db: { word: Env-S3cret, port: 54321 }\ntls: true\nunused: x\n',
      ),
      'db.yaml': await age.encrypt('s.yaml', 'password: Db-S3cret\n'),
    });
    symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
    const home = folderWith(SECRETS_PLUGIN);
    const env = {
      KUBECONFIG: kubeconfig,
      HELM_CONFIG_HOME: home,
      HELM_CACHE_HOME: home,
      HELM_DATA_HOME: home,
    };
    const withKey = { ...env, SOPS_AGE_KEY: age.key, HELMFILE_UPGRADE_NOTICE_DISABLED: 'true' };
    await execa('helmfile', ['sync', '--environment=prod'], { cwd, env: withKey });
    const workloads = async () =>
      (await kube.list('deployments')).map(({ metadata: { name, uid, generation }, spec }) => ({
        name,
        uid,
        generation,
        spec,
      }));
    const before = await workloads();
    expect(before.map(({ name }) => name)).toEqual(['base', 'db', 'web']);

    const { stdout: code, stderr } = await slipway(['import', '.', '-e', 'prod'], { cwd, env });
    expect(stderr).toBe('Imported 4 releases.');
    expect(code).not.toMatch(new RegExp(`S3cret|Passw0rd|T0ken|Overr1dden|54321|${btoa('Env-S3cret')}`));
    const credentials = {
      privateUsername: 'reader',
      privatePassword: 'Rep0-Passw0rd',
      webApiToken: 'Inl1ne-T0ken',
      webEncoded: btoa('Env-S3cret'),
    };
    writeFiles(cwd, {
      'plan.ts': code,
      'inputs.json': credentials,
      'package.json': { type: 'module' },
      'tsconfig.json': { extends: resolve('tsconfig.json'), include: ['plan.ts'] },
    });
    const run = (...args) =>
      slipway([...args, 'plan.ts', '--inputs=prod.yaml', '--inputs=inputs.json'], {
        cwd,
        env: withKey,
        all: true,
      });

    const [up, compiled] = await Promise.all([
      run('up'),
      execa(resolve('node_modules/.bin/tsc'), { cwd, reject: false }),
    ]);
    expect([compiled.stdout, up.exitCode && up.all]).toEqual(['', 0]);
    expect(await workloads()).toEqual(before);
    const releases = await execa('helm', ['list', '-n', namespace, '-o', 'json'], { env });
    expect(JSON.parse(releases.stdout).map(({ revision }) => revision)).toEqual(['1', '1', '1']);

    await run('down', '--yes');
    expect(await workloads()).toEqual([]);
  });
});

test.runIf(canRun('helmfile') && (REGISTRY ?? process.env.SLIPWAY_REQUIRE_ALL))(
  'a release from an OCI registry is taken over',
  async () => {
    const { namespace, kube, kubeconfig } = cluster();
    const [host, cwd] = [await startRegistry(), folderWith()];
    const env = {
      KUBECONFIG: kubeconfig,
      HELM_CONFIG_HOME: cwd,
      HELMFILE_CACHE_HOME: folderWith(),
      HELMFILE_UPGRADE_NOTICE_DISABLED: 'true',
    };
    const run = (program, args, input) => execa(program, args, { cwd, env, input });
    await run('helm', ['package', folderWith(CHART)]);
    await run(
      'helm',
      ['registry', 'login', host, '--plain-http', '-u', LOGIN.username, '--password-stdin'],
      LOGIN.password,
    );
    await run('helm', ['push', 'demo-1.0.0.tgz', `oci://${host}/charts`, '--plain-http']);
    writeFiles(cwd, {
      'helmfile.yaml': `repositories: [{ name: own, url: "${host}/charts", oci: true, plainHttp: true }]
releases: [{ name: web, namespace: ${namespace}, chart: own/demo, version: 1.0.0, wait: true, description: shop }]`,
    });
    await run('helmfile', ['sync']);

    const { stdout: code } = await slipway(['import', 'helmfile.yaml'], { cwd, env });
    expect(code).not.toContain('TODO');
    writeFiles(cwd, { 'plan.ts': code });
    const { stdout, exitCode } = await slipway(['up', 'plan.ts', '--json'], { cwd, env });
    expect([exitCode, stdout]).toEqual([0, expect.stringContaining('revision 1 is up to date')]);
    expect((await kube.get('deployment/web')).metadata.generation).toBe(1);
  },
);

test.runIf(canRun('helmfile'))(
  "a fresh install has the hooks' objects, and logs in as Helm's own list does",
  async () => {
    const { namespace, kube, kubeconfig } = cluster();
    const url = await privateRepository(folderWith(CHART));
    const cwd = folderWith({
      'repositories.yaml': {
        repositories: [{ name: 'own', url, username: 'reader', password: 'Rep0-Passw0rd' }],
      },
      'first.json': configMap('first'),
      'helmfile.yaml': `releases:
  - name: web
    namespace: ${namespace}
    chart: own/demo
    version: 1.0.0
    wait: true
    description: for the shop
    hooks: [{ events: [presync], command: kubectl, args: [apply, -n, "{{ .Release.Namespace }}", -f, first.json] }]`,
    });
    symlinkSync(resolve('node_modules'), join(cwd, 'node_modules'));
    const { stdout: code } = await slipway(['import', '.'], { cwd, env: { HELM_CONFIG_HOME: cwd } });
    writeFiles(cwd, {
      'plan.ts': code,
      'inputs.json': { ownUsername: 'reader', ownPassword: 'Rep0-Passw0rd' },
    });

    const env = { KUBECONFIG: kubeconfig, HELM_CONFIG_HOME: folderWith() };
    const { exitCode, all } = await slipway(['up', 'plan.ts', '--inputs=inputs.json'], {
      cwd,
      env,
      all: true,
    });
    expect(exitCode && all).toBe(0);
    const made = await Promise.all(['configmap/first', 'deployment/web'].map((name) => kube.get(name)));
    expect(made.map((one) => one?.kind)).toEqual(['ConfigMap', 'Deployment']);
  },
);
