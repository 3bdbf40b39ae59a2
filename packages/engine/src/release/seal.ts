import { createCipheriv, createDecipheriv, createHash, randomBytes } from 'node:crypto';

const CIPHER = 'aes-256-cbc';
const IV_BYTES = 16;

/** A key that only a run with the same values can make again. */
export function keyFrom(values: readonly string[]): string {
  return createHash('sha256').update('key').update(JSON.stringify(values)).digest('base64').slice(0, 32);
}

/** Encrypts what a chart has made of secrets, for the record. */
export function seal(text: string, key: string): string {
  const iv = randomBytes(IV_BYTES);
  const cipher = createCipheriv(CIPHER, key, iv);
  return Buffer.concat([iv, cipher.update(text), cipher.final()]).toString('base64');
}

export function unseal(sealed: string, key: string): string {
  const bytes = Buffer.from(sealed, 'base64');
  const decipher = createDecipheriv(CIPHER, key, bytes.subarray(0, IV_BYTES));
  return Buffer.concat([decipher.update(bytes.subarray(IV_BYTES)), decipher.final()]).toString();
}
