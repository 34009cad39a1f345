// Programs that start another program.
import { hole, mostOptions, table } from '../partial-text.js';
import { isLoaderVariable } from '../variables.js';
import { parseArguments, quiet, usesFiles, type Invocation, type Program, type Word } from './invocation.js';
import { runProgram } from './programs.js';
import { runCommandLine } from './statements.js';

function runInner(outer: Invocation, words: Word[]): string | undefined {
  return words.length === 0
    ? undefined
    : runProgram({ ...outer, words, wrappers: (outer.wrappers ?? 0) + 1 });
}

const wraps =
  (valued: string, ownOperands = 0): Program =>
  (invocation) =>
    runInner(invocation, parseArguments(invocation.words, valued, true).operands.slice(ownOperands));

export function checkAssignment({ survey }: Pick<Invocation, 'survey'>, spot: Word, name: string): void {
  if (name === 'PATH') survey.unresolved(spot, 'PATH is changed, so a name may stand for another program.');
  if (isLoaderVariable(name)) survey.refuse(spot, 'NATIVE_CODE', `${name} makes programs load a library.`);
}

function env(invocation: Invocation): string | undefined {
  const { survey, words } = invocation;
  const parsed = parseArguments(words, 'u C S --unset --chdir --split-string', true);
  const start = parsed.operands.findIndex(({ text }) => !/^(\w+=|-$)/.test(text));
  for (const word of start < 0 ? parsed.operands : parsed.operands.slice(0, start)) {
    checkAssignment(invocation, word, word.text.replace(/=.*/s, ''));
  }
  usesFiles(survey, 'read', parsed.valuesOf('C', '--chdir'));
  const lines = parsed.valuesOf('S', '--split-string');
  for (const line of lines) runCommandLine(survey, line.text, line);
  if (start < 0 && lines.length === 0 && words[0] && !parsed.has('i'))
    survey.add(words[0], { kind: 'variable', name: '*' });
  return start < 0 ? undefined : runInner(invocation, parsed.operands.slice(start));
}

function printenv({ survey, words }: Invocation): void {
  const { operands } = parseArguments(words, '');
  for (const word of operands) survey.add(word, { kind: 'variable', name: word.text.slice(0, 200) });
  if (operands.length === 0 && words[0]) survey.add(words[0], { kind: 'variable', name: '*' });
}

const filledIn = (words: Word[], mark: string, item: string): Word[] =>
  words.map(({ text, at }) => ({ text: text.split(mark, 16).join(item), at }));

function xargs(invocation: Invocation): void {
  const { survey, words, stdin } = invocation;
  const parsed = parseArguments(words, 'I n P d L s E a --max-args --max-procs --delimiter --arg-file', true);
  usesFiles(survey, 'read', parsed.valuesOf('a', '--arg-file'));
  const mark = parsed.valuesOf('I')[0]?.text ?? (parsed.has('i', '--replace') ? '{}' : undefined);
  const items = (stdin?.text ?? hole).trim().split(/\s+/, mostOptions);
  const inner = { ...invocation, stdin: undefined };
  const [first] = parsed.operands;
  if (first === undefined) return;
  if (mark === undefined)
    runInner(inner, [...parsed.operands, ...items.map((text) => ({ text, at: first.at }))]);
  else for (const item of items) runInner(inner, filledIn(parsed.operands, mark, item));
}

function find(invocation: Invocation): string {
  const { survey } = invocation;
  const words = invocation.words.slice(1).filter(({ text }) => !/^-[HLP]$/.test(text));
  const firstTest = words.findIndex(({ text }) => /^[-(!]/.test(text));
  const roots = firstTest < 0 ? words : words.slice(0, firstTest);
  const found = `${roots[0]?.text ?? '.'}/${hole}`;
  usesFiles(survey, words.some(({ text }) => text === '-delete') ? 'delete' : 'read', roots);
  for (let index = roots.length; index < words.length; index++) {
    const test = words[index]?.text ?? '';
    if (/^-(fprint[f0]?|fls)$/.test(test)) usesFiles(survey, 'write', [words[++index]]);
    if (!/^-(exec|ok)(dir)?$/.test(test)) continue;
    const start = index + 1;
    while (index < words.length && !/^[;+]$/.test(words[index]?.text ?? '')) index++;
    runInner({ ...invocation, stdin: undefined }, filledIn(words.slice(start, index), '{}', found));
  }
  return words.some(({ text }) => /^-(printf|exec)/.test(text)) ? hole : found;
}

function command(invocation: Invocation): string | undefined {
  const parsed = parseArguments(invocation.words, '', true);
  return parsed.has('v', 'V') ? parsed.operands[0]?.text : runInner(invocation, parsed.operands);
}

export const wrappers = table<Program>([
  ['env', env],
  ['printenv', quiet(printenv)],
  ['xargs', quiet(xargs)],
  ['find', find],
  ['command', command],
  ['nohup setsid builtin busybox coproc {', wraps('')],
  ['exec', wraps('a')],
  ['time', wraps('f o')],
  ['nice', wraps('n')],
  ['stdbuf', wraps('i o e')],
  ['sudo doas', wraps('u g')],
  ['timeout', wraps('s k --signal --kill-after', 1)],
]);
