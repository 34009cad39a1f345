import { execa } from 'execa';
import { validateRecord } from '../../dist/verify/record.js';
import { projectPath } from '../support/cli.js';

export const validatorPath = projectPath('validator/dist/validate.mjs');

/** Starts the one-file validator, as `fenceline` in ../support/cli.js starts the command. */
export const validator = (args, { path = validatorPath, ...options } = {}) =>
  execa(process.execPath, [path, ...args], { reject: false, ...options });

export const problemCodes = (record) => [
  ...new Set(validateRecord(JSON.stringify(record)).problems.map(({ code }) => code)),
];
