// Programs that run code of their own: shells, Python, Perl, SQLite and gnuplot.
import { hasHole, hole, table } from '../partial-text.js';
import type { Survey } from '../survey.js';
import { awk } from './awk.js';
import {
  parseArguments,
  quiet,
  usesFiles,
  type Input,
  type Invocation,
  type Program,
  type Word,
} from './invocation.js';
import { sed } from './sed.js';
import { runCommandLine } from './statements.js';

/** `read` screens the script, where this same code has written it. */
export function runsScript(survey: Survey, script: Word, read: (code: Word) => void): void {
  if (/^\/dev\/(stdin|fd\/)/.test(script.text)) {
    return survey.refuse(
      script,
      'BUILT_CODE',
      "This runs another program's output as code. Write the code out.",
    );
  }
  survey.file(script, 'read', script.text);
  const text = survey.recall(script.text);
  if (text === undefined) survey.unresolved(script, 'This runs a script, which is not screened with it.');
  else read({ text, at: script.at });
}

function runsInput({ survey, words: [name], stdin }: Invocation, read: (input: Input) => void): void {
  if (name === undefined) return;
  if (stdin !== undefined && !stdin.isPiped) return read(stdin);
  survey.refuse(name, 'BUILT_CODE', `${name.text} runs whatever arrives on its input. Write the code out.`);
}

function shell(invocation: Invocation): void {
  const { survey, words } = invocation;
  const parsed = parseArguments(words, 'o O', true);
  const [first, ...positional] = parsed.operands;
  if (parsed.has('--version', 'n')) return;
  if (first !== undefined && parsed.has('c')) runCommandLine(survey, first.text, first, positional);
  else if (first !== undefined && first.text !== '-' && !parsed.has('s'))
    runsScript(survey, first, (code) => runCommandLine(survey, code.text, code));
  else runsInput(invocation, (input) => runCommandLine(survey, input.text, input));
}

function runsPython(survey: Survey, code: Word & Partial<Input>): void {
  if (code.text.trim() === hole)
    return survey.refuse(code, 'BUILT_CODE', 'Python is given code that is built as the script runs.');
  if (hasHole(code.text))
    survey.unresolved(code, 'Part of this Python code is known only when the script runs.');
  // A letter that no name starts with stands in for the hole, wherever an expression may.
  const text = code.text.replaceAll(hole, '\u01BB');
  survey.readChild('python', text, { at: code.at, isVerbatim: code.isVerbatim === true });
}

function python(invocation: Invocation): void {
  const { survey, words } = invocation;
  const end = words.findIndex(({ text }) => /^-[a-zA-Z]*[cm]$/.test(text));
  const parsed = parseArguments(end < 0 ? words : words.slice(0, end + 2), 'c m W X', true);
  const [[code], [module], [script]] = [parsed.valuesOf('c'), parsed.valuesOf('m'), parsed.operands];
  if (parsed.has('V', '--version')) return;
  if (code !== undefined) runsPython(survey, code);
  else if (module !== undefined) {
    survey.add(module, { kind: 'module', name: module.text.slice(0, 200) });
    usesFiles(
      survey,
      'read',
      words.slice(end + 2).filter(({ text }) => !text.startsWith('-')),
    );
    if (module.text !== 'json.tool')
      survey.unresolved(module, 'This runs a module, which is not screened with it.');
  } else if (script !== undefined && script.text !== '-')
    runsScript(survey, script, (written) => runsPython(survey, written));
  else runsInput(invocation, (input) => runsPython(survey, input));
}

/** Perl is not parsed. It passes as a line filter, while its text has no word that reaches further. */
function perl({ survey, words }: Invocation): void {
  const plain = words.map((word) => ({ ...word, text: word.text.replace(/^(-[a-zA-Z]*?i)\..*/, '$1') }));
  const parsed = parseArguments(plain, 'e E F M I', true);
  const programs = parsed.valuesOf('e', 'E');
  const reaching =
    /`|\b(system|exec|open|sysopen|opendir|qx|use|require|do|eval|socket|syscall|unlink|rename|glob|kill|fork|readpipe|ENV|ARGV|chdir|symlink)\b|\/[a-z]*ee/;
  const outsidePatterns = ({ text }: Word): string =>
    text.replace(/\bs\/(?:[^/\\@$]|\\.)*\/(?:[^/\\@]|\\.)*\/(?![a-z]*e)/g, '');
  if (
    words[0] &&
    (programs.length === 0 ||
      parsed.has('M') ||
      programs.some((program) => reaching.test(outsidePatterns(program))))
  ) {
    survey.refuse(
      words[0],
      'BUILT_CODE',
      'Perl is screened only as a line filter. Write this in Python or shell.',
    );
  }
  usesFiles(survey, parsed.has('i') ? 'write' : 'read', parsed.operands);
}

function sqlite({ survey, words, stdin }: Invocation): void {
  const given = words
    .slice(1)
    .filter(
      ({ text }, index) =>
        !text.startsWith('-') && !/^-(separator|nullvalue)$/.test(words[index]?.text ?? ''),
    );
  const database = given.find(({ text }) => !/^\.[a-z]+\s/.test(text));
  if (database && database.text !== ':memory:') survey.file(database, 'write', database.text);
  for (const script of [...given, ...(stdin ? [stdin] : [])]) {
    for (const [, line = ''] of script.text.matchAll(/^\.(?:shell|system) (.*)/gm))
      runCommandLine(survey, line, script);
    if (/^\.load |load_extension\s*\(/im.test(script.text))
      survey.refuse(script, 'NATIVE_CODE', 'This loads an SQLite extension, which cannot be screened.');
    for (const [, verb = '', path = ''] of script.text.matchAll(
      /(^\.(?:import|read|output|once|open) (?:--\w+ )*|(?:read|write)file\(|attach (?:database )?)['"]?([^\s'"]+)/gim,
    )) {
      survey.file(script, /output|once|write/i.test(verb) ? 'write' : 'read', path);
    }
  }
}

function gnuplot({ survey, words, stdin }: Invocation): void {
  const parsed = parseArguments(
    words.filter(({ text }) => text !== '-persist'),
    'e',
  );
  const scripts: Word[] = [...parsed.valuesOf('e'), ...(stdin ? [stdin] : [])];
  for (const file of parsed.operands) runsScript(survey, file, (code) => scripts.push(code));
  for (const script of scripts) {
    for (const [, ...groups] of script.text.matchAll(
      /\bsystem[ (]*['"]([^'"\n]*)|^!(.*)|`([^`\n]*)`|(?:plot|load|output) ['"][<|]([^'"\n]*)/gm,
    )) {
      runCommandLine(survey, groups.find((group) => group !== undefined) ?? hole, script);
    }
    for (const [, verb, path = ''] of script.text.matchAll(
      /\b(output|s?plot|load) ['"]([^'"\n<|-][^'"\n]*)/g,
    )) {
      survey.file(script, verb === 'output' ? 'write' : 'read', path);
    }
  }
}

export const interpreters = (): ReadonlyMap<string, Program> =>
  table<Program>([
    ['sh bash dash zsh ksh', quiet(shell)],
    ['python python3', quiet(python)],
    ['awk gawk mawk nawk', quiet(awk)],
    ['sed', quiet(sed)],
    ['perl', quiet(perl)],
    ['sqlite3', quiet(sqlite)],
    ['gnuplot', quiet(gnuplot)],
  ]);
