import { familyOf } from '../../model/addresses.js';
import { operationsOf } from '../../target/manifest/boundary.js';
import type { Grants } from '../../target/manifest/capability.js';

const spellings: { [Dimension in keyof Grants]: (grant: Grants[Dimension][number]) => string } = {
  storage: (grant) => `fs:${operationsOf(grant).join() || 'none'}:${grant.glob ?? grant.path}`,
  egress: ({ host, port }) =>
    `net:connect:${familyOf(host) === 6 ? `[${host}]` : host}${port ? `:${port}` : ''}`,
  credentials: ({ variable }) => `env:inject:${variable}`,
  programs: ({ name }) => `exec:spawn:${name}`,
  ipc: ({ name }) => `ipc:connect:${name}`,
  clocks: ({ name }) => `clock:${name}`,
  assertions: ({ name, text }) => `assert:${name}${text ? `:"${text}"` : ''}`,
  options: ({ name, value }) => `?${name}=${value}`,
};

/** A grant as the capability that would give it. */
export function spell<Dimension extends keyof Grants>(
  dimension: Dimension,
  grant: Grants[Dimension][number],
): string {
  return spellings[dimension](grant);
}

/** The grants of a dimension that lists them: none where it is undeclared or `any`. */
export function listed<Grant>(dimension: Grant[] | 'any' | undefined): Grant[] {
  return Array.isArray(dimension) ? dimension : [];
}

/** Sorted by code unit and without repeats, so that neither the locale nor a file's order shapes an output. */
export function sortedSet<Text extends string>(texts: Iterable<Text>): Text[] {
  return [...new Set(texts)].sort();
}
