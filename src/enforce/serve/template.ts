// Fills a command template. A value only ever becomes part of one word, and no shell sees it on the way.
import type { Arguments } from './tool.js';

const placeholder = /\$\{arguments\.([^}]*)\}/g;

/** Linux takes no longer word, counting its closing NUL. */
const mostWordBytes = 128 * 1024 - 1;

export class UnusableArgument extends Error {}

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(placeholder)].map(([, name = '']) => name);
}

export const isOnePlaceholder = (template: string): boolean => /^\$\{arguments\.[^}]*\}$/.test(template);

const valueOf = (input: Arguments, name: string): unknown =>
  Object.hasOwn(input, name) ? input[name] : undefined;
const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** An argument that is left out stands for nothing. */
export function fillText(template: string, input: Arguments): string {
  return template.replace(placeholder, (_, name: string) => textOf(valueOf(input, name) ?? ''));
}

/** No word where an argument is left out, and one for each item where the word is a list. */
function wordsFor(template: string, input: Arguments): string[] {
  const values = placeholdersIn(template).map((name) => valueOf(input, name));
  if (values.some((value) => value === undefined || value === null)) return [];
  return isOnePlaceholder(template) && Array.isArray(values[0])
    ? values[0].map(textOf)
    : [fillText(template, input)];
}

/** `mayBeOption` names the arguments whose values the manifest's author has listed or held to numbers. */
export function fillCommand(
  templates: string[],
  input: Arguments,
  mayBeOption: (name: string) => boolean,
): string[] {
  const endOfOptions = templates.includes('--') ? templates.indexOf('--') : Infinity;
  return templates.flatMap((template, index) => {
    const names = placeholdersIn(template);
    if (names.length === 0) return [template];
    const refuse = (problem: string): never => {
      throw new UnusableArgument(`"${names.join('" or "')}" ${problem}.`);
    };
    const guardsOptions = index < endOfOptions && !template.startsWith('-') && !names.every(mayBeOption);
    const words = wordsFor(template, input);
    for (const word of words) {
      if (word.includes('\0')) refuse('holds a NUL character, which no command line can');
      if (Buffer.byteLength(word) > mostWordBytes)
        refuse('is longer than the 128 KiB that one word of a command holds');
      if (guardsOptions && word.startsWith('-'))
        refuse('starts with "-", so the command would take it for an option');
    }
    return words;
  });
}
