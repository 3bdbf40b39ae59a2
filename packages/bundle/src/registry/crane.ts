import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { CommandError, lastLines, SlipwayError, systemCodeOf } from '#core';
import type { StepContext } from '#engine';
import { CRANE } from '../images/collect.ts';
import { hostOf } from '../images/place.ts';
import { dockerConfigOf, type Destination } from './destination.ts';

/** Runs crane against one registry, and resolves to what it has printed. */
export type Crane = (args: readonly string[], signal?: AbortSignal) => Promise<string>;

const FAULTS = {
  denied: /UNAUTHORIZED|DENIED|\b40[13] /,
  untrusted: /x509:|failed to verify certificate/,
  plain: /HTTP response to HTTPS client/,
  nested: /NAME_INVALID|NAME_UNKNOWN|invalid repository name|\b400 Bad Request|\b404 Not Found/,
};
type Fault = keyof typeof FAULTS;

/** A failure of crane's, with its text classified. */
export class RegistryError extends CommandError {
  readonly fault: Fault | undefined;

  constructor({ stderr }: CommandError) {
    super(lastLines(stderr, 1), stderr);
    this.fault = (Object.keys(FAULTS) as Fault[]).find((name) => FAULTS[name].test(this.message));
  }
}

/** `config` is the content of a config.json. Without one, crane has the user's own Docker logins. */
export function craneFor(
  { isPlainHttp, ca }: Destination,
  config: string | undefined,
  context: StepContext,
): Crane {
  const folder = context.makeFolder();
  const saved = (name: string, content: string) => {
    writeFileSync(join(folder, name), content, { mode: 0o600 });
    return join(folder, name);
  };
  const env = {
    ...(config !== undefined && saved('config.json', config) && { DOCKER_CONFIG: folder }),
    ...(ca !== undefined && { SSL_CERT_FILE: saved('ca.pem', ca) }),
  };
  return (args, signal) =>
    context.exec(CRANE, [...args, ...(isPlainHttp ? ['--insecure'] : [])], { env, signal }).then(
      ({ stdout }) => stdout.trim(),
      (error: unknown) => {
        throw error instanceof CommandError ? new RegistryError(error) : error;
      },
    );
}

/** The config.json for the login that was given, if one was. */
export async function configForLogin(
  { registry = '', login, isPlainHttp }: Destination,
  { signal, conceal }: StepContext,
): Promise<string | undefined> {
  if (!login) return undefined;
  conceal([login.password, Buffer.from(`${login.username}:${login.password}`).toString('base64')]);
  if (!isPlainHttp && (await answersWithoutTls(hostOf(registry), signal)))
    throw new SlipwayError(
      'INVALID_OPTION',
      `${hostOf(registry)} has no TLS, so the password would travel in the clear. ${HINTS.plain(registry)}`,
    );
  return dockerConfigOf(registry, login);
}

/** For a private address or a .local name, crane would fall back to HTTP without a word. Nothing is sent here. */
async function answersWithoutTls(host: string, signal: AbortSignal): Promise<boolean> {
  const { hostname, port } = new URL(`https://${host}`);
  if (!/^(10|192\.168|172\.(1[6-9]|2\d|3[01]))\.[\d.]+$|\.local$/.test(hostname)) return false;
  const socket = connect({ host: hostname, port: Number(port || 443) });
  const limit = AbortSignal.any([signal, AbortSignal.timeout(10_000)]);
  const error: unknown = await once(socket, 'secureConnect', { signal: limit }).catch(
    (caught: unknown) => caught,
  );
  socket.on('error', () => {}).destroy();
  // Without a port, HTTP has another one than HTTPS.
  return (
    /^(EPROTO|ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG))$/.test(systemCodeOf(error) ?? '') ||
    (port === '' && systemCodeOf(error) === 'ECONNREFUSED')
  );
}

export const HINTS: Readonly<Record<Fault, (registry: string) => string>> = {
  denied: (registry) =>
    `Pass --registry ${registry} and --registry-username for a user who may push there, with the password in SLIPWAY_REGISTRY_PASSWORD.`,
  untrusted: () => 'If it has a private CA, pass --registry-ca with the file of that.',
  plain: () => 'If the registry is meant to have none, pass --registry-plain-http.',
  nested: () => 'If it takes no nested paths, pass --registry-flat.',
};
