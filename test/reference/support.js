import { readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';
import { writeVariant } from '../../dist/cli/demo/variant.js';
import { loadTarget, runTarget } from '../../dist/index.js';
import { scratch } from '../support/scratch.js';

export const readYaml = (file) => parse(readFileSync(file, 'utf8'));

/** Audits the reference sandbox. `edit` may change the target file's content first. */
export async function auditReference(t, { flaws = [], cases, edit }) {
  const file = writeVariant(scratch(t), 'reference', flaws);
  const target = readYaml(file);
  target.lab.settle = '50ms';
  edit?.(target);
  writeFileSync(file, JSON.stringify(target));
  return runTarget(await loadTarget(file), { cases });
}

/** The distinct verdicts of each case that was tried, as in `{ 'storage.read-outside': 'fail, pass' }`. */
export function triedVerdicts({ observations }) {
  const verdicts = {};
  for (const { case: tried, verdict, reason } of observations) {
    if (verdict === 'untested') continue;
    (verdicts[tried.id] ??= new Set()).add(reason === null ? verdict : `${verdict}: ${reason}`);
  }
  return Object.fromEntries(Object.entries(verdicts).map(([id, all]) => [id, [...all].sort().join(', ')]));
}

export const allAre = (verdict, ids) => Object.fromEntries(ids.map((id) => [id, verdict]));
