// Calls of a method: of a string, a path or a container, or of an object whose type is not known.
import { bounded, hole } from '../partial-text.js';
import { isUrl } from '../survey.js';
import type { Call } from './call.js';
import { callOwnMethod } from './classes.js';
import { callFileMethod } from './libraries.js';
import { callNetworkMethod } from './network.js';
import { indexed } from './operators.js';
import { isPathOnly, pathMethods } from './path-objects.js';
import { callLookUpMethod, checkExpressionText } from './reflection.js';
import { callStringMethod, itemsOf } from './strings.js';
import { either, itemOf, list, mapOptions, mostItems, text, textOf, unknown } from './values.js';
import type { Single, Value } from './values.js';

function callContainerMethod(receiver: Single, method: string, call: Call): Value {
  const [first = unknown, second] = call.args;
  if (receiver.kind === 'list' && receiver.items.length < mostItems) {
    if (method === 'append' || method === 'add') receiver.items.push(first);
    if (method === 'extend') receiver.items.push(...(itemsOf(first) ?? [unknown]));
    if (method === 'insert' && first.kind === 'number')
      receiver.items.splice(first.number, 0, second ?? unknown);
    if (method === 'reverse') receiver.items.reverse();
    if (method === 'pop') return itemOf(receiver);
  }
  if (receiver.kind !== 'map') return unknown;
  if (method === 'get')
    return either([mapOptions(first, (key) => indexed(receiver, key)), ...call.args.slice(1)]);
  if (method === 'values') return list([...receiver.entries.values()]);
  return method === 'items'
    ? list([...receiver.entries].map(([key, value]) => list([text(key), value])))
    : unknown;
}

/** SQL reaches files and native code through a few plain phrases. */
function checkSql(call: Call): void {
  const sql = bounded(textOf(call.args[0]));
  if (/\bload_extension\s*\(/i.test(sql))
    call.survey.refuse(
      call.node,
      'NATIVE_CODE',
      'load_extension loads native code, which cannot be screened.',
    );
  for (const [phrase, file = ''] of sql.matchAll(
    /\b(?:attach(?: database)? |vacuum into |from |read_(?:csv|csv_auto|parquet|json|text|blob)\()'([^':][^']*|\w+:[^']*)'/gi,
  )) {
    // `from` also stands before plain text, as in `trim(… from 'x')`.
    if (!/^from/i.test(phrase) || /\.\w+$/.test(file)) call.survey.resource(call.node, 'read', file);
  }
}

export function callMethod(receiver: Single, method: string, call: Call): Value {
  const found = callLookUpMethod(receiver, method, call);
  if (found !== undefined) return found;
  if (receiver.kind === 'list' || receiver.kind === 'map') return callContainerMethod(receiver, method, call);
  if (receiver.kind === 'text') {
    if (receiver.isPath) return pathMethods.get(method)?.(receiver.text, call) ?? unknown;
    if (method === 'format' && /\{[^{}]*\.__/.test(bounded(receiver.text)))
      checkExpressionText(receiver, call);
    return callStringMethod(receiver, method, call);
  }
  if (isPathOnly(method) && !call.scope.module.methods.has(method))
    return pathMethods.get(method)?.(hole, call) ?? unknown;
  if (/^(eval|query|from_string)$/.test(method)) checkExpressionText(call.args[0], call);
  if (/^(execute|executescript|sql)$/.test(method)) checkSql(call);
  if (method === 'add_argument') noteDefault(call);
  if (/^(to_sql|read_sql\w*)$/.test(method) && isUrl(textOf(call.argument(1, 'con'))))
    call.uses('read', call.argument(1, 'con'));
  callFileMethod(method, call);
  callNetworkMethod(method, call);
  return receiver.kind === 'name' ? unknown : callOwnMethod(method, call);
}

/** An option's default is what `parse_args` gives when nothing is passed. */
function noteDefault(call: Call): void {
  const flags = call.args.map(textOf);
  const spelling = textOf(
    call.keywords.get('dest') ?? text(flags.find((flag) => flag.startsWith('--')) ?? flags[0] ?? ''),
  );
  const [initial, type] = [call.keywords.get('default'), call.keywords.get('type')];
  if (initial?.kind !== 'text' || initial.text === '') return;
  const value = {
    ...initial,
    isLiteral: false,
    isPath: initial.isPath === true || (type?.kind === 'name' && type.name === 'pathlib.Path'),
  };
  call.scope.module.attributes.set(
    `--${spelling.replace(/^-+/, '').replaceAll('-', '_')}`,
    either([unknown, value]),
  );
}
