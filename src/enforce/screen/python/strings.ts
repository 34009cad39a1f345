// Works out strings that are built from constant pieces.
import { bounded, hasHole, hole, longestText, table } from '../partial-text.js';
import type { Call } from './call.js';
import { combine, list, mostItems, text, textOf, unknown } from './values.js';
import type { Single, Text, Value } from './values.js';

/** The items of a list, or the characters of a short string. */
export function itemsOf(value: Value | undefined): Value[] | undefined {
  if (value?.kind === 'list') return value.items;
  const isShortText = value?.kind === 'text' && value.text.length <= mostItems && !hasHole(value.text);
  return isShortText && !value.isPath ? [...value.text].map(text) : undefined;
}

export function percentFormat(template: string, operand: Single): Value {
  const items = operand.kind === 'list' ? operand.items : [operand];
  return combine(items, (values) => {
    let next = 0;
    const filled = bounded(template).replace(
      /%(?:\((\w*)\))?[-+#\d. ]{0,9}([a-zA-Z%])/g,
      (_, key?: string, kind?: string) => {
        if (kind === '%') return '%';
        const value = key !== undefined && operand.kind === 'map' ? operand.entries.get(key) : values[next++];
        return kind === 'c' && value?.kind === 'number' ? character(value.number) : textOf(value);
      },
    );
    return text(filled);
  });
}

function braceFormat(template: string, args: Single[], call: Call): Value {
  let next = 0;
  const filled = template.replace(/\{\{|\}\}|\{([^{}!:]*)(?:[!:][^{}]*)?\}/g, (whole, key?: string) => {
    if (key === undefined) return whole.charAt(0);
    if (key === '') return textOf(args[next++]);
    return textOf(/^\d+$/.test(key) ? args[Number(key)] : call.keywords.get(key));
  });
  return text(filled);
}

export function character(code: number | undefined): string {
  return code !== undefined && Number.isInteger(code) && code >= 0 && code <= 0x10ffff
    ? String.fromCodePoint(code)
    : hole;
}

function stripped(content: string, marks: Single | undefined, sides: string): Value {
  const set = marks === undefined ? ' \t\r\n' : textOf(marks);
  let [start, end] = [0, content.length];
  while (sides !== 'right' && start < end && set.includes(content.charAt(start))) start++;
  while (sides !== 'left' && start < end && set.includes(content.charAt(end - 1))) end--;
  return hasHole(set) ? unknown : text(content.slice(start, end));
}

function joined(separator: string, parts: Single | undefined): Value {
  const items = itemsOf(parts) ?? [];
  // An empty list is filled somewhere that was not followed.
  if (items.length === 0) return unknown;
  return combine(items, (options) => text(options.map((item) => bounded(textOf(item))).join(separator)));
}

function replaced(content: string, from: string, to: string): Value {
  const pieces = content.split(from);
  return hasHole(from) || pieces.length * to.length > longestText ? unknown : text(pieces.join(to));
}

const methods = table<(content: string, args: Single[], call: Call) => Value>([
  ['encode decode', (content) => text(content)],
  ['lower casefold', (content) => text(content.toLowerCase())],
  ['upper', (content) => text(content.toUpperCase())],
  ['strip', (content, [marks]) => stripped(content, marks, 'both')],
  ['lstrip', (content, [marks]) => stripped(content, marks, 'left')],
  ['rstrip', (content, [marks]) => stripped(content, marks, 'right')],
  [
    'replace',
    (content, [from, to, count]) => (count ? unknown : replaced(content, textOf(from), textOf(to))),
  ],
  ['format', braceFormat],
  [
    'substitute safe_substitute',
    (content, _, call) =>
      text(content.replace(/\$\{?(\w+)\}?/g, (_, key: string) => bounded(textOf(call.keywords.get(key))))),
  ],
  ['join', (content, [parts]) => joined(content, parts)],
  [
    'split',
    (content, [mark, count]) =>
      count ? unknown : list((mark ? content.split(textOf(mark)) : content.trim().split(/\s+/)).map(text)),
  ],
]);

export function callStringMethod(receiver: Text, name: string, call: Call): Value {
  const method = methods.get(name);
  return method ? combine(call.args, (args) => method(bounded(receiver.text), args, call)) : unknown;
}
