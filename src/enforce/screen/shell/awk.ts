import { hole, unescaped } from '../partial-text.js';
import type { Survey } from '../survey.js';
import { parseArguments, usesFiles, type Invocation, type Word } from './invocation.js';
import { runCommandLine } from './statements.js';

const tokenPattern = /[ \t]+|#.*|\\\n|"(?:[^"\\\n]|\\.)*"?|[\w.]+|\|\||\|&|>>|[<>=!]=|[^]/y;
const regexPattern = /\/(?:\[\^?\]?[^\]\n]{0,200}\]|[^/\\\n]|\\.)*\/?/y;

function tokensOf(program: string): string[] {
  const tokens: string[] = [];
  for (let index = 0; index < program.length;) {
    // After a value, a slash divides. Anywhere else it starts a pattern.
    const last = tokens.at(-1) ?? '';
    const isPattern =
      program[index] === '/' && (!/[\w)\]"]$/.test(last) || /^(print|printf|return)$/.test(last));
    const pattern = isPattern ? regexPattern : tokenPattern;
    pattern.lastIndex = index;
    const token = pattern.exec(program)?.[0] ?? program.charAt(index);
    index += token.length;
    if (!/^([ \t#]|\\\n)/.test(token)) tokens.push(isPattern ? '/pattern/' : token);
  }
  return tokens;
}

const isValue = (token: string | undefined): token is string =>
  token !== undefined && /^["\w$]/.test(token) && token !== 'getline';

function checkProgram(survey: Survey, program: Word, variables: Map<string, string>): void {
  const tokens = tokensOf(program.text);
  const valueOf = (token: string): string =>
    token.startsWith('"') ? unescaped(token.slice(1, -1)) : (variables.get(token) ?? hole);
  /** The values that stand side by side from here on, which awk joins. */
  const textFrom = (start: number, step = 1): string => {
    const pieces: string[] = [];
    let index = start;
    if (tokens[index] === (step > 0 ? '(' : ')')) index += step;
    for (; isValue(tokens[index]) && pieces.length < 32; index += step) {
      const token = tokens[index] ?? '';
      if (token !== 'while' && token !== 'if')
        pieces.push(
          token === 'sprintf'
            ? valueOf(tokens[index + 2] ?? '').replace(/%[\d.-]*\w/g, hole)
            : valueOf(token),
        );
    }
    return (step > 0 ? pieces : pieces.reverse()).join('') || hole;
  };
  let [depth, printDepth, getlineAt] = [0, -1, -9];
  for (const [index, token] of tokens.entries()) {
    const next = tokens[index + 1];
    if (token === '(' || token === '[') depth++;
    if (token === ')' || token === ']') depth--;
    if (token === 'print' || token === 'printf') printDepth = depth;
    if (/^[;{}\n]$/.test(token)) printDepth = -1;
    if (token === 'getline') getlineAt = index;
    if (next === '=' && /^\w+$/.test(token)) variables.set(token, textFrom(index + 2).slice(0, 1000));
    if (token === 'system' && next === '(') runCommandLine(survey, textFrom(index + 1), program);
    if (token === '|' || token === '|&') {
      const command = next === 'getline' ? textFrom(index - 1, -1) : textFrom(index + 1);
      if (command.startsWith('/inet')) usesFile(survey, program, 'read', command);
      else runCommandLine(survey, command, program);
    }
    if ((token === '>' || token === '>>') && depth === printDepth)
      usesFile(survey, program, 'write', textFrom(index + 1));
    if (token === '<' && index - getlineAt <= 2) usesFile(survey, program, 'read', textFrom(index + 1));
    if (token === 'ARGV' && tokens[index + 4] === '=') usesFile(survey, program, 'read', textFrom(index + 5));
    if (token === 'ENVIRON')
      survey.add(program, { kind: 'variable', name: next === '[' ? textFrom(index + 2) : '*' });
    if (token === '@' && next === 'load')
      survey.refuse(program, 'NATIVE_CODE', '@load loads native code, which cannot be screened.');
  }
}

function usesFile(survey: Survey, program: Word, operation: 'read' | 'write', path: string): void {
  const [, host, port] = /^\/inet[46]?\/\w+\/[^/]*\/([^/]*)\/(.*)/s.exec(path) ?? [];
  if (host === undefined) survey.file(program, operation, path);
  else survey.host(program, host, Number(port));
}

export function awk({ survey, words }: Invocation): void {
  const parsed = parseArguments(words, 'F v f e i l --file --assign --field-separator --source', true);
  const scripts = parsed.valuesOf('f', '--file');
  const operands = [...parsed.operands];
  const programs = parsed.has('f', '--file', 'e', '--source')
    ? parsed.valuesOf('e', '--source')
    : operands.splice(0, 1);
  const isAssignment = ({ text }: Word): boolean => /^\w+=/.test(text);
  const variables = new Map(
    [...parsed.valuesOf('v', '--assign'), ...operands.filter(isAssignment)].map(({ text }) => [
      text.replace(/=.*/s, ''),
      text.replace(/^[^=]*=/, ''),
    ]),
  );
  for (const library of parsed.valuesOf('l'))
    survey.refuse(library, 'NATIVE_CODE', 'awk -l loads native code, which cannot be screened.');
  for (const script of scripts)
    survey.unresolved(script, 'The awk program is in a file, which is not screened.');
  for (const program of programs) checkProgram(survey, program, variables);
  usesFiles(survey, 'read', scripts);
  usesFiles(
    survey,
    parsed.has('i') ? 'write' : 'read',
    operands.filter((operand) => !isAssignment(operand)),
  );
}
