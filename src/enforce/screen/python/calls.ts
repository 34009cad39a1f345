// Decides what a call is a call of.
import { dataLibraries } from '../allowlists.js';
import type { Syntax } from '../syntax.js';
import { Call, type Handler } from './call.js';
import { conversions } from './conversions.js';
import { evaluate } from './expressions.js';
import { fileFunctions } from './files.js';
import { callLibraryFunction } from './libraries.js';
import { callMethod } from './methods.js';
import { networkFunctions } from './network.js';
import { pathMethods } from './path-objects.js';
import { isEnvironment, processFunctions, readsEnvironment } from './processes.js';
import { reflectionFunctions } from './reflection.js';
import { callRoutine } from './routines.js';
import { identifierOf, type Scope } from './scope.js';
import { itemsOf } from './strings.js';
import { combine, itemOf, list, mapOptions, name, optionsOf, textOf, unknown } from './values.js';
import type { Single, Value } from './values.js';

let handlers: ReadonlyMap<string, Handler> | undefined;

/** The tables are joined on first use, because their modules and this one import each other. */
function handlerOf(full: string): Handler | undefined {
  handlers ??= new Map([
    ...conversions,
    ...fileFunctions,
    ...processFunctions,
    ...networkFunctions,
    ...reflectionFunctions,
  ]);
  return handlers.get(full);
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

export function isFollowed(value: Single): boolean {
  if (value.kind !== 'name') return value.kind === 'routine';
  return (
    handlerOf(value.name) !== undefined &&
    !conversions.has(value.name) &&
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
