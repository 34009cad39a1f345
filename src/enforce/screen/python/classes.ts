// Follows values into the code's own classes. Objects have no known type, so a method is found by its name.
import type { Syntax } from '../syntax.js';
import type { Call } from './call.js';
import { evaluate } from './expressions.js';
import { callRoutine } from './routines.js';
import { identifierOf, Scope } from './scope.js';
import { visit } from './statements.js';
import { either, optionsOf, unknown, type Routine, type Value } from './values.js';

export function visitClass(node: Syntax, scope: Scope): void {
  const className = identifierOf(node.child('name'));
  const bases = (node.child('superclasses')?.named ?? []).map((base) => evaluate(base, scope));
  const body = new Scope(scope.module, scope, { className, isBody: true });
  visit(node.child('body') ?? node, body);
  // A subclass of a socket or a path does what its base does.
  const base = bases.find(
    (each) => each.kind === 'name' && /^(socket|subprocess|pathlib|http|io)\./.test(each.name),
  );
  scope.bind(className, base ?? { kind: 'method', receiver: unknown, name: `${className}.__init__` });
}

export function noteMethod(name: string, routine: Routine, { module, owner }: Scope): void {
  if (owner?.isBody !== true) return;
  const key = name === '__init__' ? `${owner.className}.__init__` : name;
  module.methods.set(key, [...(module.methods.get(key) ?? []).slice(-3), routine]);
}

const saysSomething = (value: Value): boolean =>
  optionsOf(value).some(({ kind }) => kind === 'text' || kind === 'list' || kind === 'map');

/** Follows a call into each method of that name, where the arguments add to what is known. */
export function callOwnMethod(name: string, call: Call): Value {
  const routines = call.scope.module.methods.get(name) ?? [];
  const [, className] = /^(.*)\.__init__$/.exec(name) ?? [];
  const made: Value | undefined = className === undefined ? undefined : { kind: 'instance', className };
  if (![...call.args, ...call.keywords.values()].some(saysSomething)) {
    for (const { node } of routines) call.scope.module.skipped.add(node);
    return made ?? unknown;
  }
  const results = routines.map((routine) => {
    const takesSelf = /^(self|cls)$/.test(routine.parameters[0]?.name ?? '');
    return callRoutine(routine, takesSelf ? call.with([unknown, ...call.args]) : call);
  });
  return made ?? either([unknown, ...results]);
}
