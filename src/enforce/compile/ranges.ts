import ipaddr from 'ipaddr.js';

/** The first and the last address of a range. IPv6 ones are counted on from the end of IPv4. */
type Span = [bigint, bigint];

const ipv6Start = 1n << 32n;

function spanOf(range: string): Span {
  const [text = '', bits] = range.split('/');
  const bytes = Buffer.from(ipaddr.parse(text).toByteArray());
  const first = BigInt(`0x${bytes.toString('hex')}`) + (bytes.length === 4 ? 0n : ipv6Start);
  const freeBits = bits === undefined ? 0 : 8 * bytes.length - Number(bits);
  return [first, first + (1n << BigInt(freeBits)) - 1n];
}

function addressAt(number: bigint): string {
  const [offset, digits] = number < ipv6Start ? [number, 8] : [number - ipv6Start, 32];
  return ipaddr.fromByteArray([...Buffer.from(offset.toString(16).padStart(digits, '0'), 'hex')]).toString();
}

/** What is left of `ranges` without `holes`. A range that loses a part is written as `first-last`. */
export function subtractRanges(ranges: string[], holes: string[]): string[] {
  const spans = holes
    .filter((hole) => !hole.includes('${'))
    .map(spanOf)
    .sort(([a], [b]) => Number(a - b));
  return ranges.flatMap((range) => {
    const [first, last] = spanOf(range);
    const inside = spans.filter(([from, to]) => from <= last && to >= first);
    if (inside.length === 0) return [range];
    const rest: string[] = [];
    let next = first;
    for (const [from, to] of [...inside, [last + 1n, last] as Span]) {
      if (from > next) rest.push([...new Set([next, from - 1n])].map(addressAt).join('-'));
      if (to >= next) next = to + 1n;
    }
    return rest;
  });
}
