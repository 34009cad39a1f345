// Which arguments of the usual utilities are paths, and what is done to each.
import { table, words } from '../partial-text.js';
import type { Operation } from '../survey.js';
import { parseArguments, quiet, usesFiles, type Invocation, type Program } from './invocation.js';
import { runCommandLine } from './statements.js';

interface Usage {
  /** Options whose value is no path. */
  valued?: string;
  /** Options whose value is a path that is read or written, or a command that is run. */
  reads?: string;
  writes?: string;
  runs?: string;
  /** What is done to the operands. Left out, they are read. */
  operands?: Operation | 'nothing';
  /** The first operand is a pattern or a mode, unless one of these options gives that. */
  firstUnless?: string;
  /** The last of several operands is written. */
  hasTarget?: boolean;
}

const usages: [string, Usage][] = [
  [
    `cat tac rev nl wc zcat bzcat xzcat less more strings file stat md5sum sha1sum sha224sum sha256sum sha384sum sha512sum
    b2sum cksum sum cmp tsort expand unexpand fmt fold pr od hexdump readlink realpath csvcut csvformat csvjoin csvjson
    csvlook csvsort csvstat in2csv bc base32 look`,
    { reads: '--files0-from' },
  ],
  ['ls tree du', { valued: 'I --ignore --exclude' }],
  ['head tail', { valued: 'n c' }],
  ['cut', { valued: 'd f c b --delimiter --output-delimiter' }],
  ['paste', { valued: 'd --delimiters' }],
  ['join', { valued: 't e o' }],
  ['column', { valued: 's o N' }],
  ['comm', { valued: '--output-delimiter' }],
  ['csvgrep', { valued: 'c m r d', reads: 'f' }],
  ['diff sdiff', { valued: 'I x --label', reads: '--from-file --to-file' }],
  [
    'sort',
    {
      valued: 't k S --field-separator --key',
      reads: '--files0-from',
      writes: 'o T --output',
      runs: '--compress-program',
    },
  ],
  ['shuf', { valued: 'n i', reads: '--random-source', writes: 'o --output' }],
  ['iconv', { valued: 'f t', writes: 'o --output' }],
  ['patch', { valued: 'p', reads: 'i', writes: 'o d', operands: 'write' }],
  ['uniq', { valued: 'f s w', hasTarget: true }],
  ['xxd', { valued: 'l s c g', hasTarget: true }],
  ['split', { valued: 'l b n a C t', runs: '--filter', hasTarget: true }],
  [
    'grep egrep fgrep zgrep',
    {
      valued: 'e m A B C d --regexp --include --exclude --exclude-dir',
      reads: 'f --file',
      firstUnless: 'e f --regexp --file',
    },
  ],
  [
    'rg',
    {
      valued: 'e m A B C g t r --regexp --glob --replace',
      reads: 'f --file',
      runs: '--pre',
      firstUnless: 'e f --regexp --file --files',
    },
  ],
  ['cp install rsync', { valued: 'm S', writes: 't --target-directory', hasTarget: true }],
  ['ln', { writes: 't --target-directory', hasTarget: true }],
  ['mv', { writes: 't --target-directory', operands: 'delete', hasTarget: true }],
  ['rm rmdir shred unlink', { operands: 'delete' }],
  ['mkdir mkfifo', { valued: 'm', operands: 'create' }],
  ['tee dos2unix unix2dos', { operands: 'write' }],
  ['touch truncate', { valued: 'd t s', reads: 'r', operands: 'write' }],
  ['chmod chown chgrp', { operands: 'write', firstUnless: '--reference x w r' }],
  ['gzip gunzip bzip2 bunzip2 xz unxz zstd', { writes: 'o' }],
  ['unzip', { valued: 'P x', writes: 'd' }],
  ['date', { valued: 'd', reads: 'f r --file', operands: 'nothing' }],
];

function follow({ survey, words: given }: Invocation, usage: Usage): void {
  const { valued = '', reads = '', writes = '', runs = '', operands: operation = 'read' } = usage;
  const parsed = parseArguments(given, `${valued} ${reads} ${writes} ${runs}`);
  usesFiles(survey, 'read', parsed.valuesOf(...words(reads)));
  usesFiles(survey, 'write', parsed.valuesOf(...words(writes)));
  for (const command of parsed.valuesOf(...words(runs))) runCommandLine(survey, command.text, command);
  const skipsFirst = usage.firstUnless !== undefined && !parsed.has(...words(usage.firstUnless));
  const operands = parsed.operands.slice(skipsFirst ? 1 : 0);
  if (usage.hasTarget && operands.length > 1 && !parsed.has('t', '--target-directory')) {
    usesFiles(survey, 'write', [operands.pop()]);
  }
  if (operation !== 'nothing') usesFiles(survey, operation, operands);
}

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

export const utilities = table<Program>([
  ...usages.map(([names, usage]) => [names, quiet((invocation) => follow(invocation, usage))] as const),
  ['tar', quiet(tar)],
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
