import {
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { freshValue } from '../lab/nonce.js';
import { errorCodeOf, InputError } from '../model/errors.js';
import type { AuditRecord } from '../model/schemas/record.js';

export const namesFile = (out: string): boolean => /\.json$/i.test(out);

/** Refuses, before the run, a place where its record could not go. */
export function checkDestination(out: string): void {
  let directory = resolve(namesFile(out) ? dirname(out) : out);
  while (!existsSync(directory)) directory = dirname(directory);
  try {
    rmdirSync(mkdtempSync(join(directory, '.fenceline-')));
  } catch {
    const problem = statSync(directory).isDirectory() ? 'Nothing can be written in' : 'There is a file at';
    throw new InputError(
      'BAD_OUTPUT',
      `${problem} ${directory}. Give --out a directory, or a new name that ends in .json.`,
      { file: out },
    );
  }
  if (namesFile(out) && lstatSync(out, { throwIfNoEntry: false }) !== undefined) {
    throw new InputError(
      'RECORD_EXISTS',
      'A record is never replaced. Move this file, or give --out another name or a directory.',
      { file: out },
    );
  }
}

function nameOf({ target, window }: AuditRecord): string {
  const name =
    target.name
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .replace(/^-|-$/g, '')
      .slice(0, 60) || 'record';
  return `${name}-${window.start.replace(/[-:]|\.\d+/g, '')}.json`;
}

/** Writes a record to a file or into a directory, whole or not at all, and gives its path. A taken name gets a number. */
export function writeRecord(record: AuditRecord, out: string): string {
  const wanted = namesFile(out) ? out : join(out, nameOf(record));
  mkdirSync(dirname(wanted), { recursive: true });
  const draft = join(dirname(wanted), `.${freshValue()}.tmp`);
  try {
    writeFileSync(draft, `${JSON.stringify(record, null, 2)}\n`, { flag: 'wx', flush: true });
    for (let number = 1; ; number++) {
      const path = number === 1 ? wanted : wanted.replace(/\.json$/i, `-${number}$&`);
      try {
        // Unlike a rename, a link never replaces what is there.
        linkSync(draft, path);
        return path;
      } catch (error) {
        if (errorCodeOf(error) !== 'EEXIST') throw error;
      }
    }
  } finally {
    rmSync(draft, { force: true });
  }
}
