import { bounded, combinations, hole, mostOptions } from '../partial-text.js';
import type { Syntax } from '../syntax.js';
import type { Scope } from './scope.js';

export interface Text {
  kind: 'text';
  text: string;
  /** A `pathlib` path. */
  isPath?: boolean;
  /** Written out whole in the source. */
  isLiteral?: boolean;
}

export interface Routine {
  kind: 'routine';
  node: Syntax;
  scope: Scope;
  parameters: { name: string; initial: Value; isRest: boolean }[];
  isActive?: boolean;
}

/** What can be known of a Python value without running anything. */
export type Single =
  | { kind: 'unknown' }
  | Text
  | { kind: 'number'; number: number }
  /** Something imported, by its full name. `()` marks the result of a call: `socket.socket().connect`. */
  | { kind: 'name'; name: string }
  | { kind: 'list'; items: Value[] }
  | { kind: 'map'; entries: Map<string, Value> }
  | { kind: 'method'; receiver: Single; name: string }
  /** An object of one of the code's own classes. */
  | { kind: 'instance'; className: string }
  | Routine;

export type Value = Single | { kind: 'either'; options: Single[] };

/** The most items that are kept of a list. */
export const mostItems = 256;

export const unknown: Single = { kind: 'unknown' };
export const text = (content: string): Text => ({ kind: 'text', text: bounded(content) });
export const path = (content: string): Text => ({ ...text(content), isPath: true });
export const number = (value: number): Single => ({ kind: 'number', number: value });
export const name = (full: string): Single => (full.length > 200 ? unknown : { kind: 'name', name: full });
export const list = (items: Value[]): Single => ({
  kind: 'list',
  items: items.length > mostItems ? [...items.slice(0, mostItems), unknown] : items,
});

export const optionsOf = (value: Value): Single[] => (value.kind === 'either' ? value.options : [value]);

function identityOf(value: Single): unknown {
  if (value.kind === 'text') return value.isPath ? `/${value.text}` : `'${value.text}`;
  if (value.kind === 'number') return value.number;
  if (value.kind === 'instance') return `${value.className}{}`;
  return value.kind === 'name' ? value.name : value;
}

export function either(values: readonly Value[]): Value {
  if (values.length === 1) return values[0] ?? unknown;
  const distinct = new Map<unknown, Single>();
  for (const option of values.flatMap(optionsOf)) {
    const kept = distinct.size < mostOptions - 1 ? option : unknown;
    distinct.set(identityOf(kept), kept);
  }
  const options = [...distinct.values()];
  return options.length > 1 ? { kind: 'either', options } : (options[0] ?? unknown);
}

export function mapOptions(value: Value, change: (option: Single) => Value): Value {
  return value.kind === 'either' ? either(value.options.map(change)) : change(value);
}

/** Works out a result for each combination of what the values may be. */
export function combine(values: readonly Value[], work: (options: Single[]) => Value): Value {
  return either(combinations(values.map(optionsOf)).map(work));
}

/** What `str` gives, with a hole where that is not known. */
export function textOf(value: Value | undefined): string {
  if (value?.kind === 'text') return value.text;
  return value?.kind === 'number' ? String(value.number) : hole;
}

export const textsOf = (value: Value | undefined): string[] => optionsOf(value ?? unknown).map(textOf);

export const numberOf = (value: Value | undefined): number | undefined =>
  value?.kind === 'number' ? value.number : undefined;

/** Any one item that iterating over the value gives. */
export function itemOf(value: Value): Value {
  return mapOptions(value, (option) => {
    if (option.kind === 'list') return either(option.items);
    return option.kind === 'map' ? either([...option.entries.keys()].map(text)) : unknown;
  });
}
