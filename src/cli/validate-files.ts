import { setFlagsFromString } from 'node:v8';
import { plainText } from '../model/plain-text.js';
import { validateFile } from '../verify/file.js';
import { findRecords } from '../verify/find-records.js';
import { exitCodes } from './command.js';
import { print } from './output.js';
import { requirementsFrom, type ValidateValues } from './validate-options.js';
import { findingAsData, findingAsText } from './validate-output.js';

/** The work of both validators. Each result is printed and dropped, so memory does not grow with the count. */
export function validateFiles(paths: string[], values: ValidateValues): number {
  const requirements = requirementsFrom(values);
  const files = findRecords(paths);
  // Left alone, V8 lets garbage pile up to several times the little that is kept.
  if (files.length > 100) setFlagsFromString('--heap-growing-percent=30');
  let invalid = 0;
  if (values.json) print('{"records":[');
  for (const [index, file] of files.entries()) {
    const finding = validateFile(file, requirements);
    if (finding.problems.length > 0) invalid += 1;
    const comma = index < files.length - 1 ? ',' : '';
    print(
      values.json
        ? plainText(JSON.stringify(findingAsData(finding, requirements))) + comma
        : findingAsText(finding, requirements),
    );
  }
  if (values.json) print(`],"valid":${invalid === 0}}`);
  else if (files.length > 1) print(`${files.length - invalid} valid, ${invalid} invalid`);
  return invalid === 0 ? exitCodes.ok : exitCodes.finding;
}
