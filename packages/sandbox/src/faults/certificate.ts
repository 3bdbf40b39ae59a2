import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';

const TAG = { bits: 3, bytes: 4, set: 0x31, sequence: 0x30, text: 0x0c, extensions: 0xa3 };

/** The fields that never change, in DER. */
const FIXED = {
  version3: hex('a003020102'),
  serial1: hex('020101'),
  ecdsaWithSha256: hex('300a06082a8648ce3d040302'),
  commonNameId: hex('0603550403'),
  alternativeNameId: hex('0603551d11'),
  loopbackAddress: hex('87047f000001'),
  from2020: Buffer.from('\x17\x0d200101000000Z'),
  withoutEnd: Buffer.from('\x18\x0f99991231235959Z'),
};

/** A new key, and a certificate for 127.0.0.1 that it signs itself. Node reads certificates, but makes none. */
export function loopbackCertificate(commonName: string): { cert: string; key: string } {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const name = sequence(der(TAG.set, sequence(FIXED.commonNameId, der(TAG.text, Buffer.from(commonName)))));
  const address = sequence(FIXED.alternativeNameId, der(TAG.bytes, sequence(FIXED.loopbackAddress)));
  const claims = sequence(
    FIXED.version3,
    FIXED.serial1,
    FIXED.ecdsaWithSha256,
    name,
    sequence(FIXED.from2020, FIXED.withoutEnd),
    name,
    publicKey.export({ type: 'spki', format: 'der' }),
    der(TAG.extensions, sequence(address)),
  );
  const signature = der(TAG.bits, Buffer.of(0), sign('sha256', claims, privateKey));
  return {
    cert: new X509Certificate(sequence(claims, FIXED.ecdsaWithSha256, signature)).toString(),
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}

function sequence(...parts: Buffer[]): Buffer {
  return der(TAG.sequence, ...parts);
}

function der(tag: number, ...parts: Buffer[]): Buffer {
  const content = Buffer.concat(parts);
  const { length } = content;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 255];
  return Buffer.concat([Buffer.of(tag, ...size), content]);
}

function hex(digits: string): Buffer {
  return Buffer.from(digits, 'hex');
}
