import type { Boundary } from '../../model/schemas/boundary.js';
import { closedCidrs, planDestinations, type Destination } from './destinations.js';
import type { Ledger } from './ledger.js';
import { subtractRanges } from './ranges.js';
import { sortedSet } from './spell.js';

/** squid keeps IPv4 addresses as IPv4-mapped ones, so an IPv6 range that holds this one would open them. */
const aroundMapped = '::fffe:0:0/95';

function addressValues(host: string): string[] {
  // squid reads a range of length 0 as every address of both families.
  if (host === '0.0.0.0/0') return ['ipv4'];
  return subtractRanges([host], [aroundMapped, '::/127']);
}

/** `-n` decides on the request's own text, so an undeclared name never reaches a resolver. */
function hostTests({ kind, host }: Destination): string[] {
  if (kind === 'everywhere') return ['src all'];
  if (kind === 'named') return [`dst -n ${host}`];
  if (kind === 'public') return addressValues(host).map((value) => `dst -n ${value}`);
  // The usual `.name` would match the bare name too.
  if (host.startsWith('*.')) return [`dstdom_regex -n -i ${host.slice(1).replaceAll('.', '\\.')}$`];
  return [`dstdomain -n ${host}`];
}

/** Defines the ACL `group`, which matches a request for any of the destinations. */
function groupLines(group: string, destinations: Destination[]): string[] {
  return destinations.flatMap((destination, index) => {
    const stem = `${group}_${index + 1}`;
    const { port } = destination;
    return [
      ...hostTests(destination).map((test) => `acl ${stem}_host ${test}`),
      ...(port === undefined ? [] : [`acl ${stem}_port port ${port}`]),
      `acl ${group} all-of ${stem}_host${port === undefined ? '' : ` ${stem}_port`}`,
    ];
  });
}

/**
 * `dst` matches when any one of a name's addresses does. So a name may lead to a named private address
 * only by a hole in the closed ranges: a rule that allowed the address would allow its siblings too.
 */
function closedLines(named: Destination[]): string[] {
  const holesByPort = new Map<string, string[]>();
  for (const { host, port } of named) {
    const holes = holesByPort.get(String(port ?? '')) ?? [];
    holesByPort.set(String(port ?? ''), holes);
    holes.push(host);
  }
  const closedAt = (acl: string, port: string): string[] =>
    subtractRanges(closedCidrs, holesByPort.get(port) ?? []).map((cidr) => `acl ${acl} dst ${cidr}`);
  const everywhere = closedAt('fenceline_closed', '');
  if (everywhere.length === 0) return [];
  const ports = sortedSet(holesByPort.keys()).filter((port) => port !== '');
  const byPort = ports.flatMap((port, index) => {
    const [atPort, closed] = [`fenceline_port_${index + 1}`, `fenceline_closed_${index + 1}`];
    const ranges = closedAt(closed, port);
    const denial =
      ranges.length === 0 ? [] : [...ranges, `http_access deny ${atPort} fenceline_closed ${closed}`];
    return [`acl ${atPort} port ${port}`, `acl fenceline_ports port ${port}`, ...denial];
  });
  return [
    ...everywhere,
    ...byPort,
    `http_access deny ${ports.length > 0 ? '!fenceline_ports ' : ''}fenceline_closed`,
  ];
}

const section = (comment: string, lines: string[]): string[] => ['', `# ${comment}`, ...lines];

function publicLines(destinations: Destination[], named: Destination[]): string[] {
  if (destinations.length === 0) {
    // Nothing is left to allow, so no name needs to be looked up.
    return section('Private, loopback and link-local ranges', [
      ...closedCidrs.map((cidr) => `acl fenceline_closed dst -n ${cidr}`),
      'http_access deny fenceline_closed',
    ]);
  }
  return [
    ...section('Declared hosts. Any other is refused before its name is looked up', [
      ...groupLines('fenceline_declared', destinations),
      'http_access deny !fenceline_declared',
    ]),
    ...section('A name with no address yet could get a private one when squid asks again', [
      'acl fenceline_resolved dst all',
      'http_access deny !fenceline_resolved',
    ]),
    ...section('Private, loopback and link-local ranges, whichever name leads there', closedLines(named)),
    '',
    'http_access allow fenceline_declared',
  ];
}

function accessLines(destinations: Destination[]): string[] {
  const named = destinations.filter(({ kind }) => kind === 'named');
  const others = destinations.filter(({ kind }) => kind !== 'named');
  const namedLines = section('Declared addresses in the closed ranges', [
    ...groupLines('fenceline_named', named),
    'http_access allow fenceline_named',
  ]);
  return [...(named.length > 0 ? namedLines : []), ...publicLines(others, named)];
}

export function toSquid(boundary: Boundary, ledger: Ledger): { config: string[] } {
  const config = [
    '# Include this before any other http_access line, and give the workload no way out but this proxy.',
    'http_access deny manager',
    ...(boundary.egress === 'any'
      ? ['http_access allow all']
      : accessLines(planDestinations(boundary, ledger))),
    'http_access deny all',
  ];
  return { config };
}
