// Follows calls into the code's own functions.
import type { Syntax } from '../syntax.js';
import type { Call } from './call.js';
import { evaluate } from './expressions.js';
import { identifierOf, Scope, type Module } from './scope.js';
import { visit } from './statements.js';
import { either, list, unknown, type Routine, type Value } from './values.js';

const mostCallsFollowed = 4;

export function defineRoutine(node: Syntax, scope: Scope): Routine {
  const parameters = (node.child('parameters')?.named ?? [])
    .filter((parameter) => !parameter.type.endsWith('_separator'))
    .map((parameter) => {
      let named = parameter;
      while (named.type !== 'identifier' && named.named[0] !== undefined) named = named.named[0];
      evaluate(parameter.child('type'), scope);
      const initial = evaluate(parameter.child('value'), scope);
      return {
        name: identifierOf(named),
        initial,
        isRest: /^\*\w/.test(parameter.source.slice(parameter.start, parameter.start + 2)),
      };
    });
  evaluate(node.child('return_type'), scope);
  const routine: Routine = { kind: 'routine', node, scope: scope.closure, parameters };
  // A definition is met again each time the function around it is followed. One of them stands for all.
  if (!scope.module.routines.has(node)) scope.module.routines.set(node, routine);
  return routine;
}

function visitBody(routine: Routine, valueOf: (index: number, name: string) => Value | undefined): Value {
  const { module } = routine.scope;
  const scope = new Scope(module, routine.scope);
  for (const [index, { name, initial }] of routine.parameters.entries())
    scope.bind(name, valueOf(index, name) ?? initial);
  const body = routine.node.child('body');
  routine.isActive = true;
  module.calls++;
  if (routine.node.type === 'lambda') scope.returned.push(evaluate(body, scope));
  else if (body !== undefined) visit(body, scope);
  module.calls--;
  routine.isActive = false;
  return scope.yielded.length > 0 ? list([...scope.yielded, unknown]) : either(scope.returned);
}

/** Reads each function whose calls were not all followed, as any caller might call it. */
export function visitRemainingRoutines({ routines, followed, skipped }: Module): void {
  const done = new Set<Syntax>();
  const visitBlind = (node: Syntax): void => {
    const routine = routines.get(node);
    if (routine === undefined || done.has(node)) return;
    done.add(node);
    visitBody(routine, (index) => {
      const initial = routine.parameters[index]?.initial ?? unknown;
      return initial.kind === 'text' && initial.text === '' ? unknown : either([unknown, initial]);
    });
  };
  // Callers mostly stand below the functions that they call, and bring their arguments with them.
  for (const node of [...routines.keys()].reverse()) if (!followed.has(node)) visitBlind(node);
  for (let count = -1; count !== done.size;) {
    count = done.size;
    for (const node of routines.keys()) if (!followed.has(node) || skipped.has(node)) visitBlind(node);
  }
}

export function callRoutine(routine: Routine, call: Call): Value {
  const { node, scope, parameters } = routine;
  if (routine.isActive) return unknown;
  if (scope.module.calls >= mostCallsFollowed || !call.survey.afford(node.end - node.start)) {
    scope.module.skipped.add(node);
    return unknown;
  }
  scope.module.followed.add(node);
  return visitBody(routine, (index, name) =>
    parameters[index]?.isRest ? list(call.args.slice(index)) : call.argument(index, name),
  );
}
