import { existsSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import t from 'tap';
import { readPrivateKey, writeKeyPair } from '../../dist/record/keys.js';
import { readPublicKey } from '../../dist/verify/public-key.js';
import { fenceline } from '../support/cli.js';
import { needs } from '../support/needs.js';
import { scratch } from '../support/scratch.js';

t.test('keygen writes a private key that only its owner can read, and never overwrites one', async (t) => {
  const cwd = scratch(t);
  t.match(await fenceline(['keygen', 'auditor'], { cwd }), { exitCode: 0, stdout: /sha256:[0-9a-f]{64}/ });
  const file = join(cwd, 'auditor.key');
  t.equal(statSync(file).mode & 0o777, 0o600);
  const before = readFileSync(file, 'utf8');
  t.match(await fenceline(['keygen', 'auditor'], { cwd }), { exitCode: 2, stderr: /^auditor.key EXISTS/ });
  t.equal(readFileSync(file, 'utf8'), before);
});

t.test('a pair is written whole or not at all', async (t) => {
  const folder = scratch(t, { 'a.pub': 'mine' });
  t.throws(() => writeKeyPair(join(folder, 'a')), { code: 'EXISTS' });
  t.notOk(existsSync(join(folder, 'a.key')));
  t.equal(readFileSync(join(folder, 'a.pub'), 'utf8'), 'mine');
  symlinkSync(join(folder, 'elsewhere'), join(folder, 'b.key'));
  t.throws(() => writeKeyPair(join(folder, 'b')), { code: 'EXISTS' });
  t.notOk(existsSync(join(folder, 'elsewhere')), 'no key is written through a link');
  t.throws(() => writeKeyPair(join(folder, 'missing/c')), {
    code: 'UNWRITABLE',
    message: /Create the folder/,
  });
});

t.test('a key saved with a BOM and CRLF is the same key', async (t) => {
  const { privateFile, publicFile } = writeKeyPair(join(scratch(t), 'a'));
  for (const [file, read] of [
    [privateFile, readPrivateKey],
    [publicFile, readPublicKey],
  ]) {
    const key = read(file);
    writeFileSync(file, `\uFEFF${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}`);
    t.ok(read(file).equals(key));
  }
});

t.test('the wrong kind of key is named', needs('openssl'), async (t) => {
  const cwd = scratch(t, { 'junk.pem': 'hello' });
  const openssl = (words) => execa('openssl', words.split(' '), { cwd });
  const { privateFile, publicFile, keyId } = writeKeyPair(join(cwd, 'a'));
  await openssl('genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-256 -out ec.key');
  await openssl('pkey -in ec.key -pubout -out ec.pub');
  await openssl('pkey -in a.key -aes256 -passout pass:example -out locked.key');
  const cases = [
    [readPrivateKey, publicFile, /is a public key/],
    [readPrivateKey, join(cwd, 'ec.key'), /of type ec\b/],
    [readPrivateKey, join(cwd, 'locked.key'), /has a passphrase/],
    [readPrivateKey, join(cwd, 'junk.pem'), /no key in PEM form/],
    [readPublicKey, privateFile, /is a private key/],
    [readPublicKey, join(cwd, 'ec.pub'), /of type ec\b/],
    [readPublicKey, join(cwd, 'junk.pem'), /no key in PEM form/],
  ];
  for (const [read, file, message] of cases) t.throws(() => read(file), { code: 'BAD_KEY', message });
  await openssl('pkey -pubin -in a.pub -outform DER -out a.der');
  t.equal(
    `sha256:${(await openssl('dgst -sha256 -r a.der')).stdout.slice(0, 64)}`,
    keyId,
    'openssl gives the same fingerprint',
  );
});
