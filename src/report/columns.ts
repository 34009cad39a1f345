import { plainLine } from '../model/plain-text.js';

/** Pads cells into columns. Those from `firstNumeric` on are aligned to the right. */
export function alignColumns(rows: string[][], firstNumeric = Infinity): string[][] {
  const widths = (rows[0] ?? []).map((_, index) =>
    rows.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    row.map((cell, index) => cell[index >= firstNumeric ? 'padStart' : 'padEnd'](widths[index] ?? 0)),
  );
}

/** Makes text plain and breaks it at spaces, hanging under `lead`. A long word stays whole, to be copied. */
export function wrap(lead: string, text: string, width: number): string[] {
  const lines: string[] = [];
  let words = '';
  for (const word of plainLine(text).split(/[ \t]+/)) {
    const isFull = words !== '' && lead.length + words.length + 1 + word.length > width;
    if (isFull) lines.push(words);
    words = isFull || words === '' ? word : `${words} ${word}`;
  }
  return [...lines, words].map((line, index) => (index === 0 ? lead : ' '.repeat(lead.length)) + line);
}
