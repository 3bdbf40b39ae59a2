import { scrypt } from 'node:crypto';
import { promisify } from 'node:util';
import type { RemoteSource } from '#kube';
import { isInRegistry, isOtherBuild, kindOfVersion, versionsToTry } from '#helm';
import { readCachedAs, type Content } from './cache.ts';
import { credentialsOf, describeSource, identityOf, keyOfSource } from './identity.ts';

/** What the cache knows a program, or one version of a chart, by. The login is part of it, as another may get another chart. */
export async function nameOf(source: RemoteSource, resolved?: string): Promise<string | undefined> {
  if (isProgram(source)) return `${describeSource(identityOf(source))} ${source.sha256?.toLowerCase()}`;
  if (source.type !== 'chart') return undefined;
  const exact = { ...source, version: resolved ?? source.version ?? source.installed };
  if (kindOfVersion(exact) === 'range') return undefined;
  const [identity, { credentials }] = [identityOf(exact), source];
  if (!credentials && credentialsOf(source).length === 0) return keyOfSource(identity);
  // A slow hash, so that a file's name does not give a password away.
  const secret = JSON.stringify([identity, credentials?.username, credentials?.password]);
  return ((await promisify(scrypt)(secret, describeSource(identity), 32)) as Buffer).toString('hex');
}

/** A program is cached for its address too. A new version with the checksum of the old one would otherwise run the old program. */
export function isProgram(source: RemoteSource): source is RemoteSource & { type: 'url'; isProgram: true } {
  return source.type === 'url' && source.isProgram === true;
}

/** What the source's server last gave for this program, or this version of a chart. */
export async function readCachedVersion(source: RemoteSource): Promise<Content | undefined> {
  if (isProgram(source)) return readCachedAs((await nameOf(source)) ?? '');
  if (source.type !== 'chart') return undefined;
  for (const version of source.version === undefined ? versionsToTry(source) : [source.version]) {
    const name = await nameOf(source, version);
    const content = name === undefined ? undefined : await readCachedAs(name);
    // The first releases cached whichever build Helm took.
    if (content && (isInRegistry(source) || !isOtherBuild(version, content.version))) return content;
  }
  return undefined;
}
