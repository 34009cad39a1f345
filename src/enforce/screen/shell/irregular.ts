// The utilities whose arguments do not follow getopt's pattern.
import { table } from '../partial-text.js';
import { parseArguments, quiet, usesFiles, type Invocation, type Program } from './invocation.js';
import { runCommandLine } from './statements.js';

function tar({ survey, words: given }: Invocation): void {
  // The oldest form has no dash before its letters.
  const dashed = given.map((word, index) =>
    index === 1 && /^[a-zA-Z]+$/.test(word.text)
      ? { ...word, text: `-${word.text.replace(/f(.*)/, '$1f')}` }
      : word,
  );
  const parsed = parseArguments(
    dashed,
    'f C T X I --file --directory --exclude --transform --to-command --use-compress-program',
  );
  const isExtracting = parsed.has('x', '--extract');
  usesFiles(survey, parsed.has('c', 'r', 'u', '--create') ? 'write' : 'read', parsed.valuesOf('f', '--file'));
  usesFiles(survey, isExtracting ? 'write' : 'read', parsed.valuesOf('C', '--directory'));
  usesFiles(survey, 'read', [...parsed.valuesOf('T', 'X'), ...(isExtracting ? [] : parsed.operands)]);
  const actions = parsed.valuesOf('--checkpoint-action').filter(({ text }) => text.startsWith('exec='));
  for (const command of [...parsed.valuesOf('I', '--to-command', '--use-compress-program'), ...actions]) {
    runCommandLine(survey, command.text.replace(/^exec=/, ''), command);
  }
}

function zip({ survey, words: given }: Invocation): void {
  const excluded = given.findIndex(({ text }) => text === '-x' || text === '-i');
  const parsed = parseArguments(excluded < 0 ? given : given.slice(0, excluded), 'P --unzip-command');
  const tester = given.findIndex(({ text }) => text === '-TT');
  for (const command of [
    ...parsed.valuesOf('--unzip-command'),
    ...(tester < 0 ? [] : given.slice(tester + 1, tester + 2)),
  ]) {
    runCommandLine(survey, command.text, command);
  }
  usesFiles(survey, 'write', parsed.operands.slice(0, 1));
  usesFiles(survey, 'read', parsed.operands.slice(1));
}

function dd({ survey, words: given }: Invocation): void {
  for (const word of given.filter(({ text }) => /^[io]f=/.test(text))) {
    survey.file(word, word.text.startsWith('i') ? 'read' : 'write', word.text.slice(3));
  }
}

function jq({ survey, words: given }: Invocation): void {
  const rest = [];
  for (let index = 0; index < given.length; index++) {
    const option = given[index]?.text ?? '';
    if (/^--(slurp|raw)file$/.test(option)) usesFiles(survey, 'read', [given[index + 2]]);
    if (/^--(arg|argjson|slurpfile|rawfile)$/.test(option)) index += 2;
    else rest.push(...given.slice(index, index + 1));
  }
  const parsed = parseArguments(rest, '--indent');
  const [filter, ...files] = parsed.operands;
  if (parsed.has('f', '--from-file')) return usesFiles(survey, 'read', parsed.operands);
  if (!parsed.has('--args', '--jsonargs')) usesFiles(survey, 'read', files);
  const code = filter?.text.replace(/"(?:[^"\\]|\\.)*"/g, '') ?? '';
  for (const [, name = '*'] of code.matchAll(/(?:\$ENV|(?<![.\w$])env)\b(?!\s*:)(?:\.(\w+))?/g)) {
    if (filter) survey.add(filter, { kind: 'variable', name });
  }
}

function miller({ survey, words: given }: Invocation): void {
  for (const word of given.slice(1)) {
    if (/\b(system|exec) *[( ]|^--prepipe/.test(word.text))
      survey.refuse(
        word,
        'BUILT_CODE',
        'Miller is screened only as a filter. Start the program from the shell.',
      );
    else if (/^(\/|~|\.\.\/)[\w./-]+$/.test(word.text)) survey.file(word, 'read', word.text);
  }
}

export const irregularUtilities = table<Program>([
  ['tar', quiet(tar)],
  ['mlr', quiet(miller)],
  ['zip', quiet(zip)],
  ['dd', quiet(dd)],
  ['jq yq', quiet(jq)],
  [
    'csplit',
    quiet(({ survey, words: given }) =>
      usesFiles(survey, 'read', parseArguments(given, 'f b n').operands.slice(0, 1)),
    ),
  ],
]);
