import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf, SlipwayError, withBackoff } from '#core';
import { describeUrl, isNotYet, splitLogin, withoutCredentials, type ChartSource } from '#kube';
import type { Host } from '../program/host.ts';
import { runHelm } from '../program/helm.ts';
import { withLoginGuard } from './login-guard.ts';
import { assertSafeLogin } from './logins.ts';
import { chartMetadataOf } from './metadata.ts';
import { environmentIn, fetchRepository, REPO, writeRepository, type Repository } from './repository.ts';

const ATTEMPTS = 4;

/** Does the work of a key once, for all who ask at the same time. */
type Once = <T>(key: string, work: () => Promise<T>) => Promise<T>;

/** Has Helm pull a chart, since it knows the ranges, the logins and the user's plugins. */
export async function pullChart(
  source: ChartSource,
  host: Host,
  once: Once,
): Promise<{ bytes: Buffer; version: string | undefined }> {
  assertSafeLogin(source);
  host.progress('fetching the chart');
  const hasLogin = splitLogin(source.repo ?? source.chart, source.credentials).login !== undefined;
  const attempt = () =>
    hasLogin
      ? withLoginGuard(host.signal, (env) => pull(source, env, host, once))
      : pull(source, {}, host, once);
  try {
    const archive = await withBackoff(attempt, {
      signal: host.signal,
      firstPauseMs: 250,
      retryIf: (error, number) => number < ATTEMPTS && isNotYet(error),
    });
    const bytes = await readFile(archive);
    return { bytes, version: (await chartMetadataOf(bytes))?.version };
  } catch (error) {
    host.signal.throwIfAborted();
    const { chart, repo } = source;
    const origin = repo ? ` from ${describeUrl(repo)}` : '';
    throw new SlipwayError(
      'DOWNLOAD_FAILED',
      `cannot fetch "${withoutCredentials(chart)}"${origin}: ${messageOf(error)}`,
    );
  }
}

async function pull(
  source: ChartSource,
  guard: Record<string, string>,
  host: Host,
  once: Once,
): Promise<string> {
  const { chart, repo, version, credentials, args = [] } = source;
  const [home, destination] = [host.makeFolder(), host.makeFolder()];
  const env: Record<string, string> = { ...guard, ...environmentIn(home) };
  const pullAs = async (reference: string) => {
    const pinned = version === undefined ? [] : [`--version=${version}`];
    await runHelm(host, ['pull', reference, `--destination=${destination}`, ...pinned, ...args], { env });
    // It is named as its URL is, which need not end in ".tgz".
    return join(destination, (await readdir(destination)).find((name) => !name.endsWith('.prov')) ?? '');
  };

  if (repo === undefined || repo.startsWith('oci://')) {
    const whole = repo === undefined ? chart : `${repo.replace(/\/+$/, '')}/${chart}`;
    const { address: reference, login } = splitLogin(whole, credentials);
    if (login) {
      const auth = Buffer.from(`${login.username}:${login.password}`).toString('base64');
      env.HELM_REGISTRY_CONFIG = join(home, 'registry.json');
      await writeFile(
        env.HELM_REGISTRY_CONFIG,
        JSON.stringify({ auths: { [loginKey(reference)]: { auth } } }),
        { mode: 0o600 },
      );
    }
    return pullAs(reference);
  }

  const pullFrom = async (repository: Repository) => {
    await writeRepository(home, repository, chart);
    return pullAs(`${REPO}/${chart}`);
  };
  const askedAt = performance.now();
  const shared = await once(JSON.stringify([repo, credentials, args]), () =>
    fetchRepository(repo, source, guard, host),
  );
  return pullFrom(shared).catch(async (error: unknown) => {
    // A step may have published the chart since.
    if (shared.fetchedAt > askedAt || isNotYet(error)) throw error;
    return pullFrom(await fetchRepository(repo, source, guard, host));
  });
}

function loginKey(reference: string): string {
  const host = reference.split('/')[2] ?? '';
  // Docker Hub keeps its logins under the address of its first API.
  return /^(registry-1\.)?docker\.io$/.test(host) ? 'https://index.docker.io/v1/' : host;
}
