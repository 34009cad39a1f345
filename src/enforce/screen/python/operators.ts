import { bounded, hasHole, longestText } from '../partial-text.js';
import { joinPaths } from '../paths.js';
import { percentFormat } from './strings.js';
import { either, list, number, path, text, textOf, unknown, type Single, type Value } from './values.js';

const arithmetic: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '^': (left, right) => left ^ right,
};

export function operate(operator: string, left: Single, right: Single): Value {
  if (left.kind === 'number' && right.kind === 'number') {
    const result = arithmetic[operator]?.(left.number, right.number);
    return result === undefined ? unknown : number(result);
  }
  const hasText = left.kind === 'text' || right.kind === 'text';
  if (operator === '+' && hasText) return text(bounded(textOf(left)) + bounded(textOf(right)));
  if (operator === '+' && left.kind === 'list') {
    return list([...left.items, ...(right.kind === 'list' ? right.items : [unknown])]);
  }
  if (operator === '/' && hasText) return path(joinPaths([textOf(left), textOf(right)]));
  if (operator === '%' && left.kind === 'text') return percentFormat(left.text, right);
  if (operator === '*' && left.kind === 'text' && right.kind === 'number') {
    const fits = right.number >= 0 && left.text.length * right.number <= longestText;
    return fits ? text(left.text.repeat(right.number)) : unknown;
  }
  return unknown;
}

/** `value[start:stop:step]`, for constant bounds. */
export function sliced(value: Single, [start, stop, step = 1]: (number | undefined)[]): Value {
  const isConstant = value.kind === 'text' && value.text.length <= longestText && !hasHole(value.text);
  const items: (string | Value)[] | undefined = isConstant
    ? [...value.text]
    : value.kind === 'list'
      ? value.items
      : undefined;
  if (items === undefined || (step < 0 && (start !== undefined || stop !== undefined))) return unknown;
  const taken = (step < 0 ? items.toReversed() : items.slice(start, stop)).filter(
    (_, index) => index % step === 0,
  );
  return isConstant ? text((taken as string[]).join('')) : list(taken as Value[]);
}

/** `value[key]`, for a string, a list or a dictionary. */
export function indexed(value: Single, key: Single): Value {
  if (value.kind === 'map')
    return (
      value.entries.get(textOf(key)) ??
      (hasHole(textOf(key)) ? either([unknown, ...value.entries.values()]) : unknown)
    );
  if (value.kind === 'list')
    return (key.kind === 'number' ? value.items.at(key.number) : either(value.items)) ?? unknown;
  const isConstant = value.kind === 'text' && !hasHole(value.text) && key.kind === 'number';
  return isConstant ? text(value.text.at(key.number) ?? '') : unknown;
}
