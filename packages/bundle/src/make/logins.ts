import { readFile, stat } from 'node:fs/promises';
import { basename, relative } from 'node:path';
import { leavesOf, SlipwayError } from '#core';
import { credentialsIn, isRemoteSource, readYaml, type Source } from '#kube';
import { addressesOf } from '#engine';

const PRIVATE_NAME =
  /^(\.env(\.(?!example|sample|template).*)?|\.npmrc|\.netrc|\.git-credentials|id_(rsa|ecdsa|ed25519))$/;
const KUBECONFIG = /^(\{|\s{0,4}")?"?kind"?: ?["']?Config\b|^\{.*"kind":"Config"/m;
/** A template, or a variable, is no credential. */
const CREDENTIAL = /\b(client-key-data|token|password|refresh-token)"?: *["']?[\w+/]/;
const NAMES_SOURCES = /^(kustomization(\.ya?ml)?|(Chart|requirements)\.(yaml|lock))$/i;
const LARGEST_KUBECONFIG = 2 ** 22;

/** A bundle goes to strangers, so it refuses the files in which people keep their logins. */
export async function assertNoLoginIn(path: string, cwd: string): Promise<void> {
  if (NAMES_SOURCES.test(basename(path))) await assertNoLoginInAddresses(path, cwd);
  const text = (await stat(path)).size > LARGEST_KUBECONFIG ? '' : await readFile(path, 'utf8');
  const isKubeconfig = KUBECONFIG.test(text) && CREDENTIAL.test(text);
  if (!isKubeconfig && !PRIVATE_NAME.test(basename(path))) return;
  throw new SlipwayError(
    'INVALID_PLAN',
    `${relative(cwd, path)} ${isKubeconfig ? 'is a kubeconfig with a credential' : 'has the name of a file of credentials'}. Move it away, or rename it if it holds none.`,
  );
}

async function assertNoLoginInAddresses(path: string, cwd: string): Promise<void> {
  const texts = leavesOf(await readYaml(path, cwd).catch(() => [])).map(String);
  if (!texts.some((text) => /^(https?|oci):\/\/\S+$/.test(text) && credentialsIn(text).length > 0)) return;
  throw new SlipwayError(
    'INVALID_PLAN',
    `${relative(cwd, path)} has an address with a credential. Take it out.`,
  );
}

/** The login of a source is the author's own, and so is a file that is a secret. */
export function assertNoLoginWritten(id: string, source: Source, ownCode: string): void {
  if (source.type === 'file' && source.secret)
    throw new SlipwayError(
      'INVALID_PLAN',
      `"${id}" cannot be bundled: ${source.path} is a secret, and each user of the bundle could read it. Take its path from an input that only the user gives, or set "secret: false" to pack it.`,
    );
  if (!isRemoteSource(source)) return;
  const secrets = [
    ...addressesOf(source).flatMap(credentialsIn),
    ...('credentials' in source && source.credentials ? [source.credentials.password] : []),
  ];
  const spellingsOf = (secret: string) => [
    JSON.stringify(secret),
    `'${secret}'`,
    `\`${secret}\``,
    ...[secret, encodeURIComponent(secret)].flatMap((text) => [`${text}@`, `//${text}:`, `=${text}`]),
  ];
  const logins = addressesOf(source).flatMap(
    (address) => /(?<=^[\w+]+:)\/\/[^/:@]*:[^/]+@/.exec(address) ?? [],
  );
  if (![...logins, ...secrets.filter(Boolean).flatMap(spellingsOf)].some((text) => ownCode.includes(text)))
    return;
  throw new SlipwayError(
    'INVALID_PLAN',
    `"${id}" cannot be bundled: the password of its source is written in the plan. Take it from an optional secret input, which only you need to give.`,
  );
}
