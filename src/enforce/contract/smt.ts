// The few forms of SMT-LIB 2.6 that the invariant is written in.
import ipaddr from 'ipaddr.js';
import { canonicalAddress } from '../../model/addresses.js';

/** A string literal. All but plain ASCII is escaped, so no text can end the literal or the line. */
export const literal = (text: string): string =>
  `"${text.replace(/[^ !#-[\]-~]/g, (mark) => `\\u{${mark.charCodeAt(0).toString(16)}}`)}"`;

export const textOfLiteral = (written: string): string =>
  written
    .slice(1, -1)
    .replace(/""|\\u\{([0-9a-f]+)\}/g, (_, hex?: string) =>
      hex ? String.fromCodePoint(parseInt(hex, 16)) : '"',
    );

const joined = (operator: string, empty: string, terms: readonly string[]): string => {
  const kept = [...new Set(terms)].filter((term) => term !== empty);
  return kept.length > 1 ? `(${operator} ${kept.join(' ')})` : (kept[0] ?? empty);
};

export const and = (...terms: string[]): string =>
  terms.includes('false') ? 'false' : joined('and', 'true', terms);
export const or = (terms: readonly string[]): string => joined('or', 'false', terms);
export const not = (term: string): string => (term === 'false' ? 'true' : `(not ${term})`);

/** A named condition, with one alternative on each line. */
export function define(name: string, comment: string, terms: readonly string[]): string {
  const lines = [...new Set(terms)].filter((term) => term !== 'false');
  const body = lines.length === 0 ? 'false' : `(or false\n${lines.map((term) => `  ${term}`).join('\n')})`;
  return `; ${comment}\n(define-fun ${name} () Bool ${body})`;
}

export const is = (variable: 'kind' | 'operation', value: string): string => `(= ${variable} ${value})`;
export const named = (text: string): string => `(= name ${literal(text)})`;

const stepsOf = (path: string): string[] => path.split('/').filter((step) => step !== '');

/** A path is compared by whole segments, which is also far quicker for a solver than prefixes of a string. */
const startsWith = (steps: string[]): string[] =>
  steps.map((step, index) => `(= (segment ${index + 1}) ${literal(step)})`);

export const within = (directory: string): string =>
  and(`(>= depth ${stepsOf(directory).length})`, ...startsWith(stepsOf(directory)));

export const at = (path: string): string =>
  and(`(= depth ${stepsOf(path).length})`, ...startsWith(stepsOf(path)));

export const bits = (value: bigint, width: number): string =>
  `#x${value.toString(16).padStart(width / 4, '0')}`;

/** Whether `address` lies in a range. IPv4 is held as ::ffff:a.b.c.d. A host name gives nothing. */
export function inRange(range: string): string | undefined {
  const [network, prefix] = canonicalAddress(range)?.split('/') ?? [];
  if (network === undefined) return undefined;
  const parsed = ipaddr.parse(network);
  const wide = parsed instanceof ipaddr.IPv4 ? parsed.toIPv4MappedAddress() : parsed;
  const first = BigInt(`0x${Buffer.from(wide.toByteArray()).toString('hex')}`);
  const spare = prefix === undefined ? 0n : BigInt((parsed === wide ? 128 : 32) - Number(prefix));
  if (spare === 0n) return `(= address ${bits(first, 128)})`;
  return `(and (bvuge address ${bits(first, 128)}) (bvule address ${bits(first + (1n << spare) - 1n, 128)}))`;
}

export function addressOfBits(written: string): string {
  return ipaddr
    .process(ipaddr.fromByteArray([...Buffer.from(written.slice(2), 'hex')]).toString())
    .toString();
}
