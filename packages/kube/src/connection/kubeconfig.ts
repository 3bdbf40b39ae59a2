import { existsSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { didYouMean, isForCustomer, isPlainObject, listSome, SlipwayError } from '#core';
import { readText } from '../manifests/read-text.ts';
import { parseYaml } from '../manifests/yaml.ts';
import { toClusterEntry, toUserEntry, type ClusterEntry, type UserEntry } from './entries.ts';

/** One context of a kubeconfig, with its paths made absolute. */
export interface Access {
  readonly context: string;
  readonly cluster: ClusterEntry;
  readonly user: UserEntry;
}

export interface KubeconfigChoice {
  /** Default: the kubeconfig's current context. */
  readonly context?: string;
  /** A path. Default: `KUBECONFIG`, then `~/.kube/config`, then the pod's service account. */
  readonly kubeconfig?: string;
}

interface ConfigFile {
  readonly config: Record<string, unknown>;
  readonly folder: string;
  readonly label: string;
}

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const PATH_FIELDS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile'];

/** Finds a context as kubectl does, except that it never falls back to localhost:8080. */
export async function loadAccess({ context, kubeconfig }: KubeconfigChoice, cwd: string): Promise<Access> {
  const paths = kubeconfig === undefined ? defaultPaths().filter((path) => existsSync(path)) : [kubeconfig];
  const files: ConfigFile[] = [];
  for (const label of paths) {
    const path = kubeconfig === undefined ? resolve(label) : resolve(cwd, label);
    const [config] = parseYaml(await readText(path, label), label);
    if (config !== undefined) files.push({ config: asConfig(config, label), folder: dirname(path), label });
  }
  // Tools leave a kubeconfig with nothing in it behind, also in a pod's image.
  const isBlank =
    files.every(({ config }) => !config['current-context']) && section(files, 'context').size === 0;
  if (!isBlank || kubeconfig !== undefined) return selectContext(files, context, paths.join(', '));

  const inCluster = context === undefined ? serviceAccountAccess() : undefined;
  if (inCluster) return inCluster;
  throw new SlipwayError(
    'NO_CLUSTER',
    `No kubeconfig was found in ${defaultPaths().join(', ')}. Pass --kubeconfig, or for a kind cluster run "kind export kubeconfig --name NAME".${isForCustomer() ? '' : ' A plan can also bring its own cluster, or run with "slipway up --sandbox".'}`,
  );
}

export function parseAccess(text: string, context: string | undefined, cwd: string): Access {
  const label = 'the kubeconfig text';
  return selectContext(
    [{ config: asConfig(parseYaml(text, label)[0], label), folder: cwd, label }],
    context,
    label,
  );
}

/** A kubeconfig with this one context. It drops the original's namespace, which could redirect a child. */
export function toKubeconfig({ context, cluster, user }: Access, namespace?: string): string {
  return JSON.stringify({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': context,
    contexts: [{ name: context, context: { cluster: context, user: context, namespace } }],
    clusters: [{ name: context, cluster }],
    users: [{ name: context, user }],
  });
}

function defaultPaths(): string[] {
  const listed = process.env.KUBECONFIG?.split(delimiter).filter(Boolean) ?? [];
  return listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')];
}

function asConfig(value: unknown, label: string): Record<string, unknown> {
  if (isPlainObject(value)) return value;
  throw new SlipwayError(
    'INVALID_OPTION',
    `${label} is not a kubeconfig. If it came from a Secret, is it still base64?`,
  );
}

export function selectContext(
  files: readonly ConfigFile[],
  wanted: string | undefined,
  label: string,
): Access {
  const [contexts, clusters, users] = [
    section(files, 'context'),
    section(files, 'cluster'),
    section(files, 'user'),
  ];
  const known = contexts.size > 0 ? ` It has: ${listSome([...contexts.keys()], 8)}.` : '';
  const current = files.map(({ config }) => config['current-context']).find(Boolean);
  const name = wanted ?? (typeof current === 'string' ? current : undefined);
  if (name === undefined) {
    throw new SlipwayError('NO_CLUSTER', `${label} has no current context, and none was named.${known}`);
  }

  const context = contexts.get(name);
  if (!context) {
    const advice = didYouMean(name, contexts.keys()) || known;
    throw new SlipwayError('INVALID_OPTION', `${label} has no context "${name}".${advice}`);
  }
  const cluster = clusters.get(String(context.cluster));
  if (!cluster?.server) {
    throw new SlipwayError('NO_CLUSTER', `${label} has no server for the cluster of the context "${name}".`);
  }
  const user = typeof context.user === 'string' && context.user ? users.get(context.user) : {};
  if (!user) throw new SlipwayError('NO_CLUSTER', `${label} lacks the user of the context "${name}".`);
  return {
    context: name,
    cluster: toClusterEntry(cluster, `${label}: the cluster of the context "${name}"`),
    user: toUserEntry(user, `${label}: the user of the context "${name}"`),
  };
}

/** The entries of one list by name. The first file to define a name wins. */
function section(files: readonly ConfigFile[], noun: string): Map<string, Record<string, unknown>> {
  const entries = new Map<string, Record<string, unknown>>();
  for (const { config, folder, label } of files) {
    const list = config[`${noun}s`];
    const names = new Set<string>();
    for (const item of Array.isArray(list) ? list.filter(isPlainObject) : []) {
      const [name, entry] = [String(item.name), item[noun]];
      if (names.has(name))
        throw new SlipwayError('INVALID_OPTION', `${label} has two ${noun}s named "${name}".`);
      names.add(name);
      if (!entries.has(name)) entries.set(name, isPlainObject(entry) ? withAbsolutePaths(entry, folder) : {});
    }
  }
  return entries;
}

function withAbsolutePaths(entry: Record<string, unknown>, folder: string): Record<string, unknown> {
  const absolute = { ...entry };
  for (const field of PATH_FIELDS) {
    if (typeof entry[field] === 'string' && entry[field]) absolute[field] = resolve(folder, entry[field]);
  }
  // A bare command is looked up on PATH.
  const { exec } = entry;
  if (isPlainObject(exec) && typeof exec.command === 'string' && /[/\\]/.test(exec.command)) {
    absolute.exec = { ...exec, command: resolve(folder, exec.command) };
  }
  return absolute;
}

function serviceAccountAccess(): Access | undefined {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = process.env;
  const tokenFile = `${SERVICE_ACCOUNT}/token`;
  if (!host || !port || !existsSync(tokenFile)) return undefined;
  const server = `https://${isIPv6(host) ? `[${host}]` : host}:${port}`;
  return {
    context: 'in-cluster',
    cluster: { server, 'certificate-authority': `${SERVICE_ACCOUNT}/ca.crt` },
    user: { tokenFile },
  };
}
