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

/** Whether `old` can stay in place of `fresh`: its certificates are for the same names, and are not aging. */
export function servesAs(old: string, fresh: string, now: number): boolean {
  const namesOf = (some: readonly X509Certificate[]) =>
    some.map((one) => `${one.subject} ${one.subjectAltName}`).join();
  return namesOf(certificatesIn(old)) === namesOf(certificatesIn(fresh)) && !isAging(old, now);
}

/** Whether a certificate in it has less than a third of its life left. */
export function isAging(pem: string, now: number): boolean {
  return certificatesIn(pem).some(
    ({ validFrom, validTo }) =>
      Date.parse(validTo) - now <= (Date.parse(validTo) - Date.parse(validFrom)) / 3,
  );
}

function certificatesIn(pem: string): X509Certificate[] {
  return (pem.match(CERTIFICATE) ?? []).flatMap((one) => {
    try {
      return new X509Certificate(one);
    } catch {
      return [];
    }
  });
}
