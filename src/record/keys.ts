import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { errorCodeOf, InputError, messageOf } from '../model/errors.js';
import { keyIdOf, mostKeyBytes, parseKey } from '../verify/public-key.js';
import { readTextFile } from '../verify/read-text.js';

const advice: Record<string, string> = {
  EEXIST: 'This file exists, and a key is never overwritten. Choose another name.',
  ENOENT: 'Its folder does not exist. Create the folder first.',
};

function writeNew(file: string, pem: string, mode: number): void {
  try {
    writeFileSync(file, pem, { flag: 'wx', mode });
  } catch (error) {
    const code = errorCodeOf(error) ?? '';
    const detail = advice[code] ?? `${messageOf(error)}. Choose another place.`;
    throw new InputError(code === 'EEXIST' ? 'EXISTS' : 'UNWRITABLE', detail, { file });
  }
}

/** Writes NAME.key and NAME.pub, or neither. */
export function writeKeyPair(name: string): { privateFile: string; publicFile: string; keyId: string } {
  const { privateKey, publicKey } = generateKeyPairSync('ed25519', {
    privateKeyEncoding: { type: 'pkcs8', format: 'pem' },
    publicKeyEncoding: { type: 'spki', format: 'pem' },
  });
  const [privateFile, publicFile] = [`${name}.key`, `${name}.pub`];
  writeNew(privateFile, privateKey, 0o600);
  try {
    writeNew(publicFile, publicKey, 0o644);
  } catch (error) {
    rmSync(privateFile);
    throw error;
  }
  return { privateFile, publicFile, keyId: keyIdOf(createPublicKey(publicKey)) };
}

/** The kinds of PEM file that people give by mistake. */
const mistakes = {
  'BEGIN PUBLIC KEY': 'This is a public key. Signing needs the private one, NAME.key.',
  'BEGIN ENCRYPTED': 'This key has a passphrase. Write a copy without one: openssl pkey -in KEY -out COPY',
  'BEGIN OPENSSH': 'This key is in the format of OpenSSH. Make one with fenceline keygen.',
};

export function readPrivateKey(file: string): KeyObject {
  const pem = readTextFile(file, mostKeyBytes);
  const [, mistake] = Object.entries(mistakes).find(([marker]) => pem.includes(marker)) ?? [];
  if (mistake !== undefined && !pem.includes('BEGIN PRIVATE KEY'))
    throw new InputError('BAD_KEY', mistake, { file });
  const wanted = 'an Ed25519 private key, from fenceline keygen or openssl genpkey -algorithm ed25519';
  return parseKey(file, () => createPrivateKey(pem), wanted);
}
