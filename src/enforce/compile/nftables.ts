import type { Boundary } from '../../model/schemas/boundary.js';
import { closedCidrs, isIpv6, planDestinations, type Destination } from './destinations.js';
import type { Ledger } from './ledger.js';

/** IPv6 finds no next hop without these. A hop limit of 255 shows that no router has passed one on. */
const neighbourDiscovery = (routerMessage: string): string =>
  `icmpv6 type { nd-neighbor-solicit, nd-neighbor-advert, ${routerMessage} } ip6 hoplimit 255 accept`;

function acceptRule({ kind, host, port }: Destination): string {
  const address = kind === 'everywhere' ? '' : `${isIpv6(host) ? 'ip6' : 'ip'} daddr ${host} `;
  return `${address}meta l4proto { tcp, udp } ${port === undefined ? '' : `th dport ${port} `}accept`;
}

function outputRules(destinations: Destination[], ledger: Ledger): string[] {
  for (const { kind, host, subject } of destinations) {
    if (kind === 'name' && host !== 'localhost') {
      const message =
        'Packets carry addresses, not names, so no rule opens this host. Declare its addresses, or send it through a proxy.';
      ledger.cannot('NOT_GRANTED', subject, message, ['squid', 'confine']);
    }
  }
  const accepted = (...kinds: Destination['kind'][]): string[] =>
    destinations.filter(({ kind }) => kinds.includes(kind)).map(acceptRule);
  return [
    ...accepted('named'),
    `ip daddr { ${closedCidrs.filter((cidr) => !isIpv6(cidr)).join(', ')} } drop`,
    `ip6 daddr { ${closedCidrs.filter(isIpv6).join(', ')} } drop`,
    ...accepted('public', 'everywhere'),
  ];
}

function chain(hook: string, rules: string[]): string[] {
  const lines = [`type filter hook ${hook} priority filter; policy drop;`, ...rules];
  return [`  chain ${hook} {`, ...lines.map((line) => `    ${line}`), '  }'];
}

export function toNftables(boundary: Boundary, ledger: Ledger): { config: string[] } {
  const declared =
    boundary.egress === 'any' ? ['accept'] : outputRules(planDestinations(boundary, ledger), ledger);
  const config = [
    "# Load this in the workload's own network namespace. In the host's, it cuts the host off.",
    // Declaring the table before deleting it lets the file load whether or not it was loaded before.
    'table inet fenceline',
    'delete table inet fenceline',
    'table inet fenceline {',
    // Not `ct state established`: a connection that older rules allowed must not outlive them.
    ...chain('output', ['ct direction reply accept', neighbourDiscovery('nd-router-solicit'), ...declared]),
    // What arrives on the loopback has passed the output chain.
    ...chain('input', [
      'iif "lo" accept',
      'ct direction reply accept',
      neighbourDiscovery('nd-router-advert'),
    ]),
    ...chain('forward', []),
    '}',
  ];
  return { config };
}
