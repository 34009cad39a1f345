import { messageOf } from '../model/errors.js';
import { pointerTo, problem, type Problem } from './problem.js';

export const mostLevels = 64;

export type Parsed = { value: unknown } | { problem: Problem };

/** An object's keys so far and its current key, or an array's current index. */
interface Level {
  keys?: Set<string>;
  step: string | number;
}

/** The index of the quote that ends the string which starts at `start`, or -1. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let slashes = 0;
    while (text[end - 1 - slashes] === '\\') slashes += 1;
    if (slashes % 2 === 0) return end;
  }
  return -1;
}

const number = /-?\d+(\.\d+)?([eE][+-]?\d+)?/y;

/** Finds what JSON.parse would accept in silence. Broken syntax is left for JSON.parse to name. */
function scan(text: string): Problem | undefined {
  const levels: Level[] = [];
  const found = (code: string, message: string): Problem =>
    problem(code, pointerTo(...levels.map(({ step }) => step)), message);
  let level: Level | undefined;
  let expectsKey = false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code <= 0x20) continue;
    const character = text[at];
    if (character === '"') {
      const end = endOfString(text, at);
      if (end === -1) return undefined;
      const raw = text.slice(at + 1, end);
      const string = raw.includes('\\') ? (JSON.parse(`"${raw}"`) as string) : raw;
      // A pointer cannot spell a key that is no text, so it ends at the object.
      if (expectsKey && !string.isWellFormed()) levels.pop();
      if (!string.isWellFormed()) return found('JSON_SURROGATE', 'A string holds half of a surrogate pair.');
      if (expectsKey && level?.keys !== undefined) {
        level.step = string;
        if (level.keys.has(string))
          return found(
            'JSON_DUPLICATE_KEY',
            'This key is given twice, so readers may disagree about its value.',
          );
        if (string === 'toJSON' || string === '__proto__')
          return found('JSON_RESERVED_KEY', 'No record has a key of this name.');
        level.keys.add(string);
      }
      expectsKey = false;
      at = end;
    } else if (character === '{' || character === '[') {
      if (levels.length === mostLevels)
        return found('TOO_DEEP', `The limit is ${mostLevels} levels of nesting.`);
      expectsKey = character === '{';
      levels.push((level = expectsKey ? { keys: new Set(), step: '' } : { step: 0 }));
    } else if (character === '}' || character === ']') {
      levels.pop();
      level = levels.at(-1);
    } else if (character === ',') {
      if (typeof level?.step === 'number') level.step += 1;
      else expectsKey = true;
    } else if (code >= 0x30 && code <= 0x39) {
      number.lastIndex = at;
      const [digits = '0'] = number.exec(text) ?? [];
      if (Number(digits) > Number.MAX_SAFE_INTEGER)
        return found('JSON_UNSAFE_NUMBER', 'This number is too large to be read exactly.');
      at += digits.length - 1;
    }
  }
  return undefined;
}

/** Parses JSON that every reader takes the same way: no duplicate key, lone surrogate or unsafe integer. */
export function parseStrictJson(text: string): Parsed {
  try {
    const found = scan(text);
    return found === undefined ? { value: JSON.parse(text) } : { problem: found };
  } catch (error) {
    return {
      problem: problem(
        'JSON_SYNTAX',
        '',
        `This is not JSON: ${messageOf(error).slice(0, 200)}. Get an intact copy.`,
      ),
    };
  }
}
