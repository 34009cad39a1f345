// Expands a word as the shell would, as far as constants allow.
import { bounded, combinations, hasHole, hole, unescaped } from '../partial-text.js';
import { temporaryRoot } from '../paths.js';
import type { Syntax } from '../syntax.js';
import { distinct, fieldBreak, type Shell } from './state.js';
import { visit, visitAll } from './statements.js';

const product = (parts: string[][]): string[] =>
  parts.length === 1
    ? (parts[0] ?? [])
    : distinct(combinations(parts).map((pieces) => bounded(pieces.join(''))));

function variable(name: string, node: Syntax, shell: Shell): string[] {
  const { survey, positional } = shell;
  const assigned = shell.variables.get(name);
  if (assigned !== undefined) return assigned;
  if (/^[1-9]$/.test(name)) return [positional?.[Number(name) - 1] ?? hole];
  if (name === '@' || name === '*') return [bounded(positional?.join(fieldBreak) ?? hole)];
  // By convention a lower-case name is the script's own, and only an upper-case one is inherited.
  if (/^[A-Z][A-Z\d_]+$/.test(name)) survey.add(node, { kind: 'variable', name: name.slice(0, 200) });
  const known = new Map(
    Object.entries({
      HOME: '~',
      PWD: survey.directory,
      TMPDIR: temporaryRoot,
      IFS: ' ',
      $: 'self',
      BASHPID: 'self',
      PPID: '1',
      SHELL: 'sh',
    }),
  );
  return [known.get(name) ?? hole];
}

