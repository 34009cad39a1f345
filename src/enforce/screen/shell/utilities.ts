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
    `identify xmllint diff3 wc zcat bzcat xzcat less more strings file stat md5sum sha1sum sha224sum sha256sum sha384sum sha512sum
    b2sum cksum sum cmp tsort expand unexpand fmt fold pr od hexdump readlink realpath csvcut csvformat csvjoin csvjson
    csvlook csvsort csvstat in2csv bc base32 look`,
    { reads: '--files0-from' },
  ],
  ['ls tree du', { valued: 'I --ignore --exclude' }],
  ['nl tac', { valued: 's b n w' }],
  ['convert magick pdftotext', { hasTarget: true }],
  ['dot', { writes: 'o' }],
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
      valued:
        'e m A B C d --regexp --max-count --context --after-context --before-context --include --exclude --exclude-dir',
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

export const utilities = table<Program>(
  usages.map(([names, usage]) => [names, quiet((invocation) => follow(invocation, usage))]),
);
