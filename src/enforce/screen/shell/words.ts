// Expands a word as the shell would, as far as constants allow.
import { bounded, combinations, hole, unescaped } from '../partial-text.js';
import type { Syntax } from '../syntax.js';
import { expansion, variable } from './parameters.js';
import { distinct, fieldBreak, product, type Shell } from './state.js';
import { visit, visitAll } from './statements.js';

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

/** The inside of double quotes: literal stretches, with expansions between them. */
function expandQuoted(node: Syntax, shell: Shell): string[] {
  const parts: string[][] = [];
  let position = node.start + 1;
  const literalUpTo = (limit: number): void => {
    const literal = node.source.slice(position, limit);
    if (literal !== '') parts.push([literal.replace(/\\\n|\\([$`"\\])/g, '$1')]);
  };
  for (const child of node.children.filter(({ type }) => expansions.has(type))) {
    // The grammar counts white space before an expansion as part of it.
    literalUpTo(child.start + child.text.search(/\S/));
    parts.push(expand(child, shell, true).map((value) => (shell.survey.afford(value.length) ? value : hole)));
    position = child.end;
  }
  literalUpTo(node.end - 1);
  // The text may be a whole program, which must not be cut short.
  return distinct(combinations(parts).map((pieces) => pieces.join('')));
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
      return expandQuoted(node, shell);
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

/** A bare pattern lists a directory, even where the names are only printed. */
export function noteGlobs(nodes: readonly Syntax[], shell: Shell): void {
  for (const node of nodes) {
    if (node.type === 'word' && /^(\/|~|\.\.\/)[^*?]*[*?]/.test(node.text))
      shell.survey.file(node, 'read', node.text);
  }
}
