import { createPrivateKey, hash } from 'node:crypto';

const pkcs8Header = Buffer.from('302e020100300506032b657004220420', 'hex');

/** A key that anyone can derive from its name. It is good for test vectors and nothing else. */
export function vectorKey(name) {
  const seed = hash('sha256', `Fenceline test vector key: ${name}`, 'buffer');
  return createPrivateKey({ key: Buffer.concat([pkcs8Header, seed]), format: 'der', type: 'pkcs8' });
}
