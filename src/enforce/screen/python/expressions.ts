import type { Syntax } from '../syntax.js';
import { assign } from './assignments.js';
import { attributeOf, mention, powerfulModules, refuseUse, walkingNames } from './attributes.js';
import { Call } from './call.js';
import { evaluateCall } from './calls.js';
import { evaluateDictionary, evaluateList, evaluateString, joinPieces } from './literals.js';
import { indexed, operate, sliced } from './operators.js';
import { isEnvironment, readsEnvironment } from './processes.js';
import { lookUpIn } from './reflection.js';
import { defineRoutine } from './routines.js';
import { identifierOf, Scope } from './scope.js';

import { itemsOf } from './strings.js';
import { combine, either, itemOf, list, mapOptions, name, number, numberOf, unknown } from './values.js';
import type { Value } from './values.js';

type Evaluator = (node: Syntax, scope: Scope) => Value;

/** What a loop's variable takes from the value that it runs over. */
export function iterate(value: Value, node: Syntax, scope: Scope): Value {
  if (isEnvironment(value)) readsEnvironment({ node, survey: scope.survey });
  return itemOf(value);
}

function evaluateComprehension(node: Syntax, outer: Scope): Value {
  const scope = new Scope(outer.module, outer);
  const [body, first, ...clauses] = node.named;
  const source = evaluate(first?.child('right'), outer);
  const produce = (item: Value): Value => {
    assign(first?.child('left'), item, scope);
    for (const clause of clauses) {
      if (clause.type === 'if_clause') evaluate(clause, scope);
      else
        assign(clause.child('left'), iterate(evaluate(clause.child('right'), scope), clause, scope), scope);
    }
    return evaluate(body, scope);
  };
  for (const extra of first?.all('right').slice(1) ?? []) evaluate(extra, outer);
  const items = itemsOf(source) ?? [];
  if (items.length > 0 && scope.survey.afford(items.length * (node.end - node.start)))
    return list(items.map(produce));
  return list([produce(iterate(source, node, scope)), unknown]);
}

function evaluateSubscript(node: Syntax, scope: Scope): Value {
  const owner = evaluate(node.child('value'), scope);
  const [first, ...others] = node.all('subscript');
  for (const other of others) evaluate(other, scope);
  if (first?.type === 'slice') {
    const bounds: Value[][] = [[]];
    for (const part of first.children) {
      if (part.isNamed) bounds.at(-1)?.push(evaluate(part, scope));
      else bounds.push([]);
    }
    if (bounds.flat().some((bound) => bound.kind !== 'number')) return unknown;
    return mapOptions(owner, (option) =>
      sliced(
        option,
        bounds.map(([bound]) => numberOf(bound)),
      ),
    );
  }
  return combine([owner, evaluate(first, scope)], ([container = unknown, key = unknown]) => {
    if (
      container.kind !== 'map' &&
      key.kind === 'text' &&
      (walkingNames.has(key.text) || key.text === '__import__')
    ) {
      return refuseUse(node, scope, 'INTERPRETER_WALK', key.text);
    }
    const found =
      container.kind === 'name' ? lookUpIn(container.name, key, new Call(node, scope, [key])) : undefined;
    return found ?? indexed(container, key);
  });
}

function evaluateAttribute(node: Syntax, scope: Scope): Value {
  const found = attributeOf(
    evaluate(node.child('object'), scope),
    identifierOf(node.child('attribute')),
    node,
    scope,
  );
  const assigned =
    node.end - node.start < 100 ? scope.module.attributes.get(scope.attributeKey(node)) : undefined;
  if (assigned === undefined) return found;
  // An assignment may not have run, and must not hide what a module has under that name.
  return found.kind === 'name' &&
    powerfulModules.has(found.name.split('.')[0] ?? '') &&
    !found.name.includes('()')
    ? either([found, assigned])
    : assigned;
}

const inner: Evaluator = (node, scope) => evaluate(node.named[0], scope);

const evaluators = new Map<string, Evaluator>(
  Object.entries({
    identifier: (node, scope) =>
      mapOptions(scope.lookUp(identifierOf(node)), (value) =>
        value.kind === 'name' ? mention(value.name, node, scope) : value,
      ),
    attribute: evaluateAttribute,
    call: (node, scope) => evaluateCall(node, scope),
    subscript: evaluateSubscript,
    string: evaluateString,
    concatenated_string: (node, scope) => joinPieces(node.named.map((piece) => evaluate(piece, scope))),
    integer: (node) => number(Number(node.text.replaceAll('_', ''))),
    true: () => number(1),
    false: () => number(0),
    none: () => name('builtins.None'),
    list: evaluateList,
    tuple: evaluateList,
    set: evaluateList,
    expression_list: evaluateList,
    dictionary: evaluateDictionary,
    list_comprehension: evaluateComprehension,
    set_comprehension: evaluateComprehension,
    generator_expression: evaluateComprehension,
    dictionary_comprehension: (node, scope) => (evaluateComprehension(node, scope), unknown),
    parenthesized_expression: inner,
    list_splat: inner,
    dictionary_splat: inner,
    await: inner,
    lambda: (node, scope) => defineRoutine(node, scope),
    keyword_argument: (node, scope) => evaluate(node.child('value'), scope),
    unary_operator: (node, scope) => {
      const operand = numberOf(inner(node, scope));
      return operand !== undefined && node.child('operator')?.type === '-' ? number(-operand) : unknown;
    },
    binary_operator: (node, scope) =>
      combine(
        [evaluate(node.child('left'), scope), evaluate(node.child('right'), scope)],
        ([left = unknown, right = unknown]) => operate(node.child('operator')?.type ?? '', left, right),
      ),
    boolean_operator: (node, scope) => {
      const [left = unknown, right = unknown] = node.named.map((side) => evaluate(side, scope));
      const isSettled =
        node.child('operator')?.type === 'or' && left.kind === 'text' && /[^\uFFFF]/.test(left.text);
      return isSettled ? left : either([left, right]);
    },
    conditional_expression: (node, scope) => {
      const [chosen = unknown, , other = unknown] = node.named.map((part) => evaluate(part, scope));
      return either([chosen, other]);
    },
    named_expression: (node, scope) => {
      const value = evaluate(node.child('value'), scope);
      scope.bind(identifierOf(node.child('name')), value);
      return value;
    },
  } satisfies Record<string, Evaluator>),
);

/** Notes all that an expression reaches for, and gives what is known of its value. */
export function evaluate(node: Syntax | undefined, scope: Scope): Value {
  if (node === undefined) return unknown;
  const evaluator = evaluators.get(node.type);
  if (evaluator !== undefined) return evaluator(node, scope);
  for (const child of node.children) if (child.isNamed) evaluate(child, scope);
  return unknown;
}
