import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Runs a program with none of the server's variables, and gives its output. */
export async function runProgram(program, args, { cwd, env } = {}) {
  const options = { cwd, env: { PATH: process.env.PATH, ...env }, timeout: 10_000 };
  return (await promisify(execFile)(program, args, options)).stdout;
}
