// The functions that run strings as code, or look things up by a computed name.
import { bounded, hasHole, table } from '../partial-text.js';
import { attributeOf, mention, powerfulModules, refuseUse, walkingNames } from './attributes.js';
import { effect, type Call, type Handler } from './call.js';
import { readsVariable } from './processes.js';
import { visit } from './statements.js';
import { combine, either, mapOptions, name, optionsOf, textOf, textsOf, unknown } from './values.js';
import type { Single, Value } from './values.js';

/** A string that is written out whole is screened as the code that it is. Any other is refused. */
function evaluates(call: Call, full: string): void {
  for (const code of optionsOf(call.argument(0, 'source', 'stmt', 'statement') ?? unknown)) {
    if (code.kind === 'name' && code.name === 'builtins.compile()') continue;
    if (code.kind === 'text' && code.isLiteral) {
      const origin = { at: call.node.at, isVerbatim: false };
      call.survey.read('python', code.text.trim(), origin, (_, root) => visit(root, call.scope));
    } else {
      const message = `${full.replace('builtins.', '')} is given a string that is built as the code runs. Write the code out.`;
      call.survey.refuse(call.node, 'BUILT_CODE', message);
    }
  }
}

/** `timeit` and `cProfile` take a function as readily as a string. */
function measures(call: Call, full: string): void {
  for (const code of [call.argument(0, 'stmt', 'statement'), call.argument(1, 'setup')]) {
    if (code?.kind === 'text') evaluates(call.with([code]), full);
  }
}

function pick(owner: Single, key: Single, call: Call): Value {
  const attribute = bounded(textOf(key));
  if (!hasHole(attribute)) return attributeOf(owner, attribute, call.node, call.scope);
  if (owner.kind === 'name' && powerfulModules.has(owner.name)) {
    const message = `A member of ${owner.name} is picked by a name that is built as the code runs. Name it.`;
    call.survey.refuse(call.node, 'REFLECTIVE_IMPORT', message);
  } else {
    call.survey.unresolved(call.node, 'An attribute is picked by a name that is not known.');
  }
  return unknown;
}

const picks = (call: Call): Value =>
  combine(call.args.slice(0, 2), ([owner = unknown, key = unknown]) => pick(owner, key, call));

/** `owner[key]` and `owner.get(key)`, where the owner is a namespace or the environment. */
export function lookUpIn(owner: string, key: Single, call: Call): Value | undefined {
  if (owner === 'os.environ') return readsVariable(call);
  if (owner === 'sys.modules') {
    const isOwn = key.kind === 'name' && key.name === 'builtins.__name__';
    return isOwn ? unknown : refuseUse(call.node, call.scope, 'REFLECTIVE_IMPORT', owner);
  }
  if (owner.endsWith('.__dict__')) return pick(name(owner.slice(0, -'.__dict__'.length)), key, call);
  if (!/^builtins\.(globals|locals|vars)\(\)$/.test(owner)) return undefined;
  if (hasHole(textOf(key))) return pick(unknown, key, call);
  return mapOptions(call.scope.lookUp(textOf(key)), (found) =>
    found.kind === 'name' ? mention(found.name, call.node, call.scope) : found,
  );
}

/** Strings that a library evaluates itself, as `DataFrame.eval` and `str.format` do. */
export function checkExpressionText(value: Value | undefined, call: Call): void {
  for (const content of textsOf(value)) {
    const found = bounded(content).match(/\.\w+|__import__/g) ?? [];
    const walked = found
      .map((word) => word.replace('.', ''))
      .find((word) => walkingNames.has(word) || word === '__import__');
    if (walked !== undefined) refuseUse(call.node, call.scope, 'INTERPRETER_WALK', walked);
  }
}

function unpickles(call: Call, full: string): void {
  if (call.args[0]?.kind === 'text') refuseUse(call.node, call.scope, 'BUILT_CODE', full);
  else call.survey.unresolved(call.node, 'Unpickling runs whatever the data names.');
}

function makesGetter(call: Call): Value {
  const steps = textsOf(call.args[0]).flatMap((dotted) => bounded(dotted).split('.'));
  for (const step of steps) attributeOf(unknown, step, call.node, call.scope);
  return { kind: 'method', receiver: optionsOf(call.args[0] ?? unknown)[0] ?? unknown, name: '<attrgetter>' };
}

/** Calls a method that looks an attribute up. It gives nothing for any other method. */
export function callLookUpMethod(receiver: Single, method: string, call: Call): Value | undefined {
  if (method === '<attrgetter>') return picks(call.with([call.args[0] ?? unknown, receiver]));
  if (method === '__getattribute__')
    return picks(call.args.length > 1 ? call : call.with([receiver, ...call.args]));
  if (receiver.kind !== 'name' || !/^(get|pop|__getitem__)$/.test(method)) return undefined;
  const found = optionsOf(call.args[0] ?? unknown).map((key) => lookUpIn(receiver.name, key, call));
  return found.includes(undefined) ? undefined : either(found as Value[]);
}

export const reflectionFunctions = table<Handler>([
  ['builtins.eval builtins.exec builtins.compile', effect(evaluates)],
  ['timeit.timeit timeit.repeat timeit.Timer cProfile.run cProfile.runctx profile.run', effect(measures)],
  ['builtins.getattr inspect.getattr_static', picks],
  ['builtins.vars', (call) => call.args[0] && attributeOf(call.args[0], '__dict__', call.node, call.scope)],
  ['operator.attrgetter operator.methodcaller', makesGetter],
  ['pickle.loads pickle.load', effect(unpickles)],
  [
    'sys.modules.values sys.modules.items',
    (call) => refuseUse(call.node, call.scope, 'REFLECTIVE_IMPORT', 'sys.modules'),
  ],
  ['types.FunctionType', (call, full) => refuseUse(call.node, call.scope, 'BUILT_CODE', full)],
  [
    'sympy.sympify sympy.parse_expr jinja2.Template',
    effect((call) => checkExpressionText(call.args[0], call)),
  ],
]);
