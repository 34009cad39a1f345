/** Control characters other than tab and newline, line separators, and the marks that reorder text. */
const unprintable = /[^\P{Cc}\t\n]|[\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/gu;

/** Spells out the characters that a terminal would act on. Keeps newlines. */
export function plainText(text: string): string {
  return text.replace(unprintable, (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** As `plainText`, for a value that must not start a line of its own. */
export function plainLine(text: string): string {
  return plainText(text).replaceAll('\n', '\\n');
}
