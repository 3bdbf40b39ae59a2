import { createHmac, randomBytes } from 'node:crypto';

// A plain digest of a secret can be looked up in a table, and shows that two installs share the secret. The HMAC is
// taken of that digest and not of the content, so that a stored one can be keyed by a run that lacks the secret.

export function makeSalt(): string {
  return randomBytes(16).toString('hex');
}

/** The HMAC of a digest in hex, cut to the same length. */
export function hmacOf(digest: string, salt: string): string {
  return createHmac('sha256', salt).update(digest).digest('hex').slice(0, digest.length);
}

/** `HMAC.SALT`, which is how a digest is stored. One that is keyed already stays as it is. */
export function keyDigest(digest: string, salt: string): string {
  return digest.includes('.') ? digest : `${hmacOf(digest, salt)}.${salt}`;
}

export function matchesDigest(keyed: string | undefined, digest: string): boolean {
  const salt = keyed?.split('.')[1];
  return salt !== undefined && keyed === keyDigest(digest, salt);
}
