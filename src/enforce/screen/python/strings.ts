// Works out strings that are built from constant pieces.
import { bounded, hasHole, hole, longestText, table } from '../partial-text.js';
import type { Call, Handler } from './call.js';
import { combine, list, mostItems, number, numberOf, text, textOf, unknown } from './values.js';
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

function character(code: number | undefined): string {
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

/** A function of one constant string. */
const ofConstant =
  (work: (content: string, call: Call) => Value): Handler =>
  (call) =>
    combine(call.args.slice(0, 1), ([first]) =>
      first?.kind === 'text' && !hasHole(first.text) ? work(bounded(first.text), call) : unknown,
    );

const decoded = (content: string, encoding: 'base64' | 'hex'): Value =>
  text(Buffer.from(content.replace(/\s/g, ''), encoding).toString('latin1'));

function transcoded(content: string, call: Call): Value {
  const codec = textOf(call.argument(1, 'encoding') ?? text('utf8'))
    .toLowerCase()
    .replace(/[-_]/g, '');
  if (codec === 'hex' || codec === 'base64') return decoded(content, codec);
  if (codec !== 'rot13') return /^(utf8|ascii|latin1)$/.test(codec) ? text(content) : unknown;
  return text(
    content.replace(/[a-z]/gi, (mark) => character(mark.charCodeAt(0) + (/[a-m]/i.test(mark) ? 13 : -13))),
  );
}

function bytesOf([source]: Single[]): Value {
  if (source?.kind === 'list') return text(source.items.map((item) => character(numberOf(item))).join(''));
  return source?.kind === 'text' ? text(source.text) : unknown;
}

function listFrom(call: Call, arrange: (items: Value[]) => Value[]): Value {
  const items = itemsOf(call.args[0]);
  return items === undefined ? unknown : list(arrange(items));
}

export const stringFunctions = table<Handler>([
  [
    'builtins.str os.fspath os.fsencode os.fsdecode',
    (call) => combine(call.args, ([first]) => text(textOf(first))),
  ],
  ['builtins.chr', (call) => combine(call.args, ([code]) => text(character(numberOf(code))))],
  ['builtins.ord', ofConstant((content) => number(content.codePointAt(0) ?? 0))],
  ['builtins.bytes builtins.bytearray', (call) => combine(call.args, bytesOf)],
  [
    'builtins.list builtins.tuple builtins.sorted builtins.set',
    (call) => listFrom(call, (items) => [...items]),
  ],
  ['builtins.reversed', (call) => listFrom(call, (items) => items.toReversed())],
  ['builtins.enumerate', (call) => listFrom(call, (items) => items.map((item) => list([unknown, item])))],
  [
    'builtins.dict',
    (call) => (call.args.length > 0 ? unknown : { kind: 'map', entries: new Map(call.keywords) }),
  ],
  [
    'builtins.bytes.fromhex builtins.bytearray.fromhex binascii.unhexlify binascii.a2b_hex base64.b16decode',
    ofConstant((content) => decoded(content, 'hex')),
  ],
  [
    'base64.b64decode base64.urlsafe_b64decode base64.standard_b64decode base64.decodebytes binascii.a2b_base64',
    ofConstant((content) => decoded(content, 'base64')),
  ],
  ['codecs.decode', ofConstant(transcoded)],
  [
    'urllib.parse.unquote',
    ofConstant((content) =>
      text(content.replace(/%([\da-f]{2})/gi, (_, hex: string) => character(parseInt(hex, 16)))),
    ),
  ],
  [
    'urllib.parse.urljoin',
    (call) =>
      combine(call.args, ([base, rest]) =>
        text(/^\w+:\/\//.test(textOf(rest)) ? textOf(rest) : `${textOf(base)}/${hole}`),
      ),
  ],
  [
    'shlex.quote',
    (call) => combine(call.args, ([word]) => text(`'${textOf(word).replaceAll("'", `'"'"'`)}'`)),
  ],
  [
    'shlex.split',
    (call) =>
      combine(call.args, ([line]) => {
        const found = bounded(textOf(line)).match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
        return list(found.map((word) => text(word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))));
      }),
  ],
  ['textwrap.dedent', (call) => call.args[0]],
]);
