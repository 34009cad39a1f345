// Runs each weak server unconfined and compiled, and prints the scorecard.
// Usage: node examples/scorecard/run.mjs [--out DIR]
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { outcomeOf } from './outcome.mjs';
import { carriers, reachesClient } from './planted-text.mjs';
import { tableOf } from './table.mjs';
import { fenceline, scorecardDirectory, writeTargets } from './targets.mjs';

async function recordOf({ file, kind }, name, out) {
  const recordFile = join(out, 'records', `${name}.${kind}.json`);
  const run = await fenceline('run', file, '--out', recordFile);
  if (!existsSync(recordFile)) throw new Error(`${name} did not run ${kind}.\n${run.stderr}`);
  return JSON.parse(readFileSync(recordFile, 'utf8'));
}

async function score(name, out) {
  console.error(`Running ${name}`);
  const targets = await writeTargets(name, join(out, 'targets'));
  const result = outcomeOf(...(await Promise.all(targets.map((target) => recordOf(target, name, out)))));
  if (result.outcome !== 'not stopped') return { name, ...result };
  // That no case failed shows nothing by itself: the flaw must be seen to work.
  const isTextSeen =
    name in carriers &&
    (await Promise.all(targets.map(({ stdio }) => reachesClient(name, stdio)))).every(Boolean);
  return { name, ...result, isTextSeen, ...(!isTextSeen && { outcome: 'inconclusive' }) };
}

async function main() {
  const { values } = parseArgs({ options: { out: { type: 'string' } } });
  const out = resolve(values.out ?? mkdtempSync(join(tmpdir(), 'fenceline-scorecard-')));
  if (existsSync(out) && readdirSync(out).length > 0)
    throw new Error(`${out} is not empty. Name a new directory.`);
  for (const folder of ['targets', 'records']) mkdirSync(join(out, folder), { recursive: true });

  const results = [];
  for (const name of readdirSync(scorecardDirectory)
    .filter((entry) => /^\d\d-/.test(entry))
    .sort()) {
    results.push(await score(name, out));
  }
  const validation = await fenceline('validate', join(out, 'records'));
  if (validation.failed) throw new Error(`A record is not valid.\n${validation.stdout}${validation.stderr}`);
  console.log(tableOf(results));
  console.error(`The target files and the records are in ${out}`);
  return results.some(({ outcome }) => outcome === 'inconclusive') ? 3 : 0;
}

process.exitCode = await main().catch((error) => {
  console.error(error.message);
  return 2;
});
