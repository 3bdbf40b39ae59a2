import { createHash } from 'node:crypto';
import type { PackedImage } from '../file/manifest.ts';

/** A host with an optional port, and an optional path. A first word with no dot or port would mean Docker Hub. */
export const REGISTRY =
  /^(localhost|[a-z\d-]+(\.[a-z\d-]+)+|[a-z\d-]+(?=:\d))(:\d+)?(\/[a-z\d]+([._-]+[a-z\d]+)*)*\/?$/;

/** Where the copies go. Without a registry, they are on the nodes under their own names. */
export interface Place {
  readonly registry?: string | undefined;
  /** The registry has no nested paths. */
  readonly isFlat?: boolean | undefined;
}

type Named = Pick<PackedImage, 'reference' | 'digest'>;

export function partsOf(reference: string): { repository: string; tag: string | undefined } {
  const [, repository = '', tag] = /^(.*?)(?::([^/:@]*))?(?:@.*)?$/.exec(reference) ?? [];
  return { repository, tag };
}

export function hostOf(registry: string): string {
  return registry.replace(/\/.*/, '');
}

/** The repository of an image's copy. Its own host, or a digest of that and its path, keeps any two apart. */
export function repositoryOf(reference: string, { registry, isFlat }: Place): string {
  const { repository } = partsOf(reference);
  if (!registry) return repository;
  const mark = createHash('sha256').update(repository).digest('hex').slice(0, 8);
  const path = isFlat ? `${lastPartOf(repository)}-${mark}` : repository.replace(/^([^/]*):/, '$1-');
  return `${registry.replace(/\/$/, '')}/${path}`;
}

/** What pods call the copy. The digest is that of what is packed, which has only some platforms of what was named. */
export function placeOf({ reference, digest }: Named, place: Place = {}): string {
  const { tag } = partsOf(reference);
  return `${repositoryOf(reference, place)}${tag ? `:${tag}` : ''}@${digest}`;
}

/** What an image and each of its copies have in common. */
export function shortNameOf(reference: string): string {
  const { repository, tag = 'latest' } = partsOf(reference);
  return `${lastPartOf(repository).replace(/(-[\da-f]{8})+$/, '')}:${tag}`;
}

/** A node drops the tag of a reference that has a digest. The name with the tag serves pods that tasks and operators make. */
export function namesOnNodes({ reference, digest }: Named): string[] {
  return [`${partsOf(reference).repository}@${digest}`, ...(reference.includes('@') ? [] : [reference])];
}

function lastPartOf(repository: string): string {
  return repository.slice(repository.lastIndexOf('/') + 1);
}
