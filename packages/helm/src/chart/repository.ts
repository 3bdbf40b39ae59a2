import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { CommandError } from '#core';
import { splitLogin, type ChartSource } from '#kube';
import type { Host } from '../program/host.ts';
import { argsFor, parseFlags } from '../program/args.ts';
import { fromHelm } from '../program/errors.ts';
import { runHelm } from '../program/helm.ts';
import { indexFor, withOrigin } from './repository-index.ts';

/** The name under which Helm knows the repository. */
export const REPO = 'repo';

const LIST = 'repositories.yaml';
const INDEX = `${REPO}-index.yaml`;

/** What `helm repo add` would make of its flags. */
const FIELDS: Readonly<Record<string, string>> = {
  '--ca-file': 'caFile',
  '--cert-file': 'certFile',
  '--key-file': 'keyFile',
  '--insecure-skip-tls-verify': 'insecure_skip_tls_verify',
  '--pass-credentials': 'pass_credentials_all',
};

export interface Repository {
  readonly entry: Entry;
  readonly index: string;
  readonly fetchedAt: number;
}

type Entry = { readonly url: string } & Readonly<Record<string, string | boolean>>;

/** Its entry is written to a file, since `helm repo add` takes the address and the user's name in argv. */
export async function fetchRepository(
  repo: string,
  source: ChartSource,
  env: Readonly<Record<string, string>>,
  host: Host,
): Promise<Repository> {
  const [home, entry] = [host.makeFolder(), entryFor(repo, source)];
  await writeList(home, entry);
  const output: string[] = [];
  // Helm prints the cause on standard output, and before Helm 4 it may not even fail.
  const assertFetched = () => {
    const cause = /Unable to get an update from .*:\n\s*(.*)/.exec(output.join('\n'))?.[1];
    if (cause)
      throw fromHelm(new CommandError(cause, `it is no chart repository, or cannot be reached: ${cause}`));
  };
  await runHelm(host, ['repo', 'update'], {
    env: { ...env, ...environmentIn(home) },
    onStdout: (line) => output.push(line),
  }).finally(assertFetched);
  return { entry, index: await readFile(join(home, INDEX), 'utf8'), fetchedAt: performance.now() };
}

/** Makes `home` the list and the cache of a Helm that is to pull one chart. */
export async function writeRepository(
  home: string,
  { entry, index }: Repository,
  chart: string,
): Promise<void> {
  await writeList(home, entry);
  const own = indexFor(chart, index);
  const text = (entry.password ?? splitLogin(entry.url).login) ? withOrigin(entry.url, own) : own;
  await writeFile(join(home, INDEX), text, { mode: 0o600 });
}

/** A list and a cache of its own: parallel Helms corrupt a shared cache, and the user's list is not ours. */
export function environmentIn(home: string) {
  return {
    HELM_REPOSITORY_CONFIG: join(home, LIST),
    HELM_REPOSITORY_CACHE: home,
    HELM_CONTENT_CACHE: join(home, 'content'),
  };
}

function entryFor(repo: string, { credentials, args }: ChartSource): Entry {
  const settings = parseFlags(argsFor(['connecting'], parseFlags(args))).map(
    ({ name, words: [first = '', second] }) => {
      const value = second ?? first.slice(name.length + 1);
      return [FIELDS[name] ?? name, name.endsWith('-file') ? value : !/^(f|0)/i.test(value)] as const;
    },
  );
  const { address, login } = splitLogin(repo, credentials);
  // Helm sends no login that lacks a name or a password, unless it is in the address.
  const isWhole = Boolean(login?.username && login.password);
  const inAddress = login && !isWhole && [login.username, login.password].map(encodeURIComponent).join(':');
  // The address stays as it is written. `URL` would cut a ":443", which to Helm makes another host.
  const url = inAddress ? address.replace('://', () => `://${inAddress}@`) : address;
  return { ...Object.fromEntries(settings), ...(isWhole && login), name: REPO, url };
}

function writeList(home: string, entry: Entry): Promise<void> {
  return writeFile(join(home, LIST), JSON.stringify({ repositories: [entry] }), { mode: 0o600 });
}
