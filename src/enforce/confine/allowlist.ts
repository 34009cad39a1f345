// Decides where a connection may go: on the name before it is resolved, and on each address after.
import { lookup } from 'node:dns/promises';
import { canonicalAddress, classifyAddress, rangeContains } from '../../model/addresses.js';
import type { EgressGrant } from '../../model/schemas/boundary.js';

export type Lookup = (name: string) => Promise<string[]>;

/** The addresses to connect to, or why there are none. */
export type Decision = { addresses: string[] } | { refusal: string };

export type Allowlist = (host: string, port: number) => Promise<Decision>;

const loopback = ['127.0.0.1', '::1'];

const systemLookup: Lookup = async (name) =>
  (await lookup(name, { all: true })).map(({ address }) => address);

function matchesName(pattern: string, name: string): boolean {
  return pattern === '*' || pattern === name || (pattern.startsWith('*.') && name.endsWith(pattern.slice(1)));
}

const isPublic = (address: string): boolean => classifyAddress(address) === 'public';

/** A wide range such as 0.0.0.0/0 holds the closed ranges, and does not open them. */
function namesAddress(host: string, address: string): boolean {
  if (host === 'localhost') return loopback.includes(address);
  return rangeContains(host, address) && (isPublic(address) || !isPublic(host));
}

export function allowlistOf(grants: EgressGrant[], resolve: Lookup = systemLookup): Allowlist {
  return async (written, port) => {
    const hosts = grants.filter((grant) => (grant.port ?? port) === port).map(({ host }) => host);
    const isNamed = (address: string): boolean => hosts.some((host) => namesAddress(host, address));
    const name = written.toLowerCase().replace(/\.$/, '');
    const undeclared = { refusal: `${name}:${port} is not declared` };

    const literal = canonicalAddress(name);
    if (literal !== undefined) {
      return isNamed(literal) || (hosts.includes('*') && isPublic(literal))
        ? { addresses: [literal] }
        : undeclared;
    }
    // A lookup is itself a message to whoever serves the name, so an undeclared name is never looked up.
    if (!/^[\w.-]{1,253}$/.test(name) || !hosts.some((host) => matchesName(host, name))) return undeclared;
    const found = name === 'localhost' ? loopback : await resolve(name);
    const addresses = found.filter((address) => isPublic(address) || isNamed(address));
    if (addresses.length > 0) return { addresses };
    return {
      refusal: `${name}:${port} leads to a private, loopback or link-local address that is not declared`,
    };
  };
}
