import { DAY } from '../../core/time.js';

/** PEM text. */
export interface KeyPair {
  cert: string;
  key: string;
}

/** A new self-signed certificate for this machine's loopback names. It is no authority, so trusting it trusts nothing else. */
export async function loopbackCertificate(): Promise<KeyPair> {
  const { generate } = await import('selfsigned');
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'cascade mock' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - DAY),
    notAfterDate: new Date(Date.now() + 90 * DAY),
    extensions: [
      { name: 'basicConstraints', cA: false, critical: true },
      { name: 'extKeyUsage', serverAuth: true },
      { name: 'subjectAltName', altNames: [{ type: 2, value: 'localhost' }, { type: 7, ip: '127.0.0.1' }] },
    ],
  });
  return { cert, key };
}
