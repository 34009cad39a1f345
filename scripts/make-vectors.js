// Writes validator/vectors. A valid record that is there is kept, because it shows that this release
// still reads what an earlier one wrote. `--fresh` replaces them all, and needs bubblewrap and git.
import { createPublicKey } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { projectPath } from '../test/support/cli.js';
import { faultyTexts, forgeries } from './vectors/forgeries.js';
import { vectorKey } from './vectors/keys.js';
import { patchBetween } from './vectors/patch.js';
import { validRecord, vectorPath } from './vectors/read.js';
import { runs } from './vectors/runs.js';
import { signaturesOf, signedVectors } from './vectors/signed.js';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'fl-vectors-')));
const localPaths = [dirname(folder), projectPath(''), realpathSync(projectPath('node_modules'))];

function write(name, text) {
  const leaked = localPaths.find((path) => text.includes(path));
  if (leaked !== undefined) throw new Error(`${name} would hold the path ${leaked}`);
  mkdirSync(dirname(vectorPath(name)), { recursive: true });
  writeFileSync(vectorPath(name), `${text.trimEnd()}\n`);
}

try {
  for (const [name, run] of Object.entries(runs)) {
    if (process.argv.includes('--fresh') || !existsSync(vectorPath(`valid/${name}`)))
      write(`valid/${name}`, JSON.stringify(await run(folder)));
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}

for (const name of ['producer', 'reviewer'])
  write(`keys/${name}.pub`, createPublicKey(vectorKey(name)).export({ type: 'spki', format: 'pem' }));
write('valid/storage.intoto.jsonl', signaturesOf(validRecord('storage.json')).join('\n'));

const patched = forgeries.map(({ forge, ...vector }) => ({
  ...vector,
  patch: patchBetween(validRecord(vector.base), JSON.parse(JSON.stringify(forge(validRecord(vector.base))))),
}));
const invalid = [...faultyTexts, ...patched, ...signedVectors(validRecord('storage.json'))];
write('invalid.json', `[\n${invalid.map((vector) => JSON.stringify(vector)).join(',\n')}\n]`);
