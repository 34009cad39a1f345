// Decides what a call is a call of.
import { dataLibraries } from '../allowlists.js';
import { bounded, hole } from '../partial-text.js';
import type { Syntax } from '../syntax.js';
import { Call, type Handler } from './call.js';
import { evaluate } from './expressions.js';
import { callFileMethod, callLibraryFunction, fileFunctions } from './files.js';
import { callNetworkMethod, networkFunctions } from './network.js';
import { indexed } from './operators.js';
import { isPathOnly, pathMethods } from './path-objects.js';
import { processFunctions, readsEnvironment } from './processes.js';
import { callLookUpMethod, checkExpressionText, reflectionFunctions } from './reflection.js';
import { callRoutine } from './routines.js';
import { identifierOf, type Scope } from './scope.js';
import { callStringMethod, itemsOf, stringFunctions } from './strings.js';
import {
  combine,
  either,
  itemOf,
  list,
  mapOptions,
  mostItems,
  name,
  optionsOf,
  text,
  textOf,
  unknown,
} from './values.js';
import type { Single, Value } from './values.js';

let handlers: ReadonlyMap<string, Handler> | undefined;

/** The tables are joined on first use, because their modules and this one import each other. */
function handlerOf(full: string): Handler | undefined {
  handlers ??= new Map([
    ...stringFunctions,
    ...fileFunctions,
    ...processFunctions,
    ...networkFunctions,
    ...reflectionFunctions,
  ]);
  return handlers.get(full);
}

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
  for (const [, file = ''] of sql.matchAll(
    /\b(?:attach(?: database)? |vacuum into |read_(?:csv|csv_auto|parquet|json|text|blob)\()'([^':][^']*|\w+:[^']*)'/gi,
  )) {
    call.survey.resource(call.node, 'read', file);
  }
}

function callMethod(receiver: Single, method: string, call: Call): Value {
  const found = callLookUpMethod(receiver, method, call);
  if (found !== undefined) return found;
  if (receiver.kind === 'list' || receiver.kind === 'map') return callContainerMethod(receiver, method, call);
  if (receiver.kind === 'text') {
    if (receiver.isPath) return pathMethods.get(method)?.(receiver.text, call) ?? unknown;
    if (method === 'format' && /\{[^{}]*\.__/.test(bounded(receiver.text)))
      checkExpressionText(receiver, call);
    return callStringMethod(receiver, method, call);
  }
  if (isPathOnly(method)) return pathMethods.get(method)?.(hole, call) ?? unknown;
  if (method === 'eval' || method === 'query') checkExpressionText(call.args[0], call);
  if (/^(execute|executescript|sql)$/.test(method)) checkSql(call);
  if (method === 'add_argument') noteDefault(call);
  callFileMethod(method, call);
  callNetworkMethod(method, call);
  return unknown;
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

function callName(full: string, call: Call): Value {
  const handler = handlerOf(full);
  const result = full.split('()').length > 2 ? unknown : name(`${full}()`);
  if (handler !== undefined) return handler(call, full) ?? result;
  const dot = full.lastIndexOf('.');
  const [owner, last] = [full.slice(0, Math.max(dot, 0)), full.slice(dot + 1)];
  if (owner === 'pathlib.Path' && pathMethods.has(last)) {
    return combine(
      call.args.slice(0, 1),
      ([self]) => pathMethods.get(last)?.(textOf(self), call.with(call.args.slice(1))) ?? unknown,
    );
  }
  if (!owner.includes('()') && dataLibraries.has(owner.split('.')[0] ?? '')) callLibraryFunction(last, call);
  const known = callMethod(name(owner), last, call);
  return known === unknown ? result : known;
}

export function invoke(callee: Value, call: Call): Value {
  return mapOptions(callee, (option) => {
    if (option.kind === 'name') return callName(option.name, call);
    if (option.kind === 'method') return callMethod(option.receiver, option.name, call);
    return option.kind === 'routine' ? callRoutine(option, call) : unknown;
  });
}

function isFollowed(value: Single): boolean {
  if (value.kind !== 'name') return value.kind === 'routine';
  return (
    handlerOf(value.name) !== undefined &&
    !stringFunctions.has(value.name) &&
    !/^pathlib|^os\.path/.test(value.name)
  );
}

/** A function that is handed to another, as to `map`, `partial` or `Thread`, is called by it. */
function invokeHandedOn(callee: Value, call: Call): void {
  const calleeName = callee.kind === 'name' || callee.kind === 'method' ? callee.name : '';
  if (/^builtins\.(print|isinstance|callable|help|type|repr|dir|hasattr|getattr)$/.test(calleeName)) return;
  for (const [index, value] of [...call.args, ...call.keywords.values()].entries()) {
    for (const handed of optionsOf(value).filter(isFollowed)) {
      const [packed, rest] = [call.keywords.get('args'), call.args.slice(index + 1)];
      const given =
        packed?.kind === 'list' ? packed.items : /map|filter/.test(calleeName) ? rest.map(itemOf) : rest;
      const keywords = calleeName === 'functools.partial' ? call.keywords : new Map<string, Value>();
      invoke(handed, new Call(call.node, call.scope, given.length > 0 ? given : [unknown], keywords));
    }
  }
}

function argumentsOf(node: Syntax, scope: Scope): Call {
  const args: Value[] = [];
  const keywords = new Map<string, Value>();
  const given = node.child('arguments');
  for (const child of given?.type === 'argument_list' ? given.named : [given]) {
    const value = evaluate(child?.type === 'keyword_argument' ? child.child('value') : child, scope);
    if (child?.type === 'keyword_argument') keywords.set(identifierOf(child.child('name')), value);
    else if (child?.type === 'list_splat') args.push(...(value.kind === 'list' ? value.items : [unknown]));
    else if (child?.type !== 'dictionary_splat') args.push(value);
    else if (value.kind === 'map') value.entries.forEach((each, key) => keywords.set(key, each));
  }
  return new Call(node, scope, args, keywords);
}

export function evaluateCall(node: Syntax, scope: Scope): Value {
  const callee = evaluate(node.child('function'), scope);
  const call = argumentsOf(node, scope);
  const [first, second] = call.args;
  const isEnvironment = (value: Value): boolean => value.kind === 'name' && value.name === 'os.environ';
  if (call.args.some(isEnvironment)) {
    // `dict(os.environ, …)` is a copy, which is judged by what is done with it.
    if (callee.kind === 'name' && callee.name === 'builtins.dict') return name('os.environ');
    readsEnvironment(call);
  }
  const items = callee.kind === 'name' && callee.name === 'builtins.map' ? itemsOf(second) : undefined;
  if (first?.kind === 'name' && items !== undefined && call.survey.afford(8 * items.length)) {
    return list(items.map((item) => invoke(first, call.with([item]))));
  }
  invokeHandedOn(callee, call);
  return invoke(callee, call);
}
