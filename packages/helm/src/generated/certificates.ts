import { X509Certificate } from 'node:crypto';

const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/** Whether a text has a key or a certificate in it, as it is or in base64. */
export function hasPem(text: string): boolean {
  return /-----BEGIN [A-Z ]+-----|LS0tLS1CRUdJT/.test(text);
}

/** The PEM that is all of a text, as it is or in base64. */
export function pemOf(text: string): string | undefined {
  return [text, Buffer.from(text, 'base64').toString('latin1')].find((one) => one.startsWith('-----BEGIN'));
}

/** Whether `old` can stay in place of `fresh`: its certificates are for the same names, and have a third of their life left. */
export function servesAs(old: string, fresh: string, now: number): boolean {
  const read = (pem: string) => (pem.match(CERTIFICATE) ?? []).map((one) => new X509Certificate(one));
  const namesOf = (some: readonly X509Certificate[]) =>
    some.map((one) => `${one.subject} ${one.subjectAltName}`).join();
  try {
    const olds = read(old);
    const lasts = ({ validFrom, validTo }: X509Certificate) =>
      Date.parse(validTo) - now > (Date.parse(validTo) - Date.parse(validFrom)) / 3;
    return namesOf(olds) === namesOf(read(fresh)) && olds.every(lasts);
  } catch {
    return false;
  }
}
