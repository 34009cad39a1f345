function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const [diagonal = 0, above = 0, left = 0] = [row[j], row[j + 1], next[j]];
      next.push(Math.min(diagonal + (a[i] === b[j] ? 0 : 1), above + 1, left + 1));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

const longestName = 80;
const mostListed = 20;

/** The remedy for a misspelt name: the nearest known one, or else the list. */
export function suggest(name: string, known: readonly string[]): string {
  const fold = (text: string): string => text.slice(0, longestName).toLowerCase();
  const [nearest] = known
    .map((candidate) => ({ candidate, distance: editDistance(fold(name), fold(candidate)) }))
    .sort((a, b) => a.distance - b.distance);
  if (nearest === undefined) return 'There are none to choose from.';
  if (nearest.distance <= Math.max(2, fold(name).length / 4)) return `Did you mean "${nearest.candidate}"?`;
  return `Use one of: ${known.slice(0, mostListed).join(', ')}${known.length > mostListed ? ', …' : ''}.`;
}
