// The functions that turn one constant into another: decoders, and the builders of strings and lists.
import { bounded, hasHole, hole, table } from '../partial-text.js';
import type { Call, Handler } from './call.js';
import { character, itemsOf } from './strings.js';
import { combine, list, number, numberOf, text, textOf, unknown, type Single, type Value } from './values.js';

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

function zipped({ args }: Call): Value {
  const columns = args.slice(0, 8).map(itemsOf);
  const length = Math.max(0, ...columns.map((items) => items?.length ?? 0));
  return length === 0
    ? unknown
    : list(Array.from({ length }, (_, row) => list(columns.map((items) => items?.[row] ?? unknown))));
}

export const conversions = table<Handler>([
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
  ['builtins.zip', zipped],
  ['textwrap.dedent string.Template', (call) => call.args[0]],
]);
