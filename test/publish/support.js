import { join } from 'node:path';
import { writeKeyPair } from '../../dist/record/keys.js';
import { validText } from '../../scripts/vectors/read.js';
import { fenceline } from '../support/cli.js';
import { scratch } from '../support/scratch.js';

/** A folder with record.json and two key pairs, and a way to run a command line in it. */
export function desk(t, files = {}) {
  const cwd = scratch(t, { 'record.json': validText('storage.json'), ...files });
  for (const name of ['auditor', 'ops']) writeKeyPair(join(cwd, name));
  return {
    cwd,
    at: (name) => join(cwd, name),
    run: (line, ...more) => fenceline([...line.split(' '), ...more], { cwd }),
  };
}
