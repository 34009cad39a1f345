import { hash } from 'node:crypto';
import { canonicalize } from 'json-canonicalize';

/** The last list of keys of each length, and its order. A record repeats a few shapes hundreds of times. */
const orders: { keys: string[]; sorted: string[] | undefined }[] = [];
const mostKeysRemembered = 32;

/** An object's keys in canonical order, or undefined if a JavaScript object cannot keep them in it. */
function orderOf(value: object): string[] | undefined {
  const keys = Object.keys(value);
  const last = orders[keys.length];
  if (last?.keys.every((key, index) => key === keys[index])) return last.sorted;
  const sorted = keys.some((key) => /^(\d+|__proto__)$/.test(key)) ? undefined : keys.toSorted();
  if (keys.length <= mostKeysRemembered) orders[keys.length] = { keys, sorted };
  return sorted;
}

/** A copy with every object's keys in canonical order, or undefined if one of them has none. */
function sortedCopy(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    const items = value.map(sortedCopy);
    return items.includes(undefined) ? undefined : items;
  }
  const keys = orderOf(value);
  if (keys === undefined) return undefined;
  const copy: Record<string, unknown> = {};
  for (const key of keys) {
    if ((copy[key] = sortedCopy((value as typeof copy)[key])) === undefined) return undefined;
  }
  return copy;
}

/**
 * The RFC 8785 form of a value. It must be freshly parsed JSON: json-canonicalize mishandles shared
 * references, `undefined` and members named `toJSON`. Where keys can be put in order, JSON.stringify
 * gives the same text in half the time.
 */
export function canonicalForm(parsed: unknown): string {
  const sorted = sortedCopy(parsed);
  return sorted === undefined ? canonicalize(parsed) : JSON.stringify(sorted);
}

/** The digest of freshly parsed JSON. Hashing dominates validation, so it uses the native SHA-256. */
export function digestOfParsed(parsed: unknown): string {
  return `sha256:${hash('sha256', canonicalForm(parsed))}`;
}

/** The digest of any value, as it would stand in a JSON file. */
export function digestOf(value: unknown): string {
  return digestOfParsed(JSON.parse(JSON.stringify(value)));
}