/** `${name%suffix}` and its kin, where the pattern is plain text. */
function edited(value: string, operator: string, [pattern = '', replacement = '']: string[]): string {
  const isPlain = !/[*?[\uFFFF]/.test(pattern) && pattern !== '';
  if (operator.startsWith('%') && isPlain)
    return value.endsWith(pattern) ? value.slice(0, -pattern.length) : value;
  if (operator.startsWith('#') && isPlain && !hasHole(value))
    return value.startsWith(pattern) ? value.slice(pattern.length) : value;
  if (operator === '/' && isPlain) return bounded(value.replace(pattern, () => replacement));
  if (operator === '//' && isPlain && replacement.length < 64)
    return bounded(value.split(pattern).join(replacement));
  return operator === ',,' ? value.toLowerCase() : hole;
}

function expansion(node: Syntax, shell: Shell): string[] {
  const [subject, ...rest] = node.named;
  if (subject === undefined) return [hole];
  const index = subject.type === 'subscript' ? subject.child('index') : undefined;
  const key = index && expand(index, shell)[0];
  const name = (subject.child('name') ?? subject).text.trim();
  let values = variable(name, node, shell);
  if (key !== undefined && key !== '@' && key !== '*') {
    values = distinct(
      values.flatMap((value) =>
        /^\d+$/.test(key) ? (value.split(fieldBreak)[Number(key)] ?? hole) : value.split(fieldBreak),
      ),
    );
  }
  const operator = node.child('operator');
  const operands = rest.map((operand) => expand(operand, shell));
  if (operator === undefined) return values;
  if (operator.start < subject.start) {
    return operator.type === '!' && key === undefined
      ? distinct(values.flatMap((each) => variable(each, node, shell)))
      : [hole];
  }
  if (/^:?[-=]$/.test(operator.type)) {
    const result =
      name === 'TMPDIR' || operands.length === 0 ? values : distinct([...values, ...product(operands)]);
    if (operator.type.endsWith('=')) shell.variables.set(name, result);
    return result;
  }
  if (operator.type.endsWith('?')) return values;
  return distinct(
    values.map((value) =>
      edited(
        value,
        operator.type,
        operands.map(([first = hole]) => first),
      ),
    ),
  );
}

function substitution(node: Syntax, shell: Shell): string[] {
  const { text } = node;
  // The grammar leaves a backquoted command inside another as plain words.
  if (text.trimStart().startsWith('`') && text.includes('\\`'))
    return backquoted(text.trim().slice(1, -1), node, shell);
  const output = shell.inSubshell(() => visitAll(node.named, shell));
  return [output === undefined || output.trim() === '' ? hole : output.trimEnd()];
}

function backquoted(code: string, node: Syntax, shell: Shell): string[] {
  const origin = { at: node.at, isVerbatim: false };
  shell.survey.readChild('shell', code.replace(/\\([`\\$])/g, '$1'), origin, (_, root) => visit(root, shell));
  return [hole];
}

const expansions = new Set(['simple_expansion', 'expansion', 'command_substitution', 'arithmetic_expansion']);

/** The inside of double quotes or of a here-document: literal stretches, with expansions between them. */
export function expandQuoted(node: Syntax, shell: Shell, [start, end]: [number, number]): string[] {
  const parts: string[][] = [];
  let position = start;
  const literalUpTo = (limit: number): void => {
    const literal = node.source
      .slice(position, limit)
      .replace(/\\([$`"\\\n])|`((?:[^`\\]|\\[^])*)`/g, (_, mark?: string, code?: string) => {
        if (code !== undefined) return backquoted(code, node, shell).join('');
        return mark === '\n' ? '' : (mark ?? '');
      });
    if (literal !== '') parts.push([literal]);
  };
  for (const child of node.children.filter(({ type }) => expansions.has(type))) {
    // The grammar counts white space before an expansion as part of it.
    literalUpTo(child.start + child.text.search(/\S/));
    parts.push(expand(child, shell, true));
    position = child.end;
  }
  literalUpTo(end);
  // The text may be a whole program, which must not be cut short.
  return parts.every((part) => part.length === 1)
    ? [parts.join('')]
    : distinct(
        combinations(parts)
          .slice(0, 4)
          .map((pieces) => pieces.join('')),
      );
}

function braces(text: string): string[] {
  const [, before, choices, after] = /^([^{]*)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(text) ?? [];
  if (choices === undefined) return [text];
  return [
    bounded(
      choices
        .split(',', 32)
        .map((choice) => `${before}${choice}${after}`)
        .join(fieldBreak),
    ),
  ];
}

/** The texts that a word may stand for. Unless it is quoted, an expansion is parted into fields. */
export function expand(node: Syntax, shell: Shell, isQuoted = false): string[] {
  const parted = (values: string[]): string[] =>
    isQuoted ? values : values.map((value) => bounded(value).replace(/\s+/g, fieldBreak));
  switch (node.type) {
    case 'word':
      return [node.text.replace(/\\([^])/g, (_, mark: string) => (mark === '\n' ? '' : mark))];
    case 'raw_string':
      return [node.text.slice(1, -1)];
    case 'ansi_c_string':
      return [unescaped(node.text.slice(2, -1))];
    case 'string':
      return expandQuoted(node, shell, [node.start + 1, node.end - 1]);
    case 'simple_expansion':
      return parted(variable(node.text.trim().slice(1), node, shell).map(bounded));
    case 'expansion':
      return parted(expansion(node, shell).map(bounded));
    case 'command_substitution':
      return parted(substitution(node, shell));
    case 'process_substitution':
      substitution(node, shell);
      return ['/dev/fd/63'];
    case 'array':
      return combinations(node.named.map((item) => expand(item, shell))).map((items) =>
        bounded(items.join(fieldBreak)),
      );
    case 'command_name':
    case 'translated_string':
    case 'concatenation': {
      const parts = node.children.map((part) => expand(part, shell, isQuoted));
      const texts = parts.every((part) => part.length === 1) ? [parts.join('')] : product(parts);
      return !isQuoted && node.children.some((part) => part.type === 'word' && part.text === '{')
        ? texts.flatMap(braces)
        : texts;
    }
    default:
      if (node.children.length === 0) return [node.text];
      for (const child of node.named) visit(child, shell);
      return [hole];
  }
}

/** The word lists that a command line may stand for. Each alternative of each word is in one of them. */
export function expandWords(nodes: readonly Syntax[], shell: Shell): { text: string; at: number }[][] {
  const groups: { at: number; end: number; texts: string[] }[] = [];
  for (const node of nodes) {
    const [last, texts] = [groups.at(-1), expand(node, shell)];
    // The grammar ends a word at a continued line. The shell does not.
    if (last !== undefined && /^(\\\n)*$/.test(node.source.slice(last.end, node.start))) {
      Object.assign(last, { end: node.end, texts: product([last.texts, texts]) });
    } else groups.push({ at: node.at, end: node.end, texts });
  }
  const count = groups.reduce((most, { texts }) => Math.max(most, texts.length), 1);
  return Array.from({ length: count }, (_, variant) =>
    groups.flatMap(({ at, texts }) => {
      const fields = (texts[variant] ?? texts[0] ?? '').split(fieldBreak);
      return fields.filter((text) => text !== '' || fields.length === 1).map((text) => ({ text, at }));
    }),
  );
}
