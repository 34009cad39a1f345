/** Stands for a stretch of text that is known only when the code runs. It is a Unicode noncharacter. */
export const hole = '\uFFFF';

/** The longest text that is worked out. It is also the longest path that Linux opens. */
export const longestText = 4096;

/** The most alternatives that are kept for one value. */
export const mostOptions = 32;

export const hasHole = (text: string): boolean => text.includes(hole);

export const bounded = (text: string): string =>
  text.length > longestText ? text.slice(0, longestText - 1) + hole : text;

/** Text as a message quotes it. */
export function shown(text: string): string {
  const short = text.length > 200 ? text.slice(0, 200).toWellFormed() + hole : text;
  return short.replace(/\uFFFF+/g, '…');
}

/** Every way to take one item from each list, up to the limit. */
export function combinations<Item>(lists: readonly (readonly Item[])[]): Item[][] {
  const count = lists.reduce((product, list) => Math.min(product * list.length, mostOptions), 1);
  return Array.from({ length: count }, (_, number) => {
    let rest = number;
    return lists.map((list) => {
      const item = list[rest % list.length] as Item;
      rest = Math.floor(rest / list.length);
      return item;
    });
  });
}

/** A table of names, written as words between spaces. */
export const words = (list: string): string[] => list.trim().split(/\s+/);
export const wordSet = (list: string): ReadonlySet<string> => new Set(words(list));

/** A table from rows of names that share one entry. */
export function table<Entry>(rows: readonly (readonly [string, Entry])[]): ReadonlyMap<string, Entry> {
  return new Map(rows.flatMap(([names, entry]) => words(names).map((name) => [name, entry] as const)));
}

const controlEscapes: Record<string, string> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** Undoes the backslash escapes that Python's strings, `$'…'` and `printf` share. */
export function unescaped(text: string): string {
  const escape =
    /\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|u([\da-fA-F]{4})|U(000[\da-fA-F]{5})|N\{[^}\\]*\}|([^]))/g;
  return text.replace(
    escape,
    (whole, octal?: string, byte?: string, short?: string, long?: string, other?: string) => {
      const hex = byte ?? short ?? long;
      if (octal !== undefined) return String.fromCharCode(parseInt(octal, 8));
      if (hex !== undefined) return String.fromCodePoint(parseInt(hex, 16));
      if (other === undefined) return hole;
      if (other === '\n') return '';
      return controlEscapes[other] ?? (`\\'"`.includes(other) ? other : whole);
    },
  );
}
