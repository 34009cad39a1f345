import { Bindings } from '../bindings.js';
import { bounded, combinations, hole, mostOptions } from '../partial-text.js';
import type { Survey } from '../survey.js';
import type { Syntax } from '../syntax.js';

/** Parts the fields of an expansion, until a command's words are split. It is a Unicode noncharacter. */
export const fieldBreak = '\uFFFE';

/** The texts that a word or a variable may stand for. */
export function distinct(texts: readonly string[]): string[] {
  const kept = [...new Set(texts)];
  return kept.length > mostOptions ? [...kept.slice(0, mostOptions - 1), hole] : kept;
}

/** Each text that the parts may make, side by side. */
export const product = (parts: string[][]): string[] =>
  parts.length === 1
    ? (parts[0] ?? [])
    : distinct(combinations(parts).map((pieces) => bounded(pieces.join(''))));

/** What one shell process knows. */
export class Shell {
  // An empty start value is a placeholder: kept, it would turn `$folder/x` into `/x`.
  readonly variables = new Bindings<string[]>((before, after) =>
    distinct([...(before ?? []), ...after].map((text) => (text === '' ? hole : text))),
  );
  readonly functions = new Map<string, Syntax>();
  /** Every definition, so that those which nothing calls are read at the end. */
  readonly definitions = new Set<Syntax>();
  /** The functions of which a call was followed, and those being followed now. */
  readonly followed = new Set<Syntax>();
  readonly active = new Set<Syntax>();
  readonly directories: string[] = [];
  /** `$1` and those after it. Left out, they are not known. */
  positional: string[] | undefined;

  constructor(readonly survey: Survey) {}

  /** Visits what runs in a copy of this shell, where `cd` does not last. */
  inSubshell<Result>(visit: () => Result): Result {
    const { directory } = this.survey;
    const result = this.variables.branch(visit);
    this.survey.directory = directory;
    return result;
  }
}
