import { generateKeyPairSync, sign, X509Certificate } from 'node:crypto';
import { isIPv4 } from 'node:net';

/** What a TLS server shows, and its key, both in PEM. */
export interface Identity {
  readonly cert: string;
  readonly key: string;
}

const TAG = {
  integer: 0x02,
  bits: 0x03,
  octets: 0x04,
  id: 0x06,
  utf8: 0x0c,
  shortTime: 0x17,
  longTime: 0x18,
  sequence: 0x30,
  set: 0x31,
  dnsName: 0x82,
  ipAddress: 0x87,
  version: 0xa0,
  extensions: 0xa3,
};
const IDS = { ecdsaWithSha256: '2a8648ce3d040302', commonName: '550403', alternativeNames: '551d11' };

/** A certificate for a host name or an IPv4 address, signed by its own new key. Node reads these, but makes none. */
export function selfSignedFor(host: string): Identity {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const algorithm = sequence(id('ecdsaWithSha256'));
  const subject = sequence(encode(TAG.set, sequence(id('commonName'), encode(TAG.utf8, host))));
  const name = isIPv4(host)
    ? encode(TAG.ipAddress, Buffer.from(host.split('.').map(Number)))
    : encode(TAG.dnsName, host);
  const body = sequence(
    encode(TAG.version, encode(TAG.integer, Buffer.of(2))),
    encode(TAG.integer, Buffer.of(1)),
    algorithm,
    subject,
    sequence(encode(TAG.shortTime, '000101000000Z'), encode(TAG.longTime, '99991231235959Z')),
    subject,
    publicKey.export({ type: 'spki', format: 'der' }),
    encode(TAG.extensions, sequence(sequence(id('alternativeNames'), encode(TAG.octets, sequence(name))))),
  );
  const signature = encode(TAG.bits, Buffer.concat([Buffer.of(0), sign('sha256', body, privateKey)]));
  return {
    cert: new X509Certificate(sequence(body, algorithm, signature)).toString(),
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }).toString(),
  };
}

function id(name: keyof typeof IDS): Buffer {
  return encode(TAG.id, Buffer.from(IDS[name], 'hex'));
}

function sequence(...items: Buffer[]): Buffer {
  return encode(TAG.sequence, Buffer.concat(items));
}

/** One value in DER: its tag, its length in the fewest bytes, and its content. */
function encode(tag: number, content: Buffer | string): Buffer {
  const bytes = Buffer.from(content);
  const digits = bytes.length > 0xff ? [bytes.length >> 8, bytes.length & 0xff] : [bytes.length];
  const length = bytes.length > 0x7f ? [0x80 | digits.length, ...digits] : digits;
  return Buffer.concat([Buffer.of(tag, ...length), bytes]);
}
