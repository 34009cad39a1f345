// Strings, lists and dictionaries as they are written in the source.
import { bounded, hole, unescaped } from '../partial-text.js';
import type { Syntax } from '../syntax.js';
import { evaluate } from './expressions.js';
import { isEnvironment, readsEnvironment } from './processes.js';
import type { Scope } from './scope.js';
import { combine, list, mapOptions, mostItems, text, textOf, unknown, type Value } from './values.js';

export function joinPieces(pieces: Value[]): Value {
  if (pieces.every((piece) => piece.kind === 'text' && piece.isLiteral)) {
    return { kind: 'text', text: pieces.map(textOf).join(''), isLiteral: true };
  }
  return combine(pieces, (options) => text(options.map((option) => bounded(textOf(option))).join('')));
}

export function evaluateString(node: Syntax, scope: Scope): Value {
  const prefix = node.children[0]?.text.toLowerCase() ?? '';
  const pieces = node.children.slice(1, -1).map((piece): Value => {
    if (piece.type === 'string_content') {
      const content = /[ft]/.test(prefix) ? piece.text.replace(/([{}])\1/g, '$1') : piece.text;
      return { kind: 'text', text: prefix.includes('r') ? content : unescaped(content), isLiteral: true };
    }
    const [value = unknown, ...formats] = piece.named.map((part) => evaluate(part, scope));
    if (isEnvironment(value)) readsEnvironment({ node, survey: scope.survey });
    const isPlain = formats.length === 0 || value.kind === 'number';
    return isPlain ? mapOptions(value, (option) => text(textOf(option))) : text(hole);
  });
  return joinPieces(pieces);
}

export function evaluateList(node: Syntax, scope: Scope): Value {
  return list(
    node.named.flatMap((child) => {
      const value = evaluate(child, scope);
      // The grammar binds `*` tighter than a call, so the text is what shows an unpacking.
      if (child.source[child.start] !== '*') return [value];
      return value.kind === 'list' ? value.items : [unknown];
    }),
  );
}

export function evaluateDictionary(node: Syntax, scope: Scope): Value {
  const entries = new Map<string, Value>();
  for (const child of node.named) {
    const [key, value] = child.named.map((part) => evaluate(part, scope));
    if (value !== undefined && entries.size < mostItems) entries.set(textOf(key), value);
  }
  return { kind: 'map', entries };
}
