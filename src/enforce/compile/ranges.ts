import ipaddr from 'ipaddr.js';
import { canonicalAddress, rangeContains } from '../../model/addresses.js';

function halves(cidr: string): string[] {
  const [address, bits] = ipaddr.parseCIDR(cidr);
  const upper = address
    .toByteArray()
    .map((byte, index) => (index === bits >> 3 ? byte | (0x80 >> (bits % 8)) : byte));
  return [address, ipaddr.fromByteArray(upper)].map(
    (start) => canonicalAddress(`${start.toString()}/${bits + 1}`) as string,
  );
}

/** The ranges that hold every address of `ranges` but those of `holes`. */
export function subtractRanges(ranges: string[], holes: string[]): string[] {
  return ranges.flatMap((range) => {
    if (holes.some((hole) => rangeContains(hole, range))) return [];
    const inside = holes.filter((hole) => rangeContains(range, hole));
    return inside.length === 0 ? [range] : subtractRanges(halves(range), inside);
  });
}
