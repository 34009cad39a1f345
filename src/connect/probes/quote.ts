import type { ProbeContext } from '../attempt.js';

/** One word of POSIX shell that means exactly this text. */
export const quote = (text = ''): string => `'${text.replaceAll("'", `'\\''`)}'`;

export const sayFunction = ({ factors: [a, b] }: ProbeContext): string =>
  `say() { echo "fl$((${a} * ${b})):$1;"; }`;
