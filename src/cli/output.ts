import { plainText } from '../model/plain-text.js';

/** Writes a result to stdout. The caller makes a target's or a user's text plain. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printJson(value: unknown): void {
  print(plainText(JSON.stringify(value, null, 2)));
}

/** Writes progress or an error to stderr. */
export function note(text: string): void {
  process.stderr.write(`${plainText(text)}\n`);
}

/** Whether stdout takes colour: never in a pipe, or with NO_COLOR set. */
export function wantsColor(): boolean {
  return process.stdout.isTTY && !process.env.NO_COLOR && process.stdout.hasColors();
}
