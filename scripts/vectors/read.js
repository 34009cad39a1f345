import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { applyPatch } from './patch.js';

export const vectorPath = (name) =>
  fileURLToPath(new URL(`../../validator/vectors/${name}`, import.meta.url));

export const validText = (name) => readFileSync(vectorPath(`valid/${name}`), 'utf8');

export const validRecord = (name) => JSON.parse(validText(name));

export const invalidVectors = () => JSON.parse(readFileSync(vectorPath('invalid.json'), 'utf8'));

/** Writes an invalid vector out as NAME.json, with its signature file, and gives the record's path. */
export function writeOut({ name, text, base, patch = [], signatures }, folder) {
  mkdirSync(folder, { recursive: true });
  const file = join(folder, `${name}.json`);
  writeFileSync(file, text ?? JSON.stringify(applyPatch(validRecord(base), patch)), { flag: 'wx' });
  if (signatures)
    writeFileSync(join(folder, `${name}.intoto.jsonl`), `${signatures.join('\n')}\n`, { flag: 'wx' });
  return file;
}
