import { bounded, hole, unescaped } from '../partial-text.js';
import type { Syntax } from '../syntax.js';
import { assign } from './assignments.js';
import { attributeOf, mention, refuseUse, walkingNames } from './attributes.js';
import { Call } from './call.js';
import { evaluateCall } from './calls.js';
import { indexed, operate, sliced } from './operators.js';
import { readsEnvironment } from './processes.js';
import { lookUpIn } from './reflection.js';
import { defineRoutine } from './routines.js';
import { identifierOf, Scope } from './scope.js';

import { itemsOf } from './strings.js';
import {
  combine,
  either,
  itemOf,
  list,
  mapOptions,
  mostItems,
  name,
  number,
  numberOf,
  text,
  textOf,
  unknown,
} from './values.js';
import type { Value } from './values.js';

type Evaluator = (node: Syntax, scope: Scope) => Value;

const isEnvironment = (value: Value): boolean => value.kind === 'name' && value.name === 'os.environ';

function joinPieces(pieces: Value[]): Value {
  if (pieces.every((piece) => piece.kind === 'text' && piece.isLiteral)) {
    return { kind: 'text', text: pieces.map(textOf).join(''), isLiteral: true };
  }
  return combine(pieces, (options) => text(options.map((option) => bounded(textOf(option))).join('')));
}

function evaluateString(node: Syntax, scope: Scope): Value {
  const prefix = node.children[0]?.text.toLowerCase() ?? '';
  const pieces = node.children.slice(1, -1).map((piece): Value => {
    if (piece.type === 'string_content') {
      const content = /[ft]/.test(prefix) ? piece.text.replace(/([{}])\1/g, '$1') : piece.text;
      return { kind: 'text', text: prefix.includes('r') ? content : unescaped(content), isLiteral: true };
    }
    const [value = unknown, ...formats] = piece.named.map((part) => evaluate(part, scope));
    if (isEnvironment(value)) readsEnvironment({ node, survey: scope.survey });
    const isPlain = formats.length === 0 || value.kind === 'number';
    return isPlain ? mapOptions(value, (option) => text(textOf(option))) : text(hole);
  });
  return joinPieces(pieces);
}

function evaluateList(node: Syntax, scope: Scope): Value {
  return list(
    node.named.flatMap((child) => {
      const value = evaluate(child, scope);
      // The grammar binds `*` tighter than a call, so the text is what shows an unpacking.
      if (child.source[child.start] !== '*') return [value];
      return value.kind === 'list' ? value.items : [unknown];
    }),
  );
}

function evaluateDictionary(node: Syntax, scope: Scope): Value {
  const entries = new Map<string, Value>();
  for (const child of node.named) {
    const [key, value] = child.named.map((part) => evaluate(part, scope));
    if (value !== undefined && entries.size < mostItems) entries.set(textOf(key), value);
  }
  return { kind: 'map', entries };
}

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
  return found.kind === 'name' && !found.name.includes('()') ? either([found, assigned]) : assigned;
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
    boolean_operator: (node, scope) => either(node.named.map((side) => evaluate(side, scope))),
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
