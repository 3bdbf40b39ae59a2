import { readFile } from 'node:fs/promises';
import type { RequestOptions } from 'node:https';
import { messageOf, SlipwayError, type ExecOptions, type ExecResult } from '#core';
import { fileError } from '../manifests/read-text.ts';
import { toKubeconfig, type Access, type ExecEntry } from './kubeconfig.ts';

export interface Credential {
  readonly authorization?: string;
  readonly cert?: string | Buffer;
  readonly key?: string | Buffer;
  /** Milliseconds since 1970. */
  readonly expiresAt?: number;
}

export interface CredentialServices {
  readonly exec: (program: string, args: readonly string[], options: ExecOptions) => Promise<ExecResult>;
  readonly conceal: (value: unknown) => void;
}

/** The kubelet replaces a service account's token well before it expires. */
const TOKEN_FILE_LIFE_MS = 60_000;

/** One user's credential. It is fetched once and refreshed once, however many steps ask. */
export class Credentials {
  readonly #access: Access;
  readonly #services: CredentialServices;
  #pending: Promise<Credential> | undefined;
  #current: Credential | undefined;

  constructor(access: Access, services: CredentialServices) {
    this.#access = access;
    this.#services = services;
  }

  get(): Promise<Credential> {
    if (this.#current && (this.#current.expiresAt ?? Infinity) > Date.now())
      return Promise.resolve(this.#current);
    this.#pending ??= this.#fetch()
      .then((credential) => (this.#current = credential))
      .finally(() => (this.#pending = undefined));
    return this.#pending;
  }

  /** The server refused `credential`. If another request has replaced it already, nothing happens. */
  reject(credential: Credential): void {
    if (this.#current === credential) this.#current = undefined;
  }

  async #fetch(): Promise<Credential> {
    const { user } = this.#access;
    const certificate = {
      cert: await dataOrFile(user['client-certificate-data'], user['client-certificate']),
      key: await dataOrFile(user['client-key-data'], user['client-key']),
    };
    if (user.tokenFile) {
      const token = String(await dataOrFile(undefined, user.tokenFile)).trim();
      return { ...certificate, ...this.#bearer(token), expiresAt: Date.now() + TOKEN_FILE_LIFE_MS };
    }
    if (user.token) return { ...certificate, ...this.#bearer(user.token) };
    if (user.username) {
      const pair = Buffer.from(`${user.username}:${user.password ?? ''}`).toString('base64');
      return { ...certificate, authorization: `Basic ${pair}` };
    }
    if (user.exec) return { ...certificate, ...(await this.#runPlugin(user.exec)) };
    if (user['auth-provider']) return { ...certificate, ...(await this.#askProvider()) };
    return certificate;
  }

  #bearer(token: string): Credential {
    this.#services.conceal(token);
    return { authorization: `Bearer ${token}` };
  }

  async #runPlugin({
    apiVersion,
    command,
    args,
    env,
    installHint,
    provideClusterInfo,
  }: ExecEntry): Promise<Credential> {
    const spec = { interactive: false, ...(provideClusterInfo && { cluster: this.#access.cluster }) };
    const variables = {
      ...Object.fromEntries((env ?? []).map(({ name, value }) => [name, value])),
      KUBERNETES_EXEC_INFO: JSON.stringify({ apiVersion, kind: 'ExecCredential', spec }),
    };
    const failed = (cause: string) =>
      new SlipwayError('UNAUTHORIZED', `The credential plugin of "${this.#access.context}" failed: ${cause}`);

    const { stdout } = await this.#services
      .exec(command, args ?? [], { env: variables })
      .catch((error: unknown) => {
        const missing = installHint && messageOf(error).includes('ENOENT');
        throw failed(missing ? `"${command}" was not found. ${installHint.trim()}` : messageOf(error));
      });
    const status = parsePluginStatus(stdout);
    if (!status?.token && !status?.clientKeyData) throw failed(`"${command}" printed no ExecCredential.`);
    this.#services.conceal(status.clientKeyData);
    return {
      ...(status.token && this.#bearer(status.token)),
      ...(status.clientKeyData && { cert: status.clientCertificateData, key: status.clientKeyData }),
      ...(status.expirationTimestamp && { expiresAt: Date.parse(status.expirationTimestamp) }),
    };
  }

  /** The older providers, such as OIDC, are left to client-node, which is slow to import. */
  async #askProvider(): Promise<Credential> {
    const { KubeConfig } = await import('@kubernetes/client-node');
    const config = new KubeConfig();
    config.loadFromString(toKubeconfig(this.#access));
    const options: RequestOptions & { headers: Record<string, string> } = { headers: {} };
    await config.applyToHTTPSOptions(options);
    const token = options.headers.Authorization?.replace(/^Bearer /, '');
    return token ? this.#bearer(token) : {};
  }
}

export async function dataOrFile(
  data: string | undefined,
  path: string | undefined,
): Promise<Buffer | undefined> {
  if (data) return Buffer.from(data, 'base64');
  if (!path) return undefined;
  return readFile(path).catch((error: unknown) => {
    throw fileError(error, path, path);
  });
}

type PluginStatus = Partial<
  Record<'token' | 'clientCertificateData' | 'clientKeyData' | 'expirationTimestamp', string>
>;

function parsePluginStatus(stdout: string): PluginStatus | undefined {
  try {
    return (JSON.parse(stdout) as { status?: PluginStatus }).status;
  } catch {
    // The parser's message would quote the output, which may be a token.
    return undefined;
  }
}
