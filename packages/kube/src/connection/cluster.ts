import { SlipwayError } from '#core';
import { accessFromClientNode, type KubeConfigLike } from './from-client-node.ts';
import { loadAccess, parseAccess, toKubeconfig, type Access, type KubeconfigChoice } from './kubeconfig.ts';

/** A cluster that steps can run on. It is pinned: later changes to a kubeconfig do not move it. */
export interface Cluster {
  /** The name of its context. */
  readonly name: string;
  readonly server: string;
  /** Its node is simulated, and no container runs on it. */
  readonly sandbox: boolean;
  /** What a person should know, such as how to reach it. */
  readonly hint?: string;
  /** Of a kind cluster: the same cluster, as other containers and kind clusters reach it. */
  readonly internal?: Cluster;
  /** Its local registry: the `host` for this machine and in a pod's `image`, and the `internalHost` for containers. */
  readonly registry?: { readonly host: string; readonly internalHost: string };
  /** A kubeconfig with this one context. It is left out when the cluster is serialised or inspected. */
  readonly kubeconfig: string;
}

export interface ClusterDetails extends Pick<Cluster, 'internal' | 'registry'> {
  readonly sandbox?: boolean;
  readonly hint?: string;
}

const ACCESS = Symbol.for('slipway.cluster');

/** Makes a cluster from the text of a kubeconfig, for a step of your own that provides one. */
export function clusterFromKubeconfig(
  text: string,
  details: ClusterDetails & { context?: string } = {},
): Cluster {
  return makeCluster(parseAccess(text, details.context, process.cwd()), details);
}

export interface ClusterSource extends KubeconfigChoice {
  /** A whole kubeconfig, in place of a file. */
  readonly kubeconfigText?: string | undefined;
  /** A `KubeConfig` of `@kubernetes/client-node`, in place of a file. */
  readonly kubeConfig?: KubeConfigLike | undefined;
  /** In place of the kubeconfig's own. */
  readonly server?: string | undefined;
  readonly tlsServerName?: string | undefined;
}

/** Finds a cluster as kubectl would, for a step of your own that provides one. Paths start at `cwd`. */
export async function loadCluster(source: ClusterSource, cwd: string): Promise<Cluster> {
  const { server, tlsServerName } = source;
  const access = await accessIn(source, cwd);
  const overrides = { ...(server && { server }), ...(tlsServerName && { 'tls-server-name': tlsServerName }) };
  return makeCluster({ ...access, cluster: { ...access.cluster, ...overrides } });
}

function accessIn(source: ClusterSource, cwd: string): Access | Promise<Access> {
  const { kubeConfig, kubeconfigText, context } = source;
  if (kubeConfig !== undefined) return accessFromClientNode(kubeConfig, context);
  return kubeconfigText === undefined ? loadAccess(source, cwd) : parseAccess(kubeconfigText, context, cwd);
}

export function makeCluster(access: Access, details: ClusterDetails = {}): Cluster {
  const { sandbox = false, hint, internal, registry } = details;
  const server = serverOf(access);
  const pinned = { ...access, cluster: { ...access.cluster, server } };
  const cluster = {
    name: access.context,
    server,
    sandbox,
    ...(hint && { hint }),
    ...(internal && { internal }),
    ...(registry && { registry }),
  };
  const hidden = { kubeconfig: { value: toKubeconfig(pinned) }, [ACCESS]: { value: pinned } };
  // A prototype of its own keeps it from being copied, as plain data is, without its hidden parts.
  return Object.freeze(Object.assign(Object.create(CLUSTER_PROTOTYPE, hidden) as Cluster, cluster));
}

function serverOf({ context, cluster: { server } }: Access): string {
  const refuse = (fault: string) => new SlipwayError('INVALID_OPTION', `The server of "${context}"${fault}.`);
  const address = server.includes('://') ? server : `https://${server}`;
  // The address is printed, and goes into the record.
  if (/:\/\/[^/]*@/.test(address)) throw refuse(' has a login in its address. Give that to the user');
  if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
    throw refuse(`, "${server}", is not an HTTP address`);
  return address.replace(/^\w+/, (scheme) => scheme.toLowerCase()).replace(/\/*([?#].*)?$/, '');
}

const CLUSTER_PROTOTYPE = { [Symbol.toStringTag]: 'Cluster' };

export function isCluster(value: unknown): value is Cluster {
  return typeof value === 'object' && value !== null && ACCESS in value;
}

export function accessOf(cluster: Cluster): Access {
  return (cluster as Cluster & { [ACCESS]: Access })[ACCESS];
}

export function secretsOf(cluster: Cluster): unknown[] {
  const { user, cluster: entry } = accessOf(cluster);
  const key = user['client-key-data'];
  const decodedKey = key && Buffer.from(key, 'base64').toString();
  const oidc = ['id-token', 'refresh-token', 'client-secret'].map(
    (name) => user['auth-provider']?.config?.[name],
  );
  const proxyPassword = /:\/\/[^:/]*:(.*)@/.exec(entry['proxy-url'] ?? '')?.[1];
  return [cluster.kubeconfig, user.token, user.password, key, decodedKey, oidc, proxyPassword];
}
