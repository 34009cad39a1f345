import type { Survey } from '../survey.js';
import { parseArguments, usesFiles, type Invocation, type Word } from './invocation.js';
import { runCommandLine } from './statements.js';

/** Finds the commands of a script that read, write or run something: `r`, `w`, `e`, and the flags of `s`. */
function checkScript(survey: Survey, script: Word): void {
  const { text } = script;
  let index = 0;
  const skipPast = (delimiter: string): void => {
    while (index < text.length && text[index] !== delimiter) index += text[index] === '\\' ? 2 : 1;
    index++;
  };
  const take = (pattern: RegExp): string => {
    pattern.lastIndex = index;
    const taken = pattern.exec(text)?.[0] ?? '';
    index += taken.length;
    return taken.trim();
  };
  const skipPattern = (delimiter: string): void => {
    // Inside brackets, the delimiter is an ordinary character.
    while (index < text.length && text[index] !== delimiter) {
      if (take(/\[\^?\]?(?:\[:\w+:\]|[^\]\n]){0,200}\]/y) === '') index += text[index] === '\\' ? 2 : 1;
    }
    index++;
  };
  const refuseBuilt = (): void =>
    survey.refuse(script, 'BUILT_CODE', "sed's e runs the text being edited as a command.");
  while (index < text.length) {
    const command = text.charAt(index++);
    if (command === '/') skipPattern('/');
    else if (command === '\\') skipPattern(text.charAt(index++));
    else if (command === 's' || command === 'y') {
      const delimiter = text.charAt(index++);
      (command === 's' ? skipPattern : skipPast)(delimiter);
      skipPast(delimiter);
      if (take(/[gpiImMe\d]*/y).includes('e')) refuseBuilt();
    } else if (/[rRwW]/.test(command))
      survey.file(script, /r/i.test(command) ? 'read' : 'write', take(/.*/y));
    else if (command === 'e') {
      const line = take(/.*/y);
      if (line === '') refuseBuilt();
      else runCommandLine(survey, line, script);
    } else if (/[aic#]/.test(command)) skipPast('\n');
    else if (/[:btT]/.test(command)) take(/[^;\n]*/y);
  }
}

export function sed({ survey, words }: Invocation): void {
  // `-i` takes its suffix only when that is attached, and BSD's `-i ''` leaves an empty word.
  const plain = words
    .filter(({ text }) => text !== '')
    .map((word) => ({ ...word, text: word.text.replace(/^(-[nErsz]*i).+/, '$1') }));
  const parsed = parseArguments(plain, 'e f l --expression --file');
  const operands = [...parsed.operands];
  const scripts = parsed.has('e', 'f', '--expression', '--file')
    ? parsed.valuesOf('e', '--expression')
    : operands.splice(0, 1);
  const files = parsed.valuesOf('f', '--file');
  for (const file of files) survey.unresolved(file, 'The sed script is in a file, which is not screened.');
  if (scripts[0]) checkScript(survey, { ...scripts[0], text: scripts.map(({ text }) => text).join('\n') });
  usesFiles(survey, 'read', files);
  usesFiles(survey, parsed.has('i', '--in-place') ? 'write' : 'read', operands);
}
