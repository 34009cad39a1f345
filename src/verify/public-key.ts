import { createPublicKey, hash, type KeyObject } from 'node:crypto';
import { InputError } from '../model/errors.js';
import { readTextFile } from './read-text.js';

export const mostKeyBytes = 2 ** 20;

/** An Ed25519 key in DER is this header and the 32 bytes of the key. */
const derHeader = Buffer.from('MCowBQYDK2VwAyEA', 'base64');

// Keys pass through JWK, which OpenSSL 3 reads and writes many times faster than DER.
const derOf = (key: KeyObject): Buffer =>
  Buffer.concat([derHeader, Buffer.from(key.export({ format: 'jwk' }).x ?? '', 'base64url')]);

/** A public key as a statement holds it: the one line between the markers of its PEM file. */
export function encodePublicKey(key: KeyObject): string {
  return derOf(key).toString('base64');
}

export function decodePublicKey(encoded: string): KeyObject {
  const x = Buffer.from(encoded, 'base64').subarray(derHeader.length).toString('base64url');
  return createPublicKey({ format: 'jwk', key: { kty: 'OKP', crv: 'Ed25519', x } });
}

/** The fingerprint that people compare: the SHA-256 of the public key's DER form. */
export function keyIdOf(key: KeyObject): string {
  return `sha256:${hash('sha256', derOf(key))}`;
}

/** The Ed25519 key that `parse` finds in a PEM file. `wanted` says what the file should have been. */
export function parseKey(file: string, parse: () => KeyObject, wanted: string): KeyObject {
  let key: KeyObject;
  try {
    key = parse();
  } catch {
    throw new InputError('BAD_KEY', `This file holds no key in PEM form. Give ${wanted}.`, { file });
  }
  if (key.asymmetricKeyType === 'ed25519') return key;
  throw new InputError('BAD_KEY', `This key is of type ${key.asymmetricKeyType}. Give ${wanted}.`, { file });
}

export function readPublicKey(file: string): KeyObject {
  const pem = readTextFile(file, mostKeyBytes);
  const wanted =
    'an Ed25519 public key: NAME.pub from fenceline keygen, or the output of openssl pkey -pubout';
  if (pem.includes('PRIVATE KEY-----'))
    throw new InputError('BAD_KEY', `This is a private key, which only its owner needs. Give ${wanted}.`, {
      file,
    });
  return parseKey(file, () => createPublicKey(pem), wanted);
}
