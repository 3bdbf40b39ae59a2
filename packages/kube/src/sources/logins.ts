import { unescape } from 'node:querystring';
import { SlipwayError } from '#core';
import { isLoopback } from '../connection/proxy.ts';

export interface Login {
  readonly username: string;
  readonly password: string;
}

/** A name alone, as in `ssh://git@host`, is no login: SSH has its keys elsewhere. */
const LOGIN = /^(?!(?:git\+)?ssh:\/\/[^:/]*@)([\w+]+:\/\/)([^/?#]*)@/i;
const PARAMETER = /(?<=[?&])([^=&#]*)=([^&#]*)/g;

const CREDENTIAL = /token|secret|passw|credential|signature|(api|access|auth)[-_]?key/i;
/** These may just as well choose the content, as `?key=blue` does. */
const AMBIGUOUS = new Set('key sig auth authorization code jwt pat pass pwd hmac sas rlkey'.split(' '));
const PLAIN_VALUE = /^([a-z]{0,12}|.{0,5})$/;

const INSECURE_HOSTS = 'SLIPWAY_INSECURE_HOSTS';

/** Takes the login out of an address. `credentials` come first. A token alone is a name with no password. */
export function splitLogin(
  address: string,
  credentials?: Login,
): { address: string; login: Login | undefined } {
  const written = LOGIN.exec(address)?.[2];
  const [username = '', password = ''] = written?.split(/:(.*)/s).map((part) => unescape(part)) ?? [];
  return {
    address: address.replace(LOGIN, '$1'),
    login: credentials ?? (written ? { username, password } : undefined),
  };
}

/** The parts of an address that are secret by their place: its login, and parameters such as `?token=`. */
export function credentialsIn(address: string): string[] {
  const { login } = splitLogin(address);
  const parameters = [...address.matchAll(PARAMETER)].filter(([, name = '', value = '']) =>
    isCredential(name, value),
  );
  // Where there is no real password, the name is the token.
  const secret = login && (/^(x|x-oauth-basic)?$/i.test(login.password) ? login.username : login.password);
  return [...(secret === undefined ? [] : [secret]), ...parameters.map(([, , value = '']) => value)];
}

/** An address as a message may show it. */
export function withoutCredentials(address: string): string {
  return splitLogin(address).address.replaceAll(PARAMETER, (pair, name: string, value: string) =>
    isCredential(name, value) ? `${name}=…` : pair,
  );
}

/** Whether nobody on the way can read a login for this URL, or the user has accepted that. */
export function maySendLoginTo(url: URL): boolean {
  const accepted = (process.env[INSECURE_HOSTS] ?? '').toLowerCase().split(/[\s,]+/);
  return (
    url.protocol !== 'http:' ||
    isLoopback(url) ||
    accepted.includes(url.host) ||
    accepted.includes(url.hostname)
  );
}

/** Refuses an address to which a login would go in the clear. */
export function assertMayLogIn(given: string, credentials?: Login): void {
  const { address, login } = splitLogin(given, credentials);
  if (login && URL.canParse(address) && !maySendLoginTo(new URL(address)))
    throw plainLoginError(new URL(address));
}

export function plainLoginError({ host }: URL): SlipwayError {
  return new SlipwayError(
    'INVALID_OPTION',
    `the login for ${host} would go over plain HTTP, where others can read it. Use HTTPS, or set ${INSECURE_HOSTS}=${host}.`,
  );
}

function isCredential(name: string, value: string): boolean {
  if (value === '') return false;
  const words = name.split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/);
  return (
    CREDENTIAL.test(name) ||
    (words.some((word) => AMBIGUOUS.has(word.toLowerCase())) && !PLAIN_VALUE.test(value))
  );
}
