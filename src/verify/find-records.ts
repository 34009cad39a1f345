import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorCodeOf, InputError, messageOf } from '../model/errors.js';

function namesIn(path: string): string[] | undefined {
  try {
    return statSync(path).isDirectory() ? readdirSync(path) : undefined;
  } catch (error) {
    const detail =
      errorCodeOf(error) === 'ENOENT' ? 'There is no such file or folder.' : `${messageOf(error)}.`;
    throw new InputError('UNREADABLE', `${detail} Check the path.`, { file: path });
  }
}

/**
 * The files that paths name. A folder stands for each `*.json` directly in it. None is passed over for
 * what it holds, or a record could be damaged into being skipped.
 */
export function findRecords(paths: string[]): string[] {
  return paths.flatMap((path) => {
    const names = namesIn(path)?.filter((name) => /\.json$/i.test(name));
    if (names === undefined) return [path];
    if (names.length > 0) return names.sort().map((name) => join(path, name));
    const detail = 'No *.json file lies directly in this folder. Name the folders that hold the records.';
    throw new InputError('NO_RECORDS', detail, { file: path });
  });
}
