import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isPlainObject, SlipwayError } from '#core';
import { readYaml } from '#kube';
import type { Repository } from './state.ts';

/** Where a chart may come from: the helmfiles' repositories, and those of the user's own Helm. */
export interface Repositories {
  readonly declared: readonly Repository[];
  readonly own: readonly Repository[];
}

/** Helm's own list, in helmfile's words. `helm repo list` would show neither the logins nor the certificates. */
export async function readOwnRepositories(file: string): Promise<Repository[]> {
  if (!existsSync(file)) return [];
  const [list] = await readYaml(file, '.').catch(() => {
    // A parser's message may quote a password.
    throw new SlipwayError('INVALID_MANIFEST', `Helm's list of repositories cannot be read: ${file}`);
  });
  const entries: unknown[] = isPlainObject(list) && Array.isArray(list.repositories) ? list.repositories : [];
  return entries.filter(isPlainObject).map((entry) => {
    const text = (key: string) =>
      typeof entry[key] === 'string' || typeof entry[key] === 'number' ? String(entry[key]) : '';
    const path = (key: string) => text(key) && resolve(text(key));
    return {
      name: text('name'),
      url: text('url'),
      username: text('username'),
      password: text('password'),
      caFile: path('caFile'),
      certFile: path('certFile'),
      keyFile: path('keyFile'),
      skipTLSVerify: entry.insecure_skip_tls_verify === true,
      passCredentials: entry.pass_credentials_all === true,
    };
  });
}

/** With `skipDeps` or `skipRefresh`, helmfile leaves Helm's entry as it is. So that fills in what the helmfile lacks. */
export function repositoryNamed(name: string, { declared, own }: Repositories): Repository | undefined {
  const [given, listed] = [declared, own].map((list) => list.find((one) => one.name === name));
  if (!given) return listed;
  return listed && baseOf(listed) === baseOf(given) ? { ...listed, ...given } : given;
}

/** The repository that a chart's dependency names, by its alias or by its URL. */
export function repositoryOfDependency(address: string, repositories: Repositories): Repository | undefined {
  const all = [...repositories.declared, ...repositories.own];
  const name =
    /^(?:@|alias:)(.+)/.exec(address)?.[1] ??
    all.find((one) => baseOf(one) === address.replace(/\/*$/, '/'))?.name;
  return name === undefined ? undefined : repositoryNamed(name, repositories);
}

/** helmfile looks in these variables too. */
export function loginOf({
  name,
  username,
  password,
}: Repository): { of: string; password: unknown } | undefined {
  const variable = (suffix: string) => process.env[`${name.toUpperCase().replaceAll('-', '_')}_${suffix}`];
  const secret = password || variable('PASSWORD');
  return username || variable('USERNAME') || secret ? { of: name, password: secret } : undefined;
}

function baseOf({ url = '', oci }: Repository): string {
  return (oci ? `oci://${url.replace(/^\w+:\/\//, '')}` : url).replace(/\/*$/, '/');
}
