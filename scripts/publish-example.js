// Makes examples/published anew from a run of the demo. Run it after `npm run build`.
import { copyFileSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

const at = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), 'fenceline-example-'));
const fenceline = (...args) => execa(process.execPath, [at('dist/cli/main.js'), ...args], { cwd });

try {
  await fenceline('demo', '--out', 'records');
  const flawed = readdirSync(join(cwd, 'records')).find((name) => name.includes('flawed'));
  await fenceline('keygen', 'example');
  await fenceline('sign', join('records', flawed), '--key', 'example.key');
  await fenceline('publish', join('records', flawed), '--out', 'folder');
  // The validator, the schema and the profile are in the package already. The private key is not kept.
  for (const name of ['record.json', 'record.intoto.jsonl', 'report.html'])
    copyFileSync(join(cwd, 'folder', name), at(`examples/published/${name}`));
  copyFileSync(join(cwd, 'example.pub'), at('examples/published/example.pub'));
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
