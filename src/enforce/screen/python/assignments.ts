import type { Syntax } from '../syntax.js';
import { refuseUse } from './attributes.js';
import { Call } from './call.js';
import { evaluate } from './expressions.js';
import { operate } from './operators.js';
import { setsVariable } from './processes.js';
import { identifierOf, type Scope } from './scope.js';
import { combine, either, mapOptions, mostItems, textOf, unknown, type Value } from './values.js';

function assignMember(target: Syntax, value: Value, scope: Scope): void {
  const owner = evaluate(target.child('object') ?? target.child('value'), scope);
  if (target.type === 'attribute') {
    if (identifierOf(target.child('attribute')) === '__code__')
      refuseUse(target, scope, 'BUILT_CODE', 'Setting __code__');
    const earlier = scope.module.attributes.get(scope.attributeKey(target));
    const isPlaceholder = value.kind === 'text' && value.text === '';
    if (!isPlaceholder)
      scope.module.attributes.set(scope.attributeKey(target), either([earlier ?? value, value]));
    return;
  }
  const [key] = target.all('subscript').map((part) => textOf(evaluate(part, scope)));
  if (owner.kind === 'name' && owner.name === 'os.environ')
    setsVariable(new Call(target, scope, []), key ?? '');
  if (owner.kind === 'map' && owner.entries.size < mostItems) owner.entries.set(key ?? '', value);
  if (owner.kind === 'list' && Number(key) in owner.items) owner.items[Number(key)] = value;
}

export function assign(target: Syntax | undefined, value: Value, scope: Scope): void {
  if (target === undefined) return;
  if (target.type === 'identifier') return scope.bind(identifierOf(target), value);
  if (target.type === 'attribute' || target.type === 'subscript') return assignMember(target, value, scope);
  const parts = target.named;
  if (target.type === 'as_pattern_target') return assign(parts[0], value, scope);
  for (const [index, part] of parts.entries()) {
    const item = mapOptions(value, (option) =>
      option.kind === 'list' && option.items.length === parts.length
        ? (option.items[index] ?? unknown)
        : unknown,
    );
    assign(part, part.type === 'list_splat_pattern' ? unknown : item, scope);
  }
}

export function visitAssignment(node: Syntax, scope: Scope): Value {
  const right = node.child('right');
  evaluate(node.child('type'), scope);
  const value = right?.type.endsWith('assignment') ? visitAssignment(right, scope) : evaluate(right, scope);
  const operator = node.child('operator')?.type.slice(0, -1);
  const result =
    operator === undefined
      ? value
      : combine([evaluate(node.child('left'), scope), value], ([before = unknown, added = unknown]) =>
          operate(operator, before, added),
        );
  if (right !== undefined) assign(node.child('left'), result, scope);
  return result;
}
