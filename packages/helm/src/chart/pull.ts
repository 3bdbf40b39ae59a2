import { createHash } from 'node:crypto';
import { readdir, readFile, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { unescape } from 'node:querystring';
import { listSome, messageOf, SlipwayError, withBackoff } from '#core';
import { describeUrl, isNotYet, splitLogin, withoutCredentials, type ChartSource } from '#kube';
import type { Host } from '../program/host.ts';
import { runHelm } from '../program/helm.ts';
import { withLoginGuard } from './login-guard.ts';
import { assertSafeLogin } from './logins.ts';
import { chartMetadataOf } from './metadata.ts';
import { needsProvenance, type Provenance } from './provenance.ts';
import { versionsIn } from './repository-index.ts';
import { environmentIn, fetchRepository, REPO, writeRepository, type Repository } from './repository.ts';
import { ChartSizeError, LARGEST_CHART_BYTES } from './unpack.ts';
import { isOtherBuild, namesBuild, tagOf, versionsToTry } from './versions.ts';

const ATTEMPTS = 4;

/** Does the work of a key once, for all who ask at the same time. */
type Once = <T>(key: string, work: () => Promise<T>) => Promise<T>;

interface Pulled {
  readonly bytes: Buffer;
  /** What to ask its source for to get it again: its tag, or its version in the index. */
  readonly version: string | undefined;
  /** The version in its Chart.yaml. */
  readonly ownVersion: string | undefined;
  readonly provenance?: Provenance | undefined;
}

/** Has Helm pull a chart, since it knows the ranges, the logins and the user's plugins. The caller checks `pin`. */
export async function pullChart(
  source: ChartSource,
  host: Host,
  once: Once,
  pin?: { readonly version?: string; readonly sha256: string },
): Promise<Pulled> {
  assertSafeLogin(source);
  host.progress('fetching the chart');
  const isMeant = ({ bytes, ownVersion }: Pulled) =>
    pin ? createHash('sha256').update(bytes).digest('hex') === pin.sha256 : ownVersion === source.installed;
  const [best, ...others] = versionsToTry(source, pin?.version);
  const first = pullVersion({ ...source, version: best }, host, once);
  try {
    const isSettled = await first.then((pulled) => !pin || isMeant(pulled), isNotYet);
    for (const version of isSettled ? [] : others) {
      const pulled = await pullVersion({ ...source, version }, host, once).catch(() => undefined);
      if (pulled && isMeant(pulled)) return pulled;
    }
    return await first;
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

function pullVersion(source: ChartSource, host: Host, once: Once): Promise<Pulled> {
  const hasLogin = splitLogin(source.repo ?? source.chart, source.credentials).login !== undefined;
  const attempt = () =>
    hasLogin
      ? withLoginGuard(host.signal, (env) => pull(source, env, host, once))
      : pull(source, {}, host, once);
  return withBackoff(attempt, {
    signal: host.signal,
    firstPauseMs: 250,
    retryIf: (error, number) => number < ATTEMPTS && isNotYet(error),
  });
}

async function pull(
  source: ChartSource,
  guard: Record<string, string>,
  host: Host,
  once: Once,
): Promise<Pulled> {
  const { chart, repo, version, credentials, args = [] } = source;
  const [home, destination] = [host.makeFolder(), host.makeFolder()];
  const env: Record<string, string> = { ...guard, ...environmentIn(home) };
  const pullAs = async (reference: string, wanted: string | undefined) => {
    const pinned = wanted === undefined ? [] : [`--version=${wanted}`];
    await runHelm(host, ['pull', reference, `--destination=${destination}`, ...pinned, ...args], { env });
    return readPulled(destination, source);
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
    const { name, ...pulled } = await pullAs(reference, version);
    return { ...pulled, version: tagIn(name, reference) ?? pulled.ownVersion };
  }

  const pullFrom = async (repository: Repository) => {
    await writeRepository(home, repository, chart);
    const exact = namesBuild(version) ? findBuild(version, chart, repository) : undefined;
    const { name, ...pulled } = await pullAs(`${REPO}/${chart}`, exact ?? version);
    const isUsual = name === `${chart}-${pulled.ownVersion}.tgz`;
    return {
      ...pulled,
      version: exact ?? (isUsual ? undefined : listedAs(name, chart, repository)) ?? pulled.ownVersion,
    };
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

async function readPulled(folder: string, source: ChartSource) {
  // It is named as its URL is, which need not end in ".tgz".
  const name = (await readdir(folder)).find((one) => !one.endsWith('.prov')) ?? '';
  const path = join(folder, name);
  if ((await stat(path)).size > LARGEST_CHART_BYTES) throw new ChartSizeError();
  const bytes = await readFile(path);
  return {
    name,
    bytes,
    ownVersion: (await chartMetadataOf(bytes))?.version,
    provenance: needsProvenance(source) ? { name, text: await readFile(`${path}.prov`, 'utf8') } : undefined,
  };
}

/** Helm names the archive after the tag that it has chosen. */
function tagIn(fileName: string, reference: string): string | undefined {
  if (!reference.startsWith('oci://') || tagOf(reference)?.includes('sha256:')) return undefined;
  return fileName.slice(basename(reference).replace(/:.*/, '').length + 1, -'.tgz'.length);
}

/** The index's own spelling of a version. For any other text, Helm would take whichever build comes first. */
function findBuild(wanted: string, chart: string, { index }: Repository): string {
  const listed = versionsIn(chart, index).map(({ version }) => version);
  const found = listed.includes(wanted) ? wanted : listed.find((one) => !isOtherBuild(wanted, one));
  if (found !== undefined) return found;
  const has = listed.length > 0 ? ` It has ${listSome(listed, 5)}.` : '';
  throw new SlipwayError('DOWNLOAD_FAILED', `the repository has no version ${wanted}.${has}`);
}

/** The version that the index gives an archive, if that is clear from its name. */
function listedAs(fileName: string, chart: string, { index }: Repository): string | undefined {
  const isThatFile = ({ url }: { url: string }) => basename(unescape(url.replace(/\?.*/, ''))) === fileName;
  const found = versionsIn(chart, index).filter(isThatFile);
  return found.length === 1 ? found[0]?.version : undefined;
}

function loginKey(reference: string): string {
  const host = reference.split('/')[2] ?? '';
  // Docker Hub keeps its logins under the address of its first API.
  return /^(registry-1\.)?docker\.io$/.test(host) ? 'https://index.docker.io/v1/' : host;
}
