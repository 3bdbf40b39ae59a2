import { existsSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { unescape } from 'node:querystring';
import { isPlainObject } from '#core';
import { readYaml } from '#kube';
import type { Draft } from './draft.ts';
import { loginOf, repositoryNamed, repositoryOfDependency, type Repositories } from './repositories.ts';
import { planPath, type Repository } from './state.ts';

/** A repository's settings, and the flags that they are to Helm. */
const FLAGS = {
  skipTLSVerify: '--insecure-skip-tls-verify',
  plainHttp: '--plain-http',
  passCredentials: '--pass-credentials',
  verify: '--verify',
};
const FILE_FLAGS = {
  caFile: '--ca-file',
  certFile: '--cert-file',
  keyFile: '--key-file',
  keyring: '--keyring',
  registryConfig: '--registry-config',
};

const CARRIED = /^(name|url|oci|username|password|managed)$/;

/** Says where the chart comes from. */
export async function carryChart(draft: Draft, repositories: Repositories): Promise<void> {
  const { release, state, options, blockers } = draft;
  const chart =
    state.chart || release.chart || (typeof release.directory === 'string' ? release.directory : '');
  const [alias = '', ...rest] = chart.split('/');
  const isPath = /^\.\.?([/\\]|$)/.test(chart) || isAbsolute(chart) || rest.length === 0;
  if (chart.includes('://') || chart.includes('::')) {
    options.chart = withoutLogin(chart, draft, release.name);
    if (!/^(oci:\/\/|https?:\/\/.*\.(tgz|tar\.gz)$)/.test(options.chart as string))
      blockers.push('Slipway cannot fetch a chart from this kind of address. Keep a copy in a folder.');
  } else if (isPath || existsSync(resolve(state.folder, chart)))
    return carryFolder(chart, draft, repositories);
  else {
    const repository = repositoryNamed(alias, repositories);
    if (repository?.url) carryRepository(repository, rest.join('/'), draft);
    else {
      options.chart = rest.join('/');
      blockers.push(
        `No helmfile has the repository "${alias}", and neither has Helm. Give its URL as "repo".`,
      );
    }
  }
  options.version = release.version;
}

async function carryFolder(chart: string, draft: Draft, repositories: Repositories): Promise<void> {
  const { state, release, options, args, todos, blockers } = draft;
  const path = resolve(state.folder, chart);
  options.chart = planPath(chart, state.folder);
  if (!existsSync(path)) return void blockers.push('The chart does not exist. Does a hook make it?');
  if (/\.(tgz|tar\.gz)$/.test(path)) return;
  if (!existsSync(join(path, 'Chart.yaml')))
    return void blockers.push(
      'The folder has manifests or a kustomization, and no chart. Use kubectlApply, with "adopt: true".',
    );
  const dependencies = await dependenciesOf(path);
  if (dependencies.length === 0 || (release.skipDeps ?? state.helmDefaults?.skipDeps)) return;
  args.push('--dependency-update');
  // Helm fetches these, and helmfile has put its repositories into Helm's list for that.
  const needed = dependencies.flatMap((address) => {
    const found = repositoryOfDependency(address, repositories);
    const isAlias = !address.includes('://');
    return found && (isAlias || loginOf(found) || flagsOf(found, state.folder).length > 0)
      ? [found.name]
      : [];
  });
  for (const name of new Set(needed))
    todos.push(
      `Helm needs the repository "${name}" for the chart's dependencies. Add it, with its login, wherever the plan runs.`,
    );
}

/** The repositories that a chart's dependencies name. */
async function dependenciesOf(chart: string): Promise<string[]> {
  const files = ['Chart.yaml', 'requirements.yaml'].filter((name) => existsSync(join(chart, name)));
  const documents = await Promise.all(files.map((name) => readYaml(name, chart)));
  return documents
    .flatMap(([one]): unknown[] =>
      isPlainObject(one) && Array.isArray(one.dependencies) ? one.dependencies : [],
    )
    .map((one) => (isPlainObject(one) && typeof one.repository === 'string' ? one.repository : ''));
}

function carryRepository(repository: Repository, chart: string, draft: Draft): void {
  const { name, url = '', oci } = repository;
  const { options, release, remarks } = draft;
  const repo = withoutLogin(oci ? `oci://${url.replace(/^\w+:\/\//, '')}` : url, draft, name);
  if (/^\w+:\/\//.test(repo) && URL.canParse(repo)) options.repo = repo;
  else
    draft.blockers.push(`Slipway cannot use the repository ${repo}. Keep a copy of the chart in a folder.`);
  options.chart = chart;
  if (!release.version && !/[:@]/.test(chart))
    remarks.push(
      'With no "version", the release stays at the one that it has. "upgrade: true" takes the newest, as helmfile does.',
    );
  carryAccess(repository, draft);
}

/** The login and the certificates. */
function carryAccess(repository: Repository, { options, args, state, release, todos }: Draft): void {
  const { name, managed } = repository;
  options.credentials = loginOf(repository) ?? options.credentials;
  args.push(...flagsOf({ ...repository, verify: release.verify ?? repository.verify }, state.folder));
  if (managed)
    todos.push(`helmfile logs in to "${name}" by itself. Log in with Helm, or give "credentials".`);
  for (const setting of Object.keys(repository))
    if (!CARRIED.test(setting) && !(setting in FLAGS) && !(setting in FILE_FLAGS))
      todos.push(`"${setting}" of the repository "${name}" is not carried over.`);
}

function flagsOf(repository: Repository, folder: string): string[] {
  return [
    ...Object.entries(FLAGS).flatMap(([setting, flag]) => (repository[setting] ? [flag] : [])),
    ...Object.entries(FILE_FLAGS).flatMap(([setting, flag]) => {
      const path = repository[setting];
      return typeof path === 'string' && path ? [`${flag}=${planPath(path, folder)}`] : [];
    }),
  ];
}

/** The plan gets a login from its inputs. A query may be a signature. */
function withoutLogin(address: string, { options, blockers }: Draft, owner: string): string {
  const [, scheme = '', login, place = address, query] =
    /^(.*?:\/\/)(?:([^/]*)@)?([^?]*)(\?.*)?$/s.exec(address) ?? [];
  if (login !== undefined)
    options.credentials = { of: owner, password: unescape(login.replace(/^[^:]*:/, '')) };
  if (query === undefined || /^\?ref=[\w./-]+$/.test(query)) return scheme + place + (query ?? '');
  blockers.push('The address of the chart has a query, which is left out since it may be a credential.');
  return scheme + place;
}
