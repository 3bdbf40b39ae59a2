import { mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { SlipwayError } from '#core';
import { assertMayLogIn, credentialsIn, parseYaml, readText, splitLogin } from '#kube';
import type { Host } from '../program/host.ts';
import { runHelm } from '../program/helm.ts';
import { withLoginGuard } from './login-guard.ts';
import { filesOf } from './files.ts';
import { isOtherBuild } from './versions.ts';

interface Dependency {
  readonly name: string;
  readonly version?: unknown;
  readonly repository?: string;
}

/** Several steps may install one folder, and two updates of it would trip over each other. */
const updates = new Map<string, Promise<unknown>>();

/**
 * Does what `--dependency-update` asks for, and resolves to the chart to install. Helm itself updates only what is
 * missing from `charts/`. So an archive of another version counts as missing, and a chart with `file://` dependencies
 * is copied, with those as they are today.
 */
export async function withDependencies(chart: string, host: Host): Promise<string> {
  if (!(await stat(chart)).isDirectory()) return chart;
  const dependencies = await dependenciesOf(chart);
  const update = async () => {
    const present = await readdir(join(chart, 'charts')).catch(() => []);
    const found = await Promise.all(dependencies.map((dependency) => isAmong(present, dependency)));
    if (found.every(Boolean)) return;
    const addresses = dependencies.map(({ repository }) => String(repository));
    for (const address of addresses) assertMayLogIn(address);
    host.conceal(addresses.flatMap(credentialsIn));
    const run = (env = {}) => runHelm(host, ['dependency', 'update', chart], { env });
    await (addresses.some((address) => splitLogin(address).login) ? withLoginGuard(host.signal, run) : run());
  };
  const updating = (updates.get(chart) ?? Promise.resolve()).then(update, update);
  updates.set(chart, updating);
  await updating;

  if (!dependencies.some(isLocal)) return chart;
  const copy = host.makeFolder();
  await copyChart(chart, copy, []);
  return copy;
}

async function copyChart(from: string, to: string, within: readonly string[]): Promise<void> {
  if (within.includes(from))
    throw new SlipwayError('INVALID_MANIFEST', `the chart "${from}" depends on itself.`);
  const sources = await localDependenciesOf(from);
  for await (const { name, content } of filesOf(from)) {
    const [folder, entry = ''] = name.split('/');
    if (folder === 'charts' && [...sources.keys()].some((one) => isCopyOf(one, entry))) continue;
    await mkdir(dirname(join(to, name)), { recursive: true });
    await writeFile(join(to, name), content);
  }
  for (const [name, source] of sources)
    await copyChart(source, join(to, 'charts', encodeURIComponent(name)), [...within, from]);
}

/** The folders of a chart's `file://` dependencies, by name. */
export async function localDependenciesOf(from: string): Promise<Map<string, string>> {
  const sources = new Map<string, string>();
  for (const { name, repository = '' } of (await dependenciesOf(from)).filter(isLocal)) {
    const source = resolve(from, repository.slice('file://'.length));
    // A chart may have been unpacked far from its sources, with its archives.
    if (await stat(join(source, 'Chart.yaml')).catch(() => undefined)) sources.set(name, source);
  }
  return sources;
}

async function dependenciesOf(chart: string): Promise<Dependency[]> {
  const read = async (file: string) => {
    const [{ dependencies } = {}] = parseYaml(await readText(join(chart, file), file), file) as {
      dependencies?: unknown;
    }[];
    return Array.isArray(dependencies) ? (dependencies as Dependency[]) : [];
  };
  // Helm says what is wrong with either file. Only a chart of API version 1 has the second.
  const lists = await Promise.all(
    ['Chart.yaml', 'requirements.yaml'].map((file) => read(file).catch(() => [])),
  );
  return lists.flat().filter((one) => typeof one?.name === 'string');
}

function isLocal({ repository }: Dependency): boolean {
  return typeof repository === 'string' && repository.startsWith('file://');
}

/** Whether `charts/` has the dependency, in a version that it allows. Where that cannot be told, any will do. */
async function isAmong(entries: readonly string[], dependency: Dependency): Promise<boolean> {
  const { name, version, repository } = dependency;
  const copies = entries.filter((entry) => isCopyOf(name, entry));
  if (!repository || isLocal(dependency)) return copies.length > 0;
  const { default: semver } = await import('semver');
  const range = String(version).replaceAll(',', ' ');
  return copies.some((entry) => {
    const found = entry.slice(name.length + 1, -'.tgz'.length);
    if (!semver.validRange(range) || !semver.valid(found)) return true;
    return semver.satisfies(found, range, { includePrerelease: true }) && !isOtherBuild(range, found);
  });
}

/** A folder or an archive in `charts/`. */
function isCopyOf(name: string, entry: string): boolean {
  return (
    entry === name ||
    (entry.startsWith(`${name}-`) && /^v?\d+\.\d+.*\.tgz$/.test(entry.slice(name.length + 1)))
  );
}
