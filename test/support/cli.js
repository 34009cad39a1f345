import { fileURLToPath } from 'node:url';
import { execa } from 'execa';

/** The absolute path of a file of this checkout. */
export const projectPath = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const cliPath = projectPath('dist/cli/main.js');

/** Starts the built command. It resolves with `exitCode`, `stdout` and `stderr`, and never rejects. */
export function fenceline(args, options = {}) {
  return execa(process.execPath, [cliPath, ...args], {
    reject: false,

    ...options,
  });
}
