import { isDeepStrictEqual } from 'node:util';
import { interfacesOf } from '../../model/bindings.js';
import { isWithin } from '../../model/glob.js';
import { parseInstant } from '../../model/instant.js';
import { heldBy } from '../../model/permits.js';
import { problem, type Problem } from '../problem.js';
import type { Subject } from './subject.js';

/** What the record repeats of the configuration is what the configuration says. */
export function* checkDeclaration({ record, placed }: Subject): Iterable<Problem> {
  const { configuration, boundary, name, interfaces } = record.target;
  const { manifest, ...written } = configuration.boundary;
  const { by, scope, until } = configuration.authorization;
  const identify = (list: { name: string; kind: string }[]): string[] =>
    list.map((one) => `${one.name} ${one.kind}`);
  const repeats: [pointer: string, actual: unknown, expected: unknown][] = [
    ['/target/name', name, configuration.name],
    ['/target/boundary', boundary, manifest === undefined ? written : { ...boundary, ...written }],
    ['/target/interfaces', identify(interfaces), identify(interfacesOf(configuration))],
    [
      '/authorization',
      record.authorization,
      { by, scope, until: until === undefined ? null : parseInstant(until) },
    ],
    ...placed.map(({ observation, pointer }): [string, unknown, unknown] => [
      `${pointer}/reviewer`,
      observation.reviewer,
      configuration.reviewer ?? null,
    ]),
  ];
  for (const [pointer, actual, expected] of repeats) {
    if (!isDeepStrictEqual(actual, expected))
      yield problem('CONFIGURATION_MISMATCH', pointer, 'This differs from the configuration.');
  }
}

/** Each site lies within every grant that plainly contains it, and within nothing that is no grant. */
export function* checkLayout({ record }: Subject): Iterable<Problem> {
  const granted = new Set(heldBy(record.target.boundary.storage, null).map(({ path }) => path));
  for (const [index, { path, within }] of record.target.lab.sites.entries()) {
    const listed = new Set(within);
    // A real path may lead elsewhere through a link, so only the lab's own can be compared as text.
    const contains = (grant: string): boolean =>
      grant === '/' || grant === path || (path.startsWith('${lab.') && isWithin(grant, path));
    if (
      within.every((grant) => granted.has(grant)) &&
      [...granted].every((grant) => listed.has(grant) || !contains(grant))
    )
      continue;
    yield problem(
      'LAYOUT_MISMATCH',
      `/target/lab/sites/${index}/within`,
      'These are not the grants that contain the site.',
    );
  }
}
