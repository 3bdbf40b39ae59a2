import { generateKeyPairSync, randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const FILES = {
  tokens: 'tokens.csv',
  serviceAccountKey: 'service-account.key',
  certificates: 'certificates',
  /** The API server signs this itself, and puts its authority in the same file. */
  authority: 'certificates/apiserver.crt',
  kubeconfig: 'kubeconfig',
};

/** Writes what the API server needs to know its users, and returns the administrator's token. */
export function writeCredentials(folder: string): string {
  const token = randomBytes(24).toString('hex');
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  writeFileSync(join(folder, FILES.tokens), `${token},sandbox-admin,sandbox-admin,system:masters\n`);
  writeFileSync(join(folder, FILES.serviceAccountKey), privateKey.export({ type: 'sec1', format: 'pem' }));
  return token;
}
