import type { Cluster, KubeConfig, User } from '@kubernetes/client-node';
import { PINNED_ACCESS } from './from-client-node.ts';
import { toKubeconfig, type Access } from './kubeconfig.ts';
import type { Transport } from './transport.ts';

/**
 * A `KubeConfig` whose requests take Slipway's own route and credential. By itself, the library would drop the
 * impersonated groups, ignore `HTTPS_PROXY`, and run a credential plugin again.
 */
export async function toClientNode(
  access: Access,
  transport: Transport,
  namespace: string,
): Promise<KubeConfig> {
  // It takes half a second to load, and the library's main module longer still.
  const { KubeConfig: Base } = await import('@kubernetes/client-node/dist/config.js');
  const { context: name } = access;
  const [cluster, user] = [clusterOf(access), userOf(access)];
  // A task may go on to load or to choose something else, which must not get this credential.
  const isPinned = (config: KubeConfig) =>
    config.getCurrentCluster() === cluster && config.getCurrentUser() === user;

  class StepKubeConfig extends Base {
    get [PINNED_ACCESS]() {
      return isPinned(this) ? access : undefined;
    }

    override async applyToHTTPSOptions(options: Parameters<KubeConfig['applyToHTTPSOptions']>[0]) {
      if (!isPinned(this)) return super.applyToHTTPSOptions(options);
      const { agent, authorization } = await transport.lend();
      options.agent = agent;
      if (authorization)
        options.headers = Object.assign({}, options.headers, { Authorization: authorization });
    }

    override async applySecurityAuthentication(
      request: Parameters<KubeConfig['applySecurityAuthentication']>[0],
    ) {
      if (!isPinned(this)) return super.applySecurityAuthentication(request);
      const { agent, authorization } = await transport.lend();
      request.setAgent(agent);
      if (authorization) request.setHeaderParam('Authorization', authorization);
    }

    override exportConfig() {
      const isAlone = isPinned(this) && this.contexts.length === 1;
      return isAlone ? toKubeconfig(access, this.contexts[0]?.namespace) : super.exportConfig();
    }
  }

  const config = new StepKubeConfig();
  const contexts = [{ name, cluster: name, user: name, namespace }];
  config.loadFromOptions({ clusters: [cluster], users: [user], contexts, currentContext: name });
  // So that no credential shows where it is printed or serialised.
  return Object.defineProperties(config, { clusters: { enumerable: false }, users: { enumerable: false } });
}

function clusterOf({ context, cluster }: Access): Cluster {
  return {
    name: context,
    server: cluster.server,
    caFile: cluster['certificate-authority'] ?? undefined,
    caData: cluster['certificate-authority-data'] ?? undefined,
    skipTLSVerify: cluster['insecure-skip-tls-verify'] ?? false,
    tlsServerName: cluster['tls-server-name'] ?? undefined,
    proxyUrl: cluster['proxy-url'] ?? undefined,
  };
}

function userOf({ context, user }: Access): User {
  const { tokenFile } = user;
  return structuredClone({
    name: context,
    certFile: user['client-certificate'] ?? undefined,
    certData: user['client-certificate-data'] ?? undefined,
    keyFile: user['client-key'] ?? undefined,
    keyData: user['client-key-data'] ?? undefined,
    token: user.token ?? undefined,
    username: user.username ?? undefined,
    password: user.password ?? undefined,
    exec: user.exec,
    authProvider: tokenFile ? { name: 'tokenFile', config: { tokenFile } } : user['auth-provider'],
    impersonateUser: user.as ?? undefined,
  });
}
