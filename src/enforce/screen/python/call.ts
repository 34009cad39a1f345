import type { Operation, Survey } from '../survey.js';
import type { Syntax } from '../syntax.js';
import type { Scope } from './scope.js';
import { optionsOf, textOf, type Single, type Value } from './values.js';

/** One call, with its arguments worked out as far as they can be. */
export class Call {
  constructor(
    readonly node: Syntax,
    readonly scope: Scope,
    readonly args: Value[],
    readonly keywords: ReadonlyMap<string, Value> = new Map(),
  ) {}

  get survey(): Survey {
    return this.scope.survey;
  }

  /** The argument at a position, or under one of its names. */
  argument(position: number, ...names: string[]): Value | undefined {
    return this.args[position] ?? names.map((name) => this.keywords.get(name)).find(Boolean);
  }

  with(args: Value[]): Call {
    return new Call(this.node, this.scope, args, this.keywords);
  }

  /** Notes the use of each path or URL that the value may be. */
  uses(operation: Operation, value: Value | undefined): void {
    for (const option of value === undefined ? [] : optionsOf(value)) {
      const items = option.kind === 'list' ? option.items.flatMap(optionsOf) : [option];
      for (const item of items.filter((each) => !isStream(each))) {
        this.survey.resource(this.node, operation, textOf(item));
      }
    }
  }
}

/** A descriptor, a buffer, `None` or a file that is open already: nothing that names a path. */
function isStream(value: Single): boolean {
  if (value.kind === 'number' || value.kind === 'map') return true;
  return (
    value.kind === 'name' &&
    /^(io\.|tempfile\.|sys\.std|builtins\.(open|None)|\w+\.(open|ZipFile|Excel\w+)\(\))/.test(value.name)
  );
}

/** Notes what a function reaches for. It returns the function's result, where that is known. */
export type Handler = (call: Call, name: string) => Value | undefined;

/** A handler for a function whose result is of no interest. */
export const effect =
  (note: (call: Call, name: string) => void): Handler =>
  (call, name) => {
    note(call, name);
    return undefined;
  };
