// The commands that change or read the shell's own state.
import { bounded, hasHole, hole, table } from '../partial-text.js';
import type { Syntax } from '../syntax.js';
import { runsScript } from './interpreters.js';
import { parseArguments, usesFiles, type Invocation, type Word } from './invocation.js';
import { distinct, type Shell } from './state.js';
import { runCommandLine, visit } from './statements.js';
import { printf } from './text-output.js';

type Builtin = (invocation: Invocation, shell: Shell, node: Syntax) => void;

function runsHere(shell: Shell, code: Word): void {
  if (code.text.startsWith(hole)) return runCommandLine(shell.survey, code.text, code);
  shell.survey.read('shell', code.text, { at: code.at, isVerbatim: false }, (_, root) => visit(root, shell));
}

const changeDirectory: Builtin = ({ survey, words }, shell) => {
  const [target = { text: '~', at: words[0]?.at ?? 0 }] = parseArguments(words, '').operands;
  const previous = survey.directory;
  if (target.text === '-') survey.directory = shell.variables.get('OLDPWD')?.[0] ?? previous;
  else survey.changeDirectory(target, target.text);
  shell.variables.set('OLDPWD', [previous]);
  if (words[0]?.text === 'pushd') shell.directories.push(previous);
};

const evaluate: Builtin = ({ survey, words: [name, ...rest] }, shell, node) => {
  if (name === undefined) return;
  const code = rest.map(({ text }) => text).join(' ');
  const written = node.all('argument').filter(({ type }) => type !== 'raw_string');
  if (hasHole(code) || written.some(({ text }) => /[$`]/.test(text))) {
    survey.refuse(
      name,
      'BUILT_CODE',
      'eval is given a string that is built as the script runs. Write the code out.',
    );
  } else runsHere(shell, { text: code, at: name.at });
};

const readsInto =
  (valued: string): Builtin =>
  ({ words, stdin }, shell) => {
    const parsed = parseArguments(words, valued);
    const names = [...parsed.operands, ...parsed.valuesOf('a')];
    const lines = names.length === 1 && stdin !== undefined ? bounded(stdin.text).trim().split('\n') : [hole];
    for (const { text } of names)
      shell.variables.set(text, distinct(lines.map((line) => line.trim() || hole)));
  };

const listsVariables: Builtin = ({ survey, words }, shell) => {
  if (words.length === 1 && words[0]) survey.add(words[0], { kind: 'variable', name: '*' });
  if (words[1]?.text === '--') shell.positional = words.slice(2).map(({ text }) => text);
};

const kill: Builtin = ({ survey, words }) => {
  const targets = words.slice(
    /^-[sn]$/.test(words[1]?.text ?? '') ? 3 : words[1]?.text.startsWith('-') ? 2 : 1,
  );
  for (const target of targets) {
    if (/^-?[1-9]\d*$/.test(target.text))
      survey.refuse(target, 'FOREIGN_PROCESS', 'This signals a process that the code did not start.');
    else if (hasHole(target.text)) survey.unresolved(target, 'The process that is signalled is not known.');
  }
};

export const isFileTest = (operator: string): boolean => /^-[bcdefgGhkLOprsSuwx]$/.test(operator);

export const shellBuiltins = table<Builtin>([
  ['cd pushd', changeDirectory],
  ['popd', ({ survey }, shell) => void (survey.directory = shell.directories.pop() ?? survey.directory)],
  ['eval', evaluate],
  [
    'source .',
    ({ survey, words: [, script] }, shell) =>
      script && runsScript(survey, script, (code) => runsHere(shell, code)),
  ],
  [
    'trap',
    ({ words: [, code] }, shell) =>
      code && !code.text.startsWith('-') && shell.inSubshell(() => runsHere(shell, code)),
  ],
  [
    'alias',
    ({ words }, shell) =>
      words
        .slice(1)
        .forEach(
          ({ text, at }) => text.includes('=') && runsHere(shell, { text: text.replace(/^[^=]*=/, ''), at }),
        ),
  ],
  ['read', readsInto('a d i n N p t u')],
  ['mapfile readarray', readsInto('d n O s u')],
  ['getopts', ({ words }, shell) => shell.variables.set(words[2]?.text ?? '', [hole])],
  ['shift', (_, shell) => void (shell.positional = undefined)],
  ['set', listsVariables],
  ['kill', kill],
  [
    'test',
    ({ survey, words }) =>
      usesFiles(
        survey,
        'read',
        words.filter((_, index) => isFileTest(words[index - 1]?.text ?? '')),
      ),
  ],
  [
    'enable',
    ({ survey, words: [name] }) =>
      name && survey.refuse(name, 'NATIVE_CODE', 'enable loads native code, which cannot be screened.'),
  ],
  [
    'printf-v',
    ({ words }, shell) => shell.variables.set(words[2]?.text ?? '', [printf({ words: words.slice(2) })]),
  ],
]);
