import { SlipwayError } from '#core';
import { selectContext, type Access } from './kubeconfig.ts';

/** A `KubeConfig` of `@kubernetes/client-node`. It may come from any copy or version of that library. */
export interface KubeConfigLike {
  getCurrentContext(): string;
  getContexts(): readonly { readonly name: string }[];
  getContextObject(name: string): { readonly cluster: string; readonly user?: string } | null;
  getCluster(name: string): object | null;
  getUser(name: string): object | null;
}

/** On a `KubeConfig` that Slipway has made: its access, while that is still its current one. Its fields hold less. */
export const PINNED_ACCESS = Symbol.for('slipway.kubeConfig');

type Fields = Readonly<Record<string, unknown>>;

interface Internals {
  readonly [PINNED_ACCESS]?: Access | undefined;
  readonly custom_authenticators?: readonly { isAuthProvider(user: object): unknown }[];
}

interface User extends Fields {
  readonly exec?: Fields | null;
  readonly authProvider?: { name?: string; config?: { tokenFile?: string; exec?: Fields } } | null;
}

const LABEL = 'the KubeConfig';
const METHODS = ['getCurrentContext', 'getContexts', 'getContextObject', 'getCluster', 'getUser'];

/** One context of a `KubeConfig`, so that Slipway, Helm and kubectl act as the library would. */
export function accessFromClientNode(config: KubeConfigLike, wanted: string | undefined): Access {
  if (!METHODS.every((name) => typeof Reflect.get(Object(config) as object, name) === 'function'))
    throw new SlipwayError(
      'INVALID_OPTION',
      'option "kubeConfig" must be a KubeConfig of @kubernetes/client-node. A path goes in "kubeconfig", and a text in "kubeconfigText".',
    );
  const { [PINNED_ACCESS]: pinned, custom_authenticators: custom = [] } = config as Internals;
  const name = wanted ?? (config.getCurrentContext() || undefined);
  if (pinned && pinned.context === name) return pinned;

  const context = name === undefined ? null : config.getContextObject(name);
  const cluster = (context && config.getCluster(context.cluster)) as Fields | null;
  const user = (context?.user ? config.getUser(context.user) : null) as User | null;
  // This is what `loadFromDefault` makes up where it finds nothing.
  if (name === 'loaded-context' && cluster?.name === 'cluster' && cluster.server === 'http://localhost:8080')
    throw new SlipwayError(
      'NO_CLUSTER',
      `${LABEL} has found no kubeconfig, and has fallen back to localhost:8080.`,
    );
  if (user && custom.some((one) => one.isAuthProvider(user)))
    throw new SlipwayError(
      'INVALID_OPTION',
      `${LABEL} logs in through addAuthenticator(), which Helm and kubectl cannot use. Give its user a token or an exec plugin.`,
    );

  const names = new Set((config.getContexts() ?? []).map((one) => one.name));
  const file = {
    contexts: [...names].map((one) => ({ name: one, context: { cluster: 'c', user: context?.user && 'u' } })),
    clusters: cluster && [{ name: 'c', cluster: toCluster(cluster) }],
    users: user && [{ name: 'u', user: toUser(user) }],
  };
  // The library opens a relative path from the folder of the process.
  return selectContext([{ config: file, folder: process.cwd(), label: LABEL }], name, LABEL);
}

function toCluster({ server, caFile, caData, skipTLSVerify, tlsServerName, proxyUrl }: Fields): Fields {
  return {
    server,
    'tls-server-name': tlsServerName,
    'proxy-url': proxyUrl,
    ...(skipTLSVerify ? { 'insecure-skip-tls-verify': true } : pem('certificate-authority', caFile, caData)),
  };
}

function toUser(user: User): Fields {
  return {
    ...pem('client-certificate', user.certFile, user.certData),
    ...pem('client-key', user.keyFile, user.keyData),
    ...loginOf(user),
    as: user.impersonateUser,
  };
}

/** The library takes the first of these, where kubectl refuses a user who has several. */
function loginOf({ token, exec, authProvider, username, password }: User): Fields {
  const { tokenFile, exec: plugin = exec } = authProvider?.config ?? {};
  if (token) return { token: typeof token === 'string' ? token.trim() : token };
  // Only kubectl insists on these two fields.
  const required = { apiVersion: 'client.authentication.k8s.io/v1beta1', interactiveMode: 'IfAvailable' };
  if (plugin) return { exec: { ...required, ...(exec ?? plugin) } };
  if (tokenFile) return { tokenFile };
  return authProvider ? { 'auth-provider': authProvider } : { username, password };
}

function pem(field: string, file: unknown, data: unknown): Fields {
  return file ? { [field]: file } : { [`${field}-data`]: data };
}
