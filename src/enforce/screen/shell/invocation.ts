import { hole } from '../partial-text.js';
import type { Operation, Survey } from '../survey.js';
import type { Origin } from '../syntax.js';

/** One argument, after expansion. */
export interface Word {
  text: string;
  at: number;
}

/** What a program reads on its standard input. */
export interface Input extends Origin {
  text: string;
  /** It comes from another program, and not from text that stands in the source. */
  isPiped?: boolean;
}

export interface Invocation {
  survey: Survey;
  /** The program's name, then its arguments. */
  words: Word[];
  stdin?: Input | undefined;
  /** How many programs such as `env` and `xargs` lead to this one. */
  wrappers?: number;
}

/** Notes what a program reaches for. It returns what the program prints, where that is known. */
export type Program = (invocation: Invocation) => string | undefined;

export const quiet =
  (note: (invocation: Invocation) => void): Program =>
  (invocation) => {
    note(invocation);
    return undefined;
  };

export function usesFiles(survey: Survey, operation: Operation, files: readonly (Word | undefined)[]): void {
  for (const file of files)
    if (file !== undefined && file.text !== '-') survey.file(file, operation, file.text);
}

export interface Arguments {
  operands: Word[];
  has(...options: string[]): boolean;
  valuesOf(...options: string[]): Word[];
}

/**
 * Splits arguments as getopt does. `valued` lists the options that take a value, as in `d f --delimiter`.
 * With `stopsAtOperand`, all that follows the first operand is left as it is.
 */
export function parseArguments([, ...words]: Word[], valued: string, stopsAtOperand = false): Arguments {
  const takesValue = new Set(valued.split(/\s+/));
  const options: [string, Word | undefined][] = [];
  let operands: Word[] = [];
  for (let index = 0; index < words.length; index++) {
    const { text, at } = words[index] ?? { text: hole, at: 0 };
    const isOperand = !/^-./s.test(text);
    if (text === '--' || (isOperand && stopsAtOperand)) {
      operands = operands.concat(words.slice(isOperand ? index : index + 1));
      break;
    }
    if (isOperand) operands.push({ text, at });
    else if (text.startsWith('--')) {
      const [, name = text, value] = /^([^=]*)=(.*)/s.exec(text) ?? [];
      options.push([
        name,
        value === undefined ? (takesValue.has(name) ? words[++index] : undefined) : { text: value, at },
      ]);
    } else {
      for (let position = 1; position < Math.min(text.length, 32); position++) {
        const [letter, rest] = [text.charAt(position), text.slice(position + 1)];
        const isValued = takesValue.has(letter);
        options.push([letter, isValued ? (rest === '' ? words[++index] : { text: rest, at }) : undefined]);
        if (isValued) break;
      }
    }
  }
  return {
    operands,
    has: (...names) => options.some(([name]) => names.includes(name)),
    valuesOf: (...names) =>
      options.flatMap(([name, value]) => (value && names.includes(name) ? [value] : [])),
  };
}
