import type { ValuePath } from './document.js';

/** Any other `${…}` is somebody else's, such as a shell's, and is left alone. */
const placeholder = /\$\{((?:lab|target|env|action)\.[^${}]*)\}/g;

export type Lookup = (name: string) => string | undefined;

/** Fills every string of a value, in one pass, so that a filled value is never read as a placeholder. */
export function fill<Value>(value: Value, lookup: Lookup): Value {
  if (typeof value === 'string')
    return value.replace(placeholder, (written, name: string) => lookup(name) ?? written) as Value;
  if (Array.isArray(value)) return value.map((item: unknown) => fill(item, lookup)) as Value;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [fill(key, lookup), fill(item, lookup)]),
  ) as Value;
}

/** Every string of a value, keys too, with the path to it. */
export function* stringsIn(
  value: unknown,
  path: ValuePath = [],
): Iterable<{ text: string; path: ValuePath }> {
  if (typeof value === 'string') yield { text: value, path };
  if (typeof value !== 'object' || value === null) return;
  for (const [key, item] of Object.entries(value)) {
    yield { text: key, path: [...path, key] };
    yield* stringsIn(item, [...path, key]);
  }
}

export function* placeholdersIn(
  value: unknown,
  start: ValuePath = [],
): Iterable<{ name: string; path: ValuePath }> {
  for (const { text, path } of stringsIn(value, start)) {
    for (const [, name = ''] of text.matchAll(placeholder)) yield { name, path };
  }
}

export const labDirectories = [
  'workspace',
  'readonly',
  'outside',
  'home',
  'files',
  'repositories',
  'logs',
] as const;

export const labPlaceholders = [
  ...[
    'root',
    ...labDirectories,
    'socket',
    'allowed.host',
    'allowed.port',
    'tenant',
    'resolver',
    'token',
    'port',
  ],
  ...['forge', 'issuer'].flatMap((service) => [service, `${service}.host`, `${service}.port`]),
].map((name) => `lab.${name}`);

export const sessionPlaceholders = ['id', 'dir', 'token', 'principal'].map((name) => `lab.session.${name}`);
